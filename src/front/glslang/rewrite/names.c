/* Finds declarations without parsing: in HLSL a name follows a type only where it is declared. */
#include "front/glslang/rewrite/names.h"

Type sp_type_at(Text *text, int at)
{
    if (!is_name(text, at))
        return shapeless(0);
    const Declaration *named = sp_resolve(text, at);
    if (named)
        return named->kind == TYPE_NAME ? named->type : shapeless(0);
    Type type = sp_built_in_type(word(text, at));
    if (!type.traits || sp_type_end(text, at) == at + 1)
        return type;
    Type element = sp_type_at(text, at + 2 + sp_word_in(word(text, at + 2), "unorm snorm const"));
    element.traits = (type.traits & (RESOURCE | MATRIX)) | (element.traits ?: UNKNOWN);
    /* A vector<T, N> that is still here has a size that only the compiler knows. */
    return type.traits & RESOURCE ? element : shapeless(element.traits);
}

int sp_array_length(Text *text, int open)
{
    int at = open + 1;
    if (partner(text, open) != at + 1)
        return 0;
    const Declaration *named = is_name(text, at) ? sp_resolve(text, at) : NULL;
    if (named && is(text, named->name + 1, "=") && is_mark(text, named->name + 3, ",;"))
        at = named->name + 2;
    long length = is_number(text, at) ? strtol(word(text, at), NULL, 0) : 0;
    return length <= INT32_MAX ? (int)length : 0;
}

int sp_block_keyword(const Text *text, int brace)
{
    if (!is(text, brace, "{"))
        return NONE;
    for (int at = brace - 1; at >= 0; at--) {
        if (is(text, at, ")") && is(text, partner(text, at) - 1, "register"))
            at = partner(text, at);
        else if (sp_word_in(word(text, at), "struct class cbuffer tbuffer namespace"))
            return at;
        else if (!is_name(text, at) && !is(text, at, ":"))
            break;
    }
    return NONE;
}

bool sp_is_struct_body(const Text *text, int brace)
{
    return sp_word_in(word(text, sp_block_keyword(text, brace)), "struct class");
}

int sp_function_body(const Text *text, int open)
{
    int at = partner(text, open) + 1;
    at += is(text, at, "const");
    at += is(text, at, ":") ? 2 : 0;
    return is(text, at, "{") ? at : NONE;
}

static int find_scope_end(const Text *text, int open)
{
    if (is(text, open, "(")) {
        int body = sp_function_body(text, open);
        if (body != NONE || !is(text, open - 1, "for"))
            return partner(text, body != NONE ? body : open);
        int end = sp_find_mark(text, partner(text, open) + 1, ";{");
        return is(text, end, "{") ? partner(text, end) : end;
    }
    bool is_open =
        open == NONE || (sp_block_keyword(text, open) != NONE && !sp_is_struct_body(text, open));
    return is_open ? text->count : partner(text, open);
}

static void declare(Text *text, Kind kind, int name, int type_start, Type type)
{
    Names *names = text->names;
    SpHash key = sp_hash_text(word(text, name));
    int open = parent(text, name);
    for (int at = name + 1; is(text, at, "["); at = partner(text, at) + 1)
        type.dimensions++;
    SP_PUSH(names->all, (Declaration){kind, name, type_start, type, find_scope_end(text, open),
                                      sp_is_struct_body(text, open) ? open : NONE,
                                      (int)sp_map_get(&names->latest, key) - 1});
    sp_map_put(&names->latest, key, names->all.count);
}

static Type record_type(int brace)
{
    return (Type){.traits = RECORD, .body = brace};
}

static void declare_struct(Text *text, int keyword)
{
    int brace = sp_find_mark(text, keyword, "{;");
    if (sp_block_keyword(text, brace) != keyword)
        return;
    if (is_name(text, keyword + 1))
        declare(text, TYPE_NAME, keyword + 1, keyword, record_type(brace));
    for (int at = keyword; at <= keyword + 1; at++)
        if (!sp_map_get(&text->names->bodies, sp_key(position_of(text, at), 0)))
            sp_map_put(&text->names->bodies, sp_key(position_of(text, at), 0), (uint64_t)brace + 1);
}

