/* The entry points of a module that ships. Each has one interface, and chooses its body by a test:
 * among its definitions, and among the cells that were lifted apart. */
#include "lift/lifter.h"

#include "hlsl/ports.h"

#include <string.h>

static bool have_one_interface(SpSpace *space, const HlslFunction *a, const HlslFunction *b)
{
    bool is_same = !strcmp(a->name, b->name) && hlsl_are_declared_alike(space, a, b);
    for (size_t i = 0; is_same && i < a->parameters.count; i++) {
        const HlslVariable *x = a->parameters.items[i];
        is_same = !x->type->holds_object || !strcmp(x->name, b->parameters.items[i]->name);
    }
    return is_same;
}

static void add_definition(SpRoots *roots, HlslFunction *function, SpSpace *space, SpArena *arena)
{
    size_t i = 0;
    for (; i < roots->count; i++) {
        const SpRoot *root = &roots->items[i];
        SP_EACH (known, root->definitions)
            if (*known == function)
                return;
        if (have_one_interface(space, root->definitions.items[0], function) &&
            !sp_set_meets(space, root->when, function->when))
            break;
    }
    if (i == roots->count)
        SP_ARENA_PUSH(arena, *roots, (SpRoot){0});
    SP_ARENA_PUSH(arena, roots->items[i].definitions, function);
    roots->items[i].when = sp_or(space, roots->items[i].when, function->when);
}

SpRoots sp_find_roots(const HlslProgram *program, SpSpace *space, const char *entry)
{
    HlslFunctions entries = hlsl_entry_points(program, entry);
    SpRoots roots = {0};
    SpSet global = SP_NONE;
    SP_EACH (function, entries)
        if (*entry && !(*function)->is_in_namespace)
            global = sp_or(space, global, (*function)->when);
    SP_EACH (function, entries) {
        if ((*function)->is_in_namespace && !sp_minus(space, (*function)->when, global))
            continue;
        add_definition(&roots, *function, space, program->arena);
        HlslFunctions patch_functions = hlsl_patch_functions(program, *function);
        SP_EACH (other, patch_functions)
            add_definition(&roots, *other, space, program->arena);
    }
    return roots;
}

SpLifted *sp_lift_module(const HlslProgram *program, SpSpace *space, const SpModulePlan *plan,
                         SpArena *arena)
{
    Lifter l = lift_begin(program, space, arena);
    HlslProgram *lifted = &l.lifted->program;
    LiftedBodies *entries = SP_NEW(arena, LiftedBodies, plan->roots->count + 1);
    size_t axis_count;
    sp_space_axes(space, &axis_count);
    l.plan = plan;
    l.constants = SP_NEW(arena, HlslVariable *, axis_count + 1);
    for (size_t i = 0; i < plan->cell_count; i++)
        l.members = sp_or(space, l.members, plan->cells[i]);
    for (size_t i = 0; i < plan->roots->count; i++) {
        entries[i] = lift_begin_bodies(&l, plan->roots->items[i].definitions.items[0], l.members);
        LIFT_PUSH(&l, lifted->functions, entries[i].copy);
    }
    for (size_t i = 0; i < plan->cell_count; i++) {
        lift_globals(&l, program, plan->cells[i], !i);
        SP_EACH (root, *plan->roots)
            SP_EACH (definition, root->definitions)
                if (sp_set_meets(space, (*definition)->when, plan->cells[i]))
                    lift_add_body(&l, &entries[root - plan->roots->items], *definition,
                                  sp_and(space, (*definition)->when, plan->cells[i]));
    }
    SP_EACH (global, lifted->globals)
        LIFT_PUSH(&l, l.formulas, *global);
    lifted->globals = l.formulas;
    lifted->is_lifted = true;
    lift_end(&l);
    return l.lifted;
}
