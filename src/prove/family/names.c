/* From a NAME to what it stands for in each permutation. */
#include "prove/family/shader.h"

#include <string.h>

typedef struct {
    LiftedShader *shader;
    FamilyName name;
} Search;

static uint32_t count_lanes(const HlslType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * count_lanes(type->element);
    uint32_t count = hlsl_is_numeric(type) ? hlsl_lanes(type) : 0;
    if (type->kind == TYPE_STRUCT)
        SP_EACH (slot, type->record->slots)
            count += count_lanes((*slot)->type);
    return count;
}

static void add_meaning(Search *search, FamilyMeaning meaning)
{
    if (meaning.when)
        SP_ARENA_PUSH(search->shader->arena, search->name.meanings, meaning);
}

static bool take_swizzle(FamilyMeaning *meaning, const char *letters)
{
    const HlslType *type = meaning->type;
    size_t length = strlen(letters);
    const char *alphabet = strspn(letters, "rgba") == length ? "rgba" : "xyzw";
    unsigned size = hlsl_is_object(type, OBJECT_TEXTURE) ? 4
                    : type->kind <= TYPE_VECTOR          ? type->columns
                                                         : 0;
    if (!length || length > 4 || strspn(letters, alphabet) != length)
        return false;
    for (size_t i = 0; i < length; i++) {
        meaning->swizzle[i] = (uint8_t)(strchr(alphabet, letters[i]) - alphabet);
        if (meaning->swizzle[i] >= size)
            return false;
    }
    meaning->swizzle_length = (uint8_t)length;
    return true;
}

static void follow(Search *search, FamilyMeaning meaning, const char *rest);

/* Gives the permutations that lack the member. */
static SpSet follow_member(Search *search, FamilyMeaning whole, const char *rest)
{
    SpSpace *space = search->shader->space;
    size_t length = strcspn(rest + 1, ".[");
    SpSet lacking = whole.when;
    FamilyMeaning member = whole;
    SP_EACH (item, whole.type->record->slots) {
        const HlslVariable *field = *item;
        if (!field->bit_width && strlen(field->name) == length &&
            !memcmp(field->name, rest + 1, length)) {
            member.when = sp_and(space, whole.when, field->when);
            member.type = field->type;
            member.label = whole.label ? sp_arena_printf(search->shader->arena, "%s.%s",
                                                         whole.label, field->name)
                                       : NULL;
            follow(search, member, rest + 1 + length);
            lacking = sp_minus(space, lacking, field->when);
        }
        member.offset += count_lanes(field->type);
    }
    return lacking;
}

/* A path that is not understood here keeps the whole variable, without a type. */
static void follow(Search *search, FamilyMeaning meaning, const char *rest)
{
    const HlslType *type = meaning.type;
    char *end = NULL;
    unsigned long index = *rest == '[' ? strtoul(rest + 1, &end, 10) : 0;
    if (hlsl_is_object(type, OBJECT_CONSTANT_BUFFER) && *rest)
        type = meaning.type = type->element;
    if (*rest == '.' && type->kind == TYPE_STRUCT) {
        meaning.when = follow_member(search, meaning, rest);
    } else if (end && end > rest + 1 && *end == ']' && type->kind == TYPE_ARRAY &&
               index < type->length) {
        meaning.type = type->element;
        meaning.offset += (uint32_t)index * count_lanes(type->element);
        meaning.label = NULL;
        follow(search, meaning, end + 1);
        return;
    } else if (!*rest || (*rest == '.' && take_swizzle(&meaning, rest + 1))) {
        add_meaning(search, meaning);
        return;
    }
    add_meaning(search,
                (FamilyMeaning){meaning.when, meaning.holder, .is_input = meaning.is_input});
}

