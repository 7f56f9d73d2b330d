#include "cli/exports.h"

#include "base/text.h"
#include "export/blob.h"
#include "export/named.h"
#include "export/pack.h"
#include "store/folder.h"

#include <ctype.h>
#include <string.h>

/* Compilers need many times an array's size in memory. */
enum { MAX_EMBEDDED_MIB = 64, MAX_HEADER_NAME_LENGTH = 128 };

const SpFlag sp_export_flags[] = {
    {"--pack", .help = "also write one file for each target, for shaderperm/pack.h to read"},
    {"--compress", .help = "write those packs compressed with zstd, as TARGET.pack.zst"},
    {"--header", .value = "NAME.h",
     .help = "also write, in the output folder, a C header with an enum for each axis"},
    {"--embed", .help = "put the packs into that header"},
    {"--per-permutation", .help = "also write plainly named files for each permutation"},
    {"--blobs", .help = "also write each shader's SPIR-V and DXIL as ShaderMake blobs"},
    {"--header-blobs", .help = "also write those blobs as ShaderMake's C headers"},
    {0},
};

typedef struct {
    const SpCall *call; /* its manifest is reloaded between builds */
    bool wants_packs, compresses, embeds, wants_named;
    unsigned blob_forms;
    const char *header; /* or NULL */
} Wishes;

typedef struct {
    const SpIndex *index;
    const char *folder;
    SpOutput *output;
    SpDiags *diags;
    SpBuf names; /* the text of named/names.txt */
} Export;

static bool add_named(void *context, const SpNamed *named)
{
    Export *export = context;
    SpArena *arena = sp_arena_new();
    SpBuf content = {0};
    unsigned kinds = named->shader->targets | named->shader->has_reflection << SP_STORED_REFLECTION;
    bool is_added = true;
    for (SpStoredKind kind = 0; is_added && kind < SP_STORED_KIND_COUNT; kind++) {
        if (!(kinds >> kind & 1))
            continue;
        const char *stored = sp_folder_get(export->folder, kind, named->module->files[kind],
                                           &content, arena, export->diags);
        is_added = stored && sp_output_add(export->output,
                                           sp_arena_printf(arena, "named/%s%s", named->name,
                                                           strrchr(stored, '.')),
                                           content.data, content.size, export->diags);
    }
    sp_buf_printf(&export->names, "%s\t%s\n", named->name, named->listing);
    sp_buf_free(&content);
    sp_arena_free(arena);
    return is_added;
}

static bool add_file(const Export *export, const char *name, const char *extension,
                     const SpBuf *content)
{
    SpBuf path = {0};
    sp_buf_printf(&path, "%s%s", name, extension);
    bool is_added =
        sp_output_add(export->output, path.data, content->data, content->size, export->diags);
    sp_buf_free(&path);
    return is_added;
}

static bool add_pack(const Export *export, const Wishes *wishes, SpTarget target, const SpBuf *pack)
{
    if (!wishes->compresses)
        return add_file(export, sp_target_names[target], ".pack", pack);
    SpBuf frame = {0};
    sp_pack_compress(pack, &frame);
    if (!frame.size)
        sp_diag(export->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "too little memory to compress the %s pack", sp_target_names[target]);
    bool is_added = frame.size && add_file(export, sp_target_names[target], ".pack.zst", &frame);
    sp_buf_free(&frame);
    return is_added;
}

static bool make_packs(const Export *export, const Wishes *wishes, SpBuf *packs)
{
    unsigned targets = 0;
    for (size_t i = 0; i < export->index->shader_count; i++)
        targets |= export->index->shaders[i].targets;
    for (SpTarget target = 0; target < SP_TARGET_COUNT; target++) {
        SpBuf *pack = &packs[target];
        if (!(targets >> target & 1))
            continue;
        if (!sp_pack_write(export->index, export->folder, target, pack, export->diags))
            return false;
        if (wishes->embeds && pack->size > (size_t)MAX_EMBEDDED_MIB << 20) {
            sp_diag(export->diags, SP_SETUP_ERROR, SP_NOWHERE,
                    "the %s pack is over the limit of %d MiB for --embed; use --pack",
                    sp_target_names[target], MAX_EMBEDDED_MIB);
            return false;
        }
        if (wishes->wants_packs && !add_pack(export, wishes, target, pack))
            return false;
        if (!wishes->embeds)
            sp_buf_free(pack);
    }
    return true;
}

