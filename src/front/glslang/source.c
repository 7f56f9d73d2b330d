#include "front/glslang/source.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Limits of the bit fields in which glslang keeps these numbers, less the marks. */
enum { MAX_BINDING = 0x7ffe, MAX_SET = 62, MAX_LOCATION = 0x7fe };
/* Well below 2^32, so that no shift wraps around. */
enum { MAX_REGISTER = 1 << 30 };
/* A struct of resources takes one register after another from its mark. */
enum { MAX_MARK_STRIDE = 64 };

typedef struct {
    SpSource *source;
    const char **marked; /* by position: what replaces the token, or NULL */
    SpDiags *messages;
} Marker;

const char *sp_source_token(const SpSource *source, uint32_t position)
{
    return position >= 1 && position <= source->tokens.count ? source->tokens.items[position - 1]
                                                             : "";
}

static bool token_is(const SpSource *source, uint32_t position, const char *text)
{
    const char *token = sp_source_token(source, position);
    return *token == *text && !strcmp(token, text);
}

static void remember_first(SpMap *map, const char *name, uint32_t position)
{
    SpHash key = sp_hash_text(name);
    if (!sp_map_get(map, key))
        sp_map_put(map, key, position);
}

static void index_names(SpSource *source)
{
    size_t depth = 0;
    for (uint32_t at = 1; at <= source->tokens.count; at++) {
        const char *token = sp_source_token(source, at);
        if (*token == '(' || (*token == '{' && !token_is(source, at - 2, "namespace")))
            depth++;
        else if (*token == ')' || *token == '}')
            depth -= depth > 0;
        else if (!depth && (isalpha((unsigned char)*token) || *token == '_'))
            remember_first(&source->top_level_names, token, at);
        if (token_is(source, at - 1, "struct") &&
            (token_is(source, at + 1, "{") || token_is(source, at + 1, ":")))
            remember_first(&source->structs, token, at);
    }
}

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

static uint32_t read_number(Marker *marker, uint32_t position, const char *digits, uint32_t limit)
{
    unsigned long long number = strtoull(digits, NULL, 10);
    if (number > limit)
        sp_diag(marker->messages, SP_SHADER_ERROR, sp_position_place(position),
                "the number in '%s' is over the limit of %u here",
                sp_source_token(marker->source, position), limit);
    return (uint32_t)number;
}

/* `at` follows "register (". Registers of loose constants, such as c0, are left alone. */
static void read_register(Marker *marker, uint32_t at)
{
    static const char classes[] = "btsu";
    SpRegister found = {.class_ = SP_REGISTER_S};
    uint32_t space_at = 0;
    bool other = false;
    for (uint32_t end = at + 8; at < end && !token_is(marker->source, at, ")"); at++) {
        const char *token = sp_source_token(marker->source, at);
        const char *letter = *token ? strchr(classes, tolower((unsigned char)*token)) : NULL;
        if (letter && is_digits(token + 1)) {
            found.numbered = true;
            found.class_ = (SpRegisterClass)(letter - classes);
            found.number = read_number(marker, at, token + 1, MAX_REGISTER);
            found.position = at;
        } else if (sp_starts_with(token, "space") && is_digits(token + 5)) {
            found.space = read_number(marker, at, token + 5, MAX_REGISTER);
            space_at = at;
        } else if (isalpha((unsigned char)*token) && is_digits(token + 1)) {
            other = true;
        }
    }
    if (found.numbered && space_at)
        marker->marked[space_at] = "space0";
    if (!found.numbered)
        found.position = space_at;
    if (found.position && !other)
        SP_PUSH(marker->source->registers, found);
}

static uint32_t mark_stride(const SpSource *source)
{
    size_t stride = (SP_BINDING_MARK - 1) / (source->registers.count + 1);
    return stride < MAX_MARK_STRIDE ? (uint32_t)stride : MAX_MARK_STRIDE;
}

static void mark_registers(Marker *marker)
{
    SpSource *source = marker->source;
    uint32_t stride = mark_stride(source), mark = 1;
    if (!stride)
        sp_diag(marker->messages, SP_SHADER_ERROR, SP_NOWHERE,
                "the shader names more than %d registers", SP_BINDING_MARK - 2);
    SP_EACH (found, source->registers) {
        marker->marked[found->position] =
            sp_arena_printf(source->arena, "%c%u", "btsu"[found->class_], mark);
        mark += stride;
    }
}

