/* From the typed tree to terms: lift each entry point, generate its module, and run that once. */
#include "prove/family/shader.h"

#include <string.h>

/* docs/contracts.md states these. */
enum { MAX_ENTRY_POINTS = 64, EXTRA_EFFORT = 4 };
/* What one claim may compile, as long as that makes between so many cells. */
enum { COMPILED_TOKENS = 1000000, FEWEST_CELLS = 16, MOST_CELLS = 1024 };

static void add_gap(SpFamilyProver *prover, SpSet when, uint32_t position, const char *reason)
{
    SpArena *arena = prover->typed->family->arena;
    SpPlace place = sp_typed_place(prover->typed, position);
    if (when)
        SP_PUSH(prover->gaps, (SpCell){SP_CELL_UNKNOWN, when,
                                       position ? sp_arena_printf(arena, "%s (%s:%u)", reason,
                                                                  place.file, place.line)
                                                : sp_arena_strdup(arena, reason)});
}

static void give_up_on(SpFamilyProver *prover, LiftedShader *shader, SpSet when, uint32_t position,
                       const char *reason)
{
    add_gap(prover, sp_and(shader->space, shader->when, when), position, reason);
    shader->when = sp_minus(shader->space, shader->when, when);
}

static bool is_impossible(void *shader, Term condition)
{
    return !sp_find_possible(shader, condition).holds;
}

void sp_run_lifted(LiftedShader *shader, const bool *marked, Machine *machine)
{
    *machine = (Machine){.terms = &shader->terms,
                         .module = shader->trace.module,
                         .marked = marked,
                         .extra_effort = EXTRA_EFFORT};
    shader->terms.work = 0;
    sp_machine_run(machine);
}

static void start_terms(LiftedShader *shader)
{
    sp_terms_init(&shader->terms);
    shader->terms.is_impossible = is_impossible;
    shader->terms.context = shader;
    shader->possible.count = 0;
}

void sp_make_room(LiftedShader *shader)
{
    shader->terms.work = 0;
    if (!shader->terms.is_exhausted && shader->terms.count < MAX_TERMS / 2)
        return;
    sp_machine_free(&shader->machine);
    sp_terms_free(&shader->terms);
    start_terms(shader);
    sp_run_lifted(shader, NULL, &shader->machine);
}

Term sp_family_channel(const Machine *machine, const FamilyOutput *output, unsigned channel)
{
    const Lane *lanes = machine->entities[output->id].final;
    return lanes && channel < output->channel_count ? lanes[channel].term : NO_TERM;
}

/* A semantic on a struct counts up through the members, of which the lifted one may have more. */
static bool has_sure_slot(const LiftedShader *shader, const SpTracedOutput *traced)
{
    for (const SpDeclarations *at = traced->declarations; at; at = at->outer) {
        const HlslVariable *variable = at->variable;
        if ((variable->semantic || hlsl_attribute(variable->attributes, "vk::location")) &&
            hlsl_members_vary(shader->space, variable->type, shader->when))
            return false;
    }
    return traced->slot < SP_MAX_SLOTS && traced->type->kind != TYPE_MATRIX;
}

static void take_output(SpFamilyProver *prover, LiftedShader *shader, const SpTracedOutput *traced)
{
    HlslScalar scalar = traced->type->scalar;
    FamilyOutput output = {traced->id, traced->slot, hlsl_lanes(traced->type),
                           hlsl_is_float(scalar)    ? SP_OUTPUT_FLOAT
                           : hlsl_is_signed(scalar) ? SP_OUTPUT_SINT
                                                    : SP_OUTPUT_UINT,
                           shader->when};
    uint32_t position = traced->declarations->variable->position;
    for (const SpDeclarations *at = traced->declarations; at; at = at->outer)
        output.when = sp_and(shader->space, output.when, at->variable->when);
    if (!has_sure_slot(shader, traced))
        give_up_on(prover, shader, output.when, position, "an output has no clear render target");
    SP_EACH (other, shader->outputs)
        if (other->slot == output.slot)
            give_up_on(prover, shader, sp_and(shader->space, other->when, output.when), position,
                       "two outputs have one render target");
    SP_PUSH(shader->outputs, output);
}

