#include "diff/sources.h"

#include "check/slots.h"
#include "diff/joint.h"
#include "diff/live_code.h"
#include "prove/family/family.h"

#include <string.h>

typedef struct {
    SpSourceComparison *comparison;
    SpDiags *diags;
    SpVersion before, after;
    SpSet changed;
} Versions;

static SpReach describe(SpSourceComparison *comparison, SpFamily *family, SpSet when)
{
    SpDiags owner = {.arena = comparison->summary.arena};
    SpDiag diag = {0};
    sp_family_describe(family, when, &owner, &diag);
    return (SpReach){diag.shader, diag.condition, diag.count,
                     diag.total,  diag.example,   diag.example_count};
}

static void add_reach(SpSourceComparison *comparison, SpFamily *family, SpSet when, SpReaches *list,
                      uint64_t *count)
{
    if (!when)
        return;
    SP_PUSH(*list, describe(comparison, family, when));
    *count += SP_LAST(*list).count;
}

static SpPlace keep_place(SpSourceComparison *comparison, SpPlace place)
{
    place.file = sp_arena_strdup(comparison->summary.arena, place.file);
    return place;
}

/* The valid permutations that leave each axis which the other version lacks at rest. */
static SpSet find_comparable(SpFamily *family, const SpShader *other)
{
    return sp_and(family->space, family->valid,
                  sp_resting_without(family->space, other->axes, other->axis_count));
}

static void pair_permutations(Versions *versions)
{
    SpComparison *summary = &versions->comparison->summary;
    SpFamily *old = versions->before.family, *new_ = versions->after.family;
    SpSet olds = find_comparable(old, new_->shader), news = find_comparable(new_, old->shader);
    SpSet paired = sp_and(new_->space, news, sp_set_transfer(old->space, olds, new_->space));
    SpSet compared = versions->after.compared = sp_and(new_->space, paired, new_->selected);
    versions->before.compared =
        sp_and(old->space, olds, sp_set_transfer(new_->space, compared, old->space));
    SpSet kept = sp_and(old->space, olds, sp_set_transfer(new_->space, paired, old->space));
    summary->compared += sp_set_count(new_->space, compared);
    add_reach(versions->comparison, new_, sp_minus(new_->space, new_->selected, paired),
              &summary->additions, &summary->added);
    add_reach(versions->comparison, old, sp_minus(old->space, old->selected, kept),
              &summary->removals, &summary->removed);
}

static void compare_code(Versions *versions)
{
    SpSourceComparison *comparison = versions->comparison;
    SpFamily *family = versions->after.family;
    SpDepartures departures = {0};
    sp_find_departures(versions->before, versions->after, &departures);
    SP_EACH (departure, departures) {
        versions->changed = sp_or(family->space, versions->changed, departure->when);
        SP_PUSH(comparison->code, (SpCodeChange){describe(comparison, family, departure->when),
                                                 keep_place(comparison, departure->old_place),
                                                 keep_place(comparison, departure->new_place)});
    }
    add_reach(comparison, family, versions->changed, &comparison->summary.changes,
              &comparison->summary.changed);
    SP_VEC_FREE(departures);
}

/* A version of a pixel shader, lifted. Without a layout, each slot is a target. */
typedef struct {
    SpTypedFamily typed;
    SpFamilyProver *prover;
    SpSet followed;
    SpPlacements placements;
} Lifted;

static void lift(Lifted *lifted, SpFamily *family, SpSet within, SpDiags *diags)
{
    SpFaults gaps = {0};
    SpCells cells = {0};
    lifted->followed =
        sp_minus(family->space, within, sp_faults_failed(&family->faults, family->space));
    lifted->typed = sp_typed_sound_family(family, &lifted->followed, &gaps);
    lifted->prover = sp_family_prover_new(&lifted->typed, lifted->followed);
    sp_family_gaps(lifted->prover, lifted->followed, &cells);
    SP_EACH (cell, cells)
        lifted->followed = sp_minus(family->space, lifted->followed, cell->when);
    sp_place_targets(family, &lifted->placements, diags);
    for (uint32_t slot = 0; !family->shader->layout && slot < SP_MAX_SLOTS; slot++) {
        SpRenderTarget *target = SP_NEW(family->arena, SpRenderTarget, 1);
        target->name = sp_arena_printf(family->arena, "SV_Target%u", slot);
        SP_PUSH(lifted->placements, (SpPlacement){target, slot, NULL, family->valid});
    }
    sp_faults_free(&gaps);
    SP_VEC_FREE(cells);
}

