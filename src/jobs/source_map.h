/* The places of a class's tokens, for a job with debug information. */
#ifndef SHADERPERM_JOBS_SOURCE_MAP_H
#define SHADERPERM_JOBS_SOURCE_MAP_H

#include "slice/slice.h"

/* Replaces the bytes, in the form of spirv/source_map.h. False, and none, without `debug`. */
bool sp_class_source_map(const SpSlice *slice, const SpClass *class_, SpBuf *bytes);

#endif
