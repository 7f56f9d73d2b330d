/* Branches, loops and calls.
 *
 * A loop is unrolled while that is cheap, which finishes most. What remains of it is summarised:
 * each lane that a round can change becomes an opaque term, which stands for its value at the start
 * of the last round and depends on all that can reach it, the loop's own condition included. The
 * set of such lanes only grows, so the search for it ends. */
#include "prove/machine.h"

#include <string.h>

enum {
    STEP_LIMIT = 3000000,
    UNROLLING_STEPS = 100000, /* in all, after which no loop is unrolled */
    OPEN_LOOP_STEPS = 1500,   /* for one loop that inputs can end */
    LEAST_OPEN_ROUNDS = 2,
    MOST_OPEN_ROUNDS = 32,
    LANES_PER_STEP = 32,
    MAX_CALL_DEPTH = 256,
};

static void run_blocks(Machine *machine, uint32_t first, uint32_t end);

void sp_machine_give_up(Machine *machine, const char *obstacle)
{
    if (!machine->obstacle)
        machine->obstacle = obstacle;
}

static State take(State *state)
{
    State taken = *state;
    *state = (State){0};
    return taken;
}

static void drop(State *state)
{
    SP_VEC_FREE(state->lanes);
    state->when = NO_TERM;
}

static State copy_state(Machine *machine, const State *state)
{
    State copy = {.when = state->when};
    SP_RESERVE(copy.lanes, state->lanes.count);
    copy.lanes.count = state->lanes.count;
    memcpy(copy.lanes.items, state->lanes.items, copy.lanes.count * sizeof(Lane));
    machine->steps += copy.lanes.count / LANES_PER_STEP;
    return copy;
}

/* An unset lane becomes an undefined value like the other. */
static Term term_beside(Machine *machine, Term term, Term other)
{
    return term ? term : sp_term_undefined(machine->terms, sp_node(machine->terms, other)->scalar);
}

/* Consumes `arriving`, whose paths are not those of `waiting`. */
static void join(Machine *machine, State *waiting, State arriving)
{
    if (!waiting->when || !arriving.when) {
        *waiting = waiting->when ? *waiting : arriving;
        return;
    }
    Terms *terms = machine->terms;
    waiting->when = sp_term_or(terms, waiting->when, arriving.when);
    Term arrives = sp_term_restrict(terms, arriving.when, waiting->when);
    for (size_t i = 0; i < arriving.lanes.count; i++) {
        Lane *old = &waiting->lanes.items[i], new = arriving.lanes.items[i];
        if (old->term != new.term)
            old->term = sp_term_choose(terms, arrives, term_beside(machine, new.term, old->term),
                                       term_beside(machine, old->term, new.term));
        if (new.trail > old->trail)
            old->trail = new.trail;
    }
    drop(&arriving);
}

/* Sets the target's phis in `state`, from the values of the current state. */
static void set_phis(Machine *machine, const SpInst *from, const Block *target, State *state)
{
    SP_VEC(Lane) values = {0};
    for (int is_writing = 0; is_writing < 2; is_writing++) {
        size_t at = 0;
        for (const SpInst *phi = target->label->next;
             phi->op == SpvOpPhi || phi->op == SpvOpLine || phi->op == SpvOpNoLine;
             phi = phi->next) {
            for (uint32_t i = 3; phi->op == SpvOpPhi && i < phi->count; i += 2) {
                if (phi->words[i + 1] != from->result)
                    continue;
                size_t size = sp_lane_count(machine, phi->type);
                size_t slot =
                    machine->function->frame_start + machine->entities[phi->result].slot - 1;
                SP_RESERVE(values, at + size);
                if (is_writing)
                    memcpy(state->lanes.items + slot, values.items + at, size * sizeof(Lane));
                else
                    memcpy(values.items + at, sp_lanes(machine, phi->words[i]),
                           size * sizeof(Lane));
                at += size;
            }
        }
    }
    SP_VEC_FREE(values);
}

/* Sends the paths on which `condition` holds to a block, and keeps the others. */
static void branch(Machine *machine, const Block *from, SpId label, Term condition)
{
    State *state = &machine->state;
    Term when = state->when ? sp_term_and(machine->terms, state->when, condition) : NEVER;
    if (when == NEVER)
        return;
    Block *target = &machine->function->blocks[machine->entities[label].block];
    if (target <= from && !target->loop_end)
        sp_machine_give_up(machine, "its control flow is not structured");
    if (when == state->when) {
        set_phis(machine, from->label, target, state);
        join(machine, &target->waiting, take(state));
        return;
    }
    State leaving = copy_state(machine, state);
    leaving.when = when;
    set_phis(machine, from->label, target, &leaving);
    join(machine, &target->waiting, leaving);
    state->when = sp_term_and(machine->terms, state->when, sp_term_not(machine->terms, condition));
}

