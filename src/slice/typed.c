#include "slice/typed.h"

#include "pp/tracer.h"
#include "slice/census.h"

#include <string.h>

/* Each takes a run of the preprocessor. */
enum { MAX_TRACED = 50 };

/* glslang takes GLSL's `layout(...)` before a declaration. The checker passes over pragmas. */
static void hide_layouts(SpFamily *family, SpTokens *tokens)
{
    SpAtom layout = sp_atom(family->atoms, "layout");
    for (size_t i = 0; i + 1 < tokens->count; i++) {
        SpToken *token = &tokens->items[i];
        if (token->text != layout || token[1].text != SP_ATOM_OPEN_PAREN ||
            (i && token[-1].kind != SP_TOKEN_PRAGMA &&
             !strchr(";{}]", *sp_atom_text(family->atoms, token[-1].text)) &&
             strcmp(sp_atom_text(family->atoms, token[-1].text), "uniform") != 0))
            continue;
        for (bool is_open = true; is_open && token < tokens->items + tokens->count; token++) {
            is_open = token->text != SP_ATOM_CLOSE_PAREN;
            token->kind = SP_TOKEN_PRAGMA;
        }
    }
}

static SpTokens live_tokens(SpFamily *family, SpSet within)
{
    SpTokens tokens = {0};
    SpSet *live = sp_census_liveness(family, within);
    for (size_t i = 0; i < family->tokens.count; i++) {
        if (!live[i])
            continue;
        SP_PUSH(tokens, family->tokens.items[i]);
        SP_LAST(tokens).when = live[i] == within ? SP_ALL : live[i];
    }
    free(live);
    return tokens;
}

static bool is_gap(const HlslFault *fault)
{
    return fault->kind == HLSL_FAULT_UNSUPPORTED || fault->kind == HLSL_FAULT_LIMIT;
}

/* The members of the set that the checker reads as it does the first. */
static SpSet share_language(SpFamily *family, SpSet set)
{
    SpCompileOptions first = sp_family_options(family, set);
    SP_EACH (part, family->option_parts) {
        SpCompileOptions own = sp_family_options(family, *part);
        if (own.hlsl_version != first.hlsl_version || own.row_major != first.row_major ||
            own.has_16_bit_types != first.has_16_bit_types)
            set = sp_minus(family->space, set, *part);
    }
    return set;
}

SpTypedFamily sp_typed_family(SpFamily *family, SpSet within)
{
    SpSet alike = share_language(family, within);
    SpTypedFamily typed = sp_typed_as_one_language(family, alike, false);
    typed.apart = sp_minus(family->space, within, alike);
    typed.unchecked = sp_or(family->space, typed.unchecked, typed.apart);
    return typed;
}

SpTypedFamily sp_typed_as_one_language(SpFamily *family, SpSet within, bool is_for_lifting)
{
    SpSpace *space = family->space;
    const SpShader *shader = family->shader;
    SpTypedFamily typed = {family, .tokens = live_tokens(family, within)};
    SpCompileOptions asked = sp_family_options(family, within);
    HlslOptions options = hlsl_options_from(&asked);
    options.entry = shader->entry;
    options.is_for_lifting = is_for_lifting;
    if (!sp_has_dxc_language(&asked)) {
        options.scopes_counters = options.has_half_literals = true;
        hide_layouts(family, &typed.tokens);
    }
    typed.program = hlsl_check(&typed.tokens, family->atoms, space, within, options);
    SP_EACH (fault, typed.program->faults) {
        if (is_gap(fault))
            typed.unchecked = sp_or(space, typed.unchecked,
                                    fault->kind == HLSL_FAULT_LIMIT ? within : fault->when);
        else if (fault->kind != HLSL_FAULT_WARNING)
            typed.broken = sp_or(space, typed.broken, fault->when);
    }
    typed.broken = sp_minus(space, typed.broken, typed.unchecked);
    return typed;
}

void sp_typed_family_free(SpTypedFamily *typed)
{
    hlsl_program_free(typed->program);
    SP_VEC_FREE(typed->tokens);
}

static const SpToken *token_at(const SpTypedFamily *typed, uint32_t position)
{
    size_t count = typed->tokens.count;
    return position && count ? &typed->tokens.items[(position < count ? position : count) - 1]
                             : NULL;
}

