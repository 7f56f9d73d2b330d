/* Structs and enums. */
#include "hlsl/checker.h"

HlslType *hlsl_new_record(HlslChecker *c, HlslTypeKind kind, const char *name, uint32_t position)
{
    HlslType *type = SP_NEW(c->arena, HlslType, 1);
    HlslRecord *record = SP_NEW(c->arena, HlslRecord, 1);
    *record = (HlslRecord){.name = name,
                           .position = position,
                           .is_unnamed = !*name,
                           .scope = hlsl_new_scope(c, SCOPE_RECORD, c->now.scope)};
    *type = (HlslType){.kind = kind, .record = record};
    record->scope->record = type;
    return type;
}

static bool shares_last_word(HlslChecker *c, const HlslRecord *record, HlslVariable *field)
{
    size_t i = field->bit_width ? record->fields.count : 0;
    while (i && !hlsl_holds(c, record->fields.items[i - 1]->when))
        i--;
    const HlslVariable *last = i ? record->fields.items[i - 1] : NULL;
    if (!last || !last->bit_width || field->type->scalar == HLSL_BOOL ||
        last->type->scalar != field->type->scalar ||
        last->bit_offset + last->bit_width + field->bit_width >
            hlsl_scalars[field->type->scalar].width)
        return false;
    field->slot = last->slot;
    field->bit_offset = last->bit_offset + last->bit_width;
    return true;
}

uint64_t hlsl_most_components(const HlslType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * hlsl_most_components(type->element);
    return (type->kind == TYPE_STRUCT ? type->record->components : hlsl_lanes(type)) ?: 1;
}

/* One that other permutations declare alike, in the same place among their fields. */
static HlslVariable *join_field(HlslChecker *c, const HlslRecord *record, const HlslVariable *field)
{
    for (size_t i = record->fields.count; c->options.is_for_lifting && i--;) {
        HlslVariable *old = record->fields.items[i];
        if (sp_set_meets(c->space, old->when, field->when))
            break;
        if (strcmp(old->name, field->name) != 0 || !hlsl_are_alike(old, field))
            continue;
        HLSL_SET(c, old->when, sp_or(c->space, old->when, field->when));
        for (HlslSymbol *symbol = hlsl_symbols_in(c, record->scope, sp_atom(c->atoms, old->name));
             symbol; symbol = symbol->previous)
            if (symbol->variable == old)
                HLSL_SET(c, symbol->when, old->when);
        return old;
    }
    return NULL;
}

HlslVariable *hlsl_add_field(HlslChecker *c, const HlslType *owner, HlslVariable *field)
{
    HlslType *type = (HlslType *)owner;
    HlslRecord *record = type->record;
    const HlslAttribute *offset = hlsl_attribute(field->attributes, "vk::offset");
    if (offset) {
        field->has_offset = true;
        field->offset = (uint32_t)offset->numbers[0];
    }
    HlslVariable *joined = join_field(c, record, field);
    if (joined)
        return joined;
    field->owner = type;
    if (!shares_last_word(c, record, field)) {
        field->slot = (uint32_t)record->slots.count;
        HLSL_KEEP(c, record->slots, field);
    }
    HLSL_KEEP(c, record->fields, field);
    HLSL_SET(c, record->components, record->components + hlsl_most_components(field->type));
    HLSL_SET(c, type->holds_object, type->holds_object || field->type->holds_object);
    type->depth = field->type->depth >= type->depth ? field->type->depth + 1 : type->depth;
    if (type->depth > HLSL_MAX_TYPE_DEPTH)
        hlsl_pass_limit(c, field->position, "the nesting of types", HLSL_MAX_TYPE_DEPTH);
    if (record->components > HLSL_MAX_COMPONENTS)
        hlsl_pass_limit(c, field->position, "the number of this struct's components",
                        HLSL_MAX_COMPONENTS);
    SpAtom name = sp_atom(c->atoms, field->name);
    /* A cbuffer's fields are declared in the scope around it. */
    if (name && (c->now.scope == record->scope || !field->position))
        hlsl_declare(
            c, record->scope, name,
            (HlslSymbol){.kind = SYMBOL_FIELD, .position = field->position, .variable = field});
    return field;
}

