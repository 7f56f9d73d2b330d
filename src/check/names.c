/* Tells a wrong name from one that some permutations merely lack. The prover cannot: it sees one
 * stripped text, in which a misspelt texture and an unused one are equally absent, and `not_from`
 * would hold for both. So names are first looked up in the family's unstripped tokens. */
#include "base/text.h"
#include "check/state.h"

#include <string.h>

/* A name that a function mentions, or with no function a global. */
typedef struct {
    SpAtom function, name;
} Mention;

/* What the permutations that were read so far mention. */
typedef struct {
    SpFamily *family;
    SpSet read;
    SP_VEC(Mention) mentions;
    SpMap known;         /* a set of mentions */
    SpMap types;         /* a set of the names of structs */
    SpTypedFamily typed; /* made once a name may have two meanings */
} Scopes;

/* The state of reading one permutation. */
typedef struct {
    SpAtom function; /* the last name that a parameter list followed */
    size_t parentheses, body_depth, struct_depth;
    bool opens_struct, opens_group; /* a cbuffer or a namespace, whose content is global */
} Reader;

static void mention(Scopes *scopes, SpAtom function, SpAtom name)
{
    if (!sp_map_add(&scopes->known, sp_key(function, name)))
        return;
    SP_PUSH(scopes->mentions, (Mention){function, name});
}

static void read_name(Scopes *scopes, Reader *reader, SpAtom previous, const SpToken *name)
{
    const char *text = sp_atom_text(scopes->family->atoms, name->text);
    bool is_local = reader->body_depth || reader->parentheses;
    bool is_semantic = previous == SP_ATOM_COLON && !reader->body_depth;
    if (!strcmp(text, "struct") || !strcmp(text, "class") || !strcmp(text, "interface")) {
        reader->opens_struct = !is_local;
        sp_map_put(&scopes->types, sp_key(name[1].text, 0), 1);
    } else if (!strcmp(text, "cbuffer") || !strcmp(text, "tbuffer") || !strcmp(text, "namespace") ||
               (!strcmp(text, "enum") && !reader->struct_depth)) {
        reader->opens_group = !is_local;
    } else if (name[1].text == SP_ATOM_OPEN_PAREN) {
        reader->function = is_local || is_semantic ? reader->function : name->text;
    } else if (name[1].kind == SP_TOKEN_NAME || previous == SP_ATOM_DOT || is_semantic ||
               sp_map_get(&scopes->types, sp_key(name->text, 0))) {
        return;
    } else if (is_local) {
        mention(scopes, reader->function, name->text);
    } else if (!reader->struct_depth && !reader->opens_group) {
        mention(scopes, SP_ATOM_EMPTY, name->text);
    }
}

static void read_punctuator(Reader *reader, SpAtom text)
{
    if (text == SP_ATOM_OPEN_PAREN)
        reader->parentheses++;
    else if (text == SP_ATOM_CLOSE_PAREN && reader->parentheses)
        reader->parentheses--;
    else if (text == SP_ATOM_OPEN_BRACE && reader->opens_struct)
        reader->struct_depth++;
    else if (text == SP_ATOM_OPEN_BRACE && !reader->opens_group)
        reader->body_depth++;
    else if (text == SP_ATOM_CLOSE_BRACE && reader->body_depth)
        reader->body_depth--;
    else if (text == SP_ATOM_CLOSE_BRACE && reader->struct_depth)
        reader->struct_depth--;
    if (text == SP_ATOM_OPEN_BRACE || text == SP_ATOM_SEMICOLON)
        reader->opens_struct = reader->opens_group = false;
}

static void read_first_of(Scopes *scopes, SpSet set)
{
    SpFamily *family = scopes->family;
    SpChoice point[SP_MAX_AXES];
    sp_set_first(family->space, set, point);
    scopes->read = sp_or(family->space, scopes->read, sp_set_point(family->space, point));
    SpTokens tokens = {0};
    SP_EACH (token, family->tokens)
        if (sp_set_contains(family->space, token->when, point))
            SP_PUSH(tokens, *token);
    Reader reader = {0};
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        const SpToken *token = &tokens.items[i];
        if (token->kind == SP_TOKEN_NAME)
            read_name(scopes, &reader, i ? token[-1].text : SP_ATOM_EMPTY, token);
        else
            read_punctuator(&reader, token->text);
    }
    SP_VEC_FREE(tokens);
}

static bool is_known(const Scopes *scopes, SpAtom function, SpAtom name, bool may_be_global)
{
    return sp_map_get(&scopes->known, sp_key(function, name)) ||
           (may_be_global && sp_map_get(&scopes->known, sp_key(SP_ATOM_EMPTY, name)));
}

/* Reads one permutation for each mention that none read so far has, until the name is found. */
static bool look_up(Scopes *scopes, SpAtom function, SpAtom name, bool may_be_global)
{
    SpFamily *family = scopes->family;
    SP_EACH (token, family->tokens) {
        if (token->text != name)
            continue;
        if (is_known(scopes, function, name, may_be_global))
            return true;
        SpSet when = sp_and(family->space, token->when, family->valid);
        if (when && !sp_set_meets(family->space, when, scopes->read))
            read_first_of(scopes, when);
    }
    return is_known(scopes, function, name, may_be_global);
}