SpPlace sp_typed_place(const SpTypedFamily *typed, uint32_t position)
{
    const SpToken *token = token_at(typed, position);
    return token ? sp_token_place(typed->family->atoms, token) : typed->family->shader->place;
}

static void add_error(const SpTypedFamily *typed, const SpDiag *message, SpSet when,
                      SpTracer *tracer, SpFaults *faults)
{
    SpFamily *family = typed->family;
    SpPlace place = sp_typed_place(typed, message->place.line);
    const SpToken *token = token_at(typed, message->place.line);
    SpDiag *error =
        sp_fault(faults, family->space, when, SP_SHADER_ERROR, place, "%s", message->message);
    if (error && token && faults->when.count <= MAX_TRACED) {
        SpChoice point[SP_MAX_AXES];
        sp_set_first(family->space, when, point);
        sp_trace_token(tracer, point, sp_atom_text(family->atoms, token->text), &faults->diags,
                       error);
    }
    for (const SpNote *note = message->notes; error && note; note = note->next)
        sp_diag_note(&faults->diags, error,
                     note->place.line ? sp_typed_place(typed, note->place.line) : place, "%s",
                     note->text);
}

/* What follows a gap may be its echo: the name that an unsupported declaration would have made. */
void sp_typed_errors(const SpTypedFamily *typed, SpFaults *faults)
{
    SpTracer tracer = {.family = typed->family};
    for (size_t i = 0; i < typed->program->faults.count; i++) {
        const HlslFault *fault = &typed->program->faults.items[i];
        if (!is_gap(fault) && fault->kind != HLSL_FAULT_WARNING)
            add_error(typed, &typed->program->messages.items[i],
                      sp_and(typed->family->space, fault->when, typed->broken), &tracer, faults);
    }
    sp_tracer_free(&tracer);
}

void sp_typed_gaps(const SpTypedFamily *typed, SpFaults *faults)
{
    if (typed->apart)
        sp_fault(faults, typed->family->space, typed->apart, SP_WARNING,
                 typed->family->shader->place,
                 "\"options_when\" gives these permutations another language than the first; take "
                 "them apart with --only");
    for (size_t i = 0; i < typed->program->faults.count; i++) {
        const HlslFault *fault = &typed->program->faults.items[i];
        const SpDiag *message = &typed->program->messages.items[i];
        if (is_gap(fault))
            sp_fault(faults, typed->family->space,
                     fault->kind == HLSL_FAULT_LIMIT ? typed->unchecked : fault->when, SP_WARNING,
                     sp_typed_place(typed, message->place.line),
                     "the types of the whole family are not checked: %s", message->message);
    }
}

bool sp_check_types(SpFamily *family, SpSet within, SpFaults *errors, SpFaults *gaps)
{
    bool has_error = false;
    while (within && !sp_space_overflowed(family->space)) {
        SpSet part = share_language(family, within);
        SpTypedFamily typed = sp_typed_as_one_language(family, part, family->shader->lifts);
        sp_typed_errors(&typed, errors);
        if (gaps)
            sp_typed_gaps(&typed, gaps);
        has_error |= typed.broken != SP_NONE;
        sp_typed_family_free(&typed);
        within = sp_minus(family->space, within, part);
    }
    return has_error;
}

/* A tree with faults is partial, so it is made again without the permutations that have them.
 * Another program's language may have what our checker calls an error. */
SpTypedFamily sp_typed_sound_family(SpFamily *family, SpSet *within, SpFaults *gaps)
{
    SpSpace *space = family->space;
    for (;;) {
        *within = sp_space_overflowed(space) ? SP_NONE : *within;
        SpTypedFamily typed = sp_typed_family(family, *within);
        sp_typed_gaps(&typed, gaps);
        sp_typed_errors(&typed, *family->shader->options.front_end ? gaps : &family->faults);
        SpSet faulty = sp_and(space, *within, sp_or(space, typed.broken, typed.unchecked));
        if (!faulty)
            return typed;
        *within = sp_minus(space, *within, faulty);
        sp_typed_family_free(&typed);
    }
}
