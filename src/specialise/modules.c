#include "specialise/modules.h"

#include "cond/point.h"
#include "slice/merged.h"
#include "slice/typed.h"
#include "specialise/barriers.h"

#include <stdlib.h>

/* Sources mostly number their own constants from 0. */
enum { FIRST_CONSTANT_ID = 100, MAX_NOTES = 4 };

typedef struct {
    SpFamily *family;
    SpSpace *space;
    const bool *lifts;
    size_t limit;
    SpSets modules;
    SpObstacle *obstacles;
    SpMap taken_ids;
} Divider;

static bool is_lifted(const Divider *divider, size_t axis)
{
    return !divider->lifts || divider->lifts[axis];
}

static bool can_go_on(const Divider *divider)
{
    return divider->modules.count <= divider->limit && !sp_space_overflowed(divider->space);
}

static void divide(Divider *divider, size_t index, SpSet part)
{
    SpSet whole = divider->modules.items[index];
    divider->modules.items[index] = sp_minus(divider->space, whole, part);
    SP_PUSH(divider->modules, sp_and(divider->space, whole, part));
}

/* The axes that alone can take a permutation from the one set to the other. */
static void blame_axes(Divider *divider, SpSet one, SpSet other, SpPlace place, const char *reason)
{
    bool is_used[SP_MAX_AXES] = {0};
    sp_set_support(divider->space, one, is_used);
    for (size_t axis = 0; axis < divider->family->shader->axis_count; axis++)
        if (is_used[axis] && !divider->obstacles[axis].reason &&
            sp_set_meets(divider->space, sp_set_forget(divider->space, one, axis), other))
            divider->obstacles[axis] =
                (SpObstacle){sp_arena_strdup(divider->family->arena, reason), place};
}

/* The native front end refuses what its checker does not support, so here that is an error. */
static void report_gaps(const SpTypedFamily *typed)
{
    for (size_t i = 0; i < typed->program->faults.count; i++) {
        const HlslFault *fault = &typed->program->faults.items[i];
        const SpDiag *message = &typed->program->messages.items[i];
        bool is_limit = fault->kind == HLSL_FAULT_LIMIT;
        if (is_limit || fault->kind == HLSL_FAULT_UNSUPPORTED)
            sp_fault(&typed->family->faults, typed->family->space,
                     is_limit ? typed->unchecked : fault->when, SP_SHADER_ERROR,
                     sp_typed_place(typed, message->place.line), "%s%s", message->message,
                     is_limit ? "; \"specialize\" needs to read all permutations at once" : "");
    }
}

/* A tree with faults is partial, so it is made again without the permutations that have them. */
static SpTypedFamily check_sound(SpFamily *family, SpSet *set)
{
    for (;;) {
        *set = sp_space_overflowed(family->space) ? SP_NONE : *set;
        SpTypedFamily typed = sp_typed_as_one_language(family, *set, true);
        SpSet faulty =
            sp_and(family->space, *set, sp_or(family->space, typed.broken, typed.unchecked));
        if (!faulty)
            return typed;
        sp_typed_errors(&typed, &family->faults);
        report_gaps(&typed);
        *set = sp_minus(family->space, *set, faulty);
        sp_typed_family_free(&typed);
    }
}

static SpSet forget_axes(const Divider *divider, SpSet set, bool are_lifted)
{
    for (size_t axis = 0; axis < divider->family->shader->axis_count; axis++)
        if (is_lifted(divider, axis) == are_lifted)
            set = sp_set_forget(divider->space, set, axis);
    return set;
}

/* Within a module, the constants alone must tell who has the tokens. Gives a part to take out of it
 * if they do not: the permutations that would have them with the lifted axes at a point of doubt.
 */
