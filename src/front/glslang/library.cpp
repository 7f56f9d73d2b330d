// glslang's C interface cannot name an entry point. Only its public headers are used here.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

extern "C" {
#include "front/glslang/library.h"
}

bool sp_glslang_compile(const SpHlsl *hlsl, const char *preamble, bool keep_uncalled, SpBuf *binary,
                        SpBuf *log)
{
    static const EShLanguage languages[SP_FIRST_NATIVE_STAGE] = {
        EShLangVertex,   EShLangFragment,    EShLangCompute,
        EShLangGeometry, EShLangTessControl, EShLangTessEvaluation};
    static const bool started = glslang::InitializeProcess();
    const auto rules =
        EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl | EShMsgHlslOffsets |
                    EShMsgHlslLegalization | (keep_uncalled ? EShMsgKeepUncalled : EShMsgDefault) |
                    (hlsl->options->has_16_bit_types ? EShMsgHlslEnable16BitTypes : EShMsgDefault));
    const EShLanguage language = languages[hlsl->stage];

    glslang::TShader shader(language);
    shader.setStrings(&hlsl->text, 1);
    shader.setPreamble(preamble);
    shader.setEntryPoint(hlsl->entry);
    shader.setEnvInput(glslang::EShSourceHlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setEnvTargetHlslFunctionality1();
    const bool parsed = started && shader.parse(GetDefaultResources(), 100, false, rules);
    sp_buf_puts(log, shader.getInfoLog());
    if (!parsed)
        return false;

    glslang::TProgram program;
    program.addShader(&shader);
    const bool linked = program.link(rules);
    sp_buf_printf(log, "\n%s", program.getInfoLog());
    if (!linked)
        return false;

    std::vector<unsigned> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    options.disableOptimizer = true;
    options.generateDebugInfo = hlsl->with_lines;
    glslang::GlslangToSpv(*program.getIntermediate(language), words, &logger, &options);
    sp_buf_printf(log, "\n%s", logger.getAllMessages().c_str());
    sp_buf_add(binary, words.data(), words.size() * sizeof words[0]);
    return true;
}

void sp_glslang_version(SpBuf *text)
{
    const glslang::Version version = glslang::GetVersion();
    sp_buf_printf(text, "%d.%d.%d%s", version.major, version.minor, version.patch, version.flavor);
}
