/* A vertex stage for any pixel shader: one output for each of its inputs, at the same location. */
#include "base/text.h"
#include "render/pass.h"
#include "render/scene.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The first word that a semantic holds decides, or else the first that the name does. */
static const struct {
    const char *word, *source;
} hints[] = {
    {"bitangent", "bitangent"}, {"binormal", "bitangent"}, {"tangent", "tangent"},
    {"normal", "normal"},       {"clip", "clip_position"}, {"screen", "clip_position"},
    {"viewdir", "view"},        {"pos", "position"},       {"colo", "1"},
};

static const char *guess_source(const cJSON *input)
{
    const char *name = sp_text_at(input, "name"), *dot = strrchr(name, '.');
    const char *texts[] = {sp_text_at(input, "semantic"), dot ? dot + 1 : name};
    if (sp_type_number(sp_text_at(input, "type")) != SP_NUMBER_FLOAT)
        return "0";
    for (size_t t = 0; t < SP_COUNT_OF(texts); t++)
        for (size_t i = 0; i < SP_COUNT_OF(hints); i++)
            if (strcasestr(texts[t], hints[i].word))
                return hints[i].source;
    return "uv";
}

static const SpValue *find_value(SpPass *pass, const cJSON *input)
{
    const char *semantic = sp_text_at(input, "semantic");
    const SpValue *by_name = sp_pass_find_value(pass, false, sp_text_at(input, "name"), NULL);
    /* COLOR is COLOR0. */
    size_t length = strlen(semantic);
    bool is_first =
        length > 1 && semantic[length - 1] == '0' && !isdigit((unsigned char)semantic[length - 2]);
    const SpValue *by_semantic = sp_pass_find_value(
        pass, false, semantic,
        is_first ? sp_arena_copy(pass->renderer->arena, semantic, length - 1) : NULL);
    return !by_name || (by_semantic && by_semantic > by_name) ? by_semantic : by_name;
}

typedef struct {
    SpBuf members, body;
    bool needs_surface;
} Stage;

static void add_number(SpBuf *text, SpNumber number, double value)
{
    static const char *const casts[] = {
        [SP_NUMBER_FLOAT] = "asfloat", [SP_NUMBER_UINT] = "asuint", [SP_NUMBER_SINT] = "asint"};
    sp_buf_printf(text, "%s(%uu)", casts[number], sp_channel(number, value).natural);
}

/* Declares the output, and returns its number of scalars. */
static size_t declare(Stage *stage, const cJSON *input, SpShape shape)
{
    uint32_t location = sp_count_at(input, "location");
    size_t count = shape.rows * shape.columns;
    sp_buf_printf(&stage->members, "[[vk::location(%u)]] %s v%u", location,
                  sp_text_at(input, "type"), location);
    SP_EACH_JSON (length, input, "array") {
        sp_buf_printf(&stage->members, "[%d]", length->valueint);
        count *= length->valueint;
    }
    sp_buf_printf(&stage->members, " : FED_AT_%u_;\n", location);
    return count;
}

/* Appends the name of the output's `index`th scalar. */
static void add_scalar(SpBuf *text, const cJSON *input, SpShape shape, size_t index, size_t count)
{
    sp_buf_printf(text, "output.v%u", sp_count_at(input, "location"));
    SP_EACH_JSON (length, input, "array") {
        count /= length->valueint;
        sp_buf_printf(text, "[%zu]", index / count % length->valueint);
    }
    if (shape.rows > 1)
        sp_buf_printf(text, "[%zu]", index / shape.columns % shape.rows);
    if (shape.columns > 1)
        sp_buf_printf(text, "[%zu]", index % shape.columns);
}

static bool feed(SpPass *pass, Stage *stage, const cJSON *input)
{
    SpShape shape = sp_type_shape(sp_text_at(input, "type"));
    size_t count = declare(stage, input, shape);
    const SpValue *value = find_value(pass, input);
    const char *source = value ? value->text : shape.rows > 1 ? "" : guess_source(input);
    SpAttribute attribute = 0;
    while (attribute < SP_ATTRIBUTE_COUNT && strcmp(sp_attribute_names[attribute], source) != 0)
        attribute++;
    bool is_attribute = attribute < SP_ATTRIBUTE_COUNT, is_good = true;
    stage->needs_surface |= is_attribute && attribute >= SP_ATTRIBUTE_POSITION;

    SpNumbers numbers = {0};
    if (!is_attribute && *source)
        is_good = sp_pass_numbers(pass, value ? value : &(SpValue){.text = source}, &numbers);
    if (is_good && value && numbers.count > 1 && numbers.count != count)
        is_good = sp_value_error(value, pass->renderer->diags, "it takes %zu number%s, not %zu",
                                 count, count == 1 ? "" : "s", numbers.count);
    for (size_t i = 0; i < count && is_good; i++) {
        add_scalar(&stage->body, input, shape, i, count);
        sp_buf_puts(&stage->body, " = ");
        if (is_attribute)
            sp_buf_printf(&stage->body, "%s[%zu]", source, i % shape.columns);
        else if (numbers.count)
            add_number(&stage->body, shape.number, numbers.items[i % numbers.count]);
        else
            add_number(&stage->body, shape.number,
                       i / shape.columns % shape.rows == i % shape.columns);
        sp_buf_puts(&stage->body, ";\n");
    }
    SP_VEC_FREE(numbers);
    return is_good;
}

static SpMesh choose_mesh(const SpPass *pass, bool needs_surface)
{
    if (!pass->reader && pass->renderer->options.mesh)
        return pass->renderer->options.mesh;
    if (sp_pass_values(pass)->mesh)
        return sp_pass_values(pass)->mesh;
    return needs_surface && !pass->writers.count ? SP_MESH_SPHERE : SP_MESH_QUAD;
}

bool sp_feed_inputs(SpPass *pass, SpDraw *draw)
{
    Stage stage = {0};
    bool is_good = true;
    SP_EACH_JSON (input, pass->reflection, "inputs")
        if (sp_json_get(input, "location"))
            is_good &= feed(pass, &stage, input);
    pass->rendering->mesh = choose_mesh(pass, stage.needs_surface);

    SpBuf text = {0};
    sp_buf_printf(&text, "struct Output\n{\nfloat4 clip_position : SV_Position;\n%s};\n",
                  sp_buf_text(&stage.members));
    draw->vertex_count = sp_scene_begin_vertex(pass->rendering->mesh, &text);
    sp_buf_printf(&text,
                  "Output output;\noutput.clip_position = clip_position;\n%sreturn output;\n}\n",
                  sp_buf_text(&stage.body));
    draw->vertex_text = sp_buf_finish(&text, pass->renderer->arena);
    sp_buf_free(&stage.members);
    sp_buf_free(&stage.body);
    return is_good;
}
