// glslang as a judge of the GLSL that we wrote.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <cstring>

extern "C" {
#include "targets/glsl_check.h"
}

bool sp_glsl_compiles(const char *text, SpvExecutionModel model, SpBuf *reason)
{
    static const EShLanguage languages[] = {EShLangVertex,         EShLangTessControl,
                                            EShLangTessEvaluation, EShLangGeometry,
                                            EShLangFragment,       EShLangCompute};
    static const bool started = glslang::InitializeProcess();
    glslang::TShader shader(languages[model]);
    shader.setStrings(&text, 1);
    // It has this extension in GLSL ES too, but forgets its macro there.
    shader.setPreamble("#define GL_KHR_shader_subgroup_basic 1\n");
    if (started && shader.parse(GetDefaultResources(), 100, false, EShMsgSuppressWarnings))
        return true;
    // The line is one of a text that the user never gets to see.
    const char *log = shader.getInfoLog(), *quote = std::strchr(log, '\'');
    const char *message = quote ? quote : log;
    size_t length = std::strcspn(message, "\n");
    while (length && std::strchr(" .", message[length - 1]))
        length--;
    sp_buf_add(reason, message, length);
    return false;
}