static void run_switch(Machine *machine, const Block *block, const SpInst *inst)
{
    Terms *terms = machine->terms;
    Term selector = sp_lanes(machine, inst->words[1])->term;
    Scalar scalar = sp_node(terms, selector)->scalar;
    uint32_t stride = sp_switch_stride(machine, inst);
    for (uint32_t i = 3; i < inst->count; i += stride) {
        uint64_t bits = inst->words[i] | (stride == 3 ? (uint64_t)inst->words[i + 1] << 32 : 0);
        Term value =
            sp_term_constant(terms, scalar, (Number){.bits = bits & sp_width_mask(scalar.width)});
        branch(machine, block, inst->words[i + stride - 1],
               sp_term_binary(terms, SpvOpIEqual, BOOL_SCALAR, selector, value));
    }
    branch(machine, block, inst->words[2], ALWAYS);
}

static void run_return(Machine *machine, const SpInst *inst)
{
    Function *function = machine->function;
    if (inst->op == SpvOpReturnValue) {
        Lane *result = machine->state.lanes.items + function->frame_start;
        uint32_t count = sp_value_size(machine, inst->words[1]);
        memcpy(result, sp_lanes(machine, inst->words[1]), count * sizeof *result);
        sp_note_assignment(machine, result, count, true);
    }
    join(machine, &function->blocks[function->block_count].waiting, take(&machine->state));
}

static void pass_arguments(Machine *machine, const Function *callee, const SpInst *call)
{
    uint32_t word = 4;
    for (const SpInst *inst = callee->start; inst->op != SpvOpLabel; inst = inst->next) {
        if (inst->op != SpvOpFunctionParameter)
            continue;
        SpId argument = call->words[word++], pointee = sp_pointee(machine->module, inst)->result;
        if (!pointee) {
            Lane *lanes = sp_lanes(machine, inst->result);
            uint32_t count = sp_value_size(machine, argument);
            memcpy(lanes, sp_lanes(machine, argument), count * sizeof *lanes);
            if (sp_is_marked(machine, inst))
                sp_mark_lanes(machine, lanes, count);
            continue;
        }
        Pointer *pointer = sp_pointer(machine, inst->result);
        *pointer = *sp_pointer(machine, argument);
        pointer->is_temporary = false;
        if (sp_is_marked(machine, inst) && pointer->is_tracked) {
            Lane *lanes = SP_NEW(machine->arena, Lane, sp_lane_count(machine, pointee));
            pointer->is_marked = true;
            sp_load(machine, pointer, pointee, lanes);
            sp_store(machine, pointer, pointee, lanes);
        }
        if (machine->is_in_wrapper && pointer->is_tracked) {
            Lane *first = SP_NEW(machine->arena, Lane, sp_lane_count(machine, pointee) + 1);
            sp_load(machine, pointer, pointee, first);
            machine->entities[inst->result].first = first;
        }
    }
}

static void keep_final_value(Machine *machine, const SpInst *holder)
{
    SpId pointee = sp_pointee(machine->module, holder)->result;
    const Pointer *pointer = machine->entities[holder->result].pointer;
    if (pointee &&
        (!pointer || pointer->is_temporary ||
         (!pointer->is_tracked && pointer->variable->words[3] != SpvStorageClassUniformConstant)))
        return;
    uint32_t count = sp_lane_count(machine, pointee ? pointee : holder->type);
    Lane *lanes = SP_NEW(machine->arena, Lane, count + 1);
    if (pointee)
        sp_load(machine, pointer, pointee, lanes);
    else
        memcpy(lanes, sp_lanes(machine, holder->result), count * sizeof *lanes);
    machine->entities[holder->result].final = lanes;
}

static void keep_final_values(Machine *machine, Function *function)
{
    function->returned_when = machine->state.when;
    for (const SpInst *inst = function->start; inst->op != SpvOpFunctionEnd; inst = inst->next)
        if ((inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter) &&
            *sp_name_of(machine->module, inst->result, SP_WHOLE))
            keep_final_value(machine, inst);
}

/* Leaves the function's frame on the state, if any path returns. */
static void run_function(Machine *machine, Function *function)
{
    State *state = &machine->state;
    function->frame_start = (uint32_t)state->lanes.count;
    SP_RESERVE(state->lanes, function->frame_size);
    memset(state->lanes.items + state->lanes.count, 0, function->frame_size * sizeof(Lane));
    state->lanes.count += function->frame_size;
    machine->steps += function->frame_size / LANES_PER_STEP;

    machine->function = function;
    function->blocks[0].waiting = take(state);
    run_blocks(machine, 0, function->block_count);
    *state = take(&function->blocks[function->block_count].waiting);
    if (!function->runs && state->when && !machine->obstacle)
        keep_final_values(machine, function);
    function->runs += machine->summary_depth ? 2 : 1;
}

