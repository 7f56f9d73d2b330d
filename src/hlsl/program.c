#include "hlsl/checker.h"

#include <ctype.h>

/* Each message once: a template or a look ahead may have met a fault twice. */
static void merge_repeats(HlslProgram *program, SpSpace *space)
{
    SpMap seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < program->messages.count; i++) {
        const SpDiag *message = &program->messages.items[i];
        SpHash key = sp_hash_field(sp_key(message->place.line, 0), "", message->message,
                                   strlen(message->message));
        uint64_t first = sp_map_get(&seen, key);
        if (first) {
            SpSet *when = &program->faults.items[first - 1].when;
            *when = sp_or(space, *when, program->faults.items[i].when);
            continue;
        }
        program->messages.items[kept] = *message;
        program->faults.items[kept++] = program->faults.items[i];
        sp_map_put(&seen, key, kept);
    }
    program->messages.count = program->faults.count = kept;
    sp_map_free(&seen);
}

static void check_file(HlslChecker *c, const SpTokens *tokens)
{
    if (setjmp(c->give_up))
        return;
    hlsl_read_tokens(c, tokens);
    hlsl_declare_built_ins(c);
    c->now.scope = c->global;
    c->loose_uniforms = hlsl_new_block(c, "$Global", OBJECT_CONSTANT_BUFFER, 0);
    HLSL_PUSH(c, c->program->globals, c->loose_uniforms);
    hlsl_parse_list(c, CODE_END, hlsl_parse_declaration, NULL);
}

HlslProgram *hlsl_check(const SpTokens *tokens, SpAtoms *atoms, SpSpace *space, SpSet within,
                        HlslOptions options)
{
    SpArena *arena = sp_arena_new();
    HlslProgram *program = SP_NEW(arena, HlslProgram, 1);
    HlslChecker *c = SP_NEW(arena, HlslChecker, 1);
    program->arena = arena;
    *c = (HlslChecker){.program = program,
                       .arena = arena,
                       .options = options,
                       .atoms = atoms,
                       .space = space,
                       .now.set = within};
    if (within)
        check_file(c, tokens);
    merge_repeats(program, space);
    sp_map_free(&c->symbols);
    sp_map_free(&c->types);
    SP_VEC_FREE(c->changes);
    return program;
}

static SpTokenKind kind_of(const char *line, size_t length)
{
    unsigned char first = (unsigned char)*line;
    if (isdigit(first) || (first == '.' && isdigit((unsigned char)line[1])))
        return SP_TOKEN_NUMBER;
    if (isalpha(first) || first == '_' || first == '$' || first >= 0x80)
        return SP_TOKEN_NAME;
    if (length > 1 && (first == '"' || first == '\''))
        return first == '"' ? SP_TOKEN_STRING : SP_TOKEN_CHARACTER;
    return first == '#' && length > 2 ? SP_TOKEN_PRAGMA : SP_TOKEN_PUNCTUATOR;
}

HlslProgram *hlsl_check_text(const char *text, HlslOptions options)
{
    return hlsl_check_lines(text, NULL, NULL, SP_ALL, options);
}

HlslProgram *hlsl_check_lines(const char *text, const SpSet *sets, SpSpace *space, SpSet within,
                              HlslOptions options)
{
    SpAtoms *atoms = sp_calloc(1, sizeof *atoms);
    SpTokens tokens = {0};
    SpAtom single[256] = {0};
    sp_atoms_init(atoms);
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        for (length = 0; text[length] && text[length] != '\n';)
            length++;
        SpAtom atom = length == 1 ? single[(unsigned char)*text] : 0;
        atom = atom ?: sp_atom_n(atoms, text, length);
        if (length == 1)
            single[(unsigned char)*text] = atom;
        SP_PUSH(tokens, (SpToken){.text = atom,
                                  .when = sets ? *sets++ : SP_ALL,
                                  .kind = kind_of(text, length)});
    }
    HlslProgram *program = hlsl_check(&tokens, atoms, space, within, options);
    program->own_atoms = atoms;
    SP_VEC_FREE(tokens);
    return program;
}

void hlsl_program_free(HlslProgram *program)
{
    if (program->own_atoms)
        sp_atoms_free(program->own_atoms);
    free(program->own_atoms);
    sp_diags_free(&program->messages);
    SP_VEC_FREE(program->faults);
    sp_arena_free(program->arena);
}
