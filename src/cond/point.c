#include "cond/point.h"

#include "base/buf.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define UNCHOSEN UINT16_MAX
#define MAX_VALUES_SHOWN 12

size_t sp_point_defines(const SpAxis *axes, size_t axis_count, const SpChoice *point,
                        SpDefine *defines)
{
    size_t count = 0;
    for (size_t axis = 0; axis < axis_count; axis++)
        if (axes[axis].values[point[axis]].macro)
            defines[count++] = axes[axis].values[point[axis]];
    return count;
}

static bool is_integer_suffix(const char *text)
{
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    for (size_t i = 0; i < SP_COUNT_OF(suffixes); i++)
        if (strcasecmp(text, suffixes[i]) == 0)
            return true;
    return false;
}

bool sp_value_as_integer(const char *text, int64_t *value)
{
    bool negative = text && *text == '-';
    if (!text || !isdigit((unsigned char)text[negative]))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text + negative, &end, 0);
    if (errno || !is_integer_suffix(end))
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool sp_values_equal(const char *a, const char *b)
{
    int64_t number_a, number_b;
    return strcmp(a, b) == 0 || (sp_value_as_integer(a, &number_a) &&
                                 sp_value_as_integer(b, &number_b) && number_a == number_b);
}

static bool axis_has_macro(const SpAxis *axis, const char *macro)
{
    if (!axis->one_of)
        return strcmp(axis->name, macro) == 0;
    for (uint32_t value = 0; value < axis->value_count; value++)
        if (axis->values[value].macro && strcmp(axis->values[value].macro, macro) == 0)
            return true;
    return false;
}

/* Whether the value of an axis is what a choice among that axis's macros asks for. */
static bool value_fits(const SpAxis *axis, uint32_t value, const SpDefine *choice)
{
    const SpDefine *define = &axis->values[value];
    bool defines_it = define->macro && (!axis->one_of || !strcmp(define->macro, choice->macro));
    if (!choice->text)
        return !defines_it;
    if (defines_it)
        return sp_values_equal(define->text, choice->text);
    /* Engines spell the members that are off as 0. */
    return axis->one_of && strcmp(choice->text, "0") == 0;
}

static void report_unknown_macro(const SpAxis *axes, size_t axis_count, const char *macro,
                                 SpPlace place, SpDiags *diags)
{
    SpSuggestion suggestion = {.wanted = macro};
    for (const SpAxis *axis = axes; axis < axes + axis_count; axis++) {
        for (uint32_t value = 0; value < axis->value_count; value++) {
            const char *member = axis->values[value].macro;
            if (member && strcmp(axis->name, macro) == 0) {
                sp_diag(diags, SP_SETUP_ERROR, place,
                        "'%s' is the label of a one_of axis; define one of its macros, such as %s",
                        macro, member);
                return;
            }
            if (member)
                sp_suggest(&suggestion, member);
        }
    }
    sp_diag(diags, SP_SETUP_ERROR, place, "'%s' is not an axis of this shader%s", macro,
            sp_suggestion_text(sp_diags_arena(diags), &suggestion));
}

typedef SP_VEC(SpDefine) Choices;

static void report_no_value(const SpAxis *axis, const Choices *choices, SpPlace place,
                            SpDiags *diags)
{
    SpBuf text = {0};
    SP_EACH (choice, *choices)
        sp_buf_printf(&text, "%s%s%s%s", text.size ? " and " : "", choice->macro,
                      choice->text ? "=" : " undefined", choice->text ? choice->text : "");
    sp_buf_printf(&text, ": the axis '%s' is one of ", axis->name);
    for (uint32_t value = 0; value < axis->value_count && value < MAX_VALUES_SHOWN; value++) {
        const SpDefine *define = &axis->values[value];
        const char *shown = axis->one_of ? define->macro : define->text;
        sp_buf_printf(&text, "%s%s", value ? ", " : "", shown ? shown : "undefined");
    }
    if (axis->value_count > MAX_VALUES_SHOWN)
        sp_buf_printf(&text, " and %u more", axis->value_count - MAX_VALUES_SHOWN);
    sp_diag(diags, SP_SHADER_ERROR, place, "no permutation has %s", sp_buf_text(&text));
    sp_buf_free(&text);
}

