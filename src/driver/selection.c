#include "driver/selection.h"

#include "cond/point.h"
#include "driver/listing.h"
#include "os/os.h"

#include <string.h>

enum { SAMPLE_SEED = 1 };

typedef struct {
    const SpShader *shader;
    SpListing listed; /* its lines of the `used` file */
    SpChoice *picked; /* or NULL */
    bool has_twin;
    double bound; /* no fewer than the permutations that it and the later ones select */
} Chosen;

struct SpFamilies {
    const SpSelection *selection;
    SpArena *arena;
    SpSources *sources;
    SP_VEC(Chosen) chosen;
    size_t next;
    bool has_answered; /* with a family, or with an error that says why there is none */
};

void sp_note_requirements(const SpShader *shader, SpDiags *diags, SpDiag *diag)
{
    if (shader->listed.count)
        sp_diag_note(diags, diag, shader->listed_place,
                     "'%s' has only the permutations listed here", shader->name);
    for (size_t i = 0; i < shader->requirement_count; i++)
        sp_diag_note(diags, diag, shader->requirements[i].place, "'%s' requires %s", shader->name,
                     shader->requirements[i].text);
}

static bool has_axis_macro(const SpShader *shader, const char *macro)
{
    for (const SpAxis *axis = shader->axes; axis && axis < shader->axes + shader->axis_count;
         axis++)
        for (size_t i = 0; i < axis->value_count; i++) {
            const char *name = axis->one_of ? axis->values[i].macro : axis->name;
            if (name && strcmp(name, macro) == 0)
                return true;
        }
    return false;
}

static size_t count_known_picks(const SpSelection *selection, const SpShader *shader)
{
    size_t count = 0;
    for (size_t i = 0; i < selection->define_count; i++)
        count += has_axis_macro(shader, selection->defines[i].macro);
    return count;
}

static void choose(SpFamilies *families, const SpShader *shader, SpDiags *diags)
{
    const SpSelection *selection = families->selection;
    Chosen chosen = {.shader = shader};
    if (selection->define_count) {
        chosen.picked = SP_NEW(families->arena, SpChoice, shader->axis_count);
        if (!sp_point_from_defines(shader->axes, shader->axis_count, selection->defines,
                                   selection->define_count, SP_OMITTED_IS_FIRST, chosen.picked,
                                   SP_NOWHERE, diags))
            return;
    }
    SP_PUSH(families->chosen, chosen);
}

static const bool *flag_named(SpFamilies *families, const SpManifest *manifest, SpDiags *diags)
{
    const SpSelection *selection = families->selection;
    bool *is_named = SP_NEW(families->arena, bool, manifest->shader_count);
    for (size_t i = 0; i < selection->shader_count; i++) {
        const char *name = selection->shaders[i];
        const SpShader *shader =
            sp_is_pattern(name) ? NULL : sp_manifest_shader(manifest, name, diags);
        bool matches_any = !sp_is_pattern(name);
        if (shader)
            is_named[shader - manifest->shaders] = true;
        for (size_t at = 0; sp_is_pattern(name) && at < manifest->shader_count; at++)
            if (sp_os_matches(name, manifest->shaders[at].name))
                matches_any = is_named[at] = true;
        if (!matches_any)
            sp_diag(diags, SP_SETUP_ERROR, (SpPlace){.file = manifest->path},
                    "no shader matches '%s'", name);
    }
    return is_named;
}

/* A shader that was asked for by name must have the picked macros. Of the others it is enough that
 * one does; failing that, the one that has most of them says what it lacks. */
