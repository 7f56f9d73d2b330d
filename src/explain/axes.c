#include "explain/axes.h"

#include "slice/census.h"
#include "slice/slice.h"

enum {
    SAMPLED_CLASSES = 4096,
    FEWEST_HITS = 100, /* a value that fewer sampled classes have gets a sample of its own */
    SMALLEST_SAMPLE = 16,
    MOST_NODES = 2000000, /* after which such samples end, short of the diagram's limit */
};

typedef struct {
    SpFamily *family;
    SpSet sound;
    SpCensus *census;
    SpSampledClasses classes;
    bool is_exact;
} Survey;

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

/* The sources that the value leaves. The values of its axis share one sample's worth of work. */
static double count_left(const Survey *survey, SpSet fixed, size_t value_count)
{
    SpSpace *space = survey->family->space;
    double left = 0;
    size_t hits = 0;
    SP_EACH (class_, survey->classes) {
        bool is_hit = sp_set_meets(space, class_->when, fixed);
        left += is_hit ? class_->weight : 0;
        hits += is_hit;
    }
    SpSet part = sp_and(space, survey->sound, fixed);
    if (survey->is_exact || hits >= FEWEST_HITS || !part)
        return left;
    if (sp_space_size(space) > MOST_NODES)
        return total_weight(&survey->classes) / (double)value_count;
    SpSampledClasses own = {0};
    sp_census_sample(survey->census, part, SMALLEST_SAMPLE + SAMPLED_CLASSES / value_count, &own);
    left = total_weight(&own);
    SP_VEC_FREE(own);
    return left;
}

static SpAxisCost measure_axis(const Survey *survey, size_t index)
{
    SpFamily *family = survey->family;
    const SpAxis *axis = &family->shader->axes[index];
    double *left = SP_NEW(family->arena, double, axis->value_count), sum = 0, present = 0;
    for (size_t value = 0; value < axis->value_count; value++) {
        SpSet fixed = sp_set_value(family->space, index, value);
        if (!sp_set_meets(family->space, fixed, family->selected))
            continue;
        left[value] = count_left(survey, fixed, axis->value_count);
        sum += left[value];
        present++;
        left[value] = survey->is_exact ? left[value] : rounded(left[value]);
    }
    return (SpAxisCost){axis, left, sum > 0 ? total_weight(&survey->classes) * present / sum : 1};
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
    SpSet sound = sp_family_sound(family);
    Survey survey = {family, sound, .census = sp_census_new(family, sound)};
    survey.is_exact = sp_census_sample(survey.census, sound, SAMPLED_CLASSES, &survey.classes);
    if (!survey.is_exact && total_weight(&survey.classes) < 2 * (double)most_counted)
        survey.is_exact = count_classes(family, most_counted, &survey.classes);
    double total = total_weight(&survey.classes);
    costs->is_exact = survey.is_exact;
    costs->distinct_sources = survey.is_exact ? total : rounded(total);

    size_t count = family->shader->axis_count;
    SpAxisCost *axes = SP_NEW(family->arena, SpAxisCost, count);
    for (size_t i = 0; i < count; i++)
        axes[i] = measure_axis(&survey, i);
    qsort(axes, count, sizeof *axes, by_cost);
    costs->axes = axes;
    SP_VEC_FREE(survey.classes);
    sp_census_free(survey.census);
    return sp_family_is_within_limits(family, diags);
}
