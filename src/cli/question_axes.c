/* explain --axes. */
#include "cli/question.h"

#include "explain/axes.h"
#include "specialise/modules.h"

#include <string.h>

/* Gives its entry in the JSON. */
static cJSON *tell_axis(SpExplainRequest *question, const SpAxisCost *cost, bool is_exact,
                        int width)
{
    cJSON *entry = sp_answer_entry(question, "axes");
    sp_json_add_string(entry, "axis", cost->axis->name);
    cJSON_AddNumberToObject(entry, "factor", cost->factor);
    cJSON_AddBoolToObject(entry, "exact", is_exact);
    cJSON *values = cJSON_AddArrayToObject(entry, "values");
    sp_buf_printf(&question->text, "  %-*s  x%-6.2f", width, cost->axis->name, cost->factor);
    for (size_t i = 0; i < cost->axis->value_count; i++) {
        const SpDefine *define = &cost->axis->values[i];
        const char *name = cost->axis->one_of ? define->macro : define->text;
        cJSON *value = sp_json_add_object(values, NULL);
        sp_json_add_string(value, "text", name);
        sp_json_add_count(value, "distinct_sources", (uint64_t)cost->left[i]);
        sp_buf_puts(&question->text, i ? "; " : " ");
        sp_add_printable(&question->text, name ? name : "undefined");
        sp_buf_puts(&question->text, is_exact ? ": " : ": ~");
        sp_buf_count(&question->text, (uint64_t)cost->left[i]);
    }
    sp_buf_putc(&question->text, '\n');
    return entry;
}

/* An axis that chooses between modules only beside others still saves the rest of its factor. */
static double count_saving(SpFamily *family, const SpModuleSets *found, const SpAxisCost *cost)
{
    size_t axis = (size_t)(cost->axis - family->shader->axes);
    double left = 0, present = 0;
    if (!found->obstacles[axis].reason)
        return cost->factor;
    for (size_t value = 0; value < cost->axis->value_count; value++) {
        SpSet fixed = sp_set_value(family->space, axis, value);
        present += sp_set_meets(family->space, fixed, family->valid);
        SP_EACH (module, found->modules)
            left += sp_set_meets(family->space, *module, fixed);
    }
    double saving = cost->factor * left / present / (double)found->modules.count;
    return saving > 1 ? saving : 1;
}

static void advise_axis(SpExplainRequest *question, const SpModuleSets *found,
                        const SpAxisCost *cost, int width, cJSON *entry)
{
    const SpObstacle *obstacle = &found->obstacles[cost->axis - question->family->shader->axes];
    double saving = count_saving(question->family, found, cost);
    cJSON *advice = sp_json_add_object(entry, "specialize");
    cJSON_AddBoolToObject(advice, "liftable", !obstacle->reason);
    cJSON_AddNumberToObject(advice, "saves", saving);
    sp_buf_printf(&question->text, "  %-*s  x%-6.2f ", width, cost->axis->name, saving);
    if (!obstacle->reason) {
        sp_buf_puts(&question->text, "can be lifted\n");
        return;
    }
    sp_json_add_string(advice, "reason", obstacle->reason);
    sp_json_add_string(advice, "file", obstacle->place.file);
    sp_json_add_count(advice, "line", obstacle->place.line);
    sp_buf_puts(&question->text, "needs modules of its own: ");
    sp_add_printable(&question->text, obstacle->place.file ?: "");
    sp_buf_printf(&question->text, ":%u: %s\n", obstacle->place.line, obstacle->reason);
}

/* What has an error is in no module, and is left for `lint` and `build` to tell. */
static void advise(SpExplainRequest *question, const SpAxisCosts *costs, size_t most, int width,
                   cJSON *shader, cJSON *const *entries)
{
    SpFamily *family = question->family;
    SpFaults earlier = family->faults;
    SpSet sound = sp_minus(family->space, family->valid, sp_faults_failed(&earlier, family->space));
    family->faults = (SpFaults){0};
    SpModuleSets found = sp_find_module_sets(family, sound, NULL, most);
    sp_faults_free(&family->faults);
    family->faults = earlier;
    size_t count = 0;
    SP_EACH (module, found.modules)
        count += sp_set_meets(family->space, *module, family->selected);
    if (!count && !found.are_too_many)
        return;
    sp_buf_puts(&question->text, found.are_too_many ? "with \"specialize\": \"all\", over "
                                                    : "with \"specialize\": \"all\", ");
    sp_add_quantity(&question->text, count ?: most, "module");
    sp_buf_printf(&question->text, "\n  %-*s  saves\n", width, "axis");
    if (count)
        sp_json_add_count(shader, "specialized_modules", count);
    for (size_t i = 0; i < family->shader->axis_count; i++)
        advise_axis(question, &found, &costs->axes[i], width, entries[i]);
}

void sp_answer_axes(SpExplainRequest *question)
{
    SpFamily *family = question->family;
    SpAxisCosts costs;
    size_t most = sp_flag_count(question->call, "--max-variants", SP_MAX_PERMUTATIONS, 65536);
    if (!sp_axis_costs(family, most, &costs, &question->call->diags))
        return;
    uint64_t permutations = sp_set_count(family->space, family->selected);
    cJSON *entry = sp_answer_entry(question, "shaders");
    sp_json_add_count(entry, "permutations", permutations);
    sp_json_add_count(entry, "distinct_sources", (uint64_t)costs.distinct_sources);
    cJSON_AddBoolToObject(entry, "exact", costs.is_exact);
    sp_add_quantity(&question->text, permutations, "permutation");
    sp_buf_puts(&question->text, costs.is_exact ? ", " : ", an estimated ");
    sp_add_quantity(&question->text, (uint64_t)costs.distinct_sources, "distinct source");
    sp_buf_putc(&question->text, '\n');

    int width = (int)strlen("axis");
    for (size_t i = 0; i < family->shader->axis_count; i++)
        if ((int)strlen(costs.axes[i].axis->name) > width)
            width = (int)strlen(costs.axes[i].axis->name);
    if (family->shader->axis_count)
        sp_buf_printf(&question->text, "  %-*s  factor  sources left if it is fixed at a value\n",
                      width, "axis");
    cJSON *entries[SP_MAX_AXES];
    for (size_t i = 0; i < family->shader->axis_count; i++)
        entries[i] = tell_axis(question, &costs.axes[i], costs.is_exact, width);
    if (family->shader->axis_count)
        advise(question, &costs, most, width, entry, entries);
}
