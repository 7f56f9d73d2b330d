/* No source says which HLSL it is written in, so the checker reads it in each. Errors are counted,
 * since a source may have some in every version: in dead code, or for want of an engine's names. */
#include "import/survey.h"

enum { SAMPLE_SIZE = 16 };

static const uint32_t versions[] = {HLSL_2021, HLSL_2018, HLSL_202X};

size_t sp_survey_error_count(const HlslProgram *program)
{
    size_t count = 0;
    SP_EACH (fault, program->faults) {
        if (fault->kind == HLSL_FAULT_LIMIT)
            return SIZE_MAX;
        count += fault->kind != HLSL_FAULT_WARNING;
    }
    return count;
}

HlslProgram *sp_survey_program(SpFamily *family)
{
    HlslOptions options = hlsl_options_from(&family->shader->options);
    SpSet sample = sp_set_sample(family->space, family->selected, SAMPLE_SIZE, 1);
    HlslProgram *program =
        hlsl_check(&family->tokens, family->atoms, family->space, family->selected, options);
    if (sp_survey_error_count(program) != SIZE_MAX || sample == family->selected)
        return program;
    hlsl_program_free(program);
    return hlsl_check(&family->tokens, family->atoms, family->space, sample, options);
}

/* Over the permutations that preprocess; SIZE_MAX if none does. */
static size_t count_errors(SpSources *sources, const SpShader *shader)
{
    SpDiags ignored = {0};
    SpFamily *family = sp_family_open(sources, shader, NULL, &ignored);
    sp_diags_free(&ignored);
    if (!family)
        return SIZE_MAX;
    SpSpace *space = family->space;
    family->selected = sp_family_sound(family);
    size_t count = SIZE_MAX;
    if (family->selected != SP_NONE) {
        HlslProgram *program = sp_survey_program(family);
        count = sp_space_overflowed(space) ? SIZE_MAX : sp_survey_error_count(program);
        hlsl_program_free(program);
    }
    sp_family_free(family);
    return count;
}

void sp_survey_language(SpSources *sources, SpShader *shader, SpFixedLanguage fixed, SpArena *arena)
{
    const SpShader given = *shader;
    sp_predefine_macros(shader, arena);
    size_t fewest = count_errors(sources, shader);
    for (uint32_t flips = 0; flips < (fixed.has_16_bit_types ? 1 : 2); flips++) {
        for (size_t i = 0; i < SP_COUNT_OF(versions) && fewest; i++) {
            if (versions[i] == given.options.hlsl_version ? !flips : fixed.version)
                continue;
            SpShader trial = given;
            trial.options.hlsl_version = versions[i];
            trial.options.has_16_bit_types ^= flips;
            sp_predefine_macros(&trial, arena);
            size_t count = count_errors(sources, &trial);
            if (count < fewest) {
                fewest = count;
                *shader = trial;
            }
        }
    }
}
