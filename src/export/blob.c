/* "NVSP", then for each permutation the sizes of its key and its module, the key and the module. */
#include "export/blob.h"

#include "base/file.h"
#include "cond/point.h"
#include "store/folder.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PERMUTATIONS = 1 << 18, LARGEST_BLOB = 1 << 30, HEADER_WIDTH = 128 };

typedef struct {
    const char *name;
    SpTarget target;
    SpBuf bytes;
    SpMap owners;   /* by key: 1 + the index of the shader that has it */
    size_t keyless; /* likewise, or 0 */
} Blob;

static bool is_within_limit(SpSpace *space, SpSet set, const SpShader *shader, SpDiags *diags)
{
    if (sp_set_count(space, set) <= MOST_PERMUTATIONS)
        return true;
    sp_diag(diags, SP_SETUP_ERROR, shader->place,
            "'%s' is past a blob's limit of 262,144 permutations; use --pack, or select fewer",
            shader->name);
    return false;
}

void sp_blob_check(SpFamily *family, unsigned targets, SpDiags *diags)
{
    const SpShader *shader = family->shader;
    SpSet keyless = family->selected;
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        for (size_t value = 0; value < shader->axes[axis].value_count; value++) {
            if (shader->axes[axis].values[value].macro)
                keyless =
                    sp_minus(family->space, keyless, sp_set_value(family->space, axis, value));
        }
    }
    if (!(targets & (1U << SP_TARGET_SPIRV | 1U << SP_TARGET_DXIL)))
        sp_diag(diags, SP_SETUP_ERROR, shader->place,
                "blobs hold SPIR-V or DXIL, which '%s' is not built for", shader->name);
    else if (is_within_limit(family->space, family->selected, shader, diags) && keyless &&
             keyless != family->selected)
        sp_diag(diags, SP_SETUP_ERROR, shader->place,
                "a blob cannot hold the permutation of '%s' that defines no macro beside others; "
                "give an axis a value in place of null",
                shader->name);
}

static int by_macro(const void *a, const void *b)
{
    return strcmp(((const SpDefine *)a)->macro, ((const SpDefine *)b)->macro);
}

/* ShaderMake's writer sorts whole NAME=VALUE strings, but its reader sorts by name. */
static void spell_key(const SpIndexShader *shader, const SpChoice *point, SpBuf *key)
{
    SpDefine defines[SP_MAX_AXES];
    size_t count = sp_point_defines(shader->axes, shader->axis_count, point, defines);
    qsort(defines, count, sizeof *defines, by_macro);
    sp_buf_truncate(key, 0);
    for (size_t i = 0; i < count; i++)
        sp_buf_printf(key, "%s%s=%s", i ? " " : "", defines[i].macro, defines[i].text);
}

static void add_entry(SpBuf *blob, const SpBuf *key, const SpBuf *module)
{
    if (key->size) {
        uint32_t sizes[] = {sp_little_endian((uint32_t)key->size),
                            sp_little_endian((uint32_t)module->size)};
        sp_buf_puts(blob, blob->size ? "" : "NVSP");
        sp_buf_add(blob, sizes, sizeof sizes);
        sp_buf_add(blob, key->data, key->size);
    }
    sp_buf_add(blob, module->data, module->size);
}

/* False if the blob's reader could not tell this permutation from an earlier one. */
static bool claim_key(Blob *blob, const SpBuf *key, const SpIndex *index, size_t member,
                      SpPlace place, SpDiags *diags)
{
    SpHash hash = sp_hash(sp_buf_text(key), key->size);
    size_t rival = sp_map_get(&blob->owners, hash);
    if (rival)
        sp_diag(
            diags, SP_SETUP_ERROR, place,
            "'%s' and '%s' both go to the blob %s under the key '%s'; give one another \"blob\"",
            index->shaders[rival - 1].name, index->shaders[member].name, blob->name,
            sp_buf_text(key));
    sp_map_put(&blob->owners, hash, member + 1);
    blob->keyless = key->size ? blob->keyless : member + 1;
    if (rival || !blob->keyless || !blob->bytes.size)
        return !rival;
    sp_diag(diags, SP_SETUP_ERROR, place, "'%s' defines no macro, so it cannot share the blob %s",
            index->shaders[blob->keyless - 1].name, blob->name);
    return false;
}

