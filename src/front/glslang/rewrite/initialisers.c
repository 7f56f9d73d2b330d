/* In HLSL the values of an initialiser fill one component after another, with or without inner
 * braces. glslang gives each value an element of its own, and pads that with zeros. */
#include "front/glslang/rewrite/rewrites.h"

typedef struct {
    int at, close; /* the next value, and the end of the list */
    int last_end;  /* the token after the latest value taken */
} List;

/* What is being filled: a variable or a member, less the array dimensions before `bracket`. */
typedef struct {
    Type type;
    int bracket;
} Slot;

static Slot slot_of(const Declaration *declaration)
{
    return (Slot){declaration->type, declaration->name + 1};
}

static List open_list(const Text *text, int brace)
{
    return (List){brace + 1, partner(text, brace), brace + 1};
}

static Type take_value(Text *text, List *list)
{
    int start = list->at;
    list->last_end = sp_argument_end(text, start);
    list->at = list->last_end + 1;
    return is(text, start, "{") ? shapeless(UNKNOWN)
                                : sp_expression_type(text, start, list->last_end);
}

/* Takes values until they have enough components, and gives their number. */
static int take_components(Text *text, List *list, int wanted)
{
    int count = 0;
    while (count < wanted && list->at < list->close)
        count += component_count(take_value(text, list)) ?: count ? 1 : wanted;
    return count;
}

static void fill(Text *text, List *list, Slot slot, int depth);

/* `length` is for an array, whose elements take the rest of the list if it is 0. */
static void fill_parts(Text *text, List *list, Slot slot, int length, int depth)
{
    if (slot.type.dimensions) {
        slot.type.dimensions--;
        slot.bracket = partner(text, slot.bracket) + 1;
        for (int index = 0, before = NONE;
             (index < length || !length) && list->at < list->close && list->at != before; index++) {
            before = list->at;
            fill(text, list, slot, depth + 1);
        }
    } else if (slot.type.body != NONE) {
        EACH_VARIABLE (member, text, slot.type.body) {
            if (list->at < list->close)
                fill(text, list, slot_of(member), depth + 1);
        }
    }
}

/* In a matrix's braces glslang takes each value for a row, unless all are scalars. */
static void construct_matrix(Text *text, int brace, Type matrix)
{
    List list = open_list(text, brace);
    const char *name = sp_type_name(text, matrix);
    bool are_rows = true, are_scalars = true;
    while (list.at < list.close) {
        int count = component_count(take_value(text, &list));
        if (!count)
            return;
        are_rows &= count == matrix.columns;
        are_scalars &= count == 1;
    }
    if (!is_matrix(matrix) || !name || are_rows || are_scalars)
        return;
    sp_replace(text, brace, "%s (", name);
    sp_erase(text, list.last_end, list.close);
    sp_replace(text, list.close, ")");
}

static void fill_from_braces(Text *text, int brace, Slot slot, int depth)
{
    List inner = open_list(text, brace);
    int wanted = component_count(slot.type);
    if (!wanted)
        fill_parts(text, &inner, slot, 0, depth);
    else if (take_components(text, &inner, wanted) >= wanted)
        construct_matrix(text, brace, slot.type);
    else if (depth && sp_argument_count(text, brace) > 1)
        sp_refuse(text, brace,
                  "these braces hold too few values for an element of %d components; give each "
                  "element its own",
                  wanted);
}

static void fill_aggregate(Text *text, List *list, Slot slot, int depth)
{
    List ahead = *list;
    Type given = take_value(text, &ahead);
    int length = is(text, slot.bracket, "[") ? sp_array_length(text, slot.bracket) : 0;
    bool is_whole = given.dimensions == slot.type.dimensions && given.body == slot.type.body;
    if (is_whole || (given.traits & UNKNOWN && !given.rows) || (slot.type.dimensions && !length)) {
        *list = ahead;
        return;
    }
    sp_insert(text, list->at, list->at, "{");
    fill_parts(text, list, slot, length, depth);
    sp_insert(text, list->last_end, list->last_end, "}");
}

static void fill(Text *text, List *list, Slot slot, int depth)
{
    int start = list->at;
    const char *name = sp_type_name(text, slot.type);
    if (depth > MAX_NESTING) {
        list->at = list->close;
    } else if (is(text, start, "{")) {
        fill_from_braces(text, start, slot, depth);
        take_value(text, list);
    } else if (slot.type.dimensions || (slot.type.traits & (RECORD | RESOURCE)) == RECORD) {
        fill_aggregate(text, list, slot, depth);
    } else if (!name || component_count(slot.type) == 1) {
        list->last_end = sp_argument_end(text, start);
        list->at = list->last_end + 1;
    } else if (take_components(text, list, component_count(slot.type)) ==
                   component_count(slot.type) &&
               list->last_end != sp_argument_end(text, start)) {
        sp_insert(text, start, start, "%s (", name);
        sp_insert(text, list->last_end, start, ")");
    }
}

void sp_group_initialisers(Text *text)
{
    SP_EACH (variable, sp_names(text)->all) {
        if (variable->kind != VARIABLE)
            continue;
        int at = variable->name + 1;
        while (is(text, at, "["))
            at = partner(text, at) + 1;
        if (is(text, at, "=") && is(text, at + 1, "{"))
            fill_from_braces(text, at + 1, slot_of(variable), 0);
    }
}
