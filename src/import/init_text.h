/* The text of a first manifest. */
#ifndef SHADERPERM_IMPORT_INIT_TEXT_H
#define SHADERPERM_IMPORT_INIT_TEXT_H

#include "import/init.h"
#include "import/survey.h"

/* Appends a manifest with a copy of `shader` for each entry point. `requirements` is in step with
 * those. */
void sp_init_text(const SpInitOptions *options, const SpShader *shader,
                  const SpEntryPoints *entries, const char *const *requirements, SpBuf *out);

#endif