/* The same name in another function, or else a near one in reach. */
static const char *suggest_variable(Scopes *scopes, SpAtom function, SpAtom name)
{
    SpFamily *family = scopes->family;
    SpArena *arena = family->arena;
    SpSuggestion suggestion = {.wanted = sp_atom_text(family->atoms, name)};
    SP_EACH (token, family->tokens) {
        if (token->kind == SP_TOKEN_NAME && sp_set_meets(family->space, token->when, family->valid))
            sp_suggest(&suggestion, sp_atom_text(family->atoms, token->text));
    }
    if (!scopes->read)
        read_first_of(scopes, family->valid);
    if (suggestion.best)
        look_up(scopes, function, sp_atom(family->atoms, suggestion.best), true);

    SpSuggestion near = {.wanted = suggestion.wanted};
    SP_EACH (known, scopes->mentions) {
        const char *text = sp_atom_text(family->atoms, known->name);
        if (known->name == name && known->function) {
            near.best =
                sp_arena_printf(arena, "%s:%s", sp_atom_text(family->atoms, known->function), text);
            break;
        }
        if (!known->function || known->function == function)
            sp_suggest(&near, text);
    }
    return sp_suggestion_text(arena, &near);
}

static const char *explain_variable(Scopes *scopes, SpAtom function, SpAtom name, bool is_qualified)
{
    SpFamily *family = scopes->family;
    const char *advice = suggest_variable(scopes, function, name);
    const char *function_text = sp_atom_text(family->atoms, function);
    SpSuggestion functions = {.wanted = function_text};
    bool has_function = !is_qualified;
    SP_EACH (known, scopes->mentions) {
        has_function |= known->function == function;
        if (known->function)
            sp_suggest(&functions, sp_atom_text(family->atoms, known->function));
    }
    if (!has_function)
        return sp_arena_printf(family->arena, "there is no function '%s'%s", function_text,
                               sp_suggestion_text(family->arena, &functions));
    return sp_arena_printf(family->arena, "'%s' is no local or parameter of '%s'%s%s",
                           sp_atom_text(family->atoms, name), function_text,
                           is_qualified ? "" : ", and no uniform or texture", advice);
}

/* A member that a uniform buffer has was joined to its name by now. */
static const char *misspelt_member(SpFamily *family, const char *name)
{
    size_t length = strcspn(name, ".");
    const SpShader *shader = family->shader;
    const char *root = sp_arena_copy(family->arena, name, length);
    for (size_t i = 0; name[length] && i < shader->uniform_buffer_count; i++) {
        const SpUniformBuffer *buffer = &shader->uniform_buffers[i];
        if (strcmp(buffer->name, root) != 0)
            continue;
        const char *rest = name + length + 1;
        SpSuggestion members = {.wanted = sp_arena_copy(family->arena, rest, strcspn(rest, ".["))};
        for (size_t member = 0; member < buffer->member_count; member++)
            sp_suggest(&members, buffer->members[member].name);
        return sp_arena_printf(family->arena, "the uniform buffer '%s' has no member '%s'%s",
                               buffer->name, members.wanted,
                               sp_suggestion_text(family->arena, &members));
    }
    return NULL;
}

static const char *misspelt_buffer(SpFamily *family, const char *root)
{
    SpSuggestion buffers = {.wanted = root};
    for (size_t i = 0; i < family->shader->uniform_buffer_count; i++)
        sp_suggest(&buffers, family->shader->uniform_buffers[i].name);
    return buffers.best ? sp_arena_printf(family->arena, "there is no uniform buffer '%s'%s", root,
                                          sp_suggestion_text(family->arena, &buffers))
                        : NULL;
}

/* Returns what is wrong with the name, or NULL. May give the wording an obstacle. */
static const char *resolve(Scopes *scopes, const char *name, SpSet within, SpWording *wording)
{
    SpFamily *family = scopes->family;
    const char *colon = memrchr(name, ':', strcspn(name, ".["));
    const char *problem = colon ? NULL : misspelt_member(family, name);
    if (problem)
        return problem;
    const char *rest = colon ? colon + 1 : name;
    SpAtom root = sp_atom_n(family->atoms, rest, strcspn(rest, ".["));
    SpAtom function = *name == ':' ? SP_ATOM_EMPTY
                      : colon      ? sp_atom_n(family->atoms, name, (size_t)(colon - name))
                                   : sp_atom(family->atoms, family->shader->entry);
    if (!colon && look_up(scopes, SP_ATOM_EMPTY, root, false) &&
        look_up(scopes, function, root, false)) {
        if (!scopes->typed.program)
            scopes->typed = sp_typed_family(family, family->valid);
        sp_find_rivals(&scopes->typed, within, sp_atom_text(family->atoms, root), wording);
    }
    /* A source that breaks off lacks names, and that is the fault to report. */
    if (look_up(scopes, function, root, !colon) || sp_map_get(&scopes->types, sp_key(root, 0)) ||
        !sp_minus(family->space, family->valid, sp_faults_failed(&family->faults, family->space)))
        return NULL;
    if (*name == ':')
        return sp_arena_printf(family->arena, "there is no global '%s'",
                               sp_atom_text(family->atoms, root));
    if (!colon && strchr(name, '.'))
        problem = misspelt_buffer(family, sp_atom_text(family->atoms, root));
    return problem ? problem : explain_variable(scopes, function, root, colon);
}

