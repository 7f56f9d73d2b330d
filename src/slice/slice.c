/* From a family's tokens to its classes: declarations, liveness, live text, equal texts. */
#include "base/text.h"
#include "slice/declarations.h"
#include "slice/live_text.h"
#include "slice/typed.h"

#include <ctype.h>

/* The function whose name is nearest to the entry's, or NULL. */
static const SpToken *nearest_function(const SpOutline *outline, SpSet when)
{
    const SpFamily *family = outline->family;
    SpSuggestion suggestion = {.wanted = family->shader->entry};
    const SpToken *nearest = NULL, *last = NULL;
    SP_EACH (mention, outline->declared) {
        const SpToken *name = &family->tokens.items[mention->token];
        if (mention->name != name->text || mention->owner != SP_NO_DECLARATION ||
            mention->token + 1 == family->tokens.count || name[1].text != SP_ATOM_OPEN_PAREN ||
            !sp_set_meets(family->space, mention->when, when))
            continue;
        const char *text = sp_atom_text(family->atoms, name->text);
        sp_suggest(&suggestion, text);
        nearest = suggestion.best == text ? name : nearest;
        last = name;
    }
    return nearest ? nearest : last;
}

static void report_missing_entry(SpSlice *slice, const SpOutline *outline, SpSet missing)
{
    SpFamily *family = slice->family;
    const SpOrigins *entries = &slice->text->entries;
    const SpToken *nearest = entries->count ? NULL : nearest_function(outline, missing);
    SpPlace place = {family->files.items[0].path, 1, 1};
    const char *advice = "";
    if (entries->count) {
        place = SP_LAST(*entries).place;
        advice = "; other permutations have it here";
    } else if (nearest) {
        place = sp_token_place(family->atoms, nearest);
        advice = sp_suggestion_text(
            family->arena, &(SpSuggestion){.best = sp_atom_text(family->atoms, nearest->text)});
    }
    SpDiag *diag = sp_fault(&family->faults, family->space, missing, SP_SHADER_ERROR, place,
                            "entry point '%s' is not defined%s", family->shader->entry, advice);
    if (diag && family->shader->place.file)
        sp_diag_note(&family->faults.diags, diag, family->shader->place,
                     "this shader's \"entry\" names it");
}

static void find_entries(SpSlice *slice, const SpOutline *outline, SpSet within)
{
    SpFamily *family = slice->family;
    SpAtom entry = sp_atom(family->atoms, family->shader->entry);
    SpSet missing = sp_minus(family->space, within,
                             sp_or(family->space, outline->unclear, outline->unbalanced));
    SP_EACH (mention, outline->declared) {
        if (mention->name == entry && mention->owner == SP_NO_DECLARATION) {
            SP_PUSH(slice->text->entries,
                    (SpOrigin){sp_token_place(family->atoms, &family->tokens.items[mention->token]),
                               mention->when});
            missing = sp_minus(family->space, missing, mention->when);
        }
    }
    if (missing && family->shader->stage == SP_STAGE_LIBRARY)
        sp_fault(&family->faults, family->space, missing, SP_SHADER_ERROR,
                 (SpPlace){family->files.items[0].path, 1, 1},
                 "the library has no entry point; mark each with an attribute such as "
                 "[shader(\"raygeneration\")]");
    else if (missing)
        report_missing_entry(slice, outline, missing);
}

/* The compiler preprocesses again: it would take a '#' for a directive, and a '\\' for a
 * continuation. It also has only cryptic words for a pasted no-break space. */
static void refuse_stray(SpFamily *family, const SpToken *token, SpSet when)
{
    const char *text = sp_atom_text(family->atoms, token->text), *byte = text;
    while (token->kind <= SP_TOKEN_NUMBER && *byte && isascii(*byte))
        byte++;
    SpPlace place = sp_token_place(family->atoms, token);
    if (token->kind <= SP_TOKEN_NUMBER && *byte)
        sp_fault(&family->faults, family->space, when, SP_SHADER_ERROR, place,
                 "'%s' holds a character that is not ASCII (byte 0x%02X), which HLSL allows only "
                 "in comments%s",
                 text, (unsigned char)*byte,
                 sp_starts_with(byte, "\xC2\xA0") ? "; it is a no-break space" : "");
    else if (token->kind == SP_TOKEN_OTHER || token->text == SP_ATOM_HASH ||
             token->text == SP_ATOM_PASTE)
        sp_fault(&family->faults, family->space, when, SP_SHADER_ERROR, place,
                 "stray '%s' in the shader", text);
}

