/* What `explain` tells: the cost of each axis, and the chains behind the derived macros. */
#include "explain/axes.h"
#include "explain/explain.h"
#include "pp/events.h"
#include "report/state.h"

enum { MACROS_LISTED = 64, SUSPECTS_LISTED = 256, LINKS_LISTED = 64, VALUES_LISTED = 16 };

static void add_axis_costs(SpReport *report, SpFamily *family, cJSON *json)
{
    SpAxisCosts costs;
    if (!sp_axis_costs(family, report->options->slicing.max_classes, &costs, report->diags))
        return;
    cJSON_AddBoolToObject(json, "costsAreExact", costs.is_exact);
    cJSON *list = sp_report_array(json, "costs");
    for (size_t i = 0; i < family->shader->axis_count; i++) {
        const SpAxisCost *cost = &costs.axes[i];
        cJSON *entry = sp_json_add_object(list, NULL);
        sp_json_add_count(entry, "axis", (size_t)(cost->axis - family->shader->axes));
        sp_json_add(entry, "factor",
                    cJSON_CreateRaw(sp_arena_printf(report->arena, "%.2f", cost->factor)));
        cJSON *left = sp_report_array(entry, "left");
        for (size_t value = 0; value < cost->axis->value_count; value++)
            sp_json_add_count(left, NULL, (uint64_t)cost->left[value]);
    }
}

static void mark_manifest_names(const SpFamily *family, SpMap *marked)
{
    const SpShader *shader = family->shader;
    SpStrings names = {0};
    for (size_t i = 0; i < shader->requirement_count; i++)
        sp_report_split_names(shader->requirements[i].text, family->arena, &names);
    for (size_t i = 0; i < shader->contract_count; i++)
        sp_report_split_names(shader->contracts[i].when.text, family->arena, &names);
    for (size_t i = 0; shader->layout && i < shader->layout->target_count; i++)
        sp_report_split_names(shader->layout->targets[i].when.text, family->arena, &names);
    SP_EACH (name, names)
        sp_map_put(marked, sp_hash_text(*name), 1);
    SP_VEC_FREE(names);
}

/* The macros that a source defines, and that the manifest's conditions or else an #if test. */
static void find_candidates(const SpFamily *family, SpStrings *names)
{
    size_t count;
    const SpEvent *events = sp_family_events(family, &count);
    SpMap in_manifest = {0}, tested = {0}, listed = {0};
    mark_manifest_names(family, &in_manifest);
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == SP_EVENT_VALUE || events[i].kind == SP_EVENT_DEFINED)
            sp_map_put(&tested, family->atoms->entries.items[events[i].token.text].hash, 1);
    const SpMap *ranks[] = {&in_manifest, &tested};
    for (size_t rank = 0; rank < SP_COUNT_OF(ranks); rank++) {
        for (size_t i = 0; i < count; i++) {
            const SpEvent *event = &events[i];
            if (event->kind != SP_EVENT_DEFINE || event->definition->origin != SP_FROM_SOURCE ||
                event->definition->function_like)
                continue;
            const SpAtomEntry *name = &family->atoms->entries.items[event->token.text];
            if (sp_map_get(ranks[rank], name->hash) && sp_map_add(&listed, name->hash)) {
                SP_PUSH(*names, name->text);
            }
        }
    }
    sp_map_free(&in_manifest);
    sp_map_free(&tested);
    sp_map_free(&listed);
}

static void add_link(SpReport *report, SpFamily *family, const SpLink *link, cJSON *entry)
{
    static const char *const kinds[] = {
        [SP_LINK_AXIS] = "axis",   [SP_LINK_MANIFEST] = "manifest", [SP_LINK_DEFINE] = "define",
        [SP_LINK_UNDEF] = "undef", [SP_LINK_NOWHERE] = "nowhere",   [SP_LINK_REPEAT] = "repeat"};
    sp_json_add_string(entry, "kind", link->is_default ? "default" : kinds[link->kind]);
    sp_json_add_count(entry, "depth", link->depth);
    sp_json_add_string(entry, "text",
                       link->kind < SP_LINK_NOWHERE
                           ? link->text
                           : sp_arena_printf(family->arena, "%s: %s", link->macro, link->text));
    sp_report_add_place(report->sources, entry, link->place);
    if (link->kind == SP_LINK_DEFINE || link->kind == SP_LINK_UNDEF) {
        sp_report_add_set(report, entry, family, link->when);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "example");
    }
}

