/* Constants in enums, structs, cbuffers and namespaces become plain statics. glslang has no enums,
 * takes a static in a struct or a cbuffer for a member, and looks past a namespace's own names. */
#include "front/glslang/rewrite/rewrites.h"

/* One name that leaves its scope. */
typedef struct {
    const char *scope, *name, *renamed;
} Move;

static Move plan_move(Text *text, const char *scope, int name)
{
    const char *renamed = sp_arena_printf(text->arena, "%s_%s", scope, word(text, name));
    while (sp_last_declaration(text, renamed))
        renamed = sp_arena_printf(text->arena, "%s0", renamed);
    return (Move){scope, word(text, name), renamed};
}

/* A local that shadows the name is renamed with it, and so shadows it still. */
static void rename_plain_uses(Text *text, Move move, int start, int end)
{
    for (int at = start; at < end; at++) {
        if (!is(text, at, move.name) || is(text, at - 1, ".") || is(text, at - 1, "::"))
            continue;
        int open = parent(text, at);
        bool is_inner_member = open > start && sp_is_struct_body(text, open) &&
                               is_name(text, at - 1) && is_mark(text, at + 1, ";:[(");
        if (!is_inner_member)
            sp_respell(text, at, move.renamed);
    }
}

static void rename_qualified_uses(Text *text, Move move)
{
    for (int at = 2; at < text->count; at++) {
        if (!is(text, at - 1, "::") || !is(text, at, move.name) || !is(text, at - 2, move.scope))
            continue;
        int start = at - 2;
        while (is(text, start - 1, "::") && is_name(text, start - 2))
            start -= 2;
        sp_erase(text, start, at);
        sp_respell(text, at, move.renamed);
    }
}

static void write_enumerators(Text *text, int keyword, int brace, const char *scope,
                              const char *type)
{
    bool is_scoped = sp_word_in(word(text, keyword + 1), "class struct");
    int close = partner(text, brace);
    const char *previous = NULL;
    for (int at = brace + 1; at < close && is_name(text, at);) {
        int end = sp_find_mark(text, at, ",");
        Move move =
            is_scoped ? plan_move(text, scope, at) : (Move){scope, word(text, at), word(text, at)};
        rename_plain_uses(text, move, at, close);
        rename_qualified_uses(text, move);
        sp_insert(text, at, at, "static const %s", type);
        if (end == at + 1 && previous)
            sp_insert(text, end, at, "= %s + 1", previous);
        else if (end == at + 1)
            sp_insert(text, end, at, "= 0");
        sp_insert(text, end, at, ";");
        sp_erase(text, end, end + 1);
        previous = move.renamed;
        at = end + 1;
    }
}

void sp_rewrite_enums(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at, "enum"))
            continue;
        int name = at + 1 + sp_word_in(word(text, at + 1), "class struct");
        int brace = sp_find_mark(text, at, "{;"), close = partner(text, brace);
        bool is_named = is_name(text, name);
        if (!is(text, brace, "{") || !is(text, close + 1, ";") || is(text, at - 1, "typedef") ||
            (is_named && sp_is_struct_body(text, parent(text, at)))) {
            sp_refuse(text, at,
                      "this form of enum is not supported; write 'enum Name { ... };' as a "
                      "statement of its own, outside any struct");
            return;
        }
        const char *type = is(text, name + is_named, ":") ? word(text, name + is_named + 1) : "int";
        if (is_named)
            sp_insert(text, at, name, "typedef %s %s ;", type, word(text, name));
        write_enumerators(text, at, brace, word(text, name), type);
        sp_erase(text, at, brace + 1);
        sp_erase(text, close, close + 2);
    }
}

static bool is_static(const Text *text, const Declaration *declaration)
{
    return declaration->kind == VARIABLE && sp_find_qualifier(text, declaration, "static") != NONE;
}

/* Follows the name into methods that are defined outside, and into derived structs. */
static void rename_in_struct(Text *text, Move move, int brace)
{
    rename_plain_uses(text, move, brace, partner(text, brace));
    rename_qualified_uses(text, move);
    for (int at = partner(text, brace); at < text->count; at++) {
        if (!is(text, at, move.scope))
            continue;
        if (is(text, at - 1, ":") && sp_is_struct_body(text, at + 1)) {
            if (!sp_find_member(text, at + 1, move.name))
                rename_in_struct(text, (Move){word(text, at - 2), move.name, move.renamed}, at + 1);
        } else if (is(text, at + 1, "::") && is(text, at + 3, "(")) {
            int body = sp_function_body(text, at + 3);
            rename_plain_uses(text, move, at + 3, partner(text, body));
        }
    }
}

static void rename_uses_through_values(Text *text, Move move, int brace)
{
    for (int at = brace; at < text->count; at++) {
        if (!is(text, at, move.name) || !is(text, at - 1, "."))
            continue;
        int start = sp_operand_start(text, at - 1);
        if (sp_expression_type(text, start, at - 1).body == brace &&
            !sp_has_effects(text, start, at)) {
            sp_erase(text, start, at);
            sp_respell(text, at, move.renamed);
        }
    }
}