static void choose_shaders(SpFamilies *families, const SpManifest *manifest, SpDiags *diags)
{
    const SpSelection *selection = families->selection;
    const SpShader *nearest = NULL;
    size_t most_known = 0;
    const bool *is_named = flag_named(families, manifest, diags);
    bool is_by_name = selection->shader_count;
    for (size_t i = 0; i < selection->shader_count; i++)
        is_by_name &= !sp_is_pattern(selection->shaders[i]);
    for (size_t i = 0; i < manifest->shader_count; i++) {
        const SpShader *shader = &manifest->shaders[i];
        if ((selection->shader_count && !is_named[i]) ||
            !sp_shader_targets(manifest, shader, selection->targets))
            continue;
        size_t known = is_by_name ? selection->define_count : count_known_picks(selection, shader);
        if (known == selection->define_count)
            choose(families, shader, diags);
        if (!nearest || known > most_known) {
            nearest = shader;
            most_known = known;
        }
    }
    if (!nearest && !sp_diags_status(diags))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE,
                "no selected shader is meant for these targets; see \"targets\" in the manifest");
    if (nearest && most_known < selection->define_count)
        choose(families, nearest, diags);
}

static void read_used(SpFamilies *families, const SpManifest *manifest, SpDiags *diags)
{
    SpListing listing = {0};
    sp_listing_read(families->selection->used_path, families->selection->skips_stale, manifest,
                    families->arena, &listing, diags);
    SpListing *by_shader = SP_NEW(families->arena, SpListing, manifest->shader_count);
    SP_EACH (listed, listing)
        SP_ARENA_PUSH(families->arena, by_shader[listed->shader - manifest->shaders], *listed);
    size_t kept = 0;
    SP_EACH (chosen, families->chosen) {
        chosen->listed = by_shader[chosen->shader - manifest->shaders];
        if (chosen->listed.count)
            families->chosen.items[kept++] = *chosen;
    }
    families->chosen.count = kept;
    SP_VEC_FREE(listing);
}

static void add_twins(SpFamilies *families, const SpManifest *manifest)
{
    __typeof__(families->chosen) given = families->chosen;
    families->chosen = (__typeof__(given)){0};
    SP_EACH (chosen, given) {
        unsigned targets =
            sp_shader_targets(manifest, chosen->shader, families->selection->targets);
        chosen->has_twin = targets >> SP_TARGET_DXIL & 1 && targets != 1U << SP_TARGET_DXIL;
        if (targets != 1U << SP_TARGET_DXIL)
            SP_PUSH(families->chosen, *chosen);
        if (!(targets >> SP_TARGET_DXIL & 1))
            continue;
        chosen->shader = sp_direct3d_twin(chosen->shader, families->arena);
        SP_PUSH(families->chosen, *chosen);
    }
    SP_VEC_FREE(given);
}

static void add_up_bounds(SpFamilies *families)
{
    double total = 0, sample = (double)families->selection->sample;
    for (size_t i = families->chosen.count; i--;) {
        Chosen *chosen = &families->chosen.items[i];
        double count = 1;
        for (size_t axis = 0; !chosen->picked && axis < chosen->shader->axis_count; axis++)
            count *= chosen->shader->axes[axis].value_count;
        if (chosen->listed.count)
            count = (double)chosen->listed.count;
        total += sample && sample < count ? sample : count;
        chosen->bound = total;
    }
}

bool sp_selection_names(const SpSelection *selection, const char *shader)
{
    for (size_t i = 0; i < selection->shader_count; i++)
        if (sp_os_matches(selection->shaders[i], shader))
            return true;
    return !selection->shader_count;
}

SpFamilies *sp_families_open(const SpManifest *manifest, const SpSelection *selection,
                             SpDiags *diags)
{
    SpFamilies *families = sp_calloc(1, sizeof *families);
    families->selection = selection;
    families->arena = sp_arena_new();
    families->sources = sp_sources_new(manifest);
    size_t earlier_count = diags->count;
    choose_shaders(families, manifest, diags);
    if (selection->used_path)
        read_used(families, manifest, diags);
    if (selection->is_for_build)
        add_twins(families, manifest);
    add_up_bounds(families);
    for (size_t i = earlier_count; i < diags->count; i++)
        families->has_answered |= diags->items[i].severity != SP_WARNING;
    if (sp_diags_status(diags) != SP_SETUP_ERROR)
        return families;
    sp_families_free(families);
    return NULL;
}

