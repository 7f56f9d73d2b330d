/* glslang on one text. The text is first hidden from glslang's own preprocessor, which must
 * find nothing left to do, and from its faulty call graph. Every line keeps its place. */
#include "base/text.h"
#include "base/map.h"
#include "front/glslang/library.h"
#include "front/glslang/translate.h"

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
} Input;

static bool line_is(Line line, const char *text)
{
    return *line.start == *text && strlen(text) == line.length &&
           !memcmp(line.start, text, line.length);
}

static void copy_up_to(Input *input, const char *place)
{
    if (place > input->copied) {
        sp_buf_add(&input->text, input->copied, (size_t)(place - input->copied));
        input->copied = place;
    }
}

static void hide_from_preprocessor(Input *input, Line line)
{
    if (*line.start == '#' && line.length > 2) {
        /* The only pragma that it acts on; it can choke on the words of the others. */
        char word[16], head[64];
        snprintf(head, sizeof head, "%.*s", (int)line.length, line.start);
        if (sscanf(head, "# pragma %15[a-z_]", word) == 1 && !strcmp(word, "pack_matrix"))
            return;
        copy_up_to(input, line.start);
        input->copied = line.start + line.length;
    } else if ((*line.start == 'G' && sp_starts_with(line.start, "GL_")) ||
               line_is(line, "VULKAN")) {
        sp_buf_printf(&input->preamble, "#undef %.*s\n", (int)line.length, line.start);
    } else if (line_is(line, "__VERSION__")) {
        /* This one is built in, and outlives an #undef. */
        copy_up_to(input, line.start + line.length);
        sp_buf_putc(&input->text, '_');
    }
}

/* glslang books a call in a global's initialiser to the function defined last. If that is the
 * callee it sees recursion, so an empty function stands in. If it is uncalled, the callee is
 * dropped and the initialiser crashes on it, so uncalled functions are kept. */
static void note_call(Input *input, Line name)
{
    SpHash key = sp_hash(name.start, name.length);
    if (!input->in_initialiser) {
        sp_map_put(&input->functions, key, 1);
    } else if (sp_map_get(&input->functions, key)) {
        input->keep_uncalled = true;
        if (input->declaration) {
            copy_up_to(input, input->declaration);
            sp_buf_printf(&input->text, "void shaderperm_stand_in_%u(){} ", input->stand_ins++);
            input->declaration = NULL;
        }
    }
}

static void follow_declarations(Input *input, Line line, Line previous)
{
    char first = *line.start;
    if (first == '(' && (isalpha((unsigned char)*previous.start) || *previous.start == '_')) {
        if (input->in_initialiser || !input->depth)
            note_call(input, previous);
    } else if (line_is(line, "static")) {
        input->is_static = true;
    } else if (line_is(line, "=")) {
        input->in_initialiser |= input->is_static || !input->depth;
    } else if (first == ';' || first == '#' || (first == '{' && *previous.start == ')') ||
               (!input->in_initialiser && (first == '{' || first == '}'))) {
        input->depth += first == '{';
        input->depth -= first == '}' && input->depth;
        input->is_static = input->in_initialiser = false;
        input->declaration = input->depth ? NULL : line.start + line.length + 1;
    }
}

static void prepare_text(Input *input, const char *text)
{
    Line line = {text, 0}, previous = {"", 0};
    input->copied = input->declaration = text;
    while (*line.start) {
        line.length = (size_t)(strchrnul(line.start, '\n') - line.start);
        hide_from_preprocessor(input, line);
        follow_declarations(input, line, previous);
        previous = line;
        line.start += line.length + (line.start[line.length] != '\0');
    }
    copy_up_to(input, line.start);
}

bool sp_glslang_compile_text(const SpHlsl *hlsl, SpBuf *binary, SpDiags *messages)
{
    Input input = {0};
    SpBuf log = {0};
    prepare_text(&input, hlsl->text);
    SpHlsl prepared = *hlsl;
    prepared.text = sp_buf_text(&input.text);
    bool compiled = sp_glslang_compile(&prepared, sp_buf_text(&input.preamble), input.keep_uncalled,
                                       binary, &log);
    sp_glslang_read_log(hlsl, sp_buf_text(&log), messages);
    if (!compiled && !sp_diags_status(messages))
        sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE, "glslang gave up without saying why");
    sp_buf_free(&input.text);
    sp_buf_free(&input.preamble);
    sp_map_free(&input.functions);
    sp_buf_free(&log);
    return !sp_diags_status(messages);
}