static void collect_live_text(SpSlice *slice, const SpOutline *outline, bool no_strip)
{
    SpFamily *family = slice->family;
    SpSet when = SP_NONE;
    for (uint32_t i = 0; i < family->tokens.count; i++) {
        uint32_t declaration = outline->declaration[i];
        if (no_strip || declaration == SP_NO_DECLARATION)
            when = outline->when[i];
        else if (!i || declaration != outline->declaration[i - 1] ||
                 outline->when[i] != outline->when[i - 1])
            when = sp_and(family->space, outline->when[i],
                          outline->declarations.items[declaration].live);
        slice->token_count += outline->when[i] != SP_NONE;
        slice->dead_token_count += outline->when[i] && !when;
        if (when) {
            refuse_stray(family, &family->tokens.items[i], when);
            sp_live_text_add(slice->text, family, i, when);
        }
    }
}

static void refuse_too_many(const SpSlice *slice, SpSet within, size_t limit, SpDiags *diags)
{
    SpBuf text = {0};
    sp_buf_count(&text, limit);
    sp_buf_puts(&text, " distinct sources (--max-variants); the axes responsible are ");
    sp_classes_blame(slice, within, &text);
    const SpShader *shader = slice->family->shader;
    SpDiag *diag = sp_diag(diags, SP_SETUP_ERROR, shader->place, "shader '%s' has more than %s",
                           shader->name, text.data);
    sp_diag_note(diags, diag, shader->place,
                 "take a part of it with --only, --sample or --used, or raise --max-variants");
    sp_buf_free(&text);
}

/* Only the native front end is sure to refuse what the checker does. True if some permutation has
 * an error. */
static bool find_type_errors(SpFamily *family, SpSet within)
{
    return family->shader->options.front_end_kind == SP_FRONT_NATIVE &&
           family->shader->targets & SP_MODULE_TARGETS && !sp_space_overflowed(family->space) &&
           sp_check_types(family, within, &family->faults, NULL);
}

/* False if they are too many. */
static bool find_classes(SpSlice *slice, const SpSliceOptions *options)
{
    /* For fewer, compiling them tells as much as quickly. */
    enum { FEWEST_CHECKED = 16 };
    SpFamily *family = slice->family;
    SpSet within = sp_family_sound(family);
    bool fits = sp_classes_find(slice, within, options->max_classes);
    if (!options->checks_types || options->no_strip ||
        (fits && slice->classes.count < FEWEST_CHECKED) || !find_type_errors(family, within))
        return fits;
    slice->classes.count = 0;
    return sp_classes_find(slice, sp_family_sound(family), options->max_classes);
}

SpSlice *sp_slice_new(SpFamily *family, const SpSliceOptions *options, SpDiags *diags)
{
    SpSlice *slice = sp_calloc(1, sizeof *slice);
    slice->family = family;
    slice->text = sp_calloc(1, sizeof *slice->text);

    SpOutline outline = {0};
    SpSet within = sp_family_sound(family);
    sp_outline_scan(&outline, family, within);
    if (!sp_space_overflowed(family->space)) {
        find_entries(slice, &outline, within);
        if (!options->no_strip)
            sp_outline_mark_live(&outline, within);
        collect_live_text(slice, &outline, options->no_strip);
    }
    sp_outline_free(&outline);

    slice->is_uncut = options->cutting == SP_CUT_NEVER || !find_classes(slice, options);
    if (sp_family_is_within_limits(family, diags)) {
        if (!slice->is_uncut || options->cutting != SP_CUT_ALWAYS)
            return slice;
        if (options->checks_types)
            sp_family_report(family, &family->faults, diags);
        refuse_too_many(slice, sp_family_sound(family), options->max_classes, diags);
    }
    sp_slice_free(slice);
    return NULL;
}

SpSlice *sp_slice_borrow(const SpSlice *slice)
{
    SpSlice *other = sp_calloc(1, sizeof *other);
    *other = (SpSlice){slice->family, .text = slice->text, .borrows_text = true};
    return other;
}

static void free_text(SpLiveText *text)
{
    SP_VEC_FREE(text->runs);
    SP_VEC_FREE(text->tokens);
    SP_VEC_FREE(text->entries);
    sp_buf_free(&text->text);
    free(text);
}

void sp_slice_free(SpSlice *slice)
{
    if (!slice)
        return;
    if (!slice->borrows_text)
        free_text(slice->text);
    SP_VEC_FREE(slice->classes);
    free(slice);
}
