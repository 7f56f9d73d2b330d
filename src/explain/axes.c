#include "explain/axes.h"

#include "slice/census.h"
#include "slice/slice.h"

enum { SAMPLED_CLASSES = 4096 };

static double total_weight(const SpSampledClasses *classes)
{
    double total = 0;
    SP_EACH (class_, *classes)
        total += class_->weight;
    return total;
}

/* Replaces the sample, unless the classes turn out to be too many after all. */
static bool count_classes(SpFamily *family, size_t most, SpSampledClasses *classes)
{
    SpDiags refusal = {0};
    SpSlice *slice = sp_slice_new(family, &(SpSliceOptions){.max_classes = most}, &refusal);
    sp_diags_free(&refusal);
    if (!slice)
        return false;
    classes->count = 0;
    SP_EACH (class_, slice->classes)
        SP_PUSH(*classes, (SpSampledClass){class_->when, 1});
    sp_slice_free(slice);
    return true;
}

/* More than two digits would claim a precision that the sample lacks. */
static double rounded(double estimate)
{
    uint64_t digits = (uint64_t)estimate, scale = 1;
    for (; digits >= 100; scale *= 10)
        digits = (digits + 5) / 10;
    return (double)(digits * scale);
}

static SpAxisCost measure_axis(SpFamily *family, size_t index, const SpSampledClasses *classes,
                               bool is_exact)
{
    const SpAxis *axis = &family->shader->axes[index];
    double *left = SP_NEW(family->arena, double, axis->value_count), sum = 0, present = 0;
    for (size_t value = 0; value < axis->value_count; value++) {
        SpSet fixed = sp_set_value(family->space, index, value);
        if (!sp_set_meets(family->space, fixed, family->selected))
            continue;
        SP_EACH (class_, *classes)
            if (sp_set_meets(family->space, class_->when, fixed))
                left[value] += class_->weight;
        sum += left[value];
        present++;
        left[value] = is_exact ? left[value] : rounded(left[value]);
    }
    return (SpAxisCost){axis, left, sum > 0 ? total_weight(classes) * present / sum : 1};
}

static int by_cost(const void *first, const void *second)
{
    const SpAxisCost *a = first, *b = second;
    if (a->factor != b->factor)
        return a->factor > b->factor ? -1 : 1;
    return (a->axis > b->axis) - (a->axis < b->axis);
}

bool sp_axis_costs(SpFamily *family, size_t most_counted, SpAxisCosts *costs, SpDiags *diags)
{
    SpSet sound =
        sp_minus(family->space, family->selected, sp_faults_failed(&family->faults, family->space));
    SpSampledClasses classes = {0};
    costs->is_exact = sp_census_classes(family, sound, SAMPLED_CLASSES, &classes);
    if (!costs->is_exact && total_weight(&classes) < 2 * (double)most_counted)
        costs->is_exact = count_classes(family, most_counted, &classes);
    costs->distinct_sources =
        costs->is_exact ? total_weight(&classes) : rounded(total_weight(&classes));

    size_t count = family->shader->axis_count;
    SpAxisCost *axes = SP_NEW(family->arena, SpAxisCost, count);
    for (size_t i = 0; i < count; i++)
        axes[i] = measure_axis(family, i, &classes, costs->is_exact);
    qsort(axes, count, sizeof *axes, by_cost);
    costs->axes = axes;
    SP_VEC_FREE(classes);
    return sp_family_is_within_limits(family, diags);
}
