/* The prover's step of a job. */
#include "compile/run.h"

#include "prove/prove.h"

bool sp_run_facts(Run *run)
{
    const char *text = run->job->question;
    SpArena *arena = sp_arena_new();
    SpQuestion question = {0};
    SpModule *unoptimised = sp_module_read(&run->translation.module);
    bool is_readable = unoptimised && (!text || !*text || sp_question_read(text, arena, &question));
    if (run->module->is_newer)
        sp_buf_puts(&run->reason, "its SPIR-V is newer than our libraries");
    if (is_readable && !run->module->is_newer) {
        SpFacts facts;
        SpCompiled compiled = {run->module,
                               unoptimised,
                               run->job->text,
                               run->job->entry,
                               run->translation.target_positions,
                               &run->job->options};
        sp_prove(&compiled, &question, arena, &facts);
        sp_facts_write(&facts, &run->result->artifacts[SP_ARTIFACT_FACTS]);
    }
    sp_module_free(unoptimised);
    SP_VEC_FREE(question.queries);
    sp_arena_free(arena);
    if (run->module->is_newer)
        return sp_run_fail(run, "the shader cannot be checked");
    return is_readable || sp_run_fail(run, "the job's question is damaged");
}
