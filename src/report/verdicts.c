/* What `check` found: a verdict for each claim, and what each channel holds. */
#include "report/state.h"

enum { HOLDINGS_LISTED = 16 };

typedef SP_VEC(SpSet) Sets;

static void add_result(SpReport *report, SpFamily *family, const SpCheckResult *result,
                       cJSON *entry)
{
    bool is_skipped = result->verdict == SP_PROVED && !result->checked_count;
    sp_json_add_string(entry, "name", result->name);
    sp_json_add_string(entry, "claim", result->claim);
    sp_json_add_string(entry, "verdict",
                       is_skipped ? "skipped" : sp_verdict_names[result->verdict]);
    sp_json_add_string(entry, "when", result->contract ? result->contract->when.text : NULL);
    sp_json_add_count(entry, "checked", result->checked_count);
    sp_json_add_count(entry, "failing", result->failing_count);
    sp_report_add_place(report->sources, entry,
                        result->contract  ? result->contract->place
                        : result->read    ? result->read->place
                        : result->failure ? result->failure->place
                                          : SP_NOWHERE);
    SpSet sets[] = {sp_minus(family->space, result->checked, result->failing), result->failing};
    sp_report_add_table(report, entry, "table", family->space, sets, SP_COUNT_OF(sets));
}

static void add_holding(const SpChannelContent *content, cJSON *entry)
{
    sp_json_add_string(entry, "kind", sp_holding_names[content->kind]);
    sp_json_add_string(entry, "text", content->text);
}

static int commonest_first(const void *first, const void *second)
{
    const SpChannelContent *a = *(const SpChannelContent *const *)first;
    const SpChannelContent *b = *(const SpChannelContent *const *)second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a > b) - (a < b);
}

/* The grid lists the commonest holdings, and the picker knows them all. */
static void add_channel(SpReport *report, const SpShaderCheck *checked,
                        const SpRenderTarget *target, unsigned channel, cJSON *shown, cJSON *picker)
{
    SpFamily *family = checked->slice->family;
    SP_VEC(const SpChannelContent *) contents = {0};
    SP_EACH (content, checked->contents)
        if (content->target == target && content->channel == channel)
            SP_PUSH(contents, content);
    SP_SORT(contents, commonest_first);
    cJSON *listed = sp_report_array(shown, "holdings"), *all = sp_report_array(picker, "holdings");
    Sets sets = {0};
    for (size_t i = 0; i < contents.count; i++) {
        SP_PUSH(sets, contents.items[i]->when);
        add_holding(contents.items[i], sp_json_add_object(all, NULL));
        if (i >= HOLDINGS_LISTED)
            continue;
        cJSON *entry = sp_json_add_object(listed, NULL);
        add_holding(contents.items[i], entry);
        sp_report_add_set(report, entry, family, contents.items[i]->when);
    }
    sp_json_add_count(shown, "total", contents.count);
    sp_report_add_table(report, picker, "table", family->space, sets.items, sets.count);
    SP_VEC_FREE(sets);
    SP_VEC_FREE(contents);
}

static void add_target(SpReport *report, const SpShaderCheck *checked, const SpRenderTarget *target,
                       cJSON *shown, cJSON *picker)
{
    SpFamily *family = checked->slice->family;
    sp_json_add_string(shown, "name", target->name);
    sp_json_add_string(shown, "when", target->when.text);
    cJSON *placements = sp_report_array(shown, "placements");
    Sets sets = {0};
    SP_EACH (placement, checked->placements) {
        SpSet when = sp_and(family->space, placement->when, family->selected);
        if (placement->target != target || !when)
            continue;
        cJSON *entry = sp_json_add_object(placements, NULL);
        sp_json_add_count(entry, "slot", placement->slot);
        sp_json_add_string(entry, "format", placement->format->name);
        sp_json_add_count(entry, "channels", placement->format->channel_count);
        SP_PUSH(sets, when);
    }
    sp_report_add_table(report, picker, "table", family->space, sets.items, sets.count);
    SP_VEC_FREE(sets);
    cJSON *listed = sp_report_array(shown, "channels"), *all = sp_report_array(picker, "channels");
    for (unsigned channel = 0; channel < 4; channel++)
        add_channel(report, checked, target, channel, sp_json_add_object(listed, NULL),
                    sp_json_add_object(all, NULL));
}

/* Gives each failure a table, so that the picker can show it. */
static void tell_failures(SpReport *report, const SpCheck *check, const SpDiags *found)
{
    cJSON **problems = SP_NEW(report->arena, cJSON *, found->count);
    SP_EACH (diag, *found)
        problems[diag - found->items] =
            sp_report_tell(report, diag->rule ? "contract" : "compile", diag);
    SP_EACH (checked, check->shaders) {
        SP_EACH (result, (*checked)->results) {
            for (size_t i = 0; i < result->diag_count; i++)
                if (problems[result->first_diag + i])
                    sp_report_add_table(report, problems[result->first_diag + i], "table",
                                        (*checked)->slice->family->space, &result->diag_sets[i], 1);
        }
    }
}

void sp_report_verdicts(SpReport *report, const SpCheck *check, const SpDiags *found)
{
    tell_failures(report, check, found);
    SP_EACH (each, check->shaders) {
        const SpShaderCheck *checked = *each;
        SpFamily *family = checked->slice->family;
        SpReportedShader *shader = sp_report_shader(report, family->shader->name);
        shader->checked = checked;
        cJSON *results = sp_report_array(shader->json, "results");
        SP_EACH (result, checked->results)
            add_result(report, family, result, sp_json_add_object(results, NULL));
        const SpLayout *layout = family->shader->layout;
        if (layout) {
            cJSON *shown = sp_json_add_object(shader->json, "layout");
            sp_json_add_string(shown, "name", layout->name);
            cJSON *listed = sp_report_array(shown, "targets");
            cJSON *all = sp_report_array(shader->picker, "targets");
            for (size_t i = 0; i < layout->target_count; i++)
                add_target(report, checked, &layout->targets[i], sp_json_add_object(listed, NULL),
                           sp_json_add_object(all, NULL));
        }
        sp_family_is_within_limits(family, report->diags);
    }
}