static void free_lifted(Lifted *lifted)
{
    sp_family_prover_free(lifted->prover);
    sp_typed_family_free(&lifted->typed);
    SP_VEC_FREE(lifted->placements);
}

/* One channel of a target, in the permutations where it has one slot in each version. */
typedef struct {
    const char *target;
    SpSet when;
} Question;

typedef struct {
    SP_VEC(Question) questions;
    SP_VEC(SpChannelPlace) places; /* in step */
} Questions;

static void ask(Questions *asked, const char *target, SpSet when, SpChannelPlace place)
{
    if (!when)
        return;
    SP_PUSH(asked->questions, (Question){target, when});
    SP_PUSH(asked->places, place);
}

static unsigned count_channels(const SpPlacement *placement)
{
    return placement->format ? placement->format->channel_count : 4;
}

/* A channel that one version lacks is compared with a slot that no shader has. */
static void ask_about_targets(Versions *versions, const Lifted sides[2], Questions *asked)
{
    SpSpace *old_space = versions->before.family->space, *space = versions->after.family->space;
    for (int side = 1; side >= 0; side--) {
        SP_EACH (own, sides[side].placements) {
            for (unsigned channel = 0; channel < count_channels(own); channel++) {
                SpSet left =
                    side ? own->when
                         : sp_set_transfer(old_space,
                                           sp_and(old_space, own->when, versions->before.compared),
                                           space);
                SP_EACH (other, sides[!side].placements) {
                    if (strcmp(own->target->name, other->target->name) != 0 ||
                        channel >= count_channels(other))
                        continue;
                    SpSet both = sp_and(space, left,
                                        side ? sp_set_transfer(old_space,
                                                               sp_and(old_space, other->when,
                                                                      versions->before.compared),
                                                               space)
                                             : other->when);
                    ask(asked, own->target->name, side ? both : SP_NONE,
                        (SpChannelPlace){{other->slot, own->slot}, channel});
                    left = sp_minus(space, left, both);
                }
                ask(asked, own->target->name, left,
                    (SpChannelPlace){
                        {side ? SP_MAX_SLOTS : own->slot, side ? own->slot : SP_MAX_SLOTS},
                        channel});
            }
        }
    }
    ask(asked, "discard", SP_ALL, (SpChannelPlace){.channel = SP_DISCARD_CHANNEL});
}

/* Channels that change under one condition share a row. */
static void add_target(Versions *versions, const char *target,
                       SpSet changed[SP_DISCARD_CHANNEL + 1])
{
    SpSourceComparison *comparison = versions->comparison;
    for (unsigned first = 0; first <= SP_DISCARD_CHANNEL; first++) {
        SpSet when = changed[first];
        char letters[5] = "";
        for (unsigned channel = first; when && channel < 4; channel++) {
            if (changed[channel] == when) {
                letters[strlen(letters)] = "rgba"[channel];
                changed[channel] = SP_NONE;
            }
        }
        if (when)
            SP_PUSH(comparison->channels,
                    (SpChannelChange){describe(comparison, versions->after.family, when),
                                      sp_arena_strdup(comparison->summary.arena, target),
                                      sp_arena_strdup(comparison->summary.arena, letters)});
    }
}

static void add_channels(Versions *versions, Questions *asked, const SpSet *same, SpSet followed)
{
    SpSpace *space = versions->after.family->space;
    for (size_t first = 0; first < asked->questions.count; first++) {
        const char *target = asked->questions.items[first].target;
        SpSet changed[SP_DISCARD_CHANNEL + 1] = {SP_NONE};
        for (size_t i = first; i < asked->questions.count; i++) {
            Question *question = &asked->questions.items[i];
            if (strcmp(question->target, target) != 0)
                continue;
            SpSet *all = &changed[asked->places.items[i].channel];
            *all = sp_or(space, *all,
                         sp_minus(space, sp_and(space, question->when, followed), same[i]));
            question->when = SP_NONE;
        }
        add_target(versions, target, changed);
    }
}