static void add_variable(Search *search, FamilyMeaning meaning, const char *rest)
{
    SpSpace *space = search->shader->space;
    FamilyName *name = &search->name;
    meaning.when = sp_and(space, meaning.when, search->shader->when);
    name->ambiguous = sp_or(space, name->ambiguous, sp_and(space, name->known, meaning.when));
    if (meaning.holder && meaning.holder->is_in_loop)
        name->ambiguous = sp_or(space, name->ambiguous, meaning.when);
    name->known = sp_or(space, name->known, meaning.when);
    follow(search, meaning, rest);
}

static void find_holders(Search *search, const char *function, const char *rest)
{
    LiftedShader *shader = search->shader;
    const HlslFunction *entry = shader->lifted->entry;
    SP_EACH (holder, shader->trace.variables) {
        const HlslVariable *variable = holder->variable;
        bool is_in_reach = function ? !strcmp(holder->function->name, function) &&
                                          variable->storage != STORAGE_STATIC
                                    : holder->function == entry;
        if (!is_in_reach || strcmp(variable->name, search->name.root) != 0)
            continue;
        bool is_input = holder->function == entry && variable->storage == STORAGE_PARAMETER &&
                        variable->qualifiers & QUALIFIER_IN;
        SpSet runs = sp_find_possible(shader, sp_meaning_exists(&shader->machine,
                                                                &(FamilyMeaning){.holder = holder}))
                         .holds;
        add_variable(search,
                     (FamilyMeaning){sp_and(shader->space, variable->when, runs), holder, is_input,
                                     variable->type, .label = variable->name},
                     rest);
    }
}

static void find_input(Search *search, const HlslVariable *variable, const char *rest)
{
    if (!strcmp(variable->name, search->name.root))
        add_variable(
            search,
            (FamilyMeaning){variable->when, NULL, true, variable->type, .label = variable->name},
            rest);
}

FamilyName sp_find_family_name(LiftedShader *shader, const char *text)
{
    const char *colon = memrchr(text, ':', strcspn(text, ".[")), *start = colon ? colon + 1 : text;
    size_t length = strcspn(start, ".[");
    Search search = {shader, {.root = sp_arena_copy(shader->arena, start, length)}};
    find_holders(&search, colon ? sp_arena_copy(shader->arena, text, (size_t)(colon - text)) : NULL,
                 start + length);
    for (size_t i = 0; (!colon || *text == ':') && i < shader->source->globals.count; i++) {
        const HlslVariable *global = shader->source->globals.items[i];
        if (global->is_block)
            SP_EACH (field, global->type->element->record->fields)
                find_input(&search, *field, start + length);
        else if (global->storage != STORAGE_STATIC)
            find_input(&search, global, start + length);
    }
    return search.name;
}

Term sp_meaning_exists(const Machine *machine, const FamilyMeaning *meaning)
{
    if (!meaning->holder || !meaning->holder->ran)
        return ALWAYS;
    const Lane *flag = machine->entities[meaning->holder->ran].final;
    return flag ? flag->term : NEVER;
}

bool sp_meaning_lanes(const Machine *machine, const FamilyMeaning *meaning, TermList *lanes)
{
    const SpTracedVariable *holder = meaning->holder;
    const Lane *held = holder && holder->id ? machine->entities[holder->id].final : NULL;
    if (!held)
        return false;
    uint32_t count =
        meaning->swizzle_length ?: count_lanes(meaning->type ?: holder->variable->type);
    for (uint32_t i = 0; i < count; i++)
        SP_PUSH(*lanes,
                held[meaning->offset + (meaning->swizzle_length ? meaning->swizzle[i] : i)].term);
    return true;
}

SpSet sp_family_name_exists(SpFamilyProver *prover, const char *text)
{
    SpSet found = SP_NONE;
    SP_EACH (shader, prover->shaders) {
        FamilyName name = (*shader)->when ? sp_find_family_name(*shader, text) : (FamilyName){0};
        SP_EACH (meaning, name.meanings)
            if (meaning->type)
                found = sp_or(prover->space, found, meaning->when);
    }
    return found;
}