static SpSet find_undecided(const Divider *divider, SpSet module, SpSet when)
{
    SpSpace *space = divider->space;
    SpSet having = sp_and(space, module, when);
    if (!having || having == module)
        return SP_NONE;
    SpChoice point[SP_MAX_AXES];
    if (!sp_set_first(
            space,
            sp_and(space, forget_axes(divider, having, false), sp_minus(space, module, when)),
            point))
        return SP_NONE;
    for (size_t axis = 0; axis < divider->family->shader->axis_count; axis++)
        if (is_lifted(divider, axis))
            having = sp_set_given(space, having, axis, point[axis]);
    return having;
}

static void divide_by_other_axes(Divider *divider, const SpTokens *tokens, size_t first)
{
    SpMap seen = {0};
    SP_EACH (token, *tokens) {
        if (!sp_map_add(&seen, sp_key(token->when, 0)))
            continue;
        for (size_t i = first; i < divider->modules.count && can_go_on(divider);) {
            SpSet part = find_undecided(divider, divider->modules.items[i], token->when);
            if (part)
                divide(divider, i, part);
            i += !part;
        }
    }
    sp_map_free(&seen);
}

/* The set has one set of options. */
static void divide_part(Divider *divider, SpSet set)
{
    SpFamily *family = divider->family;
    SpSpace *space = divider->space;
    SpTypedFamily typed = check_sound(family, &set);
    size_t first = divider->modules.count;
    SpCompileOptions options = sp_family_options(family, set ?: family->valid);
    SpRoots roots = sp_find_roots(typed.program, space, family->shader->entry);
    SpBarriers barriers = sp_find_barriers(typed.program, space, set, &roots, &options);
    if (set)
        SP_PUSH(divider->modules, set);
    SP_EACH (barrier, barriers) {
        blame_axes(divider, barrier->one, barrier->other, sp_typed_place(&typed, barrier->position),
                   barrier->reason);
        for (size_t i = first, end = divider->modules.count; i < end && can_go_on(divider); i++)
            if (sp_set_meets(space, divider->modules.items[i], barrier->one) &&
                sp_set_meets(space, divider->modules.items[i], barrier->other))
                divide(divider, i, barrier->one);
    }
    for (size_t axis = 0; axis < family->shader->axis_count; axis++) {
        if (is_lifted(divider, axis) || family->shader->axes[axis].value_count == 1)
            continue;
        divide_by_other_axes(divider, &typed.tokens, first);
        break;
    }
    SP_EACH (global, typed.program->globals) {
        const HlslAttribute *id = hlsl_attribute((*global)->attributes, "vk::constant_id");
        if (id)
            sp_map_put(&divider->taken_ids, sp_key((uint64_t)id->numbers[0], 0), 1);
    }
    sp_typed_family_free(&typed);
}

/* An engine may set a constant of the source's that this entry point does not use. */
static void note_written_ids(Divider *divider)
{
    const SpFamily *family = divider->family;
    SpAtom attribute = sp_atom(family->atoms, "constant_id");
    bool is_open = false;
    SP_EACH (token, family->tokens) {
        is_open = token->text == attribute || (is_open && token->text != SP_ATOM_CLOSE_PAREN);
        if (is_open && token->kind == SP_TOKEN_NUMBER)
            sp_map_put(&divider->taken_ids,
                       sp_key(strtoull(sp_atom_text(family->atoms, token->text), NULL, 0), 0), 1);
    }
}

static const uint32_t *choose_ids(Divider *divider)
{
    size_t count = divider->family->shader->axis_count;
    uint32_t *ids = SP_NEW(divider->family->arena, uint32_t, count + 1), next = FIRST_CONSTANT_ID;
    note_written_ids(divider);
    for (size_t axis = 0; axis < count; axis++) {
        while (sp_map_get(&divider->taken_ids, sp_key(next, 0)))
            next++;
        ids[axis] = is_lifted(divider, axis) ? next++ : SP_NO_CONSTANT;
    }
    return ids;
}

