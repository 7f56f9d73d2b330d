#include "diff/joint.h"

#include "cond/point.h"

#include <string.h>

static size_t find_axis(const SpAxis *axes, size_t count, const char *name)
{
    size_t i = 0;
    while (i < count && strcmp(axes[i].name, name) != 0)
        i++;
    return i;
}

static bool has_value(const SpAxis *axis, const SpDefine *value)
{
    for (const SpDefine *own = axis->values; own < axis->values + axis->value_count; own++) {
        if (own->macro && value->macro
                ? strcmp(own->macro, value->macro) == 0 && sp_values_equal(own->text, value->text)
                : own->macro == value->macro)
            return true;
    }
    return false;
}

static bool share_a_member(const SpAxis *a, const SpAxis *b)
{
    for (size_t i = 0; a->one_of && b->one_of && i < a->value_count; i++)
        if (a->values[i].macro && has_value(b, &a->values[i]))
            return true;
    return false;
}

/* Axes are matched by name, but the label of a one_of axis is no part of any permutation. */
static void follow_renamed_labels(SpSnapshotShader *before, const SpSnapshotShader *after)
{
    for (size_t i = 0; i < before->axis_count; i++) {
        SpAxis *axis = &before->axes[i];
        if (find_axis(after->axes, after->axis_count, axis->name) < after->axis_count)
            continue;
        for (const SpAxis *other = after->axes; other < after->axes + after->axis_count; other++) {
            if (share_a_member(axis, other) &&
                find_axis(before->axes, before->axis_count, other->name) == before->axis_count) {
                axis->name = other->name;
                break;
            }
        }
    }
}

static void add_values(SpAxis *joint, const SpAxis *other, SpArena *arena)
{
    SpDefine *values = SP_NEW(arena, SpDefine, joint->value_count + other->value_count);
    uint32_t count = joint->value_count;
    memcpy(values, joint->values, count * sizeof *values);
    for (size_t i = 0; i < other->value_count; i++)
        if (!has_value(joint, &other->values[i]))
            values[count++] = other->values[i];
    joint->values = values;
    joint->value_count = count;
}

SpSpace *sp_joint_space(SpSnapshotShader *before, const SpSnapshotShader *after, SpArena *arena)
{
    follow_renamed_labels(before, after);
    SpAxis *axes = SP_NEW(arena, SpAxis, before->axis_count + after->axis_count);
    size_t count = 0, next = 0;
    for (; count < after->axis_count; count++)
        axes[count] = after->axes[count];
    for (size_t i = 0; i < before->axis_count; i++) {
        size_t found = find_axis(axes, count, before->axes[i].name);
        if (found < count) {
            add_values(&axes[found], &before->axes[i], arena);
        } else {
            /* Beside its old neighbour, since the order of the axes decides a set's size. */
            found = next;
            memmove(axes + found + 1, axes + found, (count++ - found) * sizeof *axes);
            axes[found] = before->axes[i];
        }
        if (axes[found].value_count > SP_MAX_AXIS_VALUES)
            return NULL;
        next = found + 1;
    }
    return count <= SP_MAX_AXES ? sp_space_new(axes, count) : NULL;
}

static size_t find_resting_value(const SpAxis *axis)
{
    size_t zero = 0;
    for (size_t i = 0; i < axis->value_count; i++) {
        if (!axis->values[i].macro)
            return i;
        if (sp_values_equal(axis->values[i].text, "0"))
            zero = i;
    }
    return zero;
}

SpSet sp_resting_without(SpSpace *space, const SpAxis *kept, size_t kept_count)
{
    size_t count;
    const SpAxis *axes = sp_space_axes(space, &count);
    SpSet resting = SP_ALL;
    for (size_t i = count; i-- > 0;)
        if (find_axis(kept, kept_count, axes[i].name) == kept_count)
            resting = sp_and(space, resting, sp_set_value(space, i, find_resting_value(&axes[i])));
    return resting;
}