bool sp_source_find_register(const SpSource *source, uint32_t binding, SpRegister *found)
{
    uint32_t stride = mark_stride(source);
    if (!binding || !stride || (binding - 1) / stride >= source->registers.count)
        return false;
    *found = source->registers.items[(binding - 1) / stride];
    found->number += (binding - 1) % stride;
    return true;
}

bool sp_source_is_mark(const SpSource *source, uint32_t binding)
{
    SpRegister found;
    return binding >= SP_BINDING_MARK || (sp_source_find_register(source, binding, &found) &&
                                          (binding - 1) % mark_stride(source) == 0);
}

static void check_literal(Marker *marker, uint32_t at, uint32_t limit)
{
    const char *token = sp_source_token(marker->source, at);
    if (is_digits(token))
        read_number(marker, at, token, limit);
}

/* Adds `mark` to the first argument, which may be any constant expression. */
static void mark_attribute(Marker *marker, uint32_t open, int mark, uint32_t limit)
{
    SpSource *source = marker->source;
    uint32_t end = open + 1;
    for (int depth = 0; end <= source->tokens.count; end++) {
        char first = *sp_source_token(source, end);
        if (first == ';' || first == '[' || first == ']')
            return;
        if (!depth && (first == ',' || first == ')'))
            break;
        depth += (first == '(') - (first == ')');
    }
    if (end == open + 1 || end > source->tokens.count)
        return;
    check_literal(marker, open + 1, limit);
    if (token_is(source, end, ","))
        check_literal(marker, end + 1, MAX_SET);
    marker->marked[open] = sp_arena_printf(source->arena, "(%d+(", mark);
    marker->marked[end] = sp_arena_printf(source->arena, ")%s", sp_source_token(source, end));
}

/* glslang takes SV_Position0 for a name of the user's own, and passes it like any other value. */
static void drop_zero_index(Marker *marker, uint32_t at)
{
    const char *token = sp_source_token(marker->source, at);
    size_t length = strlen(token);
    if (!strncasecmp(token, "SV_", 3) && token[length - 1] == '0' &&
        isalpha((unsigned char)token[length - 2]))
        marker->marked[at] = sp_arena_copy(marker->source->arena, token, length - 1);
}

static void find_marks(Marker *marker)
{
    const SpSource *source = marker->source;
    for (uint32_t at = 1; at <= source->tokens.count; at++) {
        if (*sp_source_token(source, at) != ':')
            continue;
        drop_zero_index(marker, at + 1);
        if (!token_is(source, at + 2, "("))
            continue;
        const char *name = sp_source_token(source, at + 1);
        if (!strcmp(name, "register"))
            read_register(marker, at + 3);
        else if (!token_is(source, at - 1, "vk"))
            continue;
        else if (!strcmp(name, "binding") || !strcmp(name, "global_cbuffer_binding"))
            mark_attribute(marker, at + 2, SP_BINDING_MARK, MAX_BINDING);
        else if (!strcmp(name, "location"))
            mark_attribute(marker, at + 2, SP_LOCATION_MARK, MAX_LOCATION);
    }
    mark_registers(marker);
}

bool sp_source_read(SpSource *source, const char *text, SpDiags *messages)
{
    source->arena = sp_arena_new();
    for (char *rest = sp_arena_strdup(source->arena, text); rest && *rest;)
        SP_PUSH(source->tokens, strsep(&rest, "\n"));
    index_names(source);

    Marker marker = {source, SP_NEW(source->arena, const char *, source->tokens.count + 1),
                     messages};
    find_marks(&marker);
    for (uint32_t at = 1; at <= source->tokens.count; at++) {
        const char *marked = marker.marked[at];
        sp_buf_puts(&source->marked, marked ? marked : sp_source_token(source, at));
        sp_buf_putc(&source->marked, '\n');
    }
    return !sp_diags_status(messages);
}

void sp_source_free(SpSource *source)
{
    SP_VEC_FREE(source->tokens);
    SP_VEC_FREE(source->registers);
    sp_buf_free(&source->marked);
    sp_map_free(&source->top_level_names);
    sp_map_free(&source->structs);
    sp_arena_free(source->arena);
}

uint32_t sp_source_find_global(const SpSource *source, const char *name, size_t length)
{
    return (uint32_t)sp_map_get(&source->top_level_names, sp_hash(name, length));
}
