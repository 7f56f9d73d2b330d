/* The groups of flags that commands share, and what they mean. */
#include "base/text.h"
#include "cli/cache_flags.h"
#include "cli/call.h"
#include "cli/option_flags.h"
#include "cli/progress.h"

#include <string.h>

const SpFlag sp_selection_flags[] = {
    {"--shader", .value = "NAME", .help = "work on this shader alone; * and ? match several",
     .repeats = true},
    {"--only", .value = "CONDITION", .repeats = true,
     .help = "work on the permutations for which this #if expression holds"},
    {"--front-end", .value = "glslang|native|dxc", .reproduces = true,
     .help = "use this front end, whatever the manifest says"},
    {0},
};

const SpFlag sp_picking_flags[] = {
    {"-D", .value = "NAME[=VALUE]", .repeats = true,
     .help = "pick an axis value (1 if none is given); an axis left out takes its first"},
    {"-U", .value = "NAME", .help = "pick the value that leaves NAME undefined", .repeats = true},
    {0},
};

const SpFlag sp_part_flags[] = {
    {"--sample", .value = "N", .help = "take N permutations of each shader, the same in every run"},
    {"--used", .value = "FILE", .help = "take the permutations in FILE, as 'list' prints them"},
    {"--skip-stale", .help = "skip its lines that the manifest no longer has, with a warning"},
    {0},
};

const SpFlag sp_compiling_flags[] = {
    {"--jobs", "-j", .value = "N", .help = "compile on N processes (default: one for each core)"},
    {"--time-limit", .value = "SECONDS", .reproduces = true,
     .help = "stop a compile after this much CPU time (default: 60)"},
    {"--memory-limit", .value = "MIB", .reproduces = true,
     .help = "stop a compile that needs more memory than this (default: 4096)"},
    {"--max-variants", .value = "N",
     .help = "refuse more than N distinct sources in all (default: 65536)"},
    SP_CACHE_FLAGS,
    {"--no-cache", .help = "use no results of earlier runs, and keep none"},
    {"--no-strip", .reproduces = true,
     .help = "keep dead declarations, so that errors in them are found"},
    SP_OPTION_FLAGS,
    {0},
};

const SpFlag sp_json_flags[] = {
    {"--json", .help = "print one JSON document on standard output"},
    {0},
};

static SpDefine parse_define(SpCall *call, const SpGivenFlag *given)
{
    bool defines = given->flag->name[1] == 'D';
    const char *word = given->value;
    size_t length = defines ? strcspn(word, "=") : strlen(word);
    if (!sp_is_identifier(sp_arena_copy(call->arena, word, strcspn(word, defines ? "=(" : ""))))
        sp_call_error(call, "%s needs a macro's name, not '%s'", given->flag->name, word);
    else if (strpbrk(word, "\r\n"))
        sp_call_error(call, "a value of %s must be one line", given->flag->name);
    const char *text = word[length] ? word + length + 1 : "1";
    return (SpDefine){sp_arena_copy(call->arena, word, length), defines ? text : NULL};
}

const SpDefine *sp_call_defines(SpCall *call, size_t *count)
{
    SpDefine *defines = SP_NEW(call->arena, SpDefine, call->flags.count);
    SpMap by_name = {0};
    *count = 0;
    SP_EACH (given, call->flags) {
        if (strcmp(given->flag->name, "-D") != 0 && strcmp(given->flag->name, "-U") != 0)
            continue;
        SpDefine define = parse_define(call, given);
        SpHash key = sp_hash(define.macro, strcspn(define.macro, "("));
        if (!sp_map_get(&by_name, key))
            sp_map_put(&by_name, key, ++*count);
        defines[sp_map_get(&by_name, key) - 1] = define;
    }
    sp_map_free(&by_name);
    return defines;
}

static const char *join_conditions(SpCall *call)
{
    SpStrings conditions = {0};
    sp_flag_values(call, "--only", &conditions);
    const char *joined = NULL;
    SP_EACH (condition, conditions)
        joined =
            joined ? sp_arena_printf(call->arena, "(%s) && (%s)", joined, *condition) : *condition;
    SP_VEC_FREE(conditions);
    return joined;
}

SpSelection sp_call_selection(SpCall *call)
{
    SpStrings names = {0};
    sp_flag_values(call, "--shader", &names);
    SpSelection selection = {
        .shaders = sp_arena_copy(call->arena, names.items, names.count * sizeof *names.items),
        .shader_count = names.count,
        .only = join_conditions(call),
        .used_path = sp_flag(call, "--used"),
        .skips_stale = sp_flag(call, "--skip-stale"),
        .sample = sp_flag_count(call, "--sample", 1000000, 0),
    };
    selection.defines = sp_call_defines(call, &selection.define_count);
    SP_VEC_FREE(names);
    return selection;
}

static double read_time_limit(SpCall *call)
{
    const char *text = sp_flag(call, "--time-limit");
    if (!text)
        return 60;
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.001 && seconds <= 1e6))
        sp_call_error(call, "--time-limit needs seconds, from 0.001 to 1000000, not '%s'", text);
    return seconds;
}

SpCompilerOptions sp_call_compiler_options(SpCall *call)
{
    SpCompilerOptions options = {.on_progress = sp_progress_draw};
    options.limits.worker_count = sp_flag_count(call, "--jobs", UINT32_MAX, 0);
    options.limits.seconds = read_time_limit(call);
    options.limits.mebibytes = sp_flag_count(call, "--memory-limit", UINT32_MAX, 4096);
    options.cache = sp_call_cache_options(call);
    return options;
}

SpSliceOptions sp_call_slice_options(SpCall *call)
{
    return (SpSliceOptions){
        .no_strip = sp_flag(call, "--no-strip"),
        .max_classes = sp_flag_count(call, "--max-variants", SP_MAX_PERMUTATIONS, 65536),
    };
}

static unsigned read_targets(SpCall *call, size_t known_count)
{
    SpStrings lists = {0};
    sp_flag_values(call, "--target", &lists);
    unsigned targets = 0;
    SP_EACH (list, lists) {
        char *rest = sp_arena_strdup(call->arena, *list);
        for (const char *name; (name = strsep(&rest, ","));)
            targets |= 1U << sp_flag_choice(call, "--target", name, sp_target_names, known_count);
    }
    SP_VEC_FREE(lists);
    return targets;
}

unsigned sp_call_targets(SpCall *call)
{
    return read_targets(call, SP_MODULE_TARGET_COUNT) ?: SP_MODULE_TARGETS;
}

unsigned sp_call_build_targets(SpCall *call)
{
    return read_targets(call, SP_TARGET_COUNT);
}
