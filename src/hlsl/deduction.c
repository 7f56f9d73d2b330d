/* A template's arguments, from the types of a call or the arguments of an instance. The tokens of
 * the declaration are matched against the type, so no type ever has to stand for "unknown". What
 * cannot be matched deduces nothing, and is judged once the instance has been read. */
#include "hlsl/checker.h"

typedef struct {
    HlslChecker *c;
    const HlslTemplate *template_;
    HlslArguments found;
    uint64_t given; /* a bit for each of the first arguments that was written out */
    bool is_weak;   /* a literal, which gives way to what other arguments say */
    bool conflicts;
} Deduction;

static void match_item(Deduction *deduction, HlslArgument argument);

/* The count if the token is no parameter. */
static size_t parameter_at(const HlslTemplate *template_, const HlslToken *token)
{
    size_t i = 0;
    while (i < template_->parameters.count &&
           (token->code != CODE_NAME || template_->parameters.items[i].name != token->text))
        i++;
    return i;
}

static void bind(Deduction *deduction, size_t index, HlslArgument argument)
{
    HlslArgument *known = &deduction->found.items[index];
    if (!known->type)
        *known = argument;
    else if (!deduction->is_weak && !(index < 64 && deduction->given >> index & 1))
        deduction->conflicts |=
            argument.is_value ? known->value.u != argument.value.u : known->type != argument.type;
}

static HlslArgument number(uint64_t value)
{
    return (HlslArgument){.type = hlsl_scalar(HLSL_UINT), .is_value = true, .value.u = value};
}

/* What `type` has in angle brackets, if it is an instance of that name. */
static HlslArguments arguments_of(HlslChecker *c, const HlslType *type, SpAtom name)
{
    HlslArguments arguments = {0};
    const char *text = hlsl_text(c, name);
    bool is_object = type->kind == TYPE_OBJECT;
    for (const HlslType *at = type; at && at->kind == TYPE_STRUCT; at = at->record->base)
        if (at->record->instance && at->record->instance->of->name == name)
            return at->record->instance->arguments;
    if (is_object && !strcmp(text, type->object->name)) {
        if (type->element)
            HLSL_PUSH(c, arguments, (HlslArgument){.type = type->element});
        HLSL_PUSH(c, arguments, number(type->length));
    } else if (hlsl_is_numeric(type) &&
               !strcmp(text, type->kind == TYPE_MATRIX ? "matrix" : "vector")) {
        HLSL_PUSH(c, arguments, (HlslArgument){.type = hlsl_scalar(type->scalar)});
        if (type->kind == TYPE_MATRIX)
            HLSL_PUSH(c, arguments, number(type->rows));
        HLSL_PUSH(c, arguments, number(type->columns));
    }
    return arguments;
}

static void match_list(Deduction *deduction, HlslArguments arguments)
{
    HlslChecker *c = deduction->c;
    size_t index = 0;
    hlsl_take(c);
    hlsl_nest(c);
    do {
        HlslContext start = c->now;
        if (index < arguments.count && arguments.items[index].type)
            match_item(deduction, arguments.items[index]);
        index++;
        c->now = start;
        hlsl_skip_item(c);
    } while (hlsl_accept(c, CODE_COMMA));
}

/* What an alias template must be given to stand for the type. Some may stay unknown. */
static HlslArguments arguments_of_alias(HlslChecker *c, const HlslTemplate *alias,
                                        const HlslType *type)
{
    size_t count = alias->parameters.count;
    Deduction deduction = {.c = c,
                           .template_ = alias,
                           .found = {SP_NEW(c->arena, HlslArgument, count + 1), count, count}};
    HlslContext outer = c->now;
    hlsl_enter_template(c, alias, (HlslArguments){0}, alias->rest_at);
    hlsl_take(c);
    match_item(&deduction, (HlslArgument){.type = type});
    c->now = outer;
    return deduction.found;
}

/* Past a type and the name that it declares. False if a member of a template stands in it. */
static bool skip_type(HlslChecker *c)
{
    bool is_plain = true;
    for (bool follows_arguments = false;;) {
        HlslCode code = hlsl_peek(c)->code;
        is_plain &= !(follows_arguments && code == CODE_SCOPE);
        follows_arguments = code == CODE_LESS;
        if (follows_arguments)
            hlsl_skip_arguments(c);
        else if (code == CODE_NAME || code == CODE_SCOPE || code >= CODE_STRUCT)
            hlsl_take(c);
        else
            return is_plain;
    }
}

