#include "base/json.h"
#include "cli/exports.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "driver/build.h"

static void run(SpCall *call)
{
    SpOutputOptions options = {
        .folder = sp_flag_required(call, "--output", "-o DIR"),
        .exporter = sp_call_exporter(call),
        .on_wait = sp_progress_wait,
    };
    if (sp_call_failed(call))
        return;
    size_t file_count = sp_merge(&call->operands, &options, &call->diags);
    if (sp_diags_status(&call->diags))
        return;
    sp_json_add_count(call->json, "shards", call->operands.count);
    sp_json_add_count(call->json, "files", file_count);
    SpBuf line = {0};
    sp_add_quantity(&line, call->operands.count, "shard");
    sp_buf_puts(&line, ", ");
    sp_add_quantity(&line, file_count, "file");
    sp_print_remark(call, "%s", line.data);
    sp_buf_free(&line);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "DIR", .help = "write the whole build into DIR"},
    {0},
};

const SpCommand sp_command_merge = {
    .name = "merge",
    .summary = "join the shards of a build",
    .usage = "SHARD... -o DIR [FLAGS]",
    .description =
        "Joins the folders that 'build --shard I/N' wrote into the one that a whole "
        "build writes, byte for byte. It needs neither manifest nor sources, and refuses "
        "shards that are missing, repeated, failed or of different builds.",
    .operands = {"SHARD..."},
    .flags = {flags, sp_export_flags, sp_json_flags},
    .examples = {{"Join three shards", "shard-1 shard-2 shard-3 -o out"}},
    .run = run,
};