/* member = attributes (";" | alias | template | specifiers declarators) */
static void parse_member(HlslChecker *c, void *unused)
{
    (void)unused;
    const HlslAttribute *attributes = hlsl_parse_attributes(c, NULL);
    if (hlsl_accept(c, CODE_SEMICOLON) || hlsl_parse_alias(c))
        return;
    if (hlsl_is_next(c, CODE_TEMPLATE))
        hlsl_parse_template(c);
    else
        hlsl_parse_declarators(c, hlsl_parse_specifiers_after(c, attributes), NULL);
}

/* bases = ":" specifiers ("," specifiers)*      Interfaces bring nothing. */
static void parse_bases(HlslChecker *c, const HlslType *type)
{
    do {
        hlsl_accept_word(c, "public");
        HlslSpecifiers base = hlsl_parse_specifiers(c);
        if (!hlsl_check_complete(c, base.type, base.position))
            continue;
        if (base.type->kind != TYPE_STRUCT) {
            hlsl_error(c, base.position, "only a struct can be a base, not '%s'",
                       HLSL_NAME(base.type));
        } else if (!base.type->record->is_interface && type->record->base) {
            hlsl_error(c, base.position, "a struct can have only one base");
        } else if (!base.type->record->is_interface) {
            HLSL_SET(c, type->record->base, base.type);
            hlsl_add_field(c, type,
                           hlsl_new_variable(c, "", base.type, STORAGE_FIELD, base.position));
        }
    } while (hlsl_accept(c, CODE_COMMA));
}

/* A method sees all of its struct, and of the structs around that. */
static void check_methods(HlslChecker *c, size_t first)
{
    for (size_t i = first; i < c->unread_methods.count; i++)
        hlsl_check_body(c, c->unread_methods.items[i], 0);
    HLSL_SET(c, c->unread_methods.count, first);
}

void hlsl_parse_struct_body(HlslChecker *c, const HlslType *type)
{
    HlslRecord *record = type->record;
    size_t first_method = c->unread_methods.count;
    if (hlsl_accept(c, CODE_COLON))
        parse_bases(c, type);
    HlslContext outer = c->now;
    hlsl_expect(c, CODE_OPEN_BRACE);
    hlsl_nest(c);
    c->now.scope = record->scope;
    c->now.block = NULL;
    c->now.function = NULL;
    c->now.declares_counters = false;
    hlsl_parse_list(c, CODE_CLOSE_BRACE, parse_member, NULL);
    HLSL_SET(c, record->complete, sp_or(c->space, record->complete, outer.set));
    outer.at = c->now.at;
    c->now = outer;
    if (outer.scope->kind != SCOPE_RECORD)
        check_methods(c, first_method);
}

static const HlslType *declare_record(HlslChecker *c, HlslTypeKind kind, SpAtom name,
                                      uint32_t position)
{
    const HlslType *type = hlsl_new_record(c, kind, hlsl_text(c, name), position);
    if (name)
        hlsl_declare(c, c->now.scope, name,
                     (HlslSymbol){.kind = SYMBOL_TYPE, .position = position, .type = type});
    return type;
}

/* One that was only announced, in this very scope. */
static const HlslType *find_announced(HlslChecker *c, const HlslScope *scope, SpAtom name)
{
    for (const HlslSymbol *old = hlsl_symbols_in(c, scope, name); old; old = old->previous)
        if (old->kind == SYMBOL_TYPE && old->type->kind == TYPE_STRUCT && hlsl_holds(c, old->when))
            return hlsl_holds(c, old->type->record->complete) ? NULL : old->type;
    return NULL;
}

/* struct = ("struct" | "class" | "interface") attributes declared-name? (bases? "{" member* "}")?
 */
