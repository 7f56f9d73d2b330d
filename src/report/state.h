/* What the parts of the report share. share/report/model.d.ts describes the JSON that they fill. */
#ifndef SHADERPERM_REPORT_STATE_H
#define SHADERPERM_REPORT_STATE_H

#include "base/json.h"
#include "check/check.h"
#include "driver/driver.h"
#include "report/report.h"

/* A JSON array that holds each distinct item once. */
typedef struct {
    cJSON *items;
    SpMap by_text; /* index plus 1 */
} SpJsonPool;

/* A distinct source of one shader. */
typedef struct {
    bool is_built, has_code;
    SpHash module;
    SpHash hashes[SP_MODULE_TARGET_COUNT];
    size_t sizes[SP_MODULE_TARGET_COUNT];
    uint64_t permutations;
    size_t source_text; /* an index into the packed texts, if it has code */
} SpReportedClass;

typedef struct {
    struct SpReport *report;
    size_t index;
    SpSlice *slice;
    SpFamily *family;
    unsigned targets;
    SpReportedClass *classes;     /* in step with the slice's */
    SpSet built;                  /* the selected permutations that compile */
    const SpShaderCheck *checked; /* or NULL */
    cJSON *json;                  /* among the model's shaders */
    cJSON *picker;                /* among the packed ones */
} SpReportedShader;

typedef struct SpReportSources SpReportSources;

typedef struct SpReport {
    const SpManifest *manifest;
    const SpReportOptions *options;
    SpReportSummary *summary;
    SpDiags *diags;
    SpArena *arena;
    SpFamilies *families;
    SP_VEC(SpReportedShader *) shaders;

    cJSON *model;  /* what the page shows at once */
    cJSON *packed; /* what only the picker needs; it is compressed */
    SpJsonPool tables, conditions, macros, images;
    SpReportSources *sources;
    SpMap told; /* a set of the diagnostics so far */
    cJSON *problems;
    size_t errors, warnings, problems_left_out;
} SpReport;

/* model.c */
cJSON *sp_report_array(cJSON *parent, const char *key);
/* Takes the item, and returns its index. */
size_t sp_pool_intern(SpJsonPool *pool, cJSON *item);
/* NULL if the shader is not selected. */
SpReportedShader *sp_report_shader(const SpReport *report, const char *name);
void sp_report_add_point(cJSON *parent, const char *key, const SpShader *shader,
                         const SpChoice *point);
/* Adds the index of a table that maps sets[i] to i + 1, and all other permutations to 0. */
void sp_report_add_table(SpReport *report, cJSON *parent, const char *key, SpSpace *space,
                         const SpSet *sets, size_t count);
/* Adds "count" and, unless that is 0, "condition" and "example". */
void sp_report_add_set(SpReport *report, cJSON *object, SpFamily *family, SpSet when);
/* Passes a diagnostic on to the caller and into the page, unless that was done before. Returns the
 * page's entry, or NULL if it has none. */
cJSON *sp_report_tell(SpReport *report, const char *kind, const SpDiag *diag);
bool sp_report_has_failed(const SpReport *report);
/* Appends the words of a condition, which may be NULL. They live in the arena. */
void sp_report_split_names(const char *condition, SpArena *arena, SpStrings *names);

/* causes.c: `family` is the shader's, opened again with its events. */
typedef struct {
    const char *name;
    SpSet tested;    /* the permutations that test it, and break a contract */
    bool is_derived; /* its definition names other macros */
} SpSuspect;
typedef SP_VEC(SpSuspect) SpSuspects;

/* Appends each macro that an #if tests in a failing permutation, the derived ones first. */
void sp_report_find_suspects(const SpReportedShader *shader, SpFamily *family,
                             SpSuspects *suspects);
void sp_report_requirements(SpReport *report, SpFamily *family, cJSON *picker);

/* sources.c: paths are shown as seen from the manifest, or under their mount. */
SpReportSources *sp_report_sources_new(const SpManifest *manifest);
void sp_report_sources_free(SpReportSources *sources);
/* Makes the file's folder one that is recognised in messages. */
void sp_report_note_file(SpReportSources *sources, const char *path);
/* Adds a message, with the paths in it as the page shows them. */
void sp_report_add_text(SpReportSources *sources, cJSON *parent, const char *key, const char *text);
/* Adds "place", and keeps the lines around it for sp_report_add_files. */
void sp_report_add_place(SpReportSources *sources, cJSON *object, SpPlace place);
void sp_report_add_files(SpReportSources *sources, cJSON *model);

/* The steps, in order. */
void sp_report_build(SpReport *report);
/* Called by the build, while its driver still has the results. */
void sp_report_embed_code(SpReport *report, SpDriver *driver);
/* `found` has what the check reported. */
void sp_report_verdicts(SpReport *report, const SpCheck *check, const SpDiags *found);
void sp_report_axes_and_macros(SpReport *report);
void sp_report_pictures(SpReport *report);
void sp_report_write_page(const SpReport *report, SpBuf *page);

void sp_report_add_base64(SpBuf *out, const void *bytes, size_t size);

#endif
