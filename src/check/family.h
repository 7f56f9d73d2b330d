/* The "family" method: for a shader whose distinct sources are too many to compile. */
#ifndef SHADERPERM_CHECK_FAMILY_H
#define SHADERPERM_CHECK_FAMILY_H

#include "check/state.h"
#include "prove/family/family.h"

/* Some cells of a family, in the form of a subject with a class for each. So the code that judges
 * distinct sources judges these too. */
typedef struct {
    SpSubject *subject;
    SpCells cells; /* in step with its classes */
} SpCellView;

/* family.c */

/* For a subject whose slice is uncut, and whose claims are planned. Adds its results. */
void sp_judge_family(SpChecker *checker, SpSubject *subject);

/* family_views.c */

/* Takes the cells, and the claim unless that is NULL. Starts compiling a member of each cell. */
SpCellView sp_view_new(SpChecker *checker, const SpSubject *whole, SpCells cells,
                       SpClaimPlan *claim);
/* Makes the verdict of one cell unknown, for the cell's reason. */
void sp_view_give_up(SpCellView *view, size_t index);
/* Moves the view's results to the whole subject, and frees the view. */
void sp_view_conclude(SpCellView *view, SpSubject *whole, SpDiags *diags);

/* family_rules.c */

void sp_judge_family_layout(SpChecker *checker, SpSubject *subject, SpFamilyProver *prover,
                            const SpCells *gaps);

/* rules.c */

SpOutputType sp_output_type_of(const SpFormat *format);
/* Where a contract says that the channel is not written, as it does for a pipeline's write mask. */
SpSet sp_find_waived(const SpSubject *subject, const SpPlacement *placement, unsigned channel);

/* contents.c */

void sp_list_family_contents(SpSubject *subject, SpFamilyProver *prover, const SpCells *gaps);

#endif
