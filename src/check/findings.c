/* Failures are found class by class, and those that read the same are told once. */
#include "check/state.h"

#include <string.h>

struct SpFindingReach {
    SpVerdict verdict;
    SpSet when;
};

SpTrail sp_channel_trail(const SpSubject *subject, size_t class_index, uint32_t slot,
                         unsigned channel)
{
    const SpSlotFacts *output = &subject->facts[class_index]->slots[slot];
    const SpChannelFacts *facts = &output->channels[channel];
    if (facts->trail_length)
        return (SpTrail){class_index, facts->trail, facts->trail_length};
    return (SpTrail){class_index, &output->position, 1};
}

static void find_origins(const SpSubject *subject, size_t class_index, uint32_t position,
                         SpOrigins *origins)
{
    const SpSlice *slice = subject->shown.slice;
    const SpClass *class_ = &slice->classes.items[class_index];
    sp_class_origins(slice, class_, position, origins);
    if (!origins->count)
        SP_PUSH(*origins, (SpOrigin){subject->family->shader->place, class_->when});
}

SpPlace sp_member_place(const SpSubject *subject, size_t class_index, uint32_t position, SpSet when)
{
    SpChoice point[SP_MAX_AXES];
    sp_set_first(subject->family->space, when, point);
    SpOrigins origins = {0};
    find_origins(subject, class_index, position, &origins);
    SpPlace place = subject->family->shader->place;
    SP_EACH (origin, origins)
        if (sp_set_contains(subject->family->space, origin->when, point))
            place = origin->place;
    SP_VEC_FREE(origins);
    return place;
}

static SpHash with_line(SpHash key, SpPlace place)
{
    key = sp_hash_field(key, "file", place.file, strlen(place.file));
    return sp_hash_field(key, "line", &place.line, sizeof place.line);
}

static SpDiag *add(SpFindings *findings, SpHash key, struct SpFindingReach reach, SpPlace place,
                   const char *message)
{
    SpSpace *space = findings->subject->family->space;
    if (!reach.when)
        return NULL;
    SpSet *all = reach.verdict == SP_VIOLATED ? &findings->violated : &findings->unknown;
    *all = sp_or(space, *all, reach.when);
    key = sp_hash_field(with_line(key, place), "message", message, strlen(message));
    uint64_t known = sp_map_get(&findings->by_wording, key);
    if (known) {
        SpSet *when = &findings->reaches.items[known - 1].when;
        *when = sp_or(space, *when, reach.when);
        return NULL;
    }
    SP_PUSH(findings->reaches, reach);
    sp_map_put(&findings->by_wording, key, findings->reaches.count);
    return sp_diag(&findings->diags, SP_SHADER_ERROR, place, "%s", message);
}

SpDiag *sp_find_at(SpFindings *findings, SpVerdict verdict, SpSet when, SpPlace place,
                   const char *message)
{
    return add(findings, sp_key(verdict, 0), (struct SpFindingReach){verdict, when}, place,
               message);
}

static void find_from(SpFindings *findings, SpVerdict verdict, SpOrigin origin, SpTrail trail,
                      const char *message, const char *note)
{
    SpPlace places[SP_TRAIL_LENGTH] = {origin.place}, last = origin.place;
    size_t count = 1;
    SpHash key =
        sp_hash_field(sp_key(verdict, 0), "note", note ? note : "", note ? strlen(note) : 0);
    for (size_t i = 1; i < trail.count; i++) {
        SpPlace place =
            sp_member_place(findings->subject, trail.class_index, trail.positions[i], origin.when);
        if (place.line != last.line || strcmp(place.file, last.file) != 0) {
            last = places[count++] = place;
            key = with_line(key, place);
        }
    }
    SpDiag *diag =
        add(findings, key, (struct SpFindingReach){verdict, origin.when}, origin.place, message);
    for (size_t i = 1; diag && i < count; i++)
        sp_diag_note(&findings->diags, diag, places[i], "%s",
                     i + 1 < count ? "the value passes through here" : "the value comes from here");
    if (diag && note)
        sp_diag_note(&findings->diags, diag, origin.place, "%s", note);
}

void sp_find(SpFindings *findings, SpVerdict verdict, SpSet when, SpTrail trail,
             const char *message, const char *note)
{
    SpOrigins origins = {0};
    find_origins(findings->subject, trail.class_index, trail.count ? trail.positions[0] : 0,
                 &origins);
    SP_EACH (origin, origins) {
        origin->when = sp_and(findings->subject->family->space, origin->when, when);
        if (origin->when)
            find_from(findings, verdict, *origin, trail, message, note);
    }
    SP_VEC_FREE(origins);
}

static SpDiag *copy_described(SpFamily *family, const SpDiag *diag, const char *rule, SpSet when,
                              SpDiags *diags)
{
    SpDiag *copy = sp_diag_copy(diags, diag);
    copy->rule = sp_arena_strdup(sp_diags_arena(diags), rule);
    copy->shader = sp_arena_strdup(sp_diags_arena(diags), family->shader->name);
    if (when)
        sp_family_describe(family, when, diags, copy);
    return copy;
}

static void report_one(SpFamily *family, const SpDiag *diag, SpSet when, SpCheckResult *result,
                       SpDiags *diags)
{
    copy_described(family, diag, result->name, when, diags);
    result->diag_sets[result->diag_count++] = when;
}