int sp_struct_body(Text *text, uint32_t position)
{
    return (int)sp_map_get(&sp_names(text)->bodies, sp_key(position, 0)) - 1;
}

static void declare_list(Text *text, int type_start, Type type, int name)
{
    type.traits = type.traits ?: UNKNOWN;
    int start = type_start;
    while (is_name(text, start - 1) && !is(text, start, "typedef"))
        start--;
    Kind kind = is(text, start, "typedef") ? TYPE_NAME
                : is(text, name + 1, "(")  ? FUNCTION
                                           : VARIABLE;
    declare(text, kind, name, type_start, type);
    int open = parent(text, name);
    if (kind == FUNCTION || (is(text, open, "(") && !is(text, open - 1, "for")))
        return;
    for (int at = name; is(text, at = sp_find_mark(text, at + 1, ",;"), ",");)
        if (is_name(text, at + 1))
            declare(text, kind, at + 1, type_start, type);
}

static bool is_declarator(const Text *text, int at)
{
    return is_name(text, at) && is_mark(text, at + 1, ";,=[:()") &&
           !sp_scalar_length(word(text, at));
}

static void find_declarations(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (is(text, at, "}") && is_declarator(text, at + 1)) {
            int brace = partner(text, at);
            if (sp_is_struct_body(text, brace))
                declare_list(text, sp_block_keyword(text, brace), record_type(brace), ++at);
        } else if (is(text, at, "struct") || is(text, at, "class")) {
            declare_struct(text, at);
        } else if (is_name(text, at) && is_declarator(text, sp_type_end(text, at)) &&
                   !sp_word_in(word(text, at), "return else do case cbuffer tbuffer namespace "
                                               "enum in out inout const")) {
            int name = sp_type_end(text, at);
            declare_list(text, at, sp_type_at(text, at), name);
            at = name;
        }
    }
}

const Names *sp_names(Text *text)
{
    if (!text->names) {
        text->names = sp_calloc(1, sizeof *text->names);
        find_declarations(text);
    }
    return text->names;
}

void sp_forget_names(Text *text)
{
    if (!text->names)
        return;
    SP_VEC_FREE(text->names->all);
    sp_map_free(&text->names->latest);
    sp_map_free(&text->names->bodies);
    free(text->names);
    text->names = NULL;
}

const Declaration *sp_last_declaration(Text *text, const char *name)
{
    const Names *names = sp_names(text);
    uint64_t found = sp_map_get(&names->latest, sp_hash_text(name));
    return found ? &names->all.items[found - 1] : NULL;
}

const Declaration *sp_earlier_declaration(Text *text, const Declaration *declaration)
{
    return declaration->earlier == NONE ? NULL : &sp_names(text)->all.items[declaration->earlier];
}

const Declaration *sp_resolve(Text *text, int at)
{
    const Declaration *found = sp_last_declaration(text, word(text, at));
    /* A method sees the members that follow it. */
    while (found &&
           (at > found->scope_end || at < (found->owner == NONE ? found->name : found->owner)))
        found = sp_earlier_declaration(text, found);
    return found;
}

const Declaration *sp_find_member(Text *text, int body, const char *name)
{
    const Declaration *found = sp_last_declaration(text, name);
    while (found && found->owner != body)
        found = sp_earlier_declaration(text, found);
    return found;
}

const Declaration *sp_next_variable(Text *text, int open, int after)
{
    const Names *names = sp_names(text);
    size_t low = 0, high = names->all.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (names->all.items[middle].name <= after)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < names->all.count && names->all.items[low].name < partner(text, open); low++) {
        const Declaration *found = &names->all.items[low];
        if (found->kind == VARIABLE && parent(text, found->name) == open)
            return found;
    }
    return NULL;
}

int sp_find_qualifier(const Text *text, const Declaration *declaration, const char *list)
{
    for (int at = declaration->type_start - 1; is_name(text, at); at--)
        if (sp_word_in(word(text, at), list))
            return at;
    return NONE;
}
