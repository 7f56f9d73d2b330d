/* Diagnostics that hold for a set of permutations, gathered so that each is reported once. */
#ifndef SHADERPERM_COND_FAULT_H
#define SHADERPERM_COND_FAULT_H

#include "base/map.h"
#include "cond/space.h"

/* A zeroed list is empty. All its sets belong to one space. */
typedef struct {
    SpDiags diags;
    SP_VEC(SpSet) when; /* in step with diags */
    SpMap by_place_and_message;
} SpFaults;

/* Records a fault, copying its strings. If it is new, returns it so that the caller may add notes
 * (with &faults->diags). If `when` is empty, or the same message stands at the same place and was
 * only widened, returns NULL. */
SpDiag *sp_fault(SpFaults *faults, SpSpace *space, SpSet when, SpSeverity severity, SpPlace place,
                 const char *format, ...) SP_PRINTF(6, 7);
/* The permutations that some error hits; warnings do not count. */
SpSet sp_faults_failed(const SpFaults *faults, SpSpace *space);
void sp_faults_free(SpFaults *faults);

#endif