static void match_item(Deduction *deduction, HlslArgument argument)
{
    HlslChecker *c = deduction->c;
    const HlslTemplate *template_ = deduction->template_;
    size_t none = template_->parameters.count;
    if (argument.is_value) {
        size_t index = parameter_at(template_, hlsl_take(c));
        HlslCode next = hlsl_peek(c)->code;
        if (index != none && (next == CODE_COMMA || next == CODE_GREATER ||
                              next == CODE_SHIFT_RIGHT || next == CODE_CLOSE_BRACKET))
            bind(deduction, index, argument);
        return;
    }
    hlsl_parse_qualifiers(c);
    HlslContext start = c->now;
    if (!skip_type(c))
        return;
    for (; hlsl_is_next(c, CODE_OPEN_BRACKET); argument.type = argument.type->element) {
        HlslContext bracket = c->now;
        if (argument.type->kind != TYPE_ARRAY)
            return;
        hlsl_take(c);
        match_item(deduction, number(argument.type->length));
        c->now = bracket;
        hlsl_skip_brackets(c);
    }
    c->now = start;
    while (hlsl_ahead(c, 1) == CODE_SCOPE && parameter_at(template_, hlsl_peek(c)) == none &&
           hlsl_take(c))
        hlsl_take(c);
    const HlslToken *token = hlsl_take(c);
    const HlslSymbol *named = hlsl_is_next(c, CODE_LESS) ? hlsl_find(c, token->text) : NULL;
    if (named && named->template_ && named->template_->is_alias)
        match_list(deduction, arguments_of_alias(c, named->template_, argument.type));
    else if (hlsl_is_next(c, CODE_LESS))
        match_list(deduction, arguments_of(c, argument.type, token->text));
    else if (parameter_at(template_, token) != none && !hlsl_is_next(c, CODE_SCOPE))
        bind(deduction, parameter_at(template_, token), argument);
}

static void skip_attributes(HlslChecker *c)
{
    while (hlsl_is_next(c, CODE_OPEN_BRACKET))
        hlsl_skip_brackets(c);
}

/* To the next parameter or argument; false after the last. */
static bool skip_to_next(HlslChecker *c)
{
    do
        hlsl_skip_item(c);
    while (hlsl_accept(c, CODE_ASSIGN));
    return hlsl_accept(c, CODE_COMMA);
}

static void match_parameters(Deduction *deduction, const HlslExprs *values)
{
    HlslChecker *c = deduction->c;
    c->now.at = deduction->template_->rest_at;
    hlsl_take(c);
    SP_EACH (value, *values) {
        const HlslType *type = (*value)->type;
        bool is_literal = hlsl_is_numeric(type) && hlsl_is_literal(type->scalar);
        skip_attributes(c);
        HlslContext start = c->now;
        if (is_literal)
            type = hlsl_with_scalar(type, type->scalar == HLSL_LITERAL_INT ? HLSL_INT : HLSL_FLOAT);
        if (is_literal == deduction->is_weak)
            match_item(deduction, (HlslArgument){.type = type});
        c->now = start;
        if (!skip_to_next(c))
            return;
    }
}

bool hlsl_deduce_from_call(HlslChecker *c, const HlslTemplate *template_, const HlslExprs *values,
                           HlslArguments found)
{
    Deduction deduction = {.c = c, .template_ = template_, .found = found};
    HlslContext outer = c->now;
    for (size_t i = 0; i < found.count && i < 64; i++)
        deduction.given |= (uint64_t)(found.items[i].type != NULL) << i;
    hlsl_enter_template(c, template_, (HlslArguments){0}, template_->rest_at);
    match_parameters(&deduction, values);
    deduction.is_weak = true;
    match_parameters(&deduction, values);
    c->now = outer;
    return !deduction.conflicts;
}

bool hlsl_deduce_from_pattern(HlslChecker *c, const HlslTemplate *form, HlslArguments given,
                              HlslArguments found)
{
    Deduction deduction = {.c = c, .template_ = form, .found = found};
    HlslContext outer = c->now;
    hlsl_enter_template(c, form, (HlslArguments){0}, form->pattern_at);
    match_list(&deduction, given);
    c->now = outer;
    return !deduction.conflicts;
}

/* C++ compares two templates by deducing each from the other. Counting the items that are a bare
 * parameter, and then the parameters, orders the usual cases alike. */
int hlsl_specificity(HlslChecker *c, const HlslTemplate *template_)
{
    HlslContext outer = c->now;
    int bare = 0;
    hlsl_enter_template(c, template_, (HlslArguments){0},
                        template_->pattern_at ?: template_->rest_at);
    hlsl_take(c);
    do {
        skip_attributes(c);
        hlsl_parse_qualifiers(c);
        bare += parameter_at(template_, hlsl_peek(c)) != template_->parameters.count &&
                hlsl_ahead(c, 1) != CODE_OPEN_BRACKET && hlsl_ahead(c, 2) != CODE_OPEN_BRACKET;
    } while (skip_to_next(c));
    c->now = outer;
    return -256 * bare - (int)template_->parameters.count;
}
