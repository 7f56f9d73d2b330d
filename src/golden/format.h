/* What the reader and the writer of golden files agree on. */
#ifndef SHADERPERM_GOLDEN_FORMAT_H
#define SHADERPERM_GOLDEN_FORMAT_H

#include "golden/golden.h"

#define SP_GOLDEN_INDEX "index.json"
#define SP_GOLDEN_FORMAT "shaderperm-golden"
enum { SP_GOLDEN_VERSION = 1, SP_GOLDEN_MAX_SIZE = 1 << 30 };

/* The leaves of a shader's table. These numbers are part of the format. */
enum { SP_GOLDEN_INVALID, SP_GOLDEN_WITHOUT_FILES, SP_GOLDEN_FIRST_VARIANT };

extern const char *const sp_golden_extensions[SP_MODULE_TARGET_COUNT];

/* Reads a file with its line ends as git would commit them. False leaves the reason in errno. */
bool sp_golden_read_file(const char *path, SpBuf *text);

/* "SHADER/NAME" for the variant whose first permutation is `point`, in the arena. It names the axes
 * on which that differs from `base`, and differs in more than case from those in `taken`. */
const char *sp_golden_name(const SpSnapshotShader *shader, const SpChoice *base,
                           const SpChoice *point, SpMap *taken, SpArena *arena);
/* Whether a path could be such a name with the target's extension, and so stays in the folder. */
bool sp_is_golden_path(const char *path, SpTarget target);

#endif