static void compare_channels(Versions *versions)
{
    SpFamily *old = versions->before.family, *new_ = versions->after.family;
    Lifted sides[2] = {0};
    Questions asked = {0};
    lift(&sides[0], old,
         sp_and(old->space, versions->before.compared,
                sp_set_transfer(new_->space, versions->changed, old->space)),
         versions->diags);
    lift(&sides[1], new_, versions->changed, versions->diags);
    SpSet followed = sp_and(new_->space, sides[1].followed,
                            sp_set_transfer(old->space, sides[0].followed, new_->space));
    ask_about_targets(versions, sides, &asked);
    SpSet *same = sp_calloc(asked.places.count, sizeof *same);
    sp_family_match(&(SpVersions){sides[0].prover, sides[1].prover, versions->before.compared},
                    asked.places.items, asked.places.count, same);
    add_channels(versions, &asked, same, followed);
    add_reach(versions->comparison, new_, sp_minus(new_->space, versions->changed, followed),
              &versions->comparison->unfollowed, &(uint64_t){0});
    free(same);
    SP_VEC_FREE(asked.questions);
    SP_VEC_FREE(asked.places);
    free_lifted(&sides[0]);
    free_lifted(&sides[1]);
}

static void compare_families(Versions *versions)
{
    SpFamily *old = versions->before.family, *new_ = versions->after.family;
    pair_permutations(versions);
    compare_code(versions);
    if (versions->changed && old->shader->stage == SP_STAGE_PIXEL &&
        new_->shader->stage == SP_STAGE_PIXEL)
        compare_channels(versions);
    sp_family_report(new_, &new_->faults, versions->diags);
    if (sp_family_is_within_limits(old, versions->diags))
        sp_family_is_within_limits(new_, versions->diags);
}

typedef struct {
    const SpManifest *manifests[2];
    SpSources *sources[2];
    const SpSelection *selection;
    SpSourceComparison *comparison;
    SpDiags *diags;
} Trees;

static void compare_shader(const Trees *trees, const char *name)
{
    SpComparison *summary = &trees->comparison->summary;
    SpFamily *families[2];
    for (int side = 0; side < 2; side++) {
        const SpShader *shader = sp_manifest_find(trees->manifests[side], name);
        families[side] =
            shader && !sp_diags_have_setup_error(trees->diags)
                ? sp_family_open(trees->sources[side], shader,
                                 &(SpFamilyOptions){.only = trees->selection->only}, trees->diags)
                : NULL;
    }
    if (families[0] && families[1])
        compare_families(&(Versions){trees->comparison, trees->diags, .before.family = families[0],
                                     .after.family = families[1]});
    else if (families[0])
        add_reach(trees->comparison, families[0], families[0]->selected, &summary->removals,
                  &summary->removed);
    else if (families[1])
        add_reach(trees->comparison, families[1], families[1]->selected, &summary->additions,
                  &summary->added);
    sp_family_free(families[0]);
    sp_family_free(families[1]);
}

void sp_compare_sources(const SpManifest *before, const SpManifest *after,
                        const SpSelection *selection, SpSourceComparison *comparison,
                        SpDiags *diags)
{
    Trees trees = {{before, after},
                   {sp_sources_new(before), sp_sources_new(after)},
                   selection,
                   comparison,
                   diags};
    comparison->summary.arena = sp_arena_new();
    for (size_t i = 0; i < selection->shader_count; i++)
        if (!sp_is_pattern(selection->shaders[i]) &&
            !sp_manifest_find(before, selection->shaders[i]))
            sp_manifest_shader(after, selection->shaders[i], diags);
    for (size_t i = 0; i < after->shader_count; i++)
        if (sp_selection_names(selection, after->shaders[i].name))
            compare_shader(&trees, after->shaders[i].name);
    for (size_t i = 0; i < before->shader_count; i++)
        if (sp_selection_names(selection, before->shaders[i].name) &&
            !sp_manifest_find(after, before->shaders[i].name))
            compare_shader(&trees, before->shaders[i].name);
    sp_sources_free(trees.sources[0]);
    sp_sources_free(trees.sources[1]);
}

void sp_source_comparison_free(SpSourceComparison *comparison)
{
    SP_VEC_FREE(comparison->code);
    SP_VEC_FREE(comparison->channels);
    SP_VEC_FREE(comparison->unfollowed);
    sp_comparison_free(&comparison->summary);
}