static bool takes_expression(const SpClaimPlan *claim, size_t phrase)
{
    if (phrase != SP_PHRASE_VALUE)
        return phrase == SP_PHRASE_GIVEN;
    return claim->contract ? claim->contract->claim == SP_CLAIM_EQUALS : claim->read->value != NULL;
}

static void refuse(const SpSubject *subject, const SpClaimPlan *claim, size_t phrase,
                   const char *problem, SpDiags *diags)
{
    SpDiag *error =
        sp_diag(diags, SP_SETUP_ERROR, claim->place, "'%s' of '%s' %s %s: %s", claim->name,
                subject->family->shader->name, phrase == SP_PHRASE_GIVEN ? "is given" : "names",
                claim->texts.items[phrase], problem);
    error->shader = sp_arena_strdup(sp_diags_arena(diags), subject->family->shader->name);
}

/* A phrase is wrong only if it is so in every wording. */
static const char *resolve_phrase(Scopes *scopes, SpClaimPlan *claim, size_t index)
{
    SpFamily *family = scopes->family;
    const char *written = claim->texts.items[index], *first_problem = NULL;
    if (!takes_expression(claim, index) && sp_is_expression(family, written))
        return "a name is a variable with members and a swizzle, as in GBuffer.CustomData.rgb, "
               "and not an expression";
    bool has_meaning = false;
    SP_EACH (wording, claim->wordings) {
        const SpPhrase *phrase = wording->phrases ? &wording->phrases[index] : &(SpPhrase){0};
        const char *problem = NULL;
        if (phrase->is_expression && !takes_expression(claim, index))
            wording->obstacle = sp_arena_printf(
                family->arena, "%s is a macro for %s, which is no name", written, phrase->text);
        else if (*written && phrase->text && !*phrase->text)
            wording->obstacle = sp_arena_printf(family->arena, "%s expands to nothing", written);
        else
            SP_EACH (name, phrase->names)
                problem = problem ?: resolve(scopes, *name, claim->when, wording);
        first_problem = first_problem ?: problem;
        has_meaning |= !problem;
    }
    return has_meaning ? NULL : first_problem;
}

bool sp_resolve_names(SpSubject *subject, SpDiags *diags)
{
    Scopes scopes = {.family = subject->family};
    bool is_sound = true;
    SP_EACH (claim, subject->claims) {
        for (size_t i = 0; i < claim->texts.count; i++) {
            const char *problem = resolve_phrase(&scopes, claim, i);
            if (problem)
                refuse(subject, claim, i, problem, diags);
            is_sound &= !problem;
        }
    }
    SP_VEC_FREE(scopes.mentions);
    sp_map_free(&scopes.known);
    sp_map_free(&scopes.types);
    if (scopes.typed.program)
        sp_typed_family_free(&scopes.typed);
    return is_sound;
}

/* Whether some token spells each member in the name; those that are swizzles need none. */
static bool members_are_spelt(SpFamily *family, const char *name)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        size_t length = strspn(dot + 1, SP_NAME_LETTERS);
        SpAtom member = sp_atom_n(family->atoms, dot + 1, length);
        bool is_spelt = strspn(dot + 1, "rgba") == length || strspn(dot + 1, "xyzw") == length;
        SP_EACH (token, family->tokens)
            is_spelt |= token->text == member;
        if (!is_spelt)
            return false;
    }
    return true;
}

bool sp_confirm_name(const SpSubject *subject, const SpClaimPlan *claim, SpDiags *diags)
{
    if (!*claim->texts.items[SP_PHRASE_VALUE] && !*claim->texts.items[SP_PHRASE_GIVEN])
        return true;
    const SpAnswer *wrong = NULL;
    SP_EACH (case_, claim->cases) {
        const SpFacts *facts = subject->facts[case_->class_index];
        if (!facts || *facts->obstacle)
            continue;
        const SpAnswer *answer = &facts->answers[case_->answer];
        if (answer->name_state == SP_NAME_FOUND)
            return true;
        if (!wrong &&
            (answer->name_state == SP_NAME_NO_MEMBER || answer->name_state == SP_NAME_MISUSED))
            wrong = answer;
    }
    /* Permutations that were not compiled may have the member. */
    SpFamily *family = subject->family;
    SpSet compiled = sp_minus(family->space, family->selected, subject->uncompiled);
    size_t phrase = wrong && wrong->blames_given ? SP_PHRASE_GIVEN : SP_PHRASE_VALUE;
    if (!wrong ||
        (wrong->name_state == SP_NAME_NO_MEMBER && sp_minus(family->space, claim->when, compiled) &&
         members_are_spelt(family, claim->texts.items[phrase])))
        return true;
    refuse(subject, claim, phrase, wrong->name_problem, diags);
    return false;
}
