// glslang as a judge of the GLSL that we wrote.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <cstring>
#include <string>

extern "C" {
#include "targets/glsl_check.h"
}

// It lacks GLSL ES's extension for these, so it is shown them as ordinary inputs and outputs.
static std::string without_distances(std::string text)
{
    static const char extension[] = "#extension GL_EXT_clip_cull_distance";
    const size_t line = text.find(extension);
    if (line == std::string::npos)
        return text;
    text.replace(line, 1, "//");
    for (const char *name : {"gl_ClipDistance", "gl_CullDistance"})
        for (size_t at; (at = text.find(name)) != std::string::npos;)
            text[at] = 'x';
    return text;
}

bool sp_glsl_compiles(const char *written, SpvExecutionModel model, SpBuf *reason)
{
    const std::string shown = without_distances(written);
    const char *text = shown.c_str();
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
