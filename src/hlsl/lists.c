/* Lists with commas: parameters, arguments and initial values. For lifting, a list of values is
 * read once, with a set on each item. n optional items then make n picks, and not 2^n statements.
 */
#include "hlsl/checker.h"

typedef struct {
    const HlslListForm *form;
    void *list;
    SpSet after_item, after_comma; /* what each permutation read last */
} Items;

/* The comma is a unit of its own, since #if may put it with either neighbour. */
static void parse_item_or_comma(HlslChecker *c, void *context)
{
    Items *items = context;
    SpSet set = c->now.set;
    bool is_comma = hlsl_is_next(c, CODE_COMMA);
    if (is_comma != hlsl_holds(c, items->after_item))
        hlsl_expected(c, is_comma ? items->form->item_name
                                  : sp_arena_printf(c->arena, "',' or '%s'",
                                                    hlsl_spelling(items->form->closer)));
    if (is_comma)
        hlsl_take(c);
    else
        items->form->parse_item(c, items->list);
    SpSet *now = is_comma ? &items->after_comma : &items->after_item;
    SpSet *before = is_comma ? &items->after_item : &items->after_comma;
    HLSL_SET(c, *now, sp_or(c->space, *now, set));
    HLSL_SET(c, *before, sp_minus(c->space, *before, set));
}

void hlsl_parse_items(HlslChecker *c, const HlslListForm *form, void *list)
{
    Items *items = sp_arena_copy(c->arena, &(Items){form, list, SP_NONE, SP_NONE}, sizeof *items);
    hlsl_sweep_to(c, form->closer, parse_item_or_comma, items);
    hlsl_expect(c, form->closer);
    if (form->closer == CODE_CLOSE_PAREN && hlsl_holds(c, items->after_comma))
        hlsl_abandon(c, HLSL_FAULT_SYNTAX, c->now.at, "expected %s before ')'", form->item_name);
}

static void parse_value(HlslChecker *c, void *list)
{
    HlslAlternatives *values = list;
    HlslExpr *value = hlsl_parse_assignment(c);
    HLSL_KEEP(c, *values, (HlslAlternative){c->now.set, value});
}

static void parse_value_or_list(HlslChecker *c, void *list)
{
    static const HlslListForm form = {CODE_CLOSE_BRACE, "an expression", parse_value_or_list};
    if (!hlsl_accept(c, CODE_OPEN_BRACE)) {
        parse_value(c, list);
        return;
    }
    hlsl_nest(c);
    hlsl_parse_items(c, &form, list);
    c->now.nesting--;
}

HlslAlternatives hlsl_parse_varying_values(HlslChecker *c)
{
    static const HlslListForm form = {CODE_CLOSE_PAREN, "an expression", parse_value};
    HlslAlternatives *values = SP_NEW(c->arena, HlslAlternatives, 1);
    if (hlsl_is_next(c, CODE_OPEN_BRACE)) {
        parse_value_or_list(c, values);
    } else {
        hlsl_expect(c, CODE_OPEN_PAREN);
        hlsl_parse_items(c, &form, values);
    }
    return *values;
}

bool hlsl_values_vary(const HlslChecker *c, HlslAlternatives values)
{
    SP_EACH (value, values)
        if (value->when != c->now.set)
            return true;
    return false;
}

/* A literal takes its type in place, so two slots cannot share one. */
static HlslExpr *copy_literal(HlslChecker *c, HlslExpr *expr)
{
    if (!expr || !hlsl_is_numeric(expr->type) || !hlsl_is_literal(expr->type->scalar))
        return expr;
    HlslExpr *copy = sp_arena_copy(c->arena, expr, sizeof *expr);
    copy->operands = SP_NEW(c->arena, HlslExpr *, expr->count + 1);
    for (uint32_t i = 0; i < expr->count; i++)
        copy->operands[i] = copy_literal(c, expr->operands[i]);
    return copy;
}

/* The permutations whose next value goes into one slot. */
typedef struct {
    size_t slot;
    SpSet set;
} Hand;
typedef SP_VEC(Hand) Hands;

/* Each goes to the first slot from that one on that it has, or past the last. */
static void move_on(HlslChecker *c, Hands *hands, const HlslSlots *slots, Hand hand)
{
    for (; hand.set; hand.slot++) {
        SpSet here = hand.slot < slots->count
                         ? sp_and(c->space, hand.set, slots->items[hand.slot].when)
                         : hand.set;
        size_t i = 0;
        while (here && i < hands->count && hands->items[i].slot != hand.slot)
            i++;
        if (here && i == hands->count)
            HLSL_PUSH(c, *hands, (Hand){hand.slot, here});
        else if (here)
            hands->items[i].set = sp_or(c->space, hands->items[i].set, here);
        hand.set = sp_minus(c->space, hand.set, here);
        hlsl_spend_step(c);
        if (sp_space_overflowed(c->space))
            hlsl_give_up(c);
    }
}

SpSet hlsl_deal(HlslChecker *c, HlslAlternatives values, HlslSlots slots)
{
    Hands hands = {0}, moved = {0};
    SpSet overfull = SP_NONE;
    move_on(c, &hands, &slots, (Hand){0, c->now.set});
    SP_EACH (value, values) {
        moved.count = 0;
        SP_EACH (hand, hands) {
            SpSet part = sp_and(c->space, hand->set, value->when);
            move_on(c, &moved, &slots, (Hand){hand->slot, sp_minus(c->space, hand->set, part)});
            if (hand->slot == slots.count) {
                overfull = sp_or(c->space, overfull, part);
            } else if (part) {
                HlslSlot *slot = &slots.items[hand->slot];
                HLSL_PUSH(c, slot->given, (HlslAlternative){part, copy_literal(c, value->value)});
                slot->filled = sp_or(c->space, slot->filled, part);
                move_on(c, &moved, &slots, (Hand){hand->slot + 1, part});
            }
        }
        Hands spare = hands;
        hands = moved;
        moved = spare;
    }
    return overfull;
}

HlslSlots hlsl_slots_of(HlslChecker *c, HlslVariables variables)
{
    HlslSlots slots = {0};
    SP_EACH (variable, variables)
        HLSL_PUSH(c, slots, (HlslSlot){.when = sp_and(c->space, c->now.set, (*variable)->when)});
    return slots;
}

HlslSlots hlsl_deal_in_order(HlslChecker *c, HlslAlternatives values)
{
    HlslSlots slots = {0};
    while (slots.count < values.count)
        HLSL_PUSH(c, slots, (HlslSlot){.when = c->now.set});
    hlsl_deal(c, values, slots);
    while (slots.count && !hlsl_holds(c, SP_LAST(slots).filled))
        slots.count--;
    return slots;
}

HlslExprs hlsl_line_up(HlslChecker *c, HlslAlternatives values)
{
    HlslExprs row = {0};
    if (hlsl_values_vary(c, values)) {
        HlslSlots slots = hlsl_deal_in_order(c, values);
        SP_EACH (slot, slots)
            HLSL_PUSH(c, row, hlsl_pick(c, slot->given));
    } else {
        SP_EACH (value, values)
            HLSL_PUSH(c, row, value->value);
    }
    return row;
}

HlslExpr *hlsl_pick_of_slot(HlslChecker *c, const HlslSlot *slot)
{
    SpSet set = c->now.set;
    c->now.set = slot->when;
    HlslExpr *pick = slot->when ? hlsl_pick(c, slot->given) : NULL;
    c->now.set = set;
    return pick;
}
