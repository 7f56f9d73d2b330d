#include "base/json.h"
#include "cli/cache_flags.h"
#include "cli/print.h"
#include "driver/job_files.h"

#include <errno.h>
#include <string.h>

typedef enum { STATS, PRUNE, IMPORT, ACTION_COUNT } Action;
static const char *const actions[ACTION_COUNT] = {"stats", "prune", "import"};

/* Each goes into the document too. */
static void add_count(SpCall *call, SpBuf *table, const char *key, uint64_t count)
{
    sp_json_add_count(call->json, key, count);
    sp_buf_printf(table, "%-9s ", key);
    sp_buf_count(table, count);
    sp_buf_putc(table, '\n');
}

static void add_size(SpCall *call, SpBuf *table, const char *label, uint64_t bytes)
{
    sp_json_add_count(call->json, sp_arena_printf(call->arena, "%s_bytes", label), bytes);
    sp_buf_printf(table, "%-9s %.1f MiB\n", label, (double)bytes / (1 << 20));
}

static void act(SpCall *call, Action action, const SpCacheOptions *options, SpBuf *table)
{
    sp_json_add_string(call->json, "folder", options->folder);
    sp_buf_printf(table, "%-9s ", "folder");
    sp_add_printable(table, options->folder);
    sp_buf_putc(table, '\n');
    SpStrings paths = {call->operands.items + 1, call->operands.count - 1, 0};
    if (action == IMPORT)
        add_count(call, table, "imported", sp_job_files_import(&paths, options, &call->diags));
    SpCacheUsage usage;
    if (action != PRUNE)
        usage = sp_cache_measure(options->folder);
    else if (!sp_cache_prune(options->folder, options->limit, &usage))
        sp_call_error(call, "cannot remove entries of '%s': %s", options->folder, strerror(errno));
    if (action == PRUNE) {
        add_count(call, table, "removed", usage.removed_entries);
        add_size(call, table, "freed", usage.removed_bytes);
    }
    add_count(call, table, "entries", usage.entries);
    add_size(call, table, "size", usage.bytes);
    add_size(call, table, "limit", options->limit);
}

static void run(SpCall *call)
{
    Action action =
        (Action)sp_flag_choice(call, "cache", call->operands.items[0], actions, ACTION_COUNT);
    SpCacheOptions options = sp_call_cache_options(call);
    if (sp_call_failed(call))
        return;
    SpBuf table = {0};
    if (action == IMPORT && call->operands.count == 1)
        sp_call_error(call, "name the files of results, or their folder");
    else if (action != IMPORT && call->operands.count > 1)
        sp_call_error(call, "unexpected argument '%s'; name a cache with --cache",
                      call->operands.items[1]);
    else if (!options.folder)
        sp_call_error(call, "there is no cache, as HOME is not set; name one with --cache");
    else
        act(call, action, &options, &table);
    if (!call->wants_json)
        sp_print(call, &table);
    sp_buf_free(&table);
}

static const SpFlag flags[] = {SP_CACHE_FLAGS, {0}};

const SpCommand sp_command_cache = {
    .name = "cache",
    .summary = "show, prune or fill the cache of compiles",
    .usage = "stats | prune | import PATH... [FLAGS]",
    .description =
        "'stats' shows the cache's folder and size. 'prune' removes the entries that "
        "were used longest ago until it is within its limit, which builds also do as "
        "they go. 'import' adds the results that 'run-job' wrote, from files or folders.",
    .operands = {"ACTION", "[PATH]..."},
    .flags = {flags, sp_json_flags},
    .examples = {{"Show the cache's size", "stats"},
                 {"Empty it", "prune --cache-size 0"},
                 {"Take the results of other machines", "import jobs"}},
    .run = run,
};
