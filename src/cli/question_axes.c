/* explain --axes. */
#include "cli/question.h"

#include "explain/axes.h"

#include <string.h>

static void tell_axis(SpExplainRequest *question, const SpAxisCost *cost, bool is_exact, int width)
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
    for (size_t i = 0; i < family->shader->axis_count; i++)
        tell_axis(question, &costs.axes[i], costs.is_exact, width);
}
