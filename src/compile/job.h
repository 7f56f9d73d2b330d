/* One distinct source, and all that comes of compiling it. */
#ifndef SHADERPERM_COMPILE_JOB_H
#define SHADERPERM_COMPILE_JOB_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/hash.h"
#include "manifest/options.h"

/* The first are numbered as SpTarget. */
typedef enum {
    SP_ARTIFACT_SPIRV,
    SP_ARTIFACT_GLSL,
    SP_ARTIFACT_MSL,
    SP_ARTIFACT_DXIL,
    SP_ARTIFACT_HLSL,
    SP_ARTIFACT_REFLECTION, /* JSON: the module's interface in every target */
    SP_ARTIFACT_FACTS,      /* the answer to the job's question */
    SP_ARTIFACT_COUNT,
} SpArtifact;

/* Borrows its strings. */
typedef struct {
    const char *text; /* one token a line, as sp_class_text gives it; ends in NUL */
    size_t text_size;
    const char *entry;
    SpStage stage;
    SpCompileOptions options;
    unsigned artifacts;   /* a bit for each SpArtifact that is wanted */
    const char *question; /* what the facts must answer; NULL is sent to a worker as "" */
    SpBytes plan;         /* the entries of an SpPlan */
    SpBytes source_map;   /* with `debug`: as spirv/source_map.h writes it */
    SpBytes conditions;   /* of a merged class, as slice/merged.h writes them; or empty */
} SpJob;

typedef struct {
    SpBuf artifacts[SP_ARTIFACT_COUNT]; /* those wanted, unless `messages` holds an error */
    /* Of the module and the targets' versions, whatever was wanted. Equal hashes mean equal
     * artifacts, but for the facts, which depend on the question too. */
    SpHash module_hash;
    /* The place.line of each message and note is a token's position in the text, or 0 for the
     * shader as a whole. No message's text holds a position, so equal faults read the same. */
    SpDiags messages;
} SpResult;

/* Pays the libraries' start-up costs, so that processes forked afterwards need not. */
void sp_job_warm_up(void);
/* Compiles in this process, which bad input can crash or hang. Fills a zeroed result. */
void sp_job_run(const SpJob *job, SpResult *result);
void sp_result_free(SpResult *result);

/* One line that names the version of each linked library. The text is static. */
const char *sp_job_library_versions(void);

#endif
