#include "cli/shadermake_flags.h"

#include "cli/print.h"

#define UNNEEDED "shadermake: taken, and not needed"

/* Spelt as ShaderMake spells them, so that a build script's flags carry over. */
const SpFlag sp_shadermake_flags[] = {
    {"--bRegShift", .value = "N", .help = "shadermake: added to b registers (default: 300)"},
    {"--tRegShift", .value = "N", .help = "shadermake: added to t registers (default: 200)"},
    {"--sRegShift", .value = "N", .help = "shadermake: added to s registers (default: 100)"},
    {"--uRegShift", .value = "N", .help = "shadermake: added to u registers (default: 400)"},
    {"--noRegShifts", .help = "shadermake: add nothing"},
    {"--sourceDir", .value = "DIR", .help = "shadermake: the sources, relative to the config"},
    {"--outputExt", .value = "EXT", .help = "shadermake: of the blobs (default: .spirv)"},
    {"--flatten", .help = "shadermake: leave the sources' folders out of the blobs' names"},
    {"--matrixRowMajor", .help = "shadermake: pack matrices by rows"},
    {"--ignoreConfigDir", .help = "shadermake: -I and --sourceDir start at the working folder"},
    {"--WX", .help = "shadermake: fail on a warning"},
    {"--shaderModel", "-m", .value = "M",
     .help = "shadermake: the model (default: 6_5); from 6_2, it turns 16-bit types on"},
    {"--hlsl2021", .help = "shadermake: every source is HLSL 2021"},
    {"--vulkanMemoryLayout", .value = "L", .help = "shadermake: of buffers: dx, gl or scalar"},
    {"--vulkanVersion", .value = "V",
     .help = "shadermake: the Vulkan version to compile for (default: 1.3)"},
    {"--platform", "-p", .value = "SPIRV|DXIL|DXBC",
     .help = "shadermake: the one target; DXBC gives hlsl, for FXC"},
    {"--optimization", "-O", .value = "N", .help = "shadermake: above 0, optimise for speed"},
    {"--compilerOptions", "-X", .value = "TEXT", .repeats = true,
     .help = "shadermake: more arguments for DXC"},
    {"--allResourcesBound", .help = "shadermake: for DXIL, -all_resources_bound"},
    {"--stripReflection", .help = "shadermake: for DXIL, -Qstrip_reflect"},
    {"--PDB", "--embedPDB", .help = "shadermake: debug information, inside each shader"},
    {"--out", .value = "DIR", .help = "shadermake: where the build that import suggests writes"},
    {"--binary", "-b", .help = "shadermake: that build gets --per-permutation"},
    {"--header", .help = "shadermake: it gets --header and --embed"},
    {"--binaryBlob", "-B", .help = "shadermake: it gets --blobs"},
    {"--headerBlob", "-H", .help = "shadermake: it gets --header-blobs"},
    {"--compiler", .value = "PATH", .help = UNNEEDED "; set $DXC"},
    {"--spirvExt", .value = "NAME", .help = UNNEEDED},
    {"--relaxedInclude", .value = "NAME", .help = UNNEEDED},
    {"--project", .value = "NAME", .help = UNNEEDED},
    {"--retryCount", .value = "N", .help = UNNEEDED},
    {"--serial", "--continue", .help = UNNEEDED},
    {"--colorize", "--verbose", .help = UNNEEDED},
    {"--compactProgress", .help = UNNEEDED},
    {0},
};

static void read_compiler_flags(SpCall *call, SpImportOptions *options)
{
    static const char *const platforms[] = {"SPIRV", "DXIL", "DXBC"};
    static const char *const targets[] = {"spirv", "dxil", "hlsl"};
    const char *platform = sp_flag(call, "--platform"), *level = sp_flag(call, "--optimization");
    if (platform)
        options->target = targets[sp_flag_choice(call, "--platform", platform, platforms,
                                                 SP_COUNT_OF(platforms))];
    if (level)
        options->optimize =
            strcmp(level, "0") != 0 && sp_flag_count(call, "--optimization", UINT32_MAX, 0)
                ? "speed"
                : "none";
    options->debug = sp_flag(call, "--PDB");
    sp_flag_values(call, "--compilerOptions", &options->dxc_arguments[0]);
    sp_flag_values(call, "--compilerOptions", &options->dxc_arguments[1]);
    if (sp_flag(call, "--allResourcesBound"))
        SP_PUSH(options->dxc_arguments[1], "-all_resources_bound");
    if (sp_flag(call, "--stripReflection"))
        SP_PUSH(options->dxc_arguments[1], "-Qstrip_reflect");
}

void sp_read_shadermake_flags(SpCall *call, SpImportOptions *options)
{
    static const char *const layout_names[] = {"dx", "gl", "scalar"};
    static const uint32_t default_shifts[SP_REGISTER_COUNT] = {300, 200, 100, 400};
    for (size_t i = 0; i < SP_REGISTER_COUNT && !sp_flag(call, "--noRegShifts"); i++) {
        const char *flag = sp_shadermake_flags[i].name, *value = sp_flag(call, flag);
        bool is_zero = value && strcmp(value, "0") == 0;
        options->shifts[i] =
            is_zero ? 0 : (uint32_t)sp_flag_count(call, flag, 1000000000, default_shifts[i]);
    }
    options->extension = sp_flag(call, "--outputExt") ?: ".spirv";
    options->source_dir = sp_flag(call, "--sourceDir");
    options->flatten = sp_flag(call, "--flatten");
    options->row_major = sp_flag(call, "--matrixRowMajor");
    options->ignores_config_dir = sp_flag(call, "--ignoreConfigDir");
    options->warnings_are_errors = sp_flag(call, "--WX");
    options->is_hlsl_2021 = sp_flag(call, "--hlsl2021");
    options->model = sp_flag(call, "--shaderModel") ?: "6_5";
    options->buffer_layout = sp_flag(call, "--vulkanMemoryLayout");
    if (options->buffer_layout)
        sp_flag_choice(call, "--vulkanMemoryLayout", options->buffer_layout, layout_names,
                       SP_COUNT_OF(layout_names));
    options->vulkan_version = sp_flag(call, "--vulkanVersion") ?: "1.3";
    read_compiler_flags(call, options);
}

void sp_advise_shadermake_build(SpCall *call, const char *manifest)
{
    static const char *const outputs[][2] = {{"--binary", "--per-permutation"},
                                             {"--header", "--header shaders.h --embed"},
                                             {"--binaryBlob", "--blobs"},
                                             {"--headerBlob", "--header-blobs"}};
    SpBuf command = {0};
    sp_buf_shell_word(&command, manifest);
    sp_buf_puts(&command, " -o ");
    sp_buf_shell_word(&command, sp_flag(call, "--out") ?: "out");
    size_t plain_size = command.size;
    for (size_t i = 0; i < SP_COUNT_OF(outputs); i++)
        if (sp_flag(call, outputs[i][0]))
            sp_buf_printf(&command, " %s", outputs[i][1]);
    if (command.size > plain_size)
        sp_print_remark(call, "for those files, run: shaderperm build %s", command.data);
    sp_buf_free(&command);
}
