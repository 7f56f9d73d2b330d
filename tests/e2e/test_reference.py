"""The man pages, the schema and the completion scripts agree with the program."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import unittest

from harness import ROOT, Case

SCHEMA = ROOT / "share/manifest.schema.json"


def keys_in_schema(node):
    if isinstance(node, dict):
        return set(node.get("properties", ())).union(*map(keys_in_schema, node.values()))
    return set().union(*map(keys_in_schema, node)) if isinstance(node, list) else set()


class Manifest(Case):
    def validate(self, *manifests, status=0):
        # Debian's package is for Debian's interpreter, which need not be the one that runs this.
        instances = [word for manifest in manifests for word in ("-i", manifest)]
        self.tool("/usr/bin/python3", "-m", "jsonschema", *instances, SCHEMA, status=status)

    def test_schema_and_man_page_have_exactly_the_readers_keys(self):
        sources = "".join(path.read_text() for path in (ROOT / "src/manifest").glob("*.c"))
        lists = re.findall(r"_keys\[[^]]*\] =\s*\{(.*?)\};", sources, re.S)
        known = set(re.findall(r'"([^"]+)"', "".join(lists))) | {"comment"}
        self.assertEqual(keys_in_schema(json.loads(SCHEMA.read_text())), known)
        words = set(re.findall(r"[$\w]+", (ROOT / "man/shaderperm-manifest.5").read_text()))
        self.assertEqual(known - words, set())

    def test_the_schema_has_each_key_in_its_place(self):
        schema, stray = json.loads(SCHEMA.read_text()), {"zzzzzzzzzzzz": 0}
        for described, keys in (schema, {"top": stray}), (schema["definitions"]["shader"], stray):
            message = self.shaderperm("list", self.family("", **keys), status=2).stderr
            listed = re.search(r"the keys here are (.*)", message)[1].split(", ")
            self.assertEqual(set(described["properties"]), {*listed, "comment"})

    def test_the_schema_tells_good_from_bad(self):
        self.validate(*ROOT.glob("permutations/**/*.json"))
        for keys in {"stage": "fragment"}, {"requires": "A"}, {"axes": {"A": []}}:
            self.validate(self.family("", **keys), status=1)


class ManPages(Case):
    def test_they_format_without_warnings(self):
        for page in (ROOT / "man").iterdir():
            self.assertEqual(self.tool("groff", "-man", "-ww", "-z", page).stderr, "")


class Completion(Case):
    def setUp(self):
        super().setUp()
        self.write("my file.json", "")
        self.write("made/x", "")

    def test_bash(self):
        self.write("c.bash", self.shaderperm("completion", "bash").stdout)
        script = ('. ./c.bash; COMP_WORDS=(shaderperm "$@"); COMP_CWORD=$#; _shaderperm; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        for words, offered in [(["loo"], ["lookup"]), (["build", "--per-"], ["--per-permutation"]),
                               (["build", "m"], ["made", "my file.json"]), (["build", "-o", "m"], ["made"]),
                               (["lookup", "--target", "=", "g"], ["glsl"]), (["completion", "z"], ["zsh"]),
                               (["preprocess", "--paste", ""], ["fxc", "iso"]), (["list", "--only", "m"], [""])]:
            self.assertEqual(sorted(self.tool("bash", "-c", script, "bash", *words).stdout.splitlines()), offered)

    @unittest.skipUnless(shutil.which("pwsh"), "PowerShell is not on PATH")
    def test_powershell(self):
        lines = {"loo": "lookup", "build --per-": "--per-permutation", "build m.json --front-end n": "native", "preprocess --paste ": "iso fxc"}
        script = self.shaderperm("completion", "powershell").stdout + "".join(
            f"(TabExpansion2 'shaderperm {line}' {len('shaderperm ' + line)}).CompletionMatches.CompletionText -join ' '\n" for line in lines)
        done = self.tool("pwsh", "-NoProfile", "-File", self.write("c.ps1", script), env={**self.env, "POWERSHELL_TELEMETRY_OPTOUT": "1"})
        self.assertEqual(done.stdout.splitlines(), list(lines.values()))

    def test_zsh(self):
        self.write("functions/_shaderperm", self.shaderperm("completion", "zsh").stdout)
        self.write(".zshrc", "fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D\n"
                             'shaderperm() { print -r -- "ran:$*." }\n')
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        shell = subprocess.Popen(["zsh", "-d", "-i"], cwd=self.folder, stdin=theirs, stdout=theirs, stderr=theirs,
                                 env={**self.env, "ZDOTDIR": str(self.folder), "TERM": "vt100"}, start_new_session=True)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        os.close(theirs)
        os.write(ours, b"shaderperm bui\tmy\t--per-\t--target g\t\n")
        shown = b""
        while not re.search(rb"ran:.*\.\r", shown) and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 4096)
        self.assertIn(b"ran:build my file.json --per-permutation --target glsl.", shown)
