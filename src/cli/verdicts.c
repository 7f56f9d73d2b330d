/* --junit and --sarif. */
#include "cli/call.h"
#include "os/os.h"
#include "version.h"

const SpFlag sp_ci_flags[] = {
    {"--junit", .value = "FILE", .help = "also write the results as JUnit XML"},
    {"--sarif", .value = "FILE", .help = "also write the diagnostics as SARIF 2.1.0"},
    {0},
};

void sp_call_add_test(SpCall *call, SpTestCase test)
{
    const char **texts[] = {&test.shader,      &test.rule,    &test.name,
                            &test.description, &test.details, &test.skipped};
    for (size_t i = 0; i < SP_COUNT_OF(texts); i++)
        if (*texts[i])
            *texts[i] = sp_arena_strdup(call->arena, *texts[i]);
    SP_PUSH(call->tests, test);
}

static void save(SpCall *call, const char *path, SpBuf *text)
{
    sp_call_save(call, path, text);
    sp_buf_free(text);
}

void sp_call_write_verdicts(SpCall *call)
{
    const char *junit = sp_flag(call, "--junit"), *sarif = sp_flag(call, "--sarif");
    if (call->wants_help || (!junit && !sarif))
        return;
    if (!call->manifest)
        sp_call_guard_outputs(call);
    SpVerdicts verdicts = {
        .command = call->command->name,
        .version = SP_VERSION,
        .manifest = call->manifest ? call->manifest->path : NULL,
        .diags = &call->diags,
        .cases = call->tests.items,
        .case_count = call->tests.count,
        .status = sp_call_status(call),
    };
    SpBuf text = {0};
    if (junit) {
        sp_junit_write(&verdicts, &text);
        save(call, junit, &text);
    }
    if (sarif) {
        char *root = sp_os_real_path(".");
        sp_sarif_write(&verdicts, root, &text);
        free(root);
        save(call, sarif, &text);
    }
}
