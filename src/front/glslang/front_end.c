/* glslang as a front end. The text is first shielded from glslang's own preprocessor, which must
 * find nothing left to do, and from its faulty call graph. Every line keeps its place. */
#include "base/map.h"
#include "base/text.h"
#include "front/glslang/library.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Line;

typedef struct {
    const char *copied; /* the text before this is in `text` */
    SpBuf text, preamble;

    /* The declaration being read. */
    size_t depth;
    const char *declaration; /* its start, while it is at the top level and has no stand-in */
    bool is_static, in_initialiser;
    SpMap functions;
    unsigned stand_ins;
    bool keep_uncalled;
} Shield;

static bool line_is(Line line, const char *text)
{
    return *line.start == *text && strlen(text) == line.length &&
           !memcmp(line.start, text, line.length);
}

static void copy_up_to(Shield *shield, const char *place)
{
    if (place > shield->copied) {
        sp_buf_add(&shield->text, shield->copied, (size_t)(place - shield->copied));
        shield->copied = place;
    }
}

static void shield_from_preprocessor(Shield *shield, Line line)
{
    if (*line.start == '#' && line.length > 2) {
        /* The only pragma that it acts on; it can choke on the words of the others. */
        char word[16], head[64];
        snprintf(head, sizeof head, "%.*s", (int)line.length, line.start);
        if (sscanf(head, "# pragma %15[a-z_]", word) == 1 && !strcmp(word, "pack_matrix"))
            return;
        copy_up_to(shield, line.start);
        shield->copied = line.start + line.length;
    } else if ((*line.start == 'G' && sp_starts_with(line.start, "GL_")) ||
               line_is(line, "VULKAN")) {
        sp_buf_printf(&shield->preamble, "#undef %.*s\n", (int)line.length, line.start);
    } else if (line_is(line, "__VERSION__")) {
        /* This one is built in, and outlives an #undef. */
        copy_up_to(shield, line.start + line.length);
        sp_buf_putc(&shield->text, '_');
    }
}

/* glslang books a call in a global's initialiser to the function defined last. If that is the
 * callee it sees recursion, so an empty function stands in. If it is uncalled, the callee is
 * dropped and the initialiser crashes on it, so uncalled functions are kept. */
static void note_call(Shield *shield, Line name)
{
    SpHash key = sp_hash(name.start, name.length);
    if (!shield->in_initialiser) {
        sp_map_put(&shield->functions, key, 1);
    } else if (sp_map_get(&shield->functions, key)) {
        shield->keep_uncalled = true;
        if (shield->declaration) {
            copy_up_to(shield, shield->declaration);
            sp_buf_printf(&shield->text, "void shaderperm_stand_in_%u(){} ", shield->stand_ins++);
            shield->declaration = NULL;
        }
    }
}

static void follow_declarations(Shield *shield, Line line, Line previous)
{
    char first = *line.start;
    if (first == '(' && (isalpha((unsigned char)*previous.start) || *previous.start == '_')) {
        if (shield->in_initialiser || !shield->depth)
            note_call(shield, previous);
    } else if (line_is(line, "static")) {
        shield->is_static = true;
    } else if (line_is(line, "=")) {
        shield->in_initialiser |= shield->is_static || !shield->depth;
    } else if (first == ';' || first == '#' || (first == '{' && *previous.start == ')') ||
               (!shield->in_initialiser && (first == '{' || first == '}'))) {
        shield->depth += first == '{';
        shield->depth -= first == '}' && shield->depth;
        shield->is_static = shield->in_initialiser = false;
        shield->declaration = shield->depth ? NULL : line.start + line.length + 1;
    }
}

static void shield_text(Shield *shield, const char *text)
{
    Line line = {text, 0}, previous = {"", 0};
    shield->copied = shield->declaration = text;
    while (*line.start) {
        line.length = (size_t)(strchrnul(line.start, '\n') - line.start);
        shield_from_preprocessor(shield, line);
        follow_declarations(shield, line, previous);
        previous = line;
        line.start += line.length + (line.start[line.length] != '\0');
    }
    copy_up_to(shield, line.start);
}

bool sp_glslang_front_end(const SpHlsl *hlsl, SpBuf *binary, SpDiags *messages)
{
    Shield shield = {0};
    SpBuf log = {0};
    shield_text(&shield, hlsl->text);
    SpHlsl shielded = *hlsl;
    shielded.text = sp_buf_text(&shield.text);
    bool compiled = sp_glslang_compile(&shielded, sp_buf_text(&shield.preamble),
                                       shield.keep_uncalled, binary, &log);
    sp_glslang_read_log(hlsl, sp_buf_text(&log), messages);
    if (!compiled && !sp_diags_status(messages))
        sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE, "glslang gave up without saying why");
    sp_buf_free(&shield.text);
    sp_buf_free(&shield.preamble);
    sp_map_free(&shield.functions);
    sp_buf_free(&log);
    return !sp_diags_status(messages);
}
