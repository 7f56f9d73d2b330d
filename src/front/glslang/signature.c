/* Finds the entry point's parameters and their members in the tokens. The front end has accepted
 * the text by now, so this only skims it. */
#include "base/text.h"
#include "front/glslang/source.h"

#include <string.h>

enum { MAX_STRUCT_NESTING = 64 };

typedef struct {
    const SpSource *source;
    SpEntryFields *fields;
    SpMap seen; /* structs, once for each kind of field */
    bool is_output, is_patch_constant;
    int nesting;
} Scan;

static const char *token_at(const Scan *scan, uint32_t at)
{
    return sp_source_token(scan->source, at);
}

static bool is_one_of(const Scan *scan, uint32_t at, const char *punctuators)
{
    const char *token = token_at(scan, at);
    return *token && !token[1] && strchr(punctuators, *token);
}

/* The position of the bracket that closes the one at `at`. */
static uint32_t find_close(const Scan *scan, uint32_t at)
{
    for (int depth = 0; at <= scan->source->tokens.count; at++) {
        depth += is_one_of(scan, at, "([{") - is_one_of(scan, at, ")]}");
        if (depth <= 0)
            break;
    }
    return at;
}

/* `after` follows the declarator. */
static void add_field(Scan *scan, const char *name, uint32_t name_at, uint32_t after)
{
    bool has_semantic = is_one_of(scan, after, ":");
    SP_PUSH(*scan->fields, (SpEntryField){name, has_semantic ? token_at(scan, after + 1) : "",
                                          has_semantic ? after + 1 : name_at, scan->is_output,
                                          scan->is_patch_constant});
}

static void scan_range(Scan *scan, uint32_t at, uint32_t end);

static void scan_struct(Scan *scan, const char *name)
{
    uint32_t at = (uint32_t)sp_map_get(&scan->source->structs, sp_hash_text(name));
    SpHash key = sp_key(at, scan->is_output + 2 * scan->is_patch_constant);
    if (!at || sp_map_get(&scan->seen, key) || scan->nesting == MAX_STRUCT_NESTING)
        return;
    sp_map_put(&scan->seen, key, 1);
    scan->nesting++;
    while (*token_at(scan, ++at) && !is_one_of(scan, at, "{"))
        scan_struct(scan, token_at(scan, at));
    scan_range(scan, at + 1, find_close(scan, at));
    scan->nesting--;
}

static void scan_range(Scan *scan, uint32_t at, uint32_t end)
{
    for (; at < end; at++) {
        const char *token = token_at(scan, at);
        if (is_one_of(scan, at, "([{")) {
            at = find_close(scan, at);
        } else if (is_one_of(scan, at, ":")) {
            at++;
        } else if (sp_is_identifier(token)) {
            uint32_t after = at + 1;
            while (is_one_of(scan, after, "["))
                after = find_close(scan, after) + 1;
            if (is_one_of(scan, after, ":;,)"))
                add_field(scan, token, at, after);
            scan_struct(scan, token);
        }
    }
}

/* The position of the name in the function's definition, or 0. */
static uint32_t find_function(const Scan *scan, const char *name)
{
    uint32_t at = sp_source_find_global(scan->source, name, strlen(name));
    for (; at && at <= scan->source->tokens.count; at++) {
        if (strcmp(token_at(scan, at), name) != 0 || !is_one_of(scan, at + 1, "("))
            continue;
        uint32_t after = find_close(scan, at + 1) + 1;
        if (is_one_of(scan, after + (is_one_of(scan, after, ":") ? 2 : 0), "{"))
            return at;
    }
    return 0;
}

static void scan_parameter(Scan *scan, uint32_t start, uint32_t end)
{
    bool in = true, out = false;
    for (uint32_t at = start; at < end; at++) {
        out |= !strcmp(token_at(scan, at), "out") || !strcmp(token_at(scan, at), "inout");
        in &= strcmp(token_at(scan, at), "out") != 0;
    }
    scan->is_output = false;
    if (in)
        scan_range(scan, start, end);
    scan->is_output = true;
    if (out)
        scan_range(scan, start, end);
}

static void scan_function(Scan *scan, uint32_t name_at)
{
    uint32_t close = find_close(scan, name_at + 1);
    scan->is_output = true;
    scan_struct(scan, token_at(scan, name_at - 1));
    add_field(scan, "", name_at, close + 1);
    for (uint32_t start = name_at + 2, at = start; at <= close; at++) {
        /* A number follows the comma in InputPatch<T, 3>. */
        if (at == close || (is_one_of(scan, at, ",") && !is_one_of(scan, at + 2, ">"))) {
            scan_parameter(scan, start, at);
            start = at + 1;
        } else if (is_one_of(scan, at, "([")) {
            at = find_close(scan, at);
        }
    }
}

static uint32_t find_patch_constant_function(const Scan *scan, uint32_t entry_at)
{
    for (uint32_t at = entry_at; at && !is_one_of(scan, at, ";}"); at--) {
        const char *quoted = token_at(scan, at + 2);
        if (!strcmp(token_at(scan, at), "patchconstantfunc") && strlen(quoted) > 2)
            return find_function(
                scan, sp_arena_copy(scan->source->arena, quoted + 1, strlen(quoted) - 2));
    }
    return 0;
}

void sp_source_list_fields(const SpSource *source, const char *entry, SpEntryFields *fields)
{
    Scan scan = {.source = source, .fields = fields};
    uint32_t entry_at = find_function(&scan, entry);
    if (entry_at)
        scan_function(&scan, entry_at);
    uint32_t constants_at = find_patch_constant_function(&scan, entry_at);
    scan.is_patch_constant = true;
    if (constants_at)
        scan_function(&scan, constants_at);
    sp_map_free(&scan.seen);
}
