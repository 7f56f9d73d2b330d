/* Finds the program blocks of a .shader, and lexes one where it stands, so that the file needs no
 * copy and messages name its own lines. */
#include "pp/shaderlab.h"

#include "pp/lexer.h"
#include "pp/sources.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *open, *close;
    bool is_program, is_cg;
} block_kinds[] = {
    {"HLSLPROGRAM", "ENDHLSL", true, false},
    {"HLSLINCLUDE", "ENDHLSL", false, false},
    {"CGPROGRAM", "ENDCG", true, true},
    {"CGINCLUDE", "ENDCG", false, true},
};

typedef struct {
    size_t start, first_block;
    const char *name;
} Scope;

typedef struct {
    const char *text, *counted;
    uint32_t line; /* of `counted` */
    SP_VEC(Scope) scopes;
    SpShaderLabBlocks *blocks;
} Scanner;

/* The end of the comment, string, word or single character at `at`. */
static const char *skip_item(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *close = strstr(at + 2, "*/");
        return close ? close + 2 : at + strlen(at);
    }
    if (*at == '"') {
        at += 1 + strcspn(at + 1, "\"\r\n");
        return at + (*at == '"');
    }
    const char *after = at;
    while (isalnum((unsigned char)*after) || *after == '_')
        after++;
    return after > at ? after : at + 1;
}

static bool is_word(const char *at, const char *word)
{
    return sp_starts_with(at, word) && skip_item(at) == at + strlen(word);
}

static uint32_t line_at(Scanner *scanner, const char *at)
{
    for (; scanner->counted < at; scanner->counted++)
        scanner->line +=
            *scanner->counted == '\n' || (*scanner->counted == '\r' && scanner->counted[1] != '\n');
    return scanner->line;
}

static void close_scope(Scanner *scanner, size_t end)
{
    Scope scope = scanner->scopes.items[--scanner->scopes.count];
    for (size_t i = scanner->blocks->count; i-- > scope.first_block;) {
        SpShaderLabBlock *block = &scanner->blocks->items[i];
        if (block->scope_start == scope.start) {
            block->scope_end = end;
            block->name = scope.name;
        }
    }
}

/* Returns what follows the block that opens at `at`: `at` itself if none does, NULL if it is open.
 */
static const char *read_block(Scanner *scanner, const char *at)
{
    for (size_t i = 0; i < SP_COUNT_OF(block_kinds); i++) {
        if (!is_word(at, block_kinds[i].open))
            continue;
        const char *start = skip_item(at), *end = start;
        uint32_t line = line_at(scanner, start);
        while (*end && !is_word(end, block_kinds[i].close))
            end = skip_item(end);
        SP_PUSH(*scanner->blocks,
                (SpShaderLabBlock){(size_t)(start - scanner->text), (size_t)(end - scanner->text),
                                   line, block_kinds[i].is_program, block_kinds[i].is_cg,
                                   .scope_start = SP_LAST(scanner->scopes).start});
        return *end ? skip_item(end) : NULL;
    }
    return at;
}

bool sp_shaderlab_scan(const char *path, const char *text, SpArena *arena,
                       SpShaderLabBlocks *blocks, SpDiags *diags)
{
    enum { DEEPEST_SCOPE = 64 };
    Scanner scanner = {text, text, 1, .blocks = blocks};
    SP_PUSH(scanner.scopes, (Scope){0});
    const char *at = text;
    for (bool after_name = false; at && *at && scanner.scopes.count <= DEEPEST_SCOPE;) {
        const char *next = skip_item(at), *after_block = read_block(&scanner, at);
        if (*at == '{')
            SP_PUSH(scanner.scopes, (Scope){(size_t)(next - text), blocks->count, NULL});
        else if (*at == '}' && scanner.scopes.count > 1)
            close_scope(&scanner, (size_t)(at - text));
        else if (*at == '"' && after_name && next - at > 2)
            SP_LAST(scanner.scopes).name = sp_arena_copy(arena, at + 1, (size_t)(next - at - 2));
        if (!isspace((unsigned char)*at))
            after_name = next - at == 4 && strncasecmp(at, "Name", 4) == 0;
        at = after_block == at ? next : after_block;
    }
    bool is_whole = at && !*at;
    if (!is_whole)
        sp_diag(diags, SP_SHADER_ERROR,
                (SpPlace){path, at ? line_at(&scanner, at) : scanner.line, 1}, "%s",
                at ? "braces nest deeper than the limit of 64"
                   : "this block has no ENDHLSL or ENDCG");
    while (scanner.scopes.count)
        close_scope(&scanner, SIZE_MAX);
    SP_VEC_FREE(scanner.scopes);
    return is_whole;
}

const SpShaderLabBlock *sp_shaderlab_find(const SpShaderLabBlocks *blocks, const char *pass)
{
    char *rest;
    unsigned long number = strtoul(pass, &rest, 10), seen = 0;
    SP_EACH (block, *blocks) {
        if (block->is_program &&
            (*rest ? block->name && strcasecmp(block->name, pass) == 0 : ++seen == number))
            return block;
    }
    return NULL;
}

static void lex_block(SpAtoms *atoms, SpFile *file, const char *text, const SpShaderLabBlock *block)
{
    SpBuf placed = {0};
    for (uint32_t line = 1; line < block->line; line++)
        sp_buf_putc(&placed, '\n');
    sp_buf_add(&placed, text + block->start, block->end - block->start);
    sp_lex(atoms, sp_atom(atoms, file->path), placed.data, placed.size, &file->tokens,
           &file->problems);
    sp_buf_free(&placed);
}

bool sp_shaderlab_lex(SpAtoms *atoms, SpFile *file, const char *text, const char *pass)
{
    static const char *const cg_headers[] = {"#if __has_include(\"HLSLSupport.cginc\")",
                                             "#include \"HLSLSupport.cginc\"",
                                             "#include \"UnityShaderVariables.cginc\"", "#endif"};
    SpShaderLabBlocks blocks = {0};
    bool is_whole = sp_shaderlab_scan(file->path, text, atoms->arena, &blocks, &file->problems);
    const SpShaderLabBlock *program = is_whole ? sp_shaderlab_find(&blocks, pass) : NULL;
    if (program) {
        SpToken at = {
            .when = SP_ALL, .file = sp_atom(atoms, file->path), .line = program->line, .column = 1};
        for (size_t i = 0; program->is_cg && i < SP_COUNT_OF(cg_headers); i++)
            sp_lex_line(atoms, &at, cg_headers[i], &file->tokens);
        SP_EACH (block, blocks) {
            if (!block->is_program && block->is_cg == program->is_cg &&
                block->scope_start <= program->start && program->end <= block->scope_end)
                lex_block(atoms, file, text, block);
        }
        lex_block(atoms, file, text, program);
    }
    SP_VEC_FREE(blocks);
    return program || !is_whole;
}
