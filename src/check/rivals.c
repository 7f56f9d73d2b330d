/* A local that hides a global gives a name two meanings, and a proof about one would be taken for
 * a proof about the other. */
#include "check/state.h"

#include <string.h>

typedef struct {
    SpSpace *space;
    SpSet within;
    const char *name;
} Wanted;

static bool is_wanted(const Wanted *wanted, const HlslVariable *variable)
{
    return !strcmp(variable->name, wanted->name) &&
           sp_set_meets(wanted->space, variable->when, wanted->within);
}

static const HlslVariable *find_among(const Wanted *wanted, const HlslVariables *variables)
{
    SP_EACH (variable, *variables)
        if (is_wanted(wanted, *variable))
            return *variable;
    return NULL;
}

static const HlslVariable *find_declared(const Wanted *wanted, const HlslStmt *stmt)
{
    if (!stmt)
        return NULL;
    if (stmt->kind == STMT_DECLARE && stmt->variable->storage == STORAGE_LOCAL &&
        is_wanted(wanted, stmt->variable))
        return stmt->variable;
    const HlslVariable *found =
        find_declared(wanted, stmt->body) ?: find_declared(wanted, stmt->otherwise);
    SP_EACH (inner, stmt->statements)
        found = found ?: find_declared(wanted, *inner);
    return found;
}

static const HlslVariable *find_local(const Wanted *wanted, const SpTypedFamily *typed)
{
    const HlslVariable *found = NULL;
    SP_EACH (function, typed->program->functions)
        if (!found && !(*function)->owner &&
            !strcmp((*function)->name, typed->family->shader->entry))
            found = find_among(wanted, &(*function)->parameters)
                        ?: find_declared(wanted, (*function)->body);
    return found;
}

/* Statics are left out: those of other functions are listed among the globals too. */
static const HlslVariable *find_uniform(const Wanted *wanted, const SpTypedFamily *typed)
{
    SP_EACH (item, typed->program->globals) {
        const HlslVariable *global = *item;
        const HlslVariable *found =
            global->is_block ? find_among(wanted, &global->type->element->record->fields)
            : global->storage != STORAGE_STATIC && is_wanted(wanted, global) ? global
                                                                             : NULL;
        if (found)
            return found;
    }
    return NULL;
}

void sp_find_rivals(const SpTypedFamily *typed, SpSet within, const char *root, SpWording *wording)
{
    SpFamily *family = typed->family;
    Wanted wanted = {family->space, within, root};
    const HlslVariable *local = find_local(&wanted, typed), *global = find_uniform(&wanted, typed);
    /* A `uniform` parameter is both. */
    if (!local || !global || local->position == global->position)
        return;
    wording->obstacle = sp_arena_printf(family->arena, "'%s' has two meanings; write %s:%s or ::%s",
                                        root, family->shader->entry, root, root);
    wording->local = sp_typed_place(typed, local->position);
    wording->global = sp_typed_place(typed, global->position);
}

void sp_find_obstacles(SpFindings *findings, const SpClaimPlan *claim, const char *words)
{
    SpFamily *family = findings->subject->family;
    SP_EACH (wording, claim->wordings) {
        SpDiag *diag =
            wording->obstacle
                ? sp_find_at(findings, SP_UNKNOWN,
                             sp_and(family->space, wording->when, family->selected), claim->place,
                             sp_arena_printf(family->arena, "cannot prove that %s: %s", words,
                                             wording->obstacle))
                : NULL;
        if (diag && wording->local.file) {
            sp_diag_note(&findings->diags, diag, wording->local, "this is the local");
            sp_diag_note(&findings->diags, diag, wording->global, "and this is the global");
        }
    }
}