static void run_shader(SpFamilyProver *prover, LiftedShader *shader)
{
    sp_run_lifted(shader, NULL, &shader->machine);
    if (shader->machine.obstacle || shader->terms.is_exhausted) {
        give_up_on(prover, shader, SP_ALL, 0,
                   shader->machine.obstacle ?: "it is too large to follow");
        return;
    }
    SpSet survives = sp_find_possible(shader, shader->machine.survives).holds;
    give_up_on(prover, shader, sp_minus(shader->space, SP_ALL, survives), 0, "every path discards");
    SP_EACH (traced, shader->trace.outputs)
        take_output(prover, shader, traced);
}

static void add_shader(SpFamilyProver *prover, const HlslFunction *entry, SpSet when)
{
    HlslProgram *program = prover->typed->program;
    LiftedShader *shader = sp_calloc(1, sizeof *shader);
    SP_PUSH(prover->shaders, shader);
    *shader = (LiftedShader){prover->space, prover->typed->family->arena, when, program,
                             .lifted = sp_lift(program, prover->space, entry, when)};
    start_terms(shader);
    const SpLifted *lifted = shader->lifted;
    if (lifted->lost)
        give_up_on(prover, shader, lifted->lost, lifted->position, lifted->reason);
    if (!shader->when)
        return;
    SpDiags messages = {0};
    shader->trace = sp_native_trace(&lifted->program, lifted->entry,
                                    &prover->typed->family->shader->options, &messages);
    SP_EACH (message, messages)
        if (message->severity != SP_WARNING)
            give_up_on(
                prover, shader, SP_ALL, message->place.line,
                sp_arena_printf(shader->arena, "with each #if as an if, %s", message->message));
    sp_diags_free(&messages);
    if (shader->when)
        run_shader(prover, shader);
}

static bool is_entry(const SpTypedFamily *typed, const HlslFunction *function)
{
    return !function->owner && !function->is_instance && !function->is_in_namespace &&
           !strcmp(function->name, typed->family->shader->entry);
}

SpFamilyProver *sp_family_prover_new(SpTypedFamily *typed, SpSet within)
{
    SpFamilyProver *prover = sp_calloc(1, sizeof *prover);
    SpSpace *space = typed->family->space;
    size_t cells = COMPILED_TOKENS / (typed->tokens.count + 1);
    *prover = (SpFamilyProver){typed, space,
                               .most_cells = cells < FEWEST_CELLS ? FEWEST_CELLS
                                             : cells > MOST_CELLS ? MOST_CELLS
                                                                  : cells};
    SpSet seen = SP_NONE, repeated = SP_NONE;
    SP_EACH (function, typed->program->functions) {
        if (!is_entry(typed, *function))
            continue;
        repeated = sp_or(space, repeated, sp_and(space, seen, (*function)->when));
        seen = sp_or(space, seen, (*function)->when);
    }
    SpSet left = sp_and(space, within, sp_minus(space, seen, repeated));
    add_gap(prover, sp_minus(space, within, left), 0,
            "it has no single entry point outside a namespace");
    SP_EACH (function, typed->program->functions) {
        SpSet when = is_entry(typed, *function) ? sp_and(space, left, (*function)->when) : SP_NONE;
        if (when && prover->shaders.count < MAX_ENTRY_POINTS) {
            add_shader(prover, *function, when);
            left = sp_minus(space, left, when);
        }
    }
    add_gap(prover, left, 0, "its entry point has too many forms");
    return prover;
}

void sp_family_prover_free(SpFamilyProver *prover)
{
    SP_EACH (item, prover->shaders) {
        LiftedShader *shader = *item;
        if (shader->machine.module)
            sp_machine_free(&shader->machine);
        sp_terms_free(&shader->terms);
        sp_module_free(shader->trace.module);
        SP_VEC_FREE(shader->outputs);
        SP_VEC_FREE(shader->possible);
        free(shader);
    }
    SP_VEC_FREE(prover->shaders);
    SP_VEC_FREE(prover->gaps);
    free(prover);
}

void sp_family_gaps(SpFamilyProver *prover, SpSet set, SpCells *cells)
{
    SP_EACH (gap, prover->gaps)
        if (sp_set_meets(prover->space, gap->when, set))
            SP_PUSH(*cells,
                    (SpCell){gap->kind, sp_and(prover->space, gap->when, set), gap->reason});
}

SpSet sp_family_outputs(SpFamilyProver *prover, uint32_t slot, SpOutputType type)
{
    SpSet found = SP_NONE;
    SP_EACH (shader, prover->shaders)
        SP_EACH (output, (*shader)->outputs)
            if (output->slot == slot && output->type == type)
                found = sp_or(prover->space, found,
                              sp_and(prover->space, output->when, (*shader)->when));
    return found;
}