static void move_statement(Text *text, int inside, int before)
{
    int start = sp_statement_start(text, inside), end = sp_find_mark(text, inside, ";") + 1;
    for (int at = start; at < end && at < text->count; at++)
        if (!text->tokens.items[at].removed)
            sp_copy(text, before, at, at + 1);
    sp_erase(text, start, end);
}

static int outermost_struct(const Text *text, int brace)
{
    while (sp_is_struct_body(text, parent(text, brace)))
        brace = parent(text, brace);
    return brace;
}

void sp_hoist_struct_statics(Text *text)
{
    SP_EACH (member, sp_names(text)->all) {
        if (member->owner == NONE || !is_static(text, member))
            continue;
        int name = sp_block_keyword(text, member->owner) + 1;
        Move move =
            plan_move(text, is_name(text, name) ? word(text, name) : "unnamed", member->name);
        rename_uses_through_values(text, move, member->owner);
        rename_in_struct(text, move, member->owner);
    }
    /* Only now, since one initialiser may name another constant. */
    SP_EACH (member, sp_names(text)->all) {
        if (member->owner != NONE && is_static(text, member))
            move_statement(text, member->type_start,
                           sp_statement_start(text, outermost_struct(text, member->owner)));
    }
}

/* Whether the statement names something that stays in the buffer, or was moved behind it. */
static bool needs_buffer(Text *text, const Declaration *declaration, const SpMap *moved_before)
{
    int brace = parent(text, declaration->name), end = sp_find_mark(text, declaration->name, ";");
    for (int at = declaration->type_start; at < end; at++) {
        const Declaration *used = is_name(text, at) ? sp_resolve(text, at) : NULL;
        if (used && used->name > brace && used->type_start != declaration->type_start &&
            !sp_map_get(moved_before, sp_key((uint64_t)used->type_start, 0)))
            return true;
    }
    return false;
}

/* Resources go too, since a block cannot hold them. */
void sp_hoist_buffer_statics(Text *text)
{
    SpMap moved_before = {0};
    SP_EACH (member, sp_names(text)->all) {
        int brace = parent(text, member->name);
        if (member->kind != VARIABLE || text->tokens.items[member->name].removed ||
            !sp_word_in(word(text, sp_block_keyword(text, brace)), "cbuffer tbuffer") ||
            !(is_static(text, member) || (member->type.traits & RESOURCE)))
            continue;
        int after = partner(text, brace) + 1;
        if (needs_buffer(text, member, &moved_before)) {
            sp_insert(text, after, member->name, ";");
            move_statement(text, member->type_start, after);
        } else {
            sp_map_put(&moved_before, sp_key((uint64_t)member->type_start, 0), 1);
            move_statement(text, member->type_start, sp_statement_start(text, brace));
        }
    }
    sp_map_free(&moved_before);
}

static void erase_namespace(Text *text, int keyword)
{
    int close = partner(text, keyword + 2);
    sp_erase(text, keyword, keyword + 3);
    sp_erase(text, close, close + 1);
}

static void rename_in_namespace(Text *text, const Declaration *declaration, const char *scope)
{
    /* Resources and uniforms keep their names, which reflection shows. */
    bool keeps_name = declaration->kind == VARIABLE && !is_static(text, declaration);
    const char *name = word(text, declaration->name);
    Move move = keeps_name ? (Move){scope, name, name} : plan_move(text, scope, declaration->name);
    for (int at = 0; at < text->count; at++) {
        if (is(text, at, "namespace") && is(text, at + 1, scope) && is(text, at + 2, "{"))
            rename_plain_uses(text, move, at > declaration->name ? at : declaration->name,
                              partner(text, at + 2));
    }
    rename_qualified_uses(text, move);
}

/* The namespace that holds a declaration directly, or through a cbuffer; or NONE. */
static int find_namespace(const Text *text, const Declaration *declaration)
{
    int brace = parent(text, declaration->name);
    if (sp_word_in(word(text, sp_block_keyword(text, brace)), "cbuffer tbuffer"))
        brace = parent(text, brace);
    return is(text, brace, "{") && is(text, brace - 2, "namespace") ? brace - 2 : NONE;
}

void sp_flatten_namespace_names(Text *text)
{
    /* Inner namespaces first, since their names hide those of the outer. */
    for (int keyword = text->count - 1; keyword >= 0; keyword--) {
        if (!is(text, keyword, "namespace") || !is(text, keyword + 2, "{"))
            continue;
        SP_EACH (declaration, sp_names(text)->all) {
            /* An overload is renamed along with the first, and then has no declaration. */
            if (find_namespace(text, declaration) == keyword &&
                sp_last_declaration(text, word(text, declaration->name)))
                rename_in_namespace(text, declaration, word(text, keyword + 1));
        }
        erase_namespace(text, keyword);
    }
}
