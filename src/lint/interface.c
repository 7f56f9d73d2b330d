/* interface-mismatch. A pixel permutation is paired with each of the feeding shader's that agree on
 * the axes of the same name. */
#include "base/text.h"
#include "lint/linter.h"
#include "lint/signature.h"
#include "pp/hlsl.h"

#include <ctype.h>
#include <strings.h>

/* The length of the name without a last word that tells the stage, as in Sky.vs or SkyPS. */
static size_t stem_length(const char *name)
{
    static const char *const words[] = {"vertex", "pixel", "fragment", "vert",
                                        "frag",   "vs",    "ps",       "fs"};
    size_t length = strlen(name);
    for (size_t i = 0; i < SP_COUNT_OF(words); i++) {
        size_t size = strlen(words[i]);
        if (size <= length && strcasecmp(name + length - size, words[i]) == 0) {
            length -= size;
            break;
        }
    }
    while (length && !isalnum((unsigned char)name[length - 1]))
        length--;
    return length;
}

#define SEVERAL UINT64_MAX

/* In a manifest of two shaders, any names go together. */
static SpHash stem_key(const SpManifest *manifest, const SpShader *shader)
{
    return sp_hash(shader->name, manifest->shader_count == 2 ? 0 : stem_length(shader->name));
}

static SpHash source_key(const SpShader *shader)
{
    const char *pass = shader->pass ? shader->pass : "";
    return sp_hash_field(sp_hash_text(shader->source), "pass", pass, strlen(pass));
}

void sp_lint_index_feeders(SpLinter *linter, const SpManifest *manifest)
{
    for (size_t i = 0; i < manifest->shader_count; i++) {
        const SpShader *shader = &manifest->shaders[i];
        if (shader->stage == SP_STAGE_PIXEL || !sp_stage_has_varyings(shader->stage))
            continue;
        const SpHash keys[] = {stem_key(manifest, shader), source_key(shader)};
        for (const SpHash *key = keys; key < keys + SP_COUNT_OF(keys); key++)
            sp_map_put(&linter->feeders, *key,
                       sp_map_get(&linter->feeders, *key) ? SEVERAL : i + 1);
    }
}

/* Without a "vertex" key it takes a sure sign: one candidate, and no stage that could lie between.
 */
static const SpShader *find_feeder(const SpLintJob *job, const SpShader *pixel)
{
    if (pixel->vertex)
        return pixel->vertex;
    const SpManifest *manifest = job->family->manifest;
    uint64_t by_stem = sp_map_get(&job->linter->feeders, stem_key(manifest, pixel));
    uint64_t by_source = sp_map_get(&job->linter->feeders, source_key(pixel));
    uint64_t found = by_stem ? by_stem : by_source;
    if (!found || found == SEVERAL || (by_source && by_source != found))
        return NULL;
    const SpShader *feeder = &manifest->shaders[found - 1];
    return feeder->stage == SP_STAGE_VERTEX ? feeder : NULL;
}

/* The indices of one semantic that a value takes. */
typedef struct {
    const char *name;
    size_t length;
    uint64_t first, count;
} Span;

static Span span_of(const SpAtoms *atoms, const SpStageValue *value)
{
    const char *name = sp_atom_text(atoms, value->semantic->text);
    const char *type = sp_atom_text(atoms, value->type);
    const char *modifier = strcasestr(name, "_centroid");
    Span span = {name, modifier ? (size_t)(modifier - name) : strlen(name), 0, value->elements};
    while (span.length && isdigit((unsigned char)name[span.length - 1]))
        span.length--;
    span.first = (uint32_t)strtoul(name + span.length, NULL, 10);
    size_t length = strlen(type);
    if (!sp_hlsl_is_numeric_type(type) && strcmp(type, "vector") != 0)
        span.count = SP_UNKNOWN_EXTENT;
    else if (type[length - 2] == 'x')
        span.count *= (uint64_t)(type[length - 3] - '0');
    return span;
}

static bool is_named(Span span, const char *name, size_t length)
{
    return span.length == length && strncasecmp(span.name, name, length) == 0;
}

static bool is_system_value(Span span)
{
    return strncasecmp(span.name, "SV_", 3) == 0 || is_named(span, "VFACE", strlen("VFACE")) ||
           is_named(span, "VPOS", strlen("VPOS"));
}

/* What two stages must agree on: "float3" and "half3" both give 'f' and "3". */
typedef struct {
    char kind; /* 0 if the type is not understood */
    const char *shape;
} Form;

static Form form_of(const char *type)
{
    if (!sp_hlsl_is_numeric_type(type))
        return (Form){0, ""};
    const char *shape = type + strlen(type);
    while (isdigit((unsigned char)shape[-1]) || shape[-1] == 'x')
        shape--;
    char kind = strstr(type, "float") || *type == 'h' ? 'f' : strstr(type, "uint") ? 'u' : *type;
    return (Form){kind == 'm' ? 'i' : kind, *shape ? shape : "1"};
}

typedef struct {
    SpLintJob *job;
    SpFamily *feeder;
    SpSignature outputs;
    SpSet understood; /* of the pixel shader */
} Pair;

