/* A name has disjoint (set, meaning) entries in each scope, like a macro. */
#include "hlsl/checker.h"

void **hlsl_list_at(HlslChecker *c, SpHash key)
{
    void **head = (void **)sp_map_pointer(&c->symbols, key);
    if (!head) {
        head = SP_NEW(c->arena, void *, 1);
        sp_map_put(&c->symbols, key, (uintptr_t)head);
    }
    return head;
}

HlslScope *hlsl_new_scope(HlslChecker *c, HlslScopeKind kind, HlslScope *parent)
{
    HlslScope *scope = SP_NEW(c->arena, HlslScope, 1);
    *scope = (HlslScope){.kind = kind, .parent = parent};
    return scope;
}

HlslScope *hlsl_namespace_of(HlslScope *scope)
{
    while (scope && scope->kind != SCOPE_NAMESPACE)
        scope = scope->parent;
    return scope;
}

HlslSymbol *hlsl_symbols_in(HlslChecker *c, const HlslScope *scope, SpAtom name)
{
    void **head = scope->names.count
                      ? (void **)sp_map_pointer(&c->symbols, sp_key((uintptr_t)scope, name))
                      : NULL;
    return head ? *head : NULL;
}

static bool names_a_record(const HlslSymbol *symbol)
{
    return symbol->kind == SYMBOL_TYPE && symbol->type->record;
}

/* As in C++, a variable or a function may hide a struct, and a typedef may be repeated. */
static bool can_coexist(const HlslSymbol *old, const HlslSymbol *symbol)
{
    if (old->kind == SYMBOL_TYPE && symbol->kind == SYMBOL_TYPE)
        return old->type == symbol->type;
    return (hlsl_is_callable(old) && hlsl_is_callable(symbol)) || names_a_record(old) ||
           old->is_counter || symbol->is_counter;
}

HlslSymbol *hlsl_declare(HlslChecker *c, HlslScope *scope, SpAtom name, HlslSymbol symbol)
{
    void **head = hlsl_list_at(c, sp_key((uintptr_t)scope, name));
    for (const HlslSymbol *old = *head; old; old = old->previous) {
        if (hlsl_is_callable(old) && hlsl_is_callable(&symbol) && old->when == SP_ALL)
            break;
        if (old->when != SP_ALL)
            hlsl_spend_step(c);
        if (can_coexist(old, &symbol) || !hlsl_holds(c, old->when))
            continue;
        hlsl_report(c, HLSL_FAULT_NAME, symbol.position, "'%s' is already declared in this scope",
                    hlsl_text(c, name));
        hlsl_note(c, old->position, "the first '%s' is here", hlsl_text(c, name));
        break;
    }
    if (!*head)
        HLSL_PUSH(c, scope->names, name);
    symbol.when = symbol.when ?: c->now.set;
    symbol.previous = *head;
    HlslSymbol *copy = sp_arena_copy(c->arena, &symbol, sizeof symbol);
    HLSL_SET(c, *head, copy);
    return copy;
}

/* Bodies that are read late must not see what was declared after them. */
static bool is_visible(HlslChecker *c, const HlslScope *scope, const HlslSymbol *symbol)
{
    bool is_later = scope->kind != SCOPE_RECORD && scope->kind != SCOPE_TEMPLATE &&
                    symbol->position > c->now.at + 1 && !hlsl_is_callable(symbol);
    return !is_later && hlsl_holds(c, symbol->when);
}

enum { MAX_USING_DEPTH = 4 };

static HlslSymbol *search(HlslChecker *c, const HlslScope *scope, SpAtom name, unsigned depth)
{
    for (HlslSymbol *symbol = hlsl_symbols_in(c, scope, name); symbol; symbol = symbol->previous)
        if (is_visible(c, scope, symbol))
            return symbol;
    if (scope->record && scope->record->record->base)
        return search(c, scope->record->record->base->record->scope, name, depth);
    for (size_t i = 0; i < scope->usings.count && depth < MAX_USING_DEPTH; i++) {
        HlslSymbol *found = search(c, scope->usings.items[i].scope, name, depth + 1);
        if (found && hlsl_holds(c, scope->usings.items[i].when))
            return found;
    }
    return scope == c->vk ? hlsl_find_built_in(c, c->vk, name) : NULL;
}

static HlslSymbol *find_built_in(HlslChecker *c, SpAtom name)
{
    return hlsl_symbols_in(c, c->built_in, name) ?: hlsl_find_built_in(c, c->built_in, name);
}

HlslSymbol *hlsl_find_in(HlslChecker *c, const HlslScope *scope, SpAtom name)
{
    return search(c, scope, name, 0) ?: scope == c->global ? find_built_in(c, name) : NULL;
}

HlslSymbol *hlsl_find(HlslChecker *c, SpAtom name)
{
    for (const HlslScope *scope = c->now.scope; scope; scope = scope->parent) {
        HlslSymbol *found = search(c, scope, name, 0);
        if (found)
            return found;
    }
    return find_built_in(c, name);
}

static void suggest_from(HlslChecker *c, const HlslScope *scope, SpSuggestion *suggestion)
{
    SP_EACH (name, scope->names) {
        const HlslSymbol *symbol = hlsl_symbols_in(c, scope, *name);
        if (symbol && !sp_minus(c->space, c->now.set, symbol->when) &&
            strcmp(hlsl_text(c, *name), suggestion->wanted) != 0)
            sp_suggest(suggestion, hlsl_text(c, *name));
    }
    if (scope->record && scope->record->record->base)
        suggest_from(c, scope->record->record->base->record->scope, suggestion);
}

enum { MAX_SUGGESTIONS = 50 };

HlslExpr *hlsl_report_unknown(HlslChecker *c, const HlslScope *scope, SpAtom name,
                              uint32_t position, const char *what)
{
    const char *text = sp_as_utf8(c->arena, hlsl_text(c, name));
    const char *refusal = hlsl_why_refused(c, scope, text);
    if (refusal) {
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, position, "'%s%s' %s", scope == c->vk ? "vk::" : "",
                    text, refusal);
        return hlsl_poison(c, position);
    }
    SpSuggestion suggestion = {.wanted = text};
    if (c->error_count < MAX_SUGGESTIONS) {
        for (const HlslScope *in = scope ?: c->now.scope; in; in = scope ? NULL : in->parent)
            suggest_from(c, in, &suggestion);
        if (!scope)
            suggest_from(c, c->built_in, &suggestion);
    }
    const char *advice = sp_suggestion_text(c->arena, &suggestion);
    if (scope && scope != c->global)
        hlsl_report(c, HLSL_FAULT_NAME, position, "'%s' has no member '%s'%s",
                    scope->record ? HLSL_NAME(scope->record) : scope->name, text, advice);
    else
        hlsl_report(c, HLSL_FAULT_NAME, position, "unknown %s '%s'%s", what, text, advice);
    return hlsl_poison(c, position);
}