/* Violations come first. Returns the first finding, or NULL. */
static const SpDiag *report(SpFindings *findings, SpCheckResult *result, SpPlace place,
                            SpDiags *diags)
{
    SpFamily *family = findings->subject->family;
    const SpDiag *first = NULL;
    size_t count = 0;
    SpSet rest = SP_NONE;
    result->first_diag = diags->count;
    for (SpVerdict verdict = SP_VIOLATED; verdict > SP_PROVED; verdict--) {
        for (size_t i = 0; i < findings->reaches.count; i++) {
            const struct SpFindingReach *reach = &findings->reaches.items[i];
            if (reach->verdict != verdict)
                continue;
            first = first ? first : &findings->diags.items[i];
            if (++count <= SP_MAX_REPORTED || findings->reaches.count == SP_MAX_REPORTED + 1)
                report_one(family, &findings->diags.items[i], reach->when, result, diags);
            else
                rest = sp_or(family->space, rest, reach->when);
        }
    }
    if (rest) {
        SpDiag more = {SP_SHADER_ERROR, place,
                       .message = sp_arena_printf(
                           family->arena,
                           "'%s' fails in %zu more ways; narrow with --only to see them",
                           result->name, count - SP_MAX_REPORTED)};
        report_one(family, &more, rest, result, diags);
    }
    return first;
}

void sp_note_derived(SpFamily *family, SpCondition condition, SpArena *arena, SpStrings *derived)
{
    SpStrings macros = {0};
    sp_family_derived_macros(family, condition.text, &macros);
    SP_EACH (macro, macros) {
        bool is_known = false;
        SP_EACH (known, *derived)
            is_known |= !strcmp(*known, *macro);
        if (!is_known)
            SP_ARENA_PUSH(arena, *derived, *macro);
    }
    SP_VEC_FREE(macros);
}

SpCheckResult sp_start_result(const SpSubject *subject, const SpClaimPlan *claim)
{
    SpFamily *family = subject->family;
    SpCondition when = claim->contract ? claim->contract->when : claim->read->when;
    SpCheckResult result = {.name = claim->name,
                            .contract = claim->contract,
                            .read = claim->read,
                            .checked = sp_and(family->space, claim->when, family->selected)};
    result.is_complete = result.checked == claim->when;
    sp_note_derived(family, when, family->arena, &result.derived);
    /* Where the source breaks off, the macros of the condition may be missing. */
    if (!claim->when && !subject->uncompiled)
        result.emptiness = sp_arena_printf(family->arena, "no valid permutation of '%s' meets %s",
                                           family->shader->name, when.text);
    return result;
}

void sp_judge_reach(SpFindings *findings, const SpClaimPlan *claim, SpCheckResult *result,
                    SpSet reached, SpSet perhaps_reached)
{
    const SpSubject *subject = findings->subject;
    SpFamily *family = subject->family;
    const char *given = claim->contract ? claim->contract->given : claim->read->given ?: claim->read->writer_given;
    SpSet unreached = sp_minus(family->space, result->checked,
                               sp_or(family->space, perhaps_reached, subject->uncompiled));
    if (!given || findings->reaches.count)
        return;
    result->unreached_count = sp_set_count(family->space, unreached);
    if (reached || !result->checked || !result->is_complete || result->emptiness)
        return;
    if (unreached == result->checked)
        sp_find_at(findings, SP_VIOLATED, unreached, claim->place,
                   sp_arena_printf(family->arena, "'%s' checks nothing: no pixel can meet %s",
                                   claim->name, given));
    else
        sp_find_at(findings, SP_UNKNOWN, sp_and(family->space, result->checked, perhaps_reached),
                   claim->place,
                   sp_arena_printf(family->arena,
                                   "'%s' may check nothing: no pixel was found that meets %s",
                                   claim->name, given));
}

void sp_conclude(SpFindings *findings, SpCheckResult result, SpPlace place, SpDiags *diags)
{
    SpSubject *subject = findings->subject;
    SpFamily *family = subject->family;
    SpSpace *space = family->space;
    SpSet uncompiled = result.contract || result.read
                           ? sp_and(space, result.checked, subject->uncompiled)
                           : SP_NONE;
    SpSet unknown =
        sp_minus(space, sp_or(space, findings->unknown, uncompiled), findings->violated);
    result.failing = sp_or(space, findings->violated, unknown);
    result.checked_count = sp_set_count(space, result.checked);
    result.failing_count = sp_set_count(space, result.failing);
    result.unknown_count = sp_set_count(space, unknown);
    result.verdict = findings->violated ? SP_VIOLATED : unknown ? SP_UNKNOWN : SP_PROVED;

    /* The compiler's own errors say why there is no module, so this one is not reported. */
    SpDiag other = {SP_SHADER_ERROR, place, .message = "the shader does not compile"};
    size_t first_warning = diags->count;
    sp_family_report(family, &findings->warnings, diags);
    for (size_t i = first_warning; i < diags->count; i++)
        diags->items[i].rule = sp_arena_strdup(sp_diags_arena(diags), result.name);
    const SpDiag *first = report(findings, &result, place, diags);
    result.lacks_module = !first && uncompiled;
    if (result.emptiness) {
        other.message = sp_arena_printf(family->arena, "'%s' checks nothing: %s", result.name,
                                        result.emptiness);
        copy_described(family, &other, result.name, SP_NONE, diags);
        result.verdict = SP_VIOLATED;
    }
    if (result.verdict != SP_PROVED) {
        const SpDiag *failure = copy_described(family, first ? first : &other, result.name,
                                               result.failing, &subject->failures);
        result.failure = sp_arena_copy(family->arena, failure, sizeof *failure);
    }
    SP_PUSH(subject->shown.results, result);
    sp_findings_free(findings);
}

void sp_findings_free(SpFindings *findings)
{
    sp_diags_free(&findings->diags);
    SP_VEC_FREE(findings->reaches);
    sp_map_free(&findings->by_wording);
    sp_faults_free(&findings->warnings);
}