static SpDiag *report(Pair *pair, const SpStageValue *input, SpSet feeding, bool looks_deliberate,
                      const char *problem)
{
    SpLintJob *job = pair->job;
    SpSpace *space = pair->feeder->space;
    feeding = sp_and(space, feeding, pair->outputs.understood);
    if (!feeding)
        return NULL;
    SpSet when = sp_and(job->space, sp_and(job->space, input->when, pair->understood),
                        sp_set_transfer(space, feeding, job->space));
    SpFinding finding = {SP_LINT_INTERFACE_MISMATCH, sp_lint_place(job, input->semantic),
                         .when = when, .looks_deliberate = looks_deliberate};
    return sp_lint_report(job, finding, "pixel input '%s %s : %s' %s",
                          sp_lint_text(job, input->type), sp_lint_text(job, input->name->text),
                          sp_lint_text(job, input->semantic->text), problem);
}

static void compare(Pair *pair, const SpStageValue *input, const SpStageValue *output)
{
    SpLintJob *job = pair->job;
    const char *feeder = pair->feeder->shader->name, *type = sp_lint_text(job, output->type);
    Form read = form_of(sp_lint_text(job, input->type)), written = form_of(type);
    bool is_narrower = read.kind == written.kind && strcmp(read.shape, written.shape) < 0;
    bool is_matrix_row = read.kind && written.kind && !read.shape[1] != !written.shape[1];
    SpDiag *diag = NULL;
    if (input->location != output->location)
        diag =
            report(pair, input, output->when, !input->location || !output->location,
                   sp_arena_printf(job->family->arena,
                                   "has another [[vk::location]] than the output of '%s'", feeder));
    else if (read.kind && written.kind && !is_matrix_row &&
             (read.kind != written.kind || strcmp(read.shape, written.shape) != 0))
        diag =
            report(pair, input, output->when,
                   is_narrower && job->family->shader->targets == 1U << SP_TARGET_SPIRV,
                   sp_arena_printf(job->family->arena, "is written as %s by '%s'%s", type, feeder,
                                   is_narrower ? "; OpenGL and Metal need equal types" : ""));
    if (diag)
        sp_diag_note(&job->findings.diags, diag, sp_lint_place(job, output->semantic),
                     "the output is here");
}

/* The feeder's permutations that write that index of the input's semantic. */
static SpSet find_writers(Pair *pair, const SpStageValue *input, Span read, uint64_t index)
{
    SpSet writers = SP_NONE;
    SP_EACH (output, pair->outputs.values) {
        Span written = span_of(pair->feeder->atoms, output);
        if ((input->location && input->location == output->location) ||
            (is_named(written, read.name, read.length) && written.first <= index &&
             index < written.first + written.count)) {
            writers = sp_or(pair->feeder->space, writers, output->when);
            if (index == read.first)
                compare(pair, input, output);
        }
    }
    return writers;
}

static void check_input(Pair *pair, const SpStageValue *input)
{
    enum { MOST_LOCATIONS = 32 };
    Span read = span_of(pair->feeder->atoms, input);
    if (is_system_value(read))
        return;
    SpSet written = SP_ALL;
    for (uint64_t i = 0; i < (read.count > MOST_LOCATIONS ? 1 : read.count); i++)
        written =
            sp_and(pair->feeder->space, written, find_writers(pair, input, read, read.first + i));
    report(pair, input, sp_minus(pair->feeder->space, SP_ALL, written), false,
           sp_arena_printf(pair->job->family->arena, "is not among the outputs of '%s'",
                           pair->feeder->shader->name));
}

void sp_lint_interface(SpLintJob *job)
{
    const SpShader *pixel = job->family->shader;
    const char **skipped = &job->summary->skipped[SP_LINT_INTERFACE_MISMATCH];
    const SpShader *feeder = pixel->stage == SP_STAGE_PIXEL ? find_feeder(job, pixel) : NULL;
    Pair pair = {job, .feeder = feeder ? sp_family_open(job->linter->sources, feeder, NULL,
                                                        job->linter->diags)
                                       : NULL};
    if (!pair.feeder) {
        *skipped = pixel->stage == SP_STAGE_PIXEL
                       ? "no \"vertex\" key names the shader that feeds it"
                       : "it is no pixel shader";
        return;
    }
    SpSignature inputs = {0};
    sp_signature_read(job->family, false, &inputs);
    /* A mesh shader's outputs are arrays of vertices, which the reader would take for one value. */
    if (feeder->stage != SP_STAGE_MESH)
        sp_signature_read(pair.feeder, true, &pair.outputs);
    pair.understood = inputs.understood;
    pair.outputs.understood = sp_minus(pair.feeder->space, pair.outputs.understood,
                                       sp_faults_failed(&pair.feeder->faults, pair.feeder->space));
    if (!pair.understood || !pair.outputs.understood)
        *skipped = "a signature was not understood";
    SP_EACH (input, inputs.values)
        check_input(&pair, input);
    sp_family_is_within_limits(pair.feeder, job->linter->diags);
    SP_VEC_FREE(inputs.values);
    SP_VEC_FREE(pair.outputs.values);
    sp_family_free(pair.feeder);
}
