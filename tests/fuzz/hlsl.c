/* The type checker and the native front end. A permutation must be refused in its family exactly
 * when it is refused alone, and what the generator accepts must be valid SPIR-V. */
#include "hlsl/hlsl.h"
#include "compile/job.h"
#include "slice/slice.h"
#include "targets.h"

#include <string.h>

static const SpDefine a_values[] = {{"A", "0"}, {"A", "1"}};
static const SpDefine b_values[] = {{"B", "0"}, {"B", "1"}};
static const SpAxis axes[] = {{"A", false, a_values, 2}, {"B", false, b_values, 2}};

/* The first word that the text holds gives its stage. */
static const struct {
    const char *word;
    SpStage stage;
} stage_words[] = {
    {"\nshader\n", SP_STAGE_LIBRARY},       {"DispatchMesh", SP_STAGE_AMPLIFICATION},
    {"patchconstantfunc", SP_STAGE_HULL},   {"outputtopology", SP_STAGE_MESH},
    {"SV_DomainLocation", SP_STAGE_DOMAIN}, {"maxvertexcount", SP_STAGE_GEOMETRY},
    {"numthreads", SP_STAGE_COMPUTE},       {"SV_Target", SP_STAGE_PIXEL},
};

static bool has_fault(const HlslProgram *program, HlslFaultKind kind)
{
    SP_EACH (fault, program->faults)
        if (fault->kind == kind)
            return true;
    return false;
}

static bool is_refused(const HlslProgram *program, SpSpace *space, const SpChoice *point)
{
    SP_EACH (fault, program->faults)
        if (fault->kind != HLSL_FAULT_WARNING && sp_set_contains(space, fault->when, point))
            return true;
    return false;
}

static void compile(const SpBuf *text, const SpCompileOptions *options)
{
    SpJob job = {.text = sp_buf_text(text),
                 .text_size = text->size,
                 .entry = "main",
                 .stage = SP_STAGE_VERTEX,
                 .options = *options,
                 .artifacts = 1U << SP_ARTIFACT_SPIRV};
    for (size_t i = SP_COUNT_OF(stage_words); i-- > 0;)
        job.stage = strstr(job.text, stage_words[i].word) ? stage_words[i].stage : job.stage;
    SpResult result = {0};
    sp_job_run(&job, &result);
    SP_EACH (message, result.messages)
        fuzz_require(!strstr(message->message, "does not compile to valid SPIR-V"),
                     message->message);
    sp_result_free(&result);
}

static void compare_alone(SpFamily *family, const HlslProgram *whole, const SpChoice *point,
                          SpMap *compiled)
{
    SpBuf text = {0};
    SP_EACH (token, family->tokens)
        if (sp_set_contains(family->space, token->when, point))
            sp_buf_printf(&text, "%s\n", sp_atom_text(family->atoms, token->text));
    const SpCompileOptions *options = &family->shader->options;
    HlslProgram *alone = hlsl_check_text(sp_buf_text(&text), hlsl_options_from(options));
    bool refused = sp_diags_status(&alone->messages);
    /* Limits are spent by all permutations together. */
    fuzz_require(has_fault(whole, HLSL_FAULT_LIMIT) || has_fault(alone, HLSL_FAULT_LIMIT) ||
                     refused == is_refused(whole, family->space, point),
                 "a permutation is refused as it is alone");
    hlsl_program_free(alone);
    SpHash key = sp_hash(sp_buf_text(&text), text.size);
    if (!refused && !sp_map_get(compiled, key))
        compile(&text, options);
    sp_map_put(compiled, key, 1);
    sp_buf_free(&text);
}

static void check_family(SpFamily *family)
{
    SpSpace *space = family->space;
    SpSet within = sp_minus(space, SP_ALL, sp_faults_failed(&family->faults, space));
    if (within == SP_NONE)
        return;
    HlslProgram *whole = hlsl_check(&family->tokens, family->atoms, space, within,
                                    hlsl_options_from(&family->shader->options));
    SpMap compiled = {0};
    SpChoice point[SP_COUNT_OF(axes)];
    for (bool more = sp_set_first(space, within, point); more;
         more = sp_set_next(space, within, point))
        compare_alone(family, whole, point, &compiled);
    sp_map_free(&compiled);
    hlsl_program_free(whole);
}

void fuzz_hlsl(const char *path)
{
    SpShader shader = {.name = "S",
                       .source = path,
                       .entry = "main",
                       .axes = axes,
                       .axis_count = SP_COUNT_OF(axes),
                       .options = sp_default_options()};
    shader.options.front_end_kind = SP_FRONT_NATIVE;
    shader.options.hlsl_version = HLSL_2021;
    shader.options.has_16_bit_types = true;
    shader.options.vulkan_version = 12;
    SpManifest manifest = {.path = "m.json", .folder = ".", .shaders = &shader, .shader_count = 1};
    SpSources *sources = sp_sources_new(&manifest);
    SpDiags diags = {0};
    SpFamily *family = sp_family_open(sources, &shader, NULL, &diags);
    if (family) {
        check_family(family);
        sp_family_free(family);
    }
    sp_diags_free(&diags);
    sp_sources_free(sources);
}
