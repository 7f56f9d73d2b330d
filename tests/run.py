#!/usr/bin/env python3
"""Runs the tests in tests/e2e across all cores. Arguments keep the tests whose id holds one of them."""

import concurrent.futures
import io
import os
import pathlib
import re
import sys
import time
import unittest

FOLDER = pathlib.Path(__file__).resolve().parent / "e2e"
WINDOWS = FOLDER.with_name("windows")
# In CI a test may skip only for one of these reasons. Any other skip is a failure.
EXCUSES = [
    r"(?i)\bdxc\b",  # no distribution packages it, and it takes hours to build
    r"^PowerShell ",  # Debian does not package it
    r"^not under sanitizers: ",  # the ordinary run has the test
]


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def find_groups(words):
    """One group for each class, so that setUpClass runs once."""
    groups = {}
    tests, left_out = [unittest.TestLoader().discover(str(FOLDER))], ()
    if "SHADERPERM_WINE" in os.environ:
        tests.append(unittest.TestLoader().discover(str(WINDOWS)))
        left_out = tuple(re.sub("#.*", "", (WINDOWS / "linux-only.txt").read_text()).split())
    for test in flatten(tests):
        if (not words or any(word in test.id() for word in words)) and not test.id().startswith(left_out):
            groups.setdefault(type(test), []).append(test)
    return list(groups.values())


GROUPS = find_groups(sys.argv[1:])


def unexcused(skips):
    if os.environ.get("CI") != "true":
        return []
    return [(test, reason) for test, reason in skips if not any(re.search(excuse, reason) for excuse in EXCUSES)]


def run_group(index):
    log, started = io.StringIO(), time.monotonic()
    result = unittest.TextTestRunner(log).run(unittest.TestSuite(GROUPS[index]))
    forbidden = unexcused(result.skipped)
    log.writelines(f"{test.id()} may not skip in CI: {reason}\n" for test, reason in forbidden)
    faulty = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors + forbidden}
    skipped = len(result.skipped) - len(forbidden)
    name = GROUPS[index][0].id().rsplit(".", 1)[0]
    report = f"{'FAIL' if faulty else 'ok  '} {name} ({time.monotonic() - started:.1f} s)"
    passed = max(result.testsRun - len(faulty) - skipped, 0)
    return passed, len(faulty), skipped, report + ("\n" + log.getvalue() if faulty else "")


def main():
    passed = failed = skipped = 0
    with concurrent.futures.ProcessPoolExecutor() as pool:
        for good, bad, left, report in pool.map(run_group, range(len(GROUPS))):
            passed, failed, skipped = passed + good, failed + bad, skipped + left
            print(report, flush=True)
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
