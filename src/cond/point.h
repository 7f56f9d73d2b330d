/* Single permutations, to and from the macros that they define. */
#ifndef SHADERPERM_COND_POINT_H
#define SHADERPERM_COND_POINT_H

#include "base/json.h"
#include "cond/space.h"

/* Fills `defines`, which has room for one per axis, and returns how many macros the point defines.
 * The strings belong to the axes. */
size_t sp_point_defines(const SpAxis *axes, size_t axis_count, const SpChoice *point,
                        SpDefine *defines);

typedef enum {
    SP_OMITTED_IS_FIRST,     /* as for -D */
    SP_OMITTED_IS_UNDEFINED, /* as in the lines of `list`; the first value if the axis has no null
                              */
} SpOmitted;

/* Fills `point` from -D choices; a NULL text (-U) asks for the macro to be undefined. Integers
 * match by value. A macro that is no axis is a setup error, a value that the axis lacks a shader
 * error (no such permutation); then it returns false. */
bool sp_point_from_defines(const SpAxis *axes, size_t axis_count, const SpDefine *defines,
                           size_t define_count, SpOmitted omitted, SpChoice *point, SpPlace place,
                           SpDiags *diags);

/* In a list of the ids of specialisation constants by axis: that axis has none. */
#define SP_NO_CONSTANT UINT32_MAX
/* Fills in what the axis's constant is set to for each of its values: the value itself if all are
 * integers that fit, and otherwise its position. */
void sp_axis_numbers(const SpAxis *axis, int32_t *numbers);
/* Adds those under the key "values". */
void sp_add_axis_numbers(cJSON *object, const SpAxis *axis);
/* Adds those and the id under the key "constant", unless the id is SP_NO_CONSTANT. */
void sp_add_axis_constant(cJSON *object, const SpAxis *axis, uint32_t id);

/* True if the text is one C integer literal, perhaps negative. */
bool sp_value_as_integer(const char *text, int64_t *value);
/* True for two replacement texts that are the same, or are integers of the same value. */
bool sp_values_equal(const char *a, const char *b);

#endif