static void run_call(Machine *machine, const SpInst *call)
{
    Function *caller = machine->function, *callee = sp_plan_function(machine, call->words[3]);
    if (machine->call_depth == MAX_CALL_DEPTH)
        sp_machine_give_up(machine, "its calls nest too deeply");
    if (machine->obstacle)
        return;
    uint32_t position = machine->position;
    bool was_in_wrapper = machine->is_in_wrapper;
    pass_arguments(machine, callee, call);
    machine->is_in_wrapper = false;
    machine->call_depth++;
    run_function(machine, callee);
    machine->call_depth--;
    machine->function = caller;
    machine->position = position;
    machine->is_in_wrapper = was_in_wrapper;
    if (!machine->state.when)
        return;
    memcpy(sp_lanes(machine, call->result), machine->state.lanes.items + callee->frame_start,
           sp_lane_count(machine, call->type) * sizeof(Lane));
    machine->state.lanes.count = callee->frame_start;
}

static void run_block(Machine *machine, Block *block)
{
    machine->state = take(&block->waiting);
    for (const SpInst *inst = block->label->next; machine->state.when; inst = inst->next) {
        if (++machine->steps > (size_t)STEP_LIMIT << machine->extra_effort ||
            machine->terms->is_exhausted)
            sp_machine_give_up(machine, "it is too large to follow");
        switch (machine->obstacle ? SpvOpUnreachable : inst->op) {
        case SpvOpBranch:
            branch(machine, block, inst->words[1], ALWAYS);
            break;
        case SpvOpBranchConditional:
            branch(machine, block, inst->words[2], sp_lanes(machine, inst->words[1])->term);
            branch(machine, block, inst->words[3], ALWAYS);
            break;
        case SpvOpSwitch:
            run_switch(machine, block, inst);
            break;
        case SpvOpReturn:
        case SpvOpReturnValue:
            run_return(machine, inst);
            break;
        case SpvOpKill:
        case SpvOpTerminateInvocation:
        case SpvOpDemoteToHelperInvocation:
            sp_add_effect(machine, &machine->effects, ALWAYS);
            drop(&machine->state);
            break;
        case SpvOpUnreachable:
            drop(&machine->state);
            break;
        case SpvOpFunctionCall:
            run_call(machine, inst);
            break;
        default:
            sp_execute(machine, inst);
        }
    }
}

static void run_round(Machine *machine, uint32_t header)
{
    Block *block = &machine->function->blocks[header];
    run_block(machine, block);
    run_blocks(machine, header + 1, block->loop_end);
}

static bool may_be_undefined(Machine *machine, Term term, Term when)
{
    Terms *terms = machine->terms;
    return !term || sp_term_and(terms, when, sp_term_undefined_when(terms, term)) != NEVER;
}

/* Makes each lane of `start` opaque that `next` shows to change. True if there was none left. */
static bool widen(Machine *machine, const State *entry, State *start, const State *next)
{
    bool is_stable = true;
    for (size_t i = 0; i < next->lanes.count; i++) {
        Term first = entry->lanes.items[i].term, later = next->lanes.items[i].term;
        Lane *lane = &start->lanes.items[i];
        bool is_opaque = lane->term != first;
        if (later == lane->term || (is_opaque && sp_node(machine->terms, lane->term)->is_tainted))
            continue;
        bool is_tainted = may_be_undefined(machine, first, entry->when) ||
                          may_be_undefined(machine, later, next->when);
        if (is_opaque && !is_tainted)
            continue;
        lane->term = sp_term_unique(machine->terms,
                                    (Node){TERM_OPAQUE, sp_node(machine->terms, later)->scalar,
                                           is_tainted, .op = SpvOpPhi,
                                           .label = "a loop that was not followed to its end"});
        lane->trail = next->lanes.items[i].trail;
        is_stable = false;
    }
    return is_stable;
}

static void tie_rounds(Machine *machine, const State *entry, const State *start, const State *next)
{
    Term repeats = sp_term_restrict(machine->terms, next->when, entry->when);
    for (size_t i = 0; i < next->lanes.count; i++) {
        Term first = entry->lanes.items[i].term, opaque = start->lanes.items[i].term;
        if (opaque != first)
            sp_term_set_args(machine->terms, opaque,
                             (Term[]){repeats, next->lanes.items[i].term, first}, first ? 3 : 2);
    }
}

