/* The values of a macro after the last line. */
#include "explain/explainer.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    SP_VEC(SpMacroValue) list;
    SpMap by_text;
    SpSet rest; /* has no value yet */
} Values;

static void add_value(SpExplainer *explainer, Values *values, SpMacroValue value)
{
    SpSpace *space = explainer->family->space;
    value.when = sp_and(space, value.when, values->rest);
    if (!value.when)
        return;
    values->rest = sp_minus(space, values->rest, value.when);
    const char *text = value.text ? value.text : "";
    SpHash key = sp_hash_field(sp_key(value.kind, 0), "text", text, strlen(text));
    uint64_t equal = sp_map_get(&values->by_text, key);
    if (equal) {
        SpSet *when = &values->list.items[equal - 1].when;
        *when = sp_or(space, *when, value.when);
    } else {
        SP_PUSH(values->list, value);
        sp_map_put(&values->by_text, key, values->list.count);
    }
}

static int by_number(const void *first, const void *second)
{
    const SpIfValue *a = first, *b = second;
    bool a_negative = !a->is_unsigned && (int64_t)a->bits < 0,
         b_negative = !b->is_unsigned && (int64_t)b->bits < 0;
    if (a_negative != b_negative)
        return a_negative ? -1 : 1;
    return (a->bits > b->bits) - (a->bits < b->bits);
}

static void add_integers(SpExplainer *explainer, SpAtom name, Values *values)
{
    SpIfValues integers = {0};
    sp_integer_values(&explainer->history, name, values->rest, &integers);
    SP_SORT(integers, by_number);
    SP_EACH (integer, integers) {
        const char *text =
            integer->is_unsigned
                ? sp_arena_printf(explainer->arena, "%" PRIu64, integer->bits)
                : sp_arena_printf(explainer->arena, "%" PRId64, (int64_t)integer->bits);
        add_value(explainer, values, (SpMacroValue){SP_VALUE_INTEGER, text, integer->when});
    }
    SP_VEC_FREE(integers);
}

/* Where the expansions are too many to list, the definition stands for them. */
static void add_texts(SpExplainer *explainer, SpAtom name, Values *values)
{
    SpFamily *family = explainer->family;
    size_t count;
    const SpMeaning *meanings = sp_family_meanings(family, name, &count);
    SpSet plain = SP_NONE;
    for (size_t i = 0; i < count; i++)
        if (!meanings[i].definition->function_like)
            plain = sp_or(family->space, plain, meanings[i].when);
    SpSpellings spellings = {0};
    if (sp_set_meets(family->space, plain, values->rest) &&
        sp_family_spellings(family, sp_atom_text(family->atoms, name), &spellings)) {
        SP_EACH (spelling, spellings)
            add_value(explainer, values,
                      (SpMacroValue){SP_VALUE_TEXT, sp_atom_text(family->atoms, spelling->text),
                                     sp_and(family->space, spelling->when, plain)});
    }
    SP_VEC_FREE(spellings);
    for (size_t i = 0; i < count; i++) {
        const SpDefinition *definition = meanings[i].definition;
        size_t length = definition->body_count;
        const SpToken *tokens = definition->function_like
                                    ? sp_written_definition(definition, &length)
                                    : definition->body;
        add_value(explainer, values,
                  (SpMacroValue){definition->function_like ? SP_VALUE_FUNCTION : SP_VALUE_TEXT,
                                 sp_explainer_spell(explainer, NULL, tokens, length),
                                 meanings[i].when});
    }
}

const SpMacroValue *sp_explain_values(SpExplainer *explainer, const char *macro, size_t *count)
{
    SpAtom name = sp_atom(explainer->family->atoms, macro);
    Values values = {.rest = explainer->family->selected};
    add_integers(explainer, name, &values);
    add_texts(explainer, name, &values);
    add_value(explainer, &values, (SpMacroValue){SP_VALUE_UNDEFINED, NULL, SP_ALL});
    *count = values.list.count;
    const SpMacroValue *list =
        *count ? sp_arena_copy(explainer->arena, values.list.items, *count * sizeof *list) : NULL;
    SP_VEC_FREE(values.list);
    sp_map_free(&values.by_text);
    return list;
}
