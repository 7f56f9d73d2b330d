#include "driver/slices.h"

#include "jobs/compiler.h"
#include "specialise/modules.h"

/* About 100 MB of families. */
enum { MAX_TOKENS_AHEAD = 2000000, MAX_NAMED_AXES = 12 };

struct SpSlices {
    SpFamilies *families;
    SpSliceOptions options;
    SP_VEC(SpSlice *) made;
    size_t given_count;  /* of those made; the rest are still ours */
    size_t tokens_ahead; /* in the rest */
    SpMap sources;       /* a set of job keys */
    bool has_ended;

    /* The shader with the most classes, which is where to start cutting. */
    const SpShader *largest;
    size_t largest_count;
    SpBuf largest_axes;
};

SpSlice *sp_cut_family(SpFamily *family, const SpSliceOptions *options, SpDiags *diags)
{
    return options->specialises && family->shader->lifts
               ? sp_specialised_slice(family, options, diags)
               : sp_slice_new(family, options, diags);
}

SpSlices *sp_slices_new(SpFamilies *families, const SpSliceOptions *options)
{
    SpSlices *slices = sp_calloc(1, sizeof *slices);
    slices->families = families;
    slices->options = *options;
    return slices;
}

void sp_slices_release(SpSlice *slice)
{
    SpFamily *family = slice->family;
    sp_slice_free(slice);
    sp_family_free(family);
}

void sp_slices_free(SpSlices *slices)
{
    for (size_t i = slices->given_count; i < slices->made.count; i++)
        sp_slices_release(slices->made.items[i]);
    SP_VEC_FREE(slices->made);
    sp_map_free(&slices->sources);
    sp_buf_free(&slices->largest_axes);
    free(slices);
}

size_t sp_slices_source_count(const SpSlices *slices)
{
    return slices->sources.count;
}

/* An axis splits a class if changing it alone leads from there into another. A few classes, spread
 * over all of them, are enough to find the axes that matter most. */
static bool splits_classes(const SpSlice *slice, size_t axis)
{
    enum { PROBES = 16 };
    const SpFamily *family = slice->family;
    for (size_t i = 0; i < slice->classes.count; i += slice->classes.count / PROBES + 1) {
        SpSet members = slice->classes.items[i].when;
        SpChoice point[SP_MAX_AXES];
        sp_set_first(family->space, members, point);
        for (SpChoice value = 0; value < family->shader->axes[axis].value_count; value++) {
            point[axis] = value;
            if (sp_set_contains(family->space, family->selected, point) &&
                !sp_set_contains(family->space, members, point))
                return true;
        }
    }
    return false;
}

static void remember_largest(SpSlices *slices, const SpSlice *slice)
{
    const SpShader *shader = slice->family->shader;
    slices->largest = shader;
    slices->largest_count = slice->classes.count;
    sp_buf_truncate(&slices->largest_axes, 0);
    for (size_t axis = 0, named = 0; axis < shader->axis_count && named <= MAX_NAMED_AXES; axis++) {
        if (!splits_classes(slice, axis))
            continue;
        sp_buf_puts(&slices->largest_axes, named ? ", " : ", from the axes ");
        sp_buf_puts(&slices->largest_axes,
                    named++ < MAX_NAMED_AXES ? shader->axes[axis].name : "and more");
    }
}

static void refuse(const SpSlices *slices, const SpShader *last, SpDiags *diags)
{
    SpDiag *error =
        sp_diag(diags, SP_SETUP_ERROR, last->place,
                "too many variants: with '%s' the shaders have %zu distinct sources, "
                "and --max-variants allows %zu; '%s' has the most, %zu%s",
                last->name, slices->sources.count, slices->options.max_classes,
                slices->largest->name, slices->largest_count, sp_buf_text(&slices->largest_axes));
    sp_diag_note(diags, error, last->place,
                 "raise --max-variants, or build a part with --shader, --only, --sample or --used");
}

static bool passes_cap(const SpSlices *slices, const SpSlice *slice)
{
    size_t count = slices->sources.count;
    SP_EACH (class_, slice->classes)
        count += !sp_map_get(&slices->sources, sp_class_key(slice, class_));
    return count > slices->options.max_classes;
}

static bool make_next(SpSlices *slices, SpDiags *diags)
{
    SpFamily *family = sp_families_next(slices->families, diags);
    if (!family)
        return false;
    SP_EACH (fault, family->faults.diags)
        if (fault->severity == SP_WARNING && family->shader->options.warnings_as_errors)
            fault->severity = SP_SHADER_ERROR;
    SpSlice *slice = sp_cut_family(family, &slices->options, diags);
    if (!slice) {
        sp_family_free(family);
        return false;
    }
    SP_PUSH(slices->made, slice);
    slices->tokens_ahead += slice->token_count;
    if (slices->options.cutting == SP_CUT_IF_FEW && passes_cap(slices, slice)) {
        slice->is_uncut = true;
        slice->classes.count = 0;
    }
    SP_EACH (class_, slice->classes)
        sp_map_put(&slices->sources, sp_class_key(slice, class_), 1);
    if (slice->classes.count >= slices->largest_count)
        remember_largest(slices, slice);
    if (slices->sources.count <= slices->options.max_classes)
        return true;
    refuse(slices, family->shader, diags);
    return false;
}

static bool wants_another(const SpSlices *slices)
{
    double most = (double)slices->sources.count + sp_families_bound(slices->families);
    return slices->given_count == slices->made.count ||
           (most > (double)slices->options.max_classes && slices->tokens_ahead < MAX_TOKENS_AHEAD);
}

SpSlice *sp_slices_next(SpSlices *slices, SpDiags *diags)
{
    while (!slices->has_ended && wants_another(slices))
        slices->has_ended = !make_next(slices, diags);
    if (slices->given_count == slices->made.count || sp_diags_have_setup_error(diags))
        return NULL;
    SpSlice *slice = slices->made.items[slices->given_count++];
    slices->tokens_ahead -= slice->token_count;
    return slice;
}
