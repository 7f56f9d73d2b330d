/* Flags that override the manifest's compile options, for every shader. */
#ifndef SHADERPERM_CLI_OPTION_FLAGS_H
#define SHADERPERM_CLI_OPTION_FLAGS_H

#include "cli/call.h"

/* The items, for a group of flags to list among its own. Each flag is named after its key. */
// clang-format off
#define SP_OPTION_FLAGS                                                                            \
    {"--optimize", "-O", "GOAL", "none (the default), speed or size", false, true},                \
    {"--debug", "-g", NULL, "put the compiled source and its lines in the SPIR-V", false, true},   \
    {"--no-debug", NULL, NULL, "leave them out, whatever the manifest says", false, true},         \
    {"--warnings-as-errors", NULL, NULL, "fail on a warning", false, true},                        \
    {"--no-warnings-as-errors", NULL, NULL, "do not, whatever the manifest says", false, true},    \
    {"--matrix-packing", NULL, "ORDER", "column_major (the default) or row_major", false, true},   \
    {"--vulkan-version", NULL, "V", "1.0 to 1.3 (default: 1.1)", false, true},                     \
    {"--glsl-version", NULL, "V", "330 to 460, or 300es to 320es (default: 450)", false, true},    \
    {"--msl-version", NULL, "V", "2.0 to 2.4, or 3.0 (default: 2.3)", false, true},                \
    {"--msl-platform", NULL, "OS", "macos (the default) or ios", false, true}
// clang-format on

/* As sp_manifest_load, with the options that the call's flags ask for. A bad value is a setup error
 * in the call. */
SpManifest *sp_load_with_option_flags(SpCall *call, const char *path);

#endif
