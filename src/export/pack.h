/* Writes what shaderperm/pack.h reads, and the C header that names its numbers. */
#ifndef SHADERPERM_EXPORT_PACK_H
#define SHADERPERM_EXPORT_PACK_H

#include "base/buf.h"
#include "store/index.h"

/* Fills the empty `pack` with one target of the build in `folder`. False after a setup error. */
bool sp_pack_write(const SpIndex *index, const char *folder, SpTarget target, SpBuf *pack,
                   SpDiags *diags);
/* Fills the empty `frame`, which stays empty if memory runs out. */
void sp_pack_compress(const SpBuf *pack, SpBuf *frame);
/* Changes whenever a shader, an axis or a value gets another number. */
uint32_t sp_axes_id(const SpIndex *index);

/* Appends the header. Its identifiers start with `name`, which starts with an ASCII letter, up to
 * the last dot. `packs` is NULL, or has a pack to embed, or an empty buffer, for each target. */
void sp_header_write(const SpIndex *index, const char *name, const SpBuf *packs, SpBuf *out);

/* A value's text, or on a one_of axis its macro; NULL for null. Belongs to the axis. */
static inline const char *sp_axis_value_name(const SpAxis *axis, size_t value)
{
    return axis->one_of ? axis->values[value].macro : axis->values[value].text;
}

#endif