static cJSON *describe_macro(SpReport *report, SpFamily *family, SpExplainer *explainer,
                             const char *name, const SpMacroValue *values, size_t value_count)
{
    cJSON *macro = cJSON_CreateObject();
    sp_json_add_string(macro, "name", name);
    sp_json_add_count(macro, "valueCount", value_count);
    cJSON *list = sp_report_array(macro, "values");
    SpSet sets[VALUES_LISTED];
    size_t listed = 0;
    for (; listed < value_count && listed < VALUES_LISTED; listed++) {
        cJSON *entry = sp_json_add_object(list, NULL);
        sp_json_add_string(entry, "text", values[listed].text);
        sp_report_add_set(report, entry, family, sets[listed] = values[listed].when);
    }
    sp_report_add_table(report, macro, "table", family->space, sets, listed);

    size_t link_count;
    const SpLink *links = sp_explain_chain(explainer, name, &link_count);
    sp_json_add_count(macro, "linkCount", link_count);
    list = sp_report_array(macro, "links");
    for (size_t i = 0; i < link_count && i < LINKS_LISTED; i++)
        add_link(report, family, &links[i], sp_json_add_object(list, NULL));
    return macro;
}

/* These are listed even if they are constant, which may be the very fault. */
static void add_suspects(SpReport *report, const SpReportedShader *shader, SpFamily *family,
                         SpExplainer *explainer)
{
    SpSuspects suspects = {0};
    sp_report_find_suspects(shader, family, &suspects);
    cJSON *list = sp_report_array(shader->json, "suspects");
    for (size_t i = 0; i < suspects.count && i < SUSPECTS_LISTED; i++) {
        const SpSuspect *suspect = &suspects.items[i];
        size_t count;
        const SpMacroValue *values = sp_explain_values(explainer, suspect->name, &count);
        cJSON *macro = describe_macro(report, family, explainer, suspect->name, values, count);
        cJSON *entry = sp_json_add_object(list, NULL);
        sp_json_add_count(entry, "macro", sp_pool_intern(&report->macros, macro));
        cJSON_AddBoolToObject(entry, "isDerived", suspect->is_derived);
        sp_report_add_table(report, entry, "table", family->space, &suspect->tested, 1);
    }
    sp_json_add_count(shader->json, "suspectCount", suspects.count);
    SP_VEC_FREE(suspects);
}

static void add_macros(SpReport *report, const SpReportedShader *shader, SpFamily *family)
{
    SpStrings names = {0};
    find_candidates(family, &names);
    SpExplainer *explainer = sp_explainer_new(family);
    cJSON *list = sp_report_array(shader->json, "macros");
    size_t varying = 0;
    SP_EACH (name, names) {
        size_t count;
        const SpMacroValue *values = sp_explain_values(explainer, *name, &count);
        if (count < 2 || ++varying > MACROS_LISTED)
            continue;
        cJSON *macro = describe_macro(report, family, explainer, *name, values, count);
        sp_json_add_count(list, NULL, sp_pool_intern(&report->macros, macro));
    }
    sp_json_add_count(shader->json, "macroCount", varying);
    add_suspects(report, shader, family, explainer);
    sp_explainer_free(explainer);
    SP_VEC_FREE(names);
}

/* The events take much memory, so these families are opened apart, one at a time. */
void sp_report_axes_and_macros(SpReport *report)
{
    SpSelection selection = report->options->selection;
    selection.record_events = true;
    SpDiags found = {0};
    SpFamilies *families = sp_families_open(report->manifest, &selection, &found);
    for (SpFamily *family; families && (family = sp_families_next(families, &found));) {
        const SpReportedShader *shader = sp_report_shader(report, family->shader->name);
        if (shader) {
            add_axis_costs(report, family, shader->json);
            add_macros(report, shader, family);
            sp_report_requirements(report, family, shader->picker);
        }
        sp_family_is_within_limits(family, &found);
        sp_family_free(family);
    }
    if (families)
        sp_families_free(families);
    SP_EACH (diag, found)
        sp_report_tell(report, "compile", diag);
    sp_diags_free(&found);
}