void sp_families_free(SpFamilies *families)
{
    SP_VEC_FREE(families->chosen);
    sp_sources_free(families->sources);
    sp_arena_free(families->arena);
    free(families);
}

SpSources *sp_families_sources(const SpFamilies *families)
{
    return families->sources;
}

/* Leaves selected only the permutations asked for. The first that is not valid is reported. */
static void narrow_to(SpFamilies *families, SpFamily *family, const SpListed *asked, size_t count,
                      SpDiags *diags)
{
    SpSet wanted = SP_NONE;
    SpDiag *refusal = NULL;
    bool is_skipped = asked->place.file && families->selection->skips_stale;
    size_t invalid_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (sp_set_contains(family->space, family->valid, asked[i].point))
            wanted = sp_or(family->space, wanted, sp_set_point(family->space, asked[i].point));
        else if (!invalid_count++)
            refusal = sp_diag(diags, is_skipped ? SP_WARNING : SP_SHADER_ERROR, asked[i].place,
                              "no such permutation of '%s': it is not valid", family->shader->name);
    }
    if (refusal) {
        sp_note_requirements(family->shader, diags, refusal);
        families->has_answered |= !is_skipped;
    }
    if (refusal && invalid_count > 1)
        sp_diag_note(diags, refusal, refusal->place, "the same goes for %zu more of its lines",
                     invalid_count - 1);
    family->selected = sp_and(family->space, family->selected, wanted);
}

static SpFamily *open_chosen(SpFamilies *families, const Chosen *chosen, SpDiags *diags)
{
    const SpSelection *selection = families->selection;
    SpFamilyOptions options = {.only = selection->only, .record_events = selection->record_events};
    SpFamily *family = sp_family_open(families->sources, chosen->shader, &options, diags);
    if (!family)
        return NULL;
    family->has_twin = chosen->has_twin;
    if (chosen->picked)
        narrow_to(families, family, &(SpListed){.point = chosen->picked}, 1, diags);
    if (selection->used_path)
        narrow_to(families, family, chosen->listed.items, chosen->listed.count, diags);
    family->is_sample =
        selection->sample && sp_set_count(family->space, family->selected) > selection->sample;
    if (family->is_sample)
        family->selected =
            sp_set_sample(family->space, family->selected, selection->sample, SAMPLE_SEED);
    if (!sp_space_overflowed(family->space))
        return family;
    sp_diag(diags, SP_SETUP_ERROR, chosen->shader->place,
            "the selected permutations of '%s' are too many and too scattered; select fewer",
            chosen->shader->name);
    sp_family_free(family);
    return NULL;
}

static void refuse_empty_selection(const SpSelection *selection, SpDiags *diags)
{
    if (selection->only)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "--only '%s' selects no valid permutation%s",
                selection->only,
                selection->used_path || selection->define_count ? " of those asked for" : "");
    else
        sp_diag(diags, SP_SETUP_ERROR, (SpPlace){.file = selection->used_path},
                "no permutation is selected");
}

SpFamily *sp_families_next(SpFamilies *families, SpDiags *diags)
{
    while (families->next < families->chosen.count) {
        SpFamily *family = open_chosen(families, &families->chosen.items[families->next++], diags);
        if (!family || family->selected != SP_NONE) {
            families->has_answered = true;
            return family;
        }
        sp_family_free(family);
    }
    if (!families->has_answered)
        refuse_empty_selection(families->selection, diags);
    families->has_answered = true;
    return NULL;
}

double sp_families_bound(const SpFamilies *families)
{
    return families->next < families->chosen.count ? families->chosen.items[families->next].bound
                                                   : 0;
}
