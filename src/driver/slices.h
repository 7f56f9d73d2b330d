/* The selected families, cut into classes one after another, under one cap for the whole run. */
#ifndef SHADERPERM_DRIVER_SLICES_H
#define SHADERPERM_DRIVER_SLICES_H

#include "driver/selection.h"
#include "slice/slice.h"

typedef struct SpSlices SpSlices;

/* As sp_slice_new, but specialised if the options and the shader ask for that. */
SpSlice *sp_cut_family(SpFamily *family, const SpSliceOptions *options, SpDiags *diags);

/* Borrows the families. options->max_classes caps the distinct sources of all of them together. */
SpSlices *sp_slices_new(SpFamilies *families, const SpSliceOptions *options);
void sp_slices_free(SpSlices *slices);

/* The next slice, which the caller gives to sp_slices_release. NULL at the end, and after a setup
 * error. While the cap could still be passed it works ahead, so that a refusal comes before the
 * first slice does, unless the project is too large to hold at once. */
SpSlice *sp_slices_next(SpSlices *slices, SpDiags *diags);
/* Frees the slice and its family. */
void sp_slices_release(SpSlice *slice);
/* The distinct sources so far. Equal classes of shaders that compile alike count once. */
size_t sp_slices_source_count(const SpSlices *slices);

#endif