/* As with a compiler, the last choice for a macro stands. */
static void add_choice(Choices *choices, SpDefine added)
{
    SP_EACH (choice, *choices) {
        if (strcmp(choice->macro, added.macro) == 0) {
            *choice = added;
            return;
        }
    }
    SP_PUSH(*choices, added);
}

static SpChoice choose_value(const SpAxis *axis, const Choices *choices, SpOmitted omitted)
{
    SpChoice chosen = UNCHOSEN;
    for (uint32_t value = 0; value < axis->value_count; value++) {
        bool fits = true;
        SP_EACH (choice, *choices)
            fits = fits && value_fits(axis, value, choice);
        if (!fits)
            continue;
        const char *text = axis->values[value].text;
        bool spelt_alike = text && !axis->one_of && choices->count && choices->items->text &&
                           strcmp(text, choices->items->text) == 0;
        if (spelt_alike || (!text && omitted == SP_OMITTED_IS_UNDEFINED))
            return (SpChoice)value;
        if (chosen == UNCHOSEN)
            chosen = (SpChoice)value;
    }
    return chosen;
}

bool sp_point_from_defines(const SpAxis *axes, size_t axis_count, const SpDefine *defines,
                           size_t define_count, SpOmitted omitted, SpChoice *point, SpPlace place,
                           SpDiags *diags)
{
    Choices *choices = sp_calloc(axis_count + 1, sizeof *choices);
    bool ok = true;
    /* Choices mostly come in the order of the axes, so each search starts at the last find. */
    size_t found = 0;
    for (size_t i = 0; i < define_count; i++) {
        size_t tried = 0;
        for (; tried < axis_count && !axis_has_macro(&axes[found], defines[i].macro); tried++)
            found = (found + 1) % axis_count;
        if (tried < axis_count) {
            add_choice(&choices[found], defines[i]);
        } else {
            report_unknown_macro(axes, axis_count, defines[i].macro, place, diags);
            ok = false;
        }
    }
    for (size_t axis = 0; axis < axis_count; axis++) {
        point[axis] = choose_value(&axes[axis], &choices[axis], omitted);
        if (point[axis] == UNCHOSEN) {
            report_no_value(&axes[axis], &choices[axis], place, diags);
            point[axis] = 0;
            ok = false;
        }
        SP_VEC_FREE(choices[axis]);
    }
    free(choices);
    return ok;
}

void sp_axis_numbers(const SpAxis *axis, int32_t *numbers)
{
    bool are_numbers = !axis->one_of;
    for (size_t i = 0; are_numbers && i < axis->value_count; i++) {
        int64_t value = 0;
        are_numbers = axis->values[i].text && sp_value_as_integer(axis->values[i].text, &value) &&
                      value == (int32_t)value;
        numbers[i] = (int32_t)value;
    }
    for (size_t i = 0; !are_numbers && i < axis->value_count; i++)
        numbers[i] = (int32_t)i;
}

void sp_add_axis_numbers(cJSON *object, const SpAxis *axis)
{
    int32_t numbers[SP_MAX_AXIS_VALUES];
    cJSON *list = sp_json_add(object, "values", cJSON_CreateArray());
    sp_axis_numbers(axis, numbers);
    for (size_t i = 0; i < axis->value_count; i++)
        sp_json_add_integer(list, NULL, numbers[i]);
}

void sp_add_axis_constant(cJSON *object, const SpAxis *axis, uint32_t id)
{
    if (id == SP_NO_CONSTANT)
        return;
    cJSON *constant = sp_json_add_object(object, "constant");
    sp_json_add_count(constant, "id", id);
    sp_add_axis_numbers(constant, axis);
}
