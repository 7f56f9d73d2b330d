/* A finding is known by its rule, shader, file and words. Lines and conditions are left out, since
 * any edit above it or any new axis would change those. Equal findings are counted. */
#include "lint/baseline.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

#include <errno.h>

#define FORMAT "shaderperm-lint-baseline"
enum { VERSION = 1, MAX_SIZE = 64 << 20 };
enum { SHADER, FILE_NAME, RULE, MESSAGE, FIELD_COUNT };
static const char *const keys[FIELD_COUNT] = {"shader", "file", "rule", "message"};

typedef struct {
    const char *fields[FIELD_COUNT];
    uint64_t count;
} Known;

typedef struct {
    SpArena *arena;
    SP_VEC(Known) list;
    SpMap by_fields; /* 1 + an index */
} Baseline;

static Known *find(Baseline *baseline, Known wanted)
{
    SpHash key = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        key = sp_hash_field(key, keys[i], wanted.fields[i], strlen(wanted.fields[i]));
    if (!sp_map_get(&baseline->by_fields, key)) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            wanted.fields[i] = sp_arena_strdup(baseline->arena, wanted.fields[i]);
        SP_PUSH(baseline->list, wanted);
        sp_map_put(&baseline->by_fields, key, baseline->list.count);
    }
    return &baseline->list.items[sp_map_get(&baseline->by_fields, key) - 1];
}

static Known *find_diag(Baseline *baseline, const SpManifest *manifest, const SpDiag *diag)
{
    const char *file = diag->place.file
                           ? sp_path_relative(baseline->arena, manifest->folder, diag->place.file)
                           : "";
    return find(baseline,
                (Known){.fields = {diag->shader ?: "", sp_as_utf8(baseline->arena, file),
                                   diag->rule, sp_as_utf8(baseline->arena, diag->message)}});
}

static bool read_finding(Baseline *baseline, const cJSON *item)
{
    Known known = {0};
    int64_t count;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!(known.fields[i] = cJSON_GetStringValue(sp_json_get(item, keys[i]))))
            return false;
    if (!sp_json_as_integer(sp_json_get(item, "count"), &count) || count < 0)
        return false;
    find(baseline, known)->count += (uint64_t)count;
    return true;
}

static void read_findings(Baseline *baseline, const SpJson *json, SpDiags *diags)
{
    const cJSON *findings = sp_json_get(json->root, "findings");
    int64_t version = 0;
    sp_json_as_integer(sp_json_get(json->root, "version"), &version);
    if (strcmp(cJSON_GetStringValue(sp_json_get(json->root, "format")) ?: "", FORMAT) != 0)
        sp_diag(diags, SP_SETUP_ERROR, sp_json_place(json, json->root),
                "this is no baseline; name a new file, with --update-baseline");
    else if (version != VERSION || !cJSON_IsArray(findings))
        sp_diag(diags, SP_SETUP_ERROR, sp_json_place(json, json->root), "%s",
                version > VERSION ? "a newer shaderperm wrote this baseline"
                                  : "the baseline is damaged");
    for (const cJSON *item = findings ? findings->child : NULL;
         item && !sp_diags_have_setup_error(diags); item = item->next)
        if (!read_finding(baseline, item))
            sp_diag(diags, SP_SETUP_ERROR, sp_json_place(json, item),
                    "a finding needs a shader, a file, a rule, a message and a count");
}

static int compare_known(const void *left, const void *right)
{
    const Known *a = left, *b = right;
    int order = 0;
    for (size_t i = 0; !order && i < FIELD_COUNT; i++)
        order = strcmp(a->fields[i], b->fields[i]);
    return order;
}

static void write_baseline(const Baseline *baseline, const char *path, SpDiags *diags)
{
    size_t count = baseline->list.count;
    Known *sorted = sp_arena_copy(baseline->arena, baseline->list.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_known);
    cJSON *root = cJSON_CreateObject();
    sp_json_add_string(root, "format", FORMAT);
    sp_json_add_count(root, "version", VERSION);
    cJSON *findings = sp_json_add(root, "findings", cJSON_CreateArray());
    for (const Known *known = sorted; known < sorted + count; known++) {
        if (!known->count)
            continue;
        cJSON *object = sp_json_add_object(findings, NULL);
        for (size_t i = 0; i < FIELD_COUNT; i++)
            sp_json_add_string(object, keys[i], known->fields[i]);
        sp_json_add_count(object, "count", known->count);
    }
    char *printed = cJSON_Print(root);
    const char *text = sp_arena_printf(baseline->arena, "%s\n", printed);
    if (!sp_write_output(path, text, strlen(text)))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
                sp_file_error(errno));
    cJSON_free(printed);
    cJSON_Delete(root);
}

/* A shader that the manifest has lost has no findings either. */
static bool is_covered(const Known *known, const SpManifest *manifest, const SpMap *linted)
{
    return sp_map_get(linted, sp_hash_text(known->fields[SHADER])) ||
           !sp_manifest_find(manifest, known->fields[SHADER]);
}

SpBaselineCounts sp_apply_baseline(const char *path, bool updates, const SpManifest *manifest,
                                   const SpLintSummary *summary, SpDiags *diags)
{
    Baseline baseline = {.arena = sp_arena_new()};
    SpBaselineCounts counts = {0};
    SpJson json = {0};
    SpMap linted = {0};
    SP_EACH (each, *summary)
        sp_map_put(&linted, sp_hash_text(each->shader->name), 1);
    if ((!updates || sp_os_status(path).kind) && sp_json_load(&json, path, MAX_SIZE, diags))
        read_findings(&baseline, &json, diags);
    sp_json_free(&json);
    if (updates && !sp_diags_have_setup_error(diags)) {
        SP_EACH (known, baseline.list)
            known->count *= !is_covered(known, manifest, &linted);
        SP_EACH (diag, *diags)
            if (diag->rule)
                find_diag(&baseline, manifest, diag)->count++;
        write_baseline(&baseline, path, diags);
    }
    size_t kept = 0;
    SP_EACH (diag, *diags) {
        Known *known = diag->rule ? find_diag(&baseline, manifest, diag) : NULL;
        if (known && known->count)
            known->count--;
        else
            diags->items[kept++] = *diag;
    }
    counts.known = diags->count - kept;
    diags->count = kept;
    SP_EACH (known, baseline.list)
        counts.settled += is_covered(known, manifest, &linted) ? known->count : 0;
    sp_map_free(&linted);
    sp_map_free(&baseline.by_fields);
    SP_VEC_FREE(baseline.list);
    sp_arena_free(baseline.arena);
    return counts;
}
