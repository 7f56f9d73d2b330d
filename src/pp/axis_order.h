/* The order of the axes in a family's diagram, from how the source uses them. */
#ifndef SHADERPERM_PP_AXIS_ORDER_H
#define SHADERPERM_PP_AXIS_ORDER_H

#include "pp/family.h"

/* Learns from a family that was preprocessed, if only up to a limit. Fills an order for
 * sp_space_new_in_order, and is false if the manifest's order will do. */
bool sp_choose_axis_order(const SpFamily *family, uint32_t *order);

#endif