static bool fill_blob(const SpShader *source, const SpIndex *all, size_t member, const char *folder,
                      Blob *blob, SpDiags *diags)
{
    const SpIndexShader *shader = &all->shaders[member];
    SpArena *arena = sp_arena_new();
    SpSpace *space = sp_space_new(shader->axes, shader->axis_count);
    SpSet built = sp_index_built(shader, space);
    SpBuf key = {0}, *modules = SP_NEW(arena, SpBuf, shader->module_count);
    SpChoice point[SP_MAX_AXES];
    bool is_sound = is_within_limit(space, built, source, diags);
    for (bool more = sp_set_first(space, built, point); more && is_sound;
         more = sp_set_next(space, built, point)) {
        size_t index = sp_table_find(&shader->table, point) - SP_LEAF_FIRST_MODULE;
        if (!modules[index].size)
            is_sound =
                sp_folder_get(folder, blob->target, shader->modules[index].files[blob->target],
                              &modules[index], arena, diags);
        spell_key(shader, point, &key);
        is_sound = is_sound && claim_key(blob, &key, all, member, source->place, diags);
        add_entry(&blob->bytes, &key, &modules[index]);
        if (blob->bytes.size > LARGEST_BLOB) {
            sp_diag(diags, SP_SETUP_ERROR, source->place,
                    "the blob of '%s' is past the limit of 1 GiB; use --pack", shader->name);
            is_sound = false;
        }
    }
    for (size_t i = 0; i < shader->module_count; i++)
        sp_buf_free(&modules[i]);
    sp_buf_free(&key);
    sp_space_free(space);
    sp_arena_free(arena);
    return is_sound;
}

/* The array is named after the file: a/b.vs.spirv gives g_b_vs_spirv. */
static bool add_header(const Blob *blob, SpOutput *output, SpDiags *diags)
{
    SpBuf text = {0}, path = {0};
    const char *name = sp_path_name(blob->name), *extension = strrchr(name, '.');
    sp_buf_puts(&text, "// {}\nconst uint8_t g_");
    for (const char *at = name; *at && at != extension; at++)
        sp_buf_putc(&text, isalnum((unsigned char)*at) ? *at : '_');
    sp_buf_printf(&text, "_%s[] = {", sp_target_names[blob->target]);
    for (size_t i = 0, line_start = 0; i < blob->bytes.size; i++) {
        if (!i || text.size - line_start > HEADER_WIDTH) {
            sp_buf_puts(&text, "\n    ");
            line_start = text.size;
        }
        sp_buf_printf(&text, "%u,", (unsigned char)blob->bytes.data[i]);
    }
    sp_buf_puts(&text, "\n};\n");
    sp_buf_printf(&path, "%s.h", blob->name);
    bool is_added = sp_output_add(output, path.data, text.data, text.size, diags);
    sp_buf_free(&text);
    sp_buf_free(&path);
    return is_added;
}

typedef struct {
    const char *blob;
    const SpShader *source;
    size_t number; /* in the index */
    SpTarget target;
} Member;

static int by_blob(const void *a, const void *b)
{
    const Member *left = a, *right = b;
    int order = strcmp(left->blob, right->blob) ?: (int)left->target - (int)right->target;
    return order ? order : (left->number > right->number) - (left->number < right->number);
}

/* ShaderMake is run once for each platform. Here DXIL takes the extension that it would get there,
 * unless it is built alone under one that the user chose. */
static const char *name_blob(const SpShader *source, unsigned targets, SpTarget target,
                             SpArena *arena)
{
    const char *name = source->blob ?: sp_arena_printf(arena, "%s.spirv", source->name);
    const char *extension = strrchr(sp_path_name(name), '.') ?: name + strlen(name);
    if (target == SP_TARGET_SPIRV ||
        (!(targets >> SP_TARGET_SPIRV & 1) && strcmp(extension, ".spirv") != 0))
        return name;
    return sp_arena_printf(arena, "%.*s.dxil", (int)(extension - name), name);
}

void sp_blobs_add(const SpManifest *manifest, const SpIndex *index, const char *folder,
                  unsigned forms, SpOutput *output, SpDiags *diags)
{
    SpArena *arena = sp_arena_new();
    SP_VEC(Member) members = {0};
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < index->shader_count; i++) {
        const SpShader *source = sp_manifest_shader(manifest, index->shaders[i].name, diags);
        is_sound = source;
        unsigned targets = index->shaders[i].targets;
        for (SpTarget target = 0; source && target < SP_TARGET_COUNT; target++)
            if (targets >> target & 1 && (target == SP_TARGET_SPIRV || target == SP_TARGET_DXIL))
                SP_PUSH(members,
                        (Member){name_blob(source, targets, target, arena), source, i, target});
    }
    SP_SORT(members, by_blob);
    for (size_t i = 0; is_sound && i < members.count;) {
        Blob blob = {members.items[i].blob, .target = members.items[i].target};
        for (; is_sound && i < members.count && members.items[i].target == blob.target &&
               strcmp(members.items[i].blob, blob.name) == 0;
             i++)
            is_sound = fill_blob(members.items[i].source, index, members.items[i].number, folder,
                                 &blob, diags);
        if (is_sound && blob.bytes.size && forms & SP_BLOB_BINARY)
            is_sound = sp_output_add(output, blob.name, blob.bytes.data, blob.bytes.size, diags);
        if (is_sound && blob.bytes.size && forms & SP_BLOB_HEADER)
            is_sound = add_header(&blob, output, diags);
        sp_buf_free(&blob.bytes);
        sp_map_free(&blob.owners);
    }
    SP_VEC_FREE(members);
    sp_arena_free(arena);
}
