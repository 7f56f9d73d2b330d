#include "targets.h"

#include "base/file.h"
#include "import/import.h"
#include "shaderperm/pack.h"
#include "store/index.h"

#include <stdio.h>

void fuzz_require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "it is not so that %s\n", what);
    abort();
}

void fuzz_require_verdict(bool accepted, SpDiags *diags)
{
    fuzz_require(accepted == !sp_diags_status(diags),
                 "input is refused exactly when there is an error");
    sp_diags_free(diags);
}

static void fuzz_manifest(const char *path)
{
    SpDiags diags = {0};
    SpManifest *manifest = sp_manifest_load(path, &diags);
    fuzz_require_verdict(manifest, &diags);
    sp_manifest_free(manifest);
}

static void fuzz_importer(const char *path, cJSON *(*import)(const SpImportOptions *, SpDiags *))
{
    SpDiags diags = {0};
    cJSON *manifest = import(&(SpImportOptions){.file = path,
                                                .manifest_folder = ".",
                                                .model = "6_5",
                                                .vulkan_version = "1.3",
                                                .extension = ".spirv"},
                             &diags);
    fuzz_require_verdict(manifest, &diags);
    cJSON_Delete(manifest);
}

static void fuzz_shadermake(const char *path)
{
    fuzz_importer(path, sp_import_shadermake);
}

static void fuzz_unity(const char *path)
{
    fuzz_importer(path, sp_import_unity);
}

/* The checksum is tested last, so every other check is reached without it. */
static void fuzz_index(const char *path)
{
    SpArena *arena = sp_arena_new();
    SpDiags diags = {0};
    const SpIndex *index = sp_index_read(sp_path_folder(arena, path), arena, &diags);
    const SpChoice first[SP_MAX_AXES] = {0};
    for (size_t i = 0; index && i < index->shader_count; i++)
        fuzz_require(sp_table_find(&index->shaders[i].table, first) <
                         SP_LEAF_FIRST_MODULE + index->shaders[i].module_count,
                     "a leaf has a module");
    fuzz_require_verdict(index, &diags);
    sp_arena_free(arena);
}

static void walk_shader(const SpPack *pack, uint32_t index)
{
    SpPackShader shader = sp_pack_shader(pack, index);
    uint16_t *choices = sp_calloc(shader.axis_count, sizeof *choices);
    for (uint32_t axis = 0; axis < shader.axis_count; axis++) {
        SpPackAxis found = sp_pack_axis(pack, index, axis);
        fuzz_require(sp_pack_axis_index(pack, index, found.name) <= axis,
                     "an axis is found by its name");
        choices[axis] = (uint16_t)sp_pack_value_index(
            pack, index, axis, sp_pack_value(pack, index, axis, found.value_count - 1));
    }
    SpPackModule module;
    if (sp_pack_find(pack, index, choices, shader.axis_count, &module) == SP_PACK_OK)
        fuzz_require(!((const char *)module.code)[module.code_size] &&
                         !module.reflection[module.reflection_size],
                     "a NUL ends each text");
    free(choices);
}

/* The size and checksum are put right, or no mutation would get past them. */
static void fuzz_pack(const char *path)
{
    SpBuf file = {0};
    fuzz_require(sp_read_file(path, 1 << 24, &file), "the input can be read");
    uint32_t size = (uint32_t)file.size & ~3U;
    unsigned char *exact = memcpy(sp_calloc(size, 1), file.data, size);
    if (size >= SP_PK_HEADER_SIZE) {
        uint64_t checksum = sp_pk_checksum(exact, size);
        memcpy(exact + SP_PK_SIZE, &size, sizeof size);
        memcpy(exact + SP_PK_CHECKSUM, &checksum, sizeof checksum);
    }
    SpPack pack;
    sp_pack_open(&pack, exact, size);
    for (uint32_t i = 0; i < pack.shader_count; i++)
        walk_shader(&pack, i);
    free(exact);
    sp_buf_free(&file);
}

const FuzzTarget fuzz_targets[] = {
    {"source", "s.usf", fuzz_source},
    {"dialect", "s.hlsl", fuzz_dialect},
    {"hlsl", "s.hlsl", fuzz_hlsl},
    {"manifest", "m.json", fuzz_manifest},
    {"shadermake", "shaders.cfg", fuzz_shadermake},
    {"unity", "T.shader", fuzz_unity},
    {"index", "index.json", fuzz_index},
    {"pack", "spirv.pack", fuzz_pack},
    {"golden", "index.json", fuzz_golden},
    {"golden-text", "base.spvasm", fuzz_golden_text},
    {"values", "m.values", fuzz_values},
    {0},
};

void fuzz_run(const FuzzTarget *target, const char *folder, const void *data, size_t size)
{
    SpBuf path = {0};
    sp_buf_printf(&path, "%s/%s", folder, target->file);
    fuzz_require(sp_write_file(path.data, data, size), "the input can be written");
    target->run(path.data);
    remove(path.data);
    sp_buf_free(&path);
}
