/* Where glslang fails, the way out is named only after it has been tried. */
#include "compile/run.h"

static bool compiles_natively(SpJob job, uint32_t hlsl_version)
{
    job.options.front_end_kind = SP_FRONT_NATIVE;
    job.options.hlsl_version = hlsl_version;
    job.options.warnings_as_errors = false;
    job.options.debug = false;
    job.artifacts = 0;
    SpResult result = {0};
    sp_job_run(&job, &result);
    bool compiled = !sp_diags_status(&result.messages);
    sp_result_free(&result);
    return compiled;
}

void sp_run_advise_native(Run *run)
{
    const SpJob *job = run->job;
    if (sp_has_dxc_language(&job->options) || *job->options.front_end)
        return;
    const char *version = compiles_natively(*job, 2021)   ? ""
                          : compiles_natively(*job, 2018) ? " with \"hlsl_version\": 2018"
                                                          : NULL;
    SpDiags *messages = &run->result->messages;
    SP_EACH (message, *messages)
        if (version && message->severity != SP_WARNING)
            message->message = sp_arena_printf(sp_diags_arena(messages),
                                               "%s (\"front_end\": \"native\" compiles this%s)",
                                               message->message, version);
}