const HlslType *hlsl_parse_struct(HlslChecker *c)
{
    bool is_interface = hlsl_take(c)->code == CODE_INTERFACE;
    hlsl_parse_attributes(c, NULL);
    HlslContext at_name = c->now;
    HlslName name = {.position = hlsl_here(c)};
    if (hlsl_is_next(c, CODE_NAME))
        name = hlsl_parse_declared_name(c);
    if (name.name && !hlsl_is_next(c, CODE_OPEN_BRACE) && !hlsl_is_next(c, CODE_COLON)) {
        c->now = at_name;
        name = hlsl_parse_name(c);
        if (name.type)
            return name.type;
        /* One that is only mentioned is announced in the namespace. */
        c->now.scope =
            hlsl_is_next(c, CODE_SEMICOLON) ? at_name.scope : hlsl_namespace_of(at_name.scope);
        const HlslType *announced = declare_record(c, TYPE_STRUCT, name.name, name.position);
        c->now.scope = at_name.scope;
        return announced;
    }
    const HlslType *type = find_announced(c, name.scope ?: c->now.scope, name.name)
                               ?: declare_record(c, TYPE_STRUCT, name.name, name.position);
    type->record->is_interface = is_interface;
    hlsl_parse_struct_body(c, type);
    return type;
}

/* enumerator = identifier ("=" conditional)? */
static void parse_enumerators(HlslChecker *c, HlslType *type, bool is_fixed)
{
    HlslScope *outer = c->now.scope;
    c->now.scope = type->record->scope;
    for (int64_t next = 0; !hlsl_is_next(c, CODE_CLOSE_BRACE);
         next = (int64_t)((uint64_t)next + 1)) {
        HlslSymbol symbol = {.kind = SYMBOL_CONSTANT, .position = hlsl_here(c), .type = type};
        SpAtom name = hlsl_expect_name(c);
        if (hlsl_accept(c, CODE_ASSIGN))
            hlsl_integer(c, hlsl_parse_conditional(c), "an enumerator", &next);
        symbol.value = hlsl_convert_value((HlslValue){.i = next}, HLSL_INT64, type->scalar);
        if (!is_fixed && (next > UINT32_MAX || next < INT32_MIN))
            hlsl_error(c, symbol.position, "%lld does not fit an 'int'; give the enum a wider type",
                       (long long)next);
        hlsl_declare(c, c->now.scope, name, symbol);
        if (!type->record->is_scoped)
            hlsl_declare(c, outer, name, symbol);
        if (!hlsl_accept(c, CODE_COMMA))
            break;
    }
    c->now.scope = outer;
    hlsl_expect(c, CODE_CLOSE_BRACE);
}

/* enum = "enum" ("class" | "struct")? identifier? (":" specifiers)? ("{" enumerators "}")? */
const HlslType *hlsl_parse_enum(HlslChecker *c)
{
    hlsl_take(c);
    bool is_scoped = hlsl_accept(c, CODE_CLASS) || hlsl_accept(c, CODE_STRUCT);
    uint32_t position = hlsl_here(c);
    SpAtom name = hlsl_is_next(c, CODE_NAME) ? hlsl_expect_name(c) : 0;
    bool is_fixed = hlsl_accept(c, CODE_COLON);
    const HlslType *base = is_fixed ? hlsl_parse_specifiers(c).type : hlsl_scalar(HLSL_INT);
    if (base->kind != TYPE_SCALAR || hlsl_is_float(base->scalar)) {
        if (base->kind != TYPE_ERROR)
            hlsl_error(c, position, "an enum's type must be an integer, not '%s'", HLSL_NAME(base));
        base = hlsl_scalar(HLSL_INT);
    }
    bool has_body = hlsl_accept(c, CODE_OPEN_BRACE);
    const HlslSymbol *old = name ? hlsl_find(c, name) : NULL;
    bool is_known = old && old->kind == SYMBOL_TYPE && old->type->kind == TYPE_ENUM &&
                    (!has_body || !old->type->record->scope->names.count);
    HlslType *type =
        (HlslType *)(is_known ? old->type : declare_record(c, TYPE_ENUM, name, position));
    if (!is_known) {
        type->scalar = base->scalar;
        type->rows = type->columns = 1;
        type->record->is_scoped = is_scoped;
    }
    if (has_body)
        parse_enumerators(c, type, is_fixed);
    return type;
}
