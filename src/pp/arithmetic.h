/* The 64-bit arithmetic of #if, on single values. `when` is left to the caller. */
#ifndef SHADERPERM_PP_ARITHMETIC_H
#define SHADERPERM_PP_ARITHMETIC_H

#include "pp/events.h"

/* Reads a character constant or a number, which sp_fold_operand may have given a sign. Returns what
 * is wrong with it, or NULL. */
const char *sp_literal_value(const char *text, SpIfValue *value);
SpIfValue sp_apply_unary(SpAtom symbol, SpIfValue operand);
/* A division by zero is carried along as a value, so && and || can drop it. */
SpIfValue sp_apply_binary(SpAtom symbol, SpIfValue left, SpIfValue right);

#endif
