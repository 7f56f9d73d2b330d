/* An order of the axes that keeps the diagram small. */
#ifndef SHADERPERM_COND_ORDER_H
#define SHADERPERM_COND_ORDER_H

#include "cond/space.h"

/* Which axes are tested together. */
typedef struct SpAxisTies SpAxisTies;

/* Borrows the axes. NULL if they are too few for their order to matter. */
SpAxisTies *sp_axis_ties_new(const SpAxis *axes, size_t axis_count);
void sp_axis_ties_free(SpAxisTies *ties);
/* Ties the axes of one condition: each to each if they are few, and otherwise each to the next. */
void sp_axis_ties_add(SpAxisTies *ties, const uint32_t *axes, size_t count);
/* Ties the axes of a set, if they are few. */
void sp_axis_ties_add_set(SpAxisTies *ties, SpSpace *space, SpSet set);
/* Fills an order for sp_space_new_in_order. False unless it is far better than the listed one. */
bool sp_axis_ties_choose_order(const SpAxisTies *ties, uint32_t *order);

#endif
