#include "jobs/messages.h"

#include "jobs/worker.h"
#include "pp/tracer.h"

#define RUNAWAY_CAUSES                                                                             \
    "likely causes are [unroll] over very many steps, and calls that multiply when inlined"

static const char *advise_on_crash(const SpCompileOptions *options)
{
    if (options->front_end_kind == SP_FRONT_NATIVE)
        return "this is a bug in shaderperm or a library of it; please report it, with the text "
               "that 'shaderperm preprocess' prints";
    if (options->front_end_kind == SP_FRONT_DXC)
        return "DXC is the likely cause; run it on the text that the target 'hlsl' gives";
    if (*options->front_end)
        return "a module from the \"front_end\" program is the likely cause; see whether spirv-val "
               "accepts it";
    return "likely causes are a texture that a function returns or ?: chooses, a "
           "parameter without a name, a literal passed to an out parameter, [unroll] "
           "over thousands of steps, very deep nesting, and a typo in the last edit; "
           "\"front_end\": \"native\" avoids glslang";
}

void sp_explain_lost_job(SpJobEnd end, const SpShader *shader, const SpWorkerLimits *limits,
                         SpDiags *messages)
{
    SpArena *arena = sp_diags_arena(messages);
    const char *event = "crashed";
    const char *advice = advise_on_crash(&shader->options);
    if (end == SP_JOB_OUT_OF_TIME) {
        event = sp_arena_printf(arena, "passed the time limit of %g s", limits->seconds);
        advice = RUNAWAY_CAUSES "; --time-limit raises the limit";
    } else if (end == SP_JOB_OUT_OF_MEMORY) {
        event = sp_arena_printf(arena, "passed the memory limit of %zu MiB", limits->mebibytes);
        advice = RUNAWAY_CAUSES "; --memory-limit raises the limit";
    } else if (end == SP_JOB_STALLED) {
        event = sp_arena_printf(arena, "stalled for %g s", sp_worker_clock_limit(limits));
        advice = "it got little CPU time, so the machine was overloaded or the build suspended";
    } else if (end == SP_JOB_KILLED) {
        event = "was killed";
        advice = "the system does this when it runs out of memory; try a lower -j";
    }
    SpDiag *error = sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE, "the compiler %s on shader '%s'",
                            event, shader->name);
    sp_diag_note(messages, error, SP_NOWHERE, "%s", advice);
}

/* Where the position stands for the first of the permutations in `when`, as an example would. */
static SpPlace place_note(const SpSlice *slice, const SpClass *class_, size_t position, SpSet when)
{
    SpSpace *space = slice->family->space;
    SpChoice point[SP_MAX_AXES];
    sp_set_first(space, when, point);
    SpOrigins origins = {0};
    sp_class_origins(slice, class_, position, &origins);
    SpPlace place = SP_NOWHERE;
    SP_EACH (origin, origins)
        if (sp_set_contains(space, origin->when, point))
            place = origin->place;
    SP_VEC_FREE(origins);
    return place;
}

/* The token at a position, as sp_class_origins counts them. */
static const char *spell_position(const SpSlice *slice, const SpClass *class_, size_t position)
{
    if (!position || !class_->token_count)
        return slice->family->shader->entry;
    SpTokens tokens = {0};
    sp_class_tokens(slice, class_, &tokens);
    SpAtom text = tokens.items[(position < tokens.count ? position : tokens.count) - 1].text;
    SP_VEC_FREE(tokens);
    return sp_atom_text(slice->family->atoms, text);
}

static void place_message(const SpSlice *slice, const SpClass *class_, const SpDiag *message,
                          SpTracer *tracer)
{
    SpFamily *family = slice->family;
    SpOrigins origins = {0};
    sp_class_origins(slice, class_, message->place.line, &origins);
    if (!origins.count)
        SP_PUSH(origins, (SpOrigin){family->shader->place, class_->when});
    SP_EACH (origin, origins) {
        if (!origin->when && message->severity != SP_WARNING)
            origin->when = class_->when;
        SpDiag *fault = sp_fault(&family->faults, family->space, origin->when, message->severity,
                                 origin->place, "%s", message->message);
        if (fault && fault->severity == SP_SHADER_ERROR) {
            SpChoice point[SP_MAX_AXES];
            sp_set_first(family->space, origin->when, point);
            sp_trace_token(tracer, point, spell_position(slice, class_, message->place.line),
                           &family->faults.diags, fault);
        }
        for (const SpNote *note = message->notes; fault && note; note = note->next) {
            SpPlace place = note->place.line
                                ? place_note(slice, class_, note->place.line, origin->when)
                                : origin->place;
            sp_diag_note(&family->faults.diags, fault, place, "%s", note->text);
        }
    }
    SP_VEC_FREE(origins);
}

void sp_place_messages(const SpSlice *slice, const SpClass *class_, const SpDiags *messages)
{
    SpTracer tracer = {.family = slice->family};
    /* A stand-in's faults are its own, and its warnings would be told for each cell. */
    SpClass own =
        class_->is_stand_in && messages->count ? sp_class_stand_in(slice, class_) : *class_;
    SP_EACH (message, *messages)
        if (!class_->is_stand_in || message->severity != SP_WARNING)
            place_message(slice, &own, message, &tracer);
    sp_tracer_free(&tracer);
}