SpModuleSets sp_find_module_sets(SpFamily *family, SpSet sound, const bool *lifts, size_t limit)
{
    SpSpace *space = family->space;
    Divider divider = {family, space, lifts, limit,
                       .obstacles =
                           SP_NEW(family->arena, SpObstacle, family->shader->axis_count + 1)};
    SP_EACH (part, family->option_parts) {
        SpSet set = sp_and(space, sound, *part);
        blame_axes(&divider, set, sp_minus(space, sound, set), family->shader->place,
                   "\"options_when\" changes the options");
        if (set)
            divide_part(&divider, set);
    }
    SpModuleSets found = {.are_too_many = !can_go_on(&divider),
                          .obstacles = divider.obstacles,
                          .constant_ids = choose_ids(&divider)};
    for (size_t i = 0; !found.are_too_many && i < divider.modules.count; i++)
        SP_ARENA_PUSH(family->arena, found.modules, divider.modules.items[i]);
    SP_VEC_FREE(divider.modules);
    sp_map_free(&divider.taken_ids);
    return found;
}

/* False if an axis that was asked for by name cannot be lifted. */
static bool judge_obstacles(SpFamily *family, const SpObstacle *obstacles)
{
    const SpShader *shader = family->shader;
    bool are_lifted = true;
    for (size_t axis = 0; !shader->lifts_what_it_can && axis < shader->axis_count; axis++) {
        if (!shader->lifts[axis] || !obstacles[axis].reason)
            continue;
        are_lifted = false;
        SpDiag *error = sp_fault(&family->faults, family->space, family->valid, SP_SHADER_ERROR,
                                 obstacles[axis].place, "the axis '%s' cannot be specialised: %s",
                                 shader->axes[axis].name, obstacles[axis].reason);
        if (error)
            sp_diag_note(
                &family->faults.diags, error, shader->place,
                "take it out of \"specialize\", or write \"all\" to lift it where it can be");
    }
    return are_lifted;
}

static void refuse_too_many(const SpFamily *family, const SpObstacle *obstacles, size_t limit,
                            SpDiags *diags)
{
    const SpShader *shader = family->shader;
    SpDiag *error = sp_diag(diags, SP_SETUP_ERROR, shader->place,
                            "shader '%s' needs more than %zu modules (--max-variants), even with "
                            "\"specialize\"; 'explain --axes' says what keeps each axis apart",
                            shader->name, limit);
    for (size_t axis = 0, told = 0; axis < shader->axis_count && told < MAX_NOTES; axis++)
        if (obstacles[axis].reason && ++told)
            sp_diag_note(diags, error, obstacles[axis].place, "%s: %s", shader->axes[axis].name,
                         obstacles[axis].reason);
}

SpSlice *sp_specialised_slice(SpFamily *family, const SpSliceOptions *options, SpDiags *diags)
{
    /* So few that a small --max-variants does not refuse a small selection of them. */
    enum { ALWAYS_DIVIDED = 1 << 16 };
    SpSet selected = family->selected;
    family->selected = family->valid;
    SpSlice *slice =
        sp_slice_new(family, &(SpSliceOptions){.max_classes = 1, .cutting = SP_CUT_NEVER}, diags);
    SpSet sound = sp_family_sound(family);
    family->selected = selected;
    if (!slice)
        return NULL;
    size_t limit = options->max_classes > ALWAYS_DIVIDED ? options->max_classes : ALWAYS_DIVIDED;
    SpModuleSets found = sp_find_module_sets(family, sound, family->shader->lifts, limit);
    slice->is_uncut = false;
    slice->constant_ids = found.constant_ids;
    bool is_wanted = judge_obstacles(family, found.obstacles);
    for (size_t i = 0;
         is_wanted && i < found.modules.count && slice->classes.count <= options->max_classes; i++)
        sp_slice_add_merged(slice, found.modules.items[i]);
    sp_slice_sort(slice);
    if (sp_family_is_within_limits(family, diags)) {
        if (!is_wanted || (!found.are_too_many && slice->classes.count <= options->max_classes))
            return slice;
        refuse_too_many(family, found.obstacles, options->max_classes, diags);
    }
    sp_slice_free(slice);
    return NULL;
}
