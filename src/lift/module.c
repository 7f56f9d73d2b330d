/* The entry points of a module that ships. Each has one interface, and chooses its body by a test:
 * among its definitions, and among the cells that were lifted apart. */
#include "lift/lifter.h"

#include "hlsl/ports.h"

#include <string.h>

static bool have_one_interface(const HlslFunction *a, const HlslFunction *b)
{
    bool is_same = !strcmp(a->name, b->name) && a->parameters.count == b->parameters.count &&
                   hlsl_are_alike(&a->result, &b->result);
    for (size_t i = 0; is_same && i < a->parameters.count; i++) {
        const HlslVariable *x = a->parameters.items[i], *y = b->parameters.items[i];
        is_same = x->when == a->when && y->when == b->when && hlsl_are_alike(x, y) &&
                  (!x->type->holds_object || !strcmp(x->name, y->name));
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
        if (have_one_interface(root->definitions.items[0], function) &&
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

/* A root on its way. */
typedef struct {
    const SpRoot *root;
    HlslFunction *copy;
    HlslStmt *open; /* the block for the permutations that have no body yet */
    SpSet rest;
} Entry;

static Entry begin_entry(Lifter *l, const SpRoot *root)
{
    const HlslFunction *first = root->definitions.items[0];
    HlslFunction *copy = sp_arena_copy(l->arena, first, sizeof *first);
    copy->definition = copy;
    copy->when = l->members;
    copy->body = lift_new_statement(l, STMT_BLOCK, first->position, NULL);
    LIFT_PUSH(l, l->lifted->program.functions, copy);
    return (Entry){root, copy, copy->body, l->members};
}

static void add_body(Lifter *l, Entry *entry, const HlslFunction *definition, SpSet set)
{
    for (size_t i = 0; i < definition->parameters.count; i++)
        l->copies[definition->parameters.items[i]->number] = entry->copy->parameters.items[i];
    l->is_open[definition->number] = true;
    HlslStmt *body = lift_block(l, definition->body, set);
    l->is_open[definition->number] = false;
    if (set == entry->rest) {
        LIFT_PUSH(l, entry->open->statements, body);
        return;
    }
    HlslStmt *branch = lift_new_branch(l, set, entry->rest, definition->position);
    branch->body = body;
    LIFT_PUSH(l, entry->open->statements, branch);
    entry->open = branch->otherwise;
    entry->rest = sp_minus(l->space, entry->rest, set);
}

SpLifted *sp_lift_module(const HlslProgram *program, SpSpace *space, const SpModulePlan *plan,
                         SpArena *arena)
{
    Lifter l = lift_begin(program, space, arena);
    HlslProgram *lifted = &l.lifted->program;
    SP_VEC(Entry) entries = {0};
    size_t axis_count;
    sp_space_axes(space, &axis_count);
    l.plan = plan;
    l.constants = SP_NEW(arena, HlslVariable *, axis_count + 1);
    for (size_t i = 0; i < plan->cell_count; i++)
        l.members = sp_or(space, l.members, plan->cells[i]);
    SP_EACH (root, *plan->roots)
        LIFT_PUSH(&l, entries, begin_entry(&l, root));
    for (size_t i = 0; i < plan->cell_count; i++) {
        lift_globals(&l, program, plan->cells[i], !i);
        SP_EACH (entry, entries)
            SP_EACH (definition, entry->root->definitions)
                if (sp_set_meets(space, (*definition)->when, plan->cells[i]))
                    add_body(&l, entry, *definition,
                             sp_and(space, (*definition)->when, plan->cells[i]));
    }
    SP_EACH (global, lifted->globals)
        LIFT_PUSH(&l, l.formulas, *global);
    lifted->globals = l.formulas;
    lifted->is_lifted = true;
    lift_end(&l);
    return l.lifted;
}
