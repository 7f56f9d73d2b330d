/* Runs each fuzz target on its seeds and past findings, whole and cut short. */
#include "../fuzz/targets.h"
#include "base/file.h"

#include <glob.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum { CUTS = 24 };

static void run_inputs(const FuzzTarget *target, const char *folder)
{
    SpBuf pattern = {0}, input = {0};
    glob_t found;
    sp_buf_printf(&pattern, "tests/fuzz/inputs/%s/*", target->name);
    assert_int_equal(glob(pattern.data, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_true(sp_read_file(found.gl_pathv[i], 1 << 20, &input));
        for (size_t cut = 0; cut <= CUTS; cut++)
            fuzz_run(target, folder, input.data, input.size * cut / CUTS);
    }
    globfree(&found);
    sp_buf_free(&pattern);
    sp_buf_free(&input);
}

static void every_input_keeps_the_invariants(void **state)
{
    (void)state;
    char folder[] = "/tmp/shaderperm-fuzz-XXXXXX";
    assert_non_null(mkdtemp(folder));
    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        run_inputs(target, folder);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_input_keeps_the_invariants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