static void summarise_loop(Machine *machine, uint32_t header)
{
    Function *function = machine->function;
    Block *block = &function->blocks[header];
    State *exits[] = {&function->blocks[block->loop_end].waiting,
                      &function->blocks[function->block_count].waiting};
    State earlier[] = {take(exits[0]), take(exits[1])};
    State entry = take(&block->waiting), start = copy_state(machine, &entry), next = {0};
    size_t effect_count = machine->effects.count, write_count = machine->writes.count;
    machine->summary_depth++;
    do {
        drop(exits[0]);
        drop(exits[1]);
        drop(&next);
        machine->effects.count = effect_count;
        machine->writes.count = write_count;
        block->waiting = copy_state(machine, &start);
        run_round(machine, header);
        next = take(&block->waiting);
    } while (!machine->obstacle && !widen(machine, &entry, &start, &next));
    machine->summary_depth--;

    if (next.when) {
        tie_rounds(machine, &entry, &start, &next);
        if (machine->effects.count > effect_count)
            SP_PUSH(machine->effects, next.when);
        if (machine->writes.count > write_count)
            SP_PUSH(machine->writes, next.when);
        /* No last round repeats, so those paths can go to any exit. What follows the loop is then
         * free of its condition. */
        State *exit = exits[!exits[0]->when];
        if (exit->when)
            exit->when = sp_term_or(machine->terms, exit->when, next.when);
    }
    for (size_t i = 0; i < SP_COUNT_OF(exits); i++)
        join(machine, exits[i], earlier[i]);
    drop(&entry);
    drop(&start);
    drop(&next);
}

static void run_loop(Machine *machine, uint32_t header)
{
    const State *waiting = &machine->function->blocks[header].waiting;
    size_t first_step = machine->steps, open_rounds = 0;
    while (waiting->when && !machine->obstacle) {
        if (machine->steps > (size_t)UNROLLING_STEPS << machine->extra_effort ||
            open_rounds == MOST_OPEN_ROUNDS ||
            (open_rounds >= LEAST_OPEN_ROUNDS && machine->steps - first_step > OPEN_LOOP_STEPS)) {
            summarise_loop(machine, header);
            return;
        }
        Term when = waiting->when;
        run_round(machine, header);
        open_rounds += open_rounds || waiting->when != when;
    }
}

static void run_blocks(Machine *machine, uint32_t first, uint32_t end)
{
    for (uint32_t place = first; place < end && !machine->obstacle; place++) {
        Block *block = &machine->function->blocks[place];
        if (block->loop_end > place) {
            run_loop(machine, place);
            place = block->loop_end - 1;
        } else if (block->waiting.when) {
            run_block(machine, block);
        }
    }
}

static void finish_globals(Machine *machine)
{
    SP_EACH_GLOBAL(inst, machine->module)
    {
        if (inst->op != SpvOpVariable || !sp_pointer(machine, inst->result)->is_tracked)
            continue;
        keep_final_value(machine, inst);
    }
    sp_emit_outputs(machine);
}

void sp_machine_run(Machine *machine)
{
    const SpModule *module = machine->module;
    machine->arena = sp_arena_new();
    machine->entities = SP_NEW(machine->arena, Entity, module->ids.count);
    machine->state.when = ALWAYS;
    machine->memory =
        sp_term_unique(machine->terms, (Node){TERM_OPAQUE, HANDLE_SCALAR,
                                              .label = "memory that the shader also writes"});
    SP_PUSH(machine->assignments, (Assignment){0});
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->type && !machine->obstacle)
            sp_execute(machine, inst);
    }
    Function *entry = sp_plan_function(machine, module->entry_point->words[2]);
    machine->is_in_wrapper = sp_find_wrapped_entry(module) != entry->start;
    if (!machine->obstacle)
        run_function(machine, entry);
    machine->survives = machine->state.when ? machine->state.when : NEVER;
    if (machine->state.when && !machine->obstacle)
        finish_globals(machine);
    sp_term_set_args(machine->terms, machine->memory, machine->writes.items, machine->writes.count);
    SP_EACH (function, machine->functions) {
        for (uint32_t i = 0; i <= (*function)->block_count; i++) {
            if ((*function)->blocks[i].waiting.when)
                sp_machine_give_up(machine, "its control flow is not structured");
            drop(&(*function)->blocks[i].waiting);
        }
    }
}

void sp_machine_free(Machine *machine)
{
    drop(&machine->state);
    SP_VEC_FREE(machine->effects);
    SP_VEC_FREE(machine->writes);
    SP_VEC_FREE(machine->outputs);
    SP_VEC_FREE(machine->operands);
    SP_VEC_FREE(machine->assignments);
    SP_VEC_FREE(machine->functions);
    sp_arena_free(machine->arena);
}