static void add_exports(void *context, const SpIndex *index, const char *folder, SpOutput *output,
                        SpDiags *diags)
{
    const Wishes *wishes = context;
    Export export = {index, folder, output, .diags = diags};
    SpBuf packs[SP_TARGET_COUNT] = {0}, header = {0};
    bool is_well =
        !wishes->wants_named ||
        (sp_named_check_index(index, diags) && sp_named_visit(index, add_named, &export) &&
         add_file(&export, "named/names", ".txt", &export.names));
    if (is_well && (wishes->wants_packs || wishes->embeds))
        is_well = make_packs(&export, wishes, packs);
    if (is_well && wishes->header) {
        sp_header_write(index, wishes->header, wishes->embeds ? packs : NULL, &header);
        is_well = add_file(&export, wishes->header, "", &header);
    }
    if (is_well && wishes->blob_forms)
        sp_blobs_add(wishes->call->manifest, index, folder, wishes->blob_forms, output, diags);
    for (SpTarget target = 0; target < SP_TARGET_COUNT; target++)
        sp_buf_free(&packs[target]);
    sp_buf_free(&header);
    sp_buf_free(&export.names);
}

static void check_family(void *context, SpFamily *family, unsigned targets, SpDiags *diags)
{
    const Wishes *wishes = context;
    if (family->shader->lifts && (wishes->wants_named || wishes->blob_forms)) {
        sp_diag(diags, SP_SETUP_ERROR, family->shader->place,
                "'%s' has \"specialize\", and %s cannot hold its constants; use --pack",
                family->shader->name,
                wishes->wants_named ? "a file for each permutation" : "a blob");
        return;
    }
    if (wishes->wants_named)
        sp_named_check_family(family, diags);
    if (wishes->blob_forms)
        sp_blob_check(family, targets, diags);
}

static bool is_header_name(const char *name)
{
    return isalpha((unsigned char)*name) && !strpbrk(name, "/\\\n") &&
           strlen(name) <= MAX_HEADER_NAME_LENGTH && sp_is_utf8(name, strlen(name)) &&
           (sp_ends_with(name, ".h") || sp_ends_with(name, ".hpp"));
}

SpExporter sp_call_exporter(SpCall *call)
{
    Wishes *wishes = SP_NEW(call->arena, Wishes, 1);
    *wishes = (Wishes){
        .call = call,
        .blob_forms = (sp_flag(call, "--blobs") ? SP_BLOB_BINARY : 0) |
                      (sp_flag(call, "--header-blobs") ? SP_BLOB_HEADER : 0),
        .wants_packs = sp_flag(call, "--pack") || sp_flag(call, "--compress"),
        .compresses = sp_flag(call, "--compress"),
        .embeds = sp_flag(call, "--embed"),
        .wants_named = sp_flag(call, "--per-permutation"),
        .header = sp_flag(call, "--header"),
    };
    const SpFlag *given = sp_export_flags;
    while (given->name && !sp_flag(call, given->name))
        given++;
    if (!given->name)
        return (SpExporter){0};
    if (sp_flag(call, "--no-output"))
        sp_call_error(call, "%s writes files, which --no-output forbids", given->name);
    else if (wishes->blob_forms && strcmp(call->command->operands[0], "MANIFEST") != 0)
        sp_call_error(call, "blobs need the manifest, which '%s' does not read",
                      call->command->name);
    else if (wishes->embeds && !wishes->header)
        sp_call_error(call, "--embed needs a header to put the packs in: --header NAME.h");
    else if (wishes->header && !is_header_name(wishes->header))
        sp_call_error(call,
                      "--header takes a file's name in the output folder, which starts with a "
                      "letter and ends in .h or .hpp, not '%s'",
                      wishes->header);
    return (SpExporter){check_family, add_exports, wishes};
}
