/* An instance of a template is its tokens, read in a scope where the parameters name the arguments.
 */
#include "hlsl/checker.h"

#include "base/buf.h"

typedef struct {
    const HlslTemplate *template_;
    HlslArguments arguments;
    /* Of a specialisation: what its pattern must come to. */
    const HlslTemplate *primary;
    HlslArguments wanted;
    HlslFunction *function;
} Trial;

void hlsl_enter_template(HlslChecker *c, const HlslTemplate *template_, HlslArguments arguments,
                         uint32_t at)
{
    c->now = (HlslContext){.at = at,
                           .set = c->now.set,
                           .scope = hlsl_new_scope(c, SCOPE_TEMPLATE, template_->scope),
                           .nesting = c->now.nesting,
                           .instance_depth = c->now.instance_depth + 1,
                           .request = c->now.request,
                           .attempt = c->now.attempt};
    if (c->now.instance_depth > HLSL_MAX_INSTANCE_DEPTH)
        hlsl_pass_limit(c, template_->position, "the nesting of templates",
                        HLSL_MAX_INSTANCE_DEPTH);
    for (size_t i = 0; i < arguments.count && i < template_->parameters.count; i++) {
        const HlslArgument *argument = &arguments.items[i];
        if (argument->type && template_->parameters.items[i].name)
            hlsl_declare(c, c->now.scope, template_->parameters.items[i].name,
                         (HlslSymbol){.kind = argument->is_value ? SYMBOL_CONSTANT : SYMBOL_TYPE,
                                      .when = SP_ALL,
                                      .position = template_->position,
                                      .type = argument->type,
                                      .value = argument->value});
    }
}

static HlslArguments blank_arguments(HlslChecker *c, const HlslTemplate *template_,
                                     HlslArguments given)
{
    size_t count = template_->parameters.count;
    HlslArguments arguments = {SP_NEW(c->arena, HlslArgument, count + 1), count, count};
    for (size_t i = 0; i < given.count && i < count; i++)
        arguments.items[i] = given.items[i];
    return arguments;
}

/* Fills in the defaults, and gives each value its parameter's type. */
static bool complete_arguments(HlslChecker *c, const HlslTemplate *template_,
                               HlslArguments arguments, uint32_t position)
{
    HlslContext outer = c->now;
    for (size_t i = 0; i < arguments.count; i++) {
        const HlslTemplateParameter *parameter = &template_->parameters.items[i];
        HlslArgument *argument = &arguments.items[i];
        const HlslType *type = NULL;
        if (parameter->is_value) {
            hlsl_enter_template(c, template_, arguments, parameter->type_at);
            type = hlsl_parse_specifiers(c).type;
            c->now = outer;
        }
        if (!argument->type && parameter->default_at) {
            hlsl_enter_template(c, template_, arguments, parameter->default_at);
            c->now.ends_at_greater = true;
            *argument = hlsl_parse_argument(c);
            c->now = outer;
        }
        if (!argument->type || argument->is_value != parameter->is_value)
            return !hlsl_error(c, position, "'%s' needs a %s as its argument %zu",
                               hlsl_text(c, template_->name),
                               parameter->is_value ? "constant" : "type", i + 1);
        if (argument->type->kind == TYPE_ERROR || (type && type->kind == TYPE_ERROR))
            return false;
        if (type && (type->kind > TYPE_ENUM || hlsl_is_float(type->scalar)))
            return !hlsl_error(c, parameter->type_at + 1,
                               "a template's value must be an integer, not a '%s'",
                               HLSL_NAME(type));
        if (type)
            *argument = (HlslArgument){
                .type = type,
                .is_value = true,
                .value = hlsl_convert_value(argument->value, HLSL_INT64, type->scalar)};
    }
    return true;
}

static void **instances_for(HlslChecker *c, const HlslTemplate *template_, HlslArguments arguments)
{
    SpHash key = sp_key((uintptr_t)template_, 0);
    SP_EACH (argument, arguments) {
        uint64_t words[] = {(uintptr_t)argument->type, argument->value.u};
        key = sp_hash_field(key, "", words, sizeof words);
    }
    return hlsl_list_at(c, key);
}

static HlslInstance *find_instance(HlslChecker *c, const HlslTemplate *template_,
                                   HlslArguments arguments)
{
    HlslInstance *instance = *instances_for(c, template_, arguments);
    while (instance && !hlsl_holds(c, instance->when))
        instance = instance->previous;
    return instance;
}

static HlslInstance *add_instance(HlslChecker *c, const HlslTemplate *template_,
                                  HlslArguments arguments)
{
    void **head = instances_for(c, template_, arguments);
    HlslInstance *instance = SP_NEW(c->arena, HlslInstance, 1);
    *instance = (HlslInstance){
        .of = template_, .arguments = arguments, .when = c->now.set, .previous = *head};
    HLSL_SET(c, *head, instance);
    return instance;
}

static const char *name_instance(HlslChecker *c, const HlslTemplate *template_,
                                 HlslArguments arguments)
{
    enum { LONGEST = 200 };
    SpBuf text = {0};
    sp_buf_printf(&text, "%s<", hlsl_text(c, template_->name));
    SP_EACH (argument, arguments) {
        sp_buf_puts(&text, argument == arguments.items ? "" : ", ");
        if (argument->is_value)
            sp_buf_printf(&text, "%lld", (long long)argument->value.i);
        else
            sp_buf_puts(&text, text.size < LONGEST ? HLSL_NAME(argument->type) : "...");
    }
    sp_buf_putc(&text, '>');
    return sp_buf_finish(&text, c->arena);
}

static void try_pattern(HlslChecker *c, void *context)
{
    const Trial *trial = context;
    if (!complete_arguments(c, trial->template_, trial->arguments, 0))
        return;
    hlsl_enter_template(c, trial->template_, trial->arguments, trial->template_->pattern_at);
    HlslArguments pattern = hlsl_parse_arguments(c);
    if (pattern.count < trial->wanted.count) {
        pattern = blank_arguments(c, trial->primary, pattern);
        if (!complete_arguments(c, trial->primary, pattern, 0))
            return;
    }
    bool is_same = pattern.count == trial->wanted.count;
    for (size_t i = 0; is_same && i < pattern.count; i++) {
        const HlslArgument *a = &pattern.items[i], *b = &trial->wanted.items[i];
        is_same =
            a->is_value == b->is_value &&
            (a->is_value ? hlsl_convert_value(a->value, HLSL_INT64, b->type->scalar).u == b->value.u
                         : a->type == b->type);
    }
    if (!is_same)
        hlsl_error(c, 0, "the pattern differs");
}

/* The declaration to read, and its own arguments. */
static Trial choose_form(HlslChecker *c, const HlslTemplate *primary, HlslArguments arguments)
{
    Trial best = {.template_ = primary, .arguments = arguments};
    for (size_t i = 0; i < primary->forms.count; i++) {
        const HlslTemplate *form = primary->forms.items[i];
        if (form->is_member || !form->has_body || !hlsl_holds(c, form->when))
            continue;
        if (!form->pattern_at) {
            best.template_ = best.template_->pattern_at ? best.template_ : form;
            continue;
        }
        Trial trial = {form, blank_arguments(c, form, (HlslArguments){0}), primary, arguments,
                       NULL};
        if (hlsl_deduce_from_pattern(c, form, arguments, trial.arguments) &&
            hlsl_try(c, try_pattern, &trial) &&
            (!best.template_->pattern_at ||
             hlsl_specificity(c, form) > hlsl_specificity(c, best.template_)))
            best = trial;
    }
    return best;
}

static void define_members(HlslChecker *c, HlslInstance *instance)
{
    HlslContext outer = c->now;
    while (instance->forms_read < instance->of->forms.count) {
        const HlslTemplate *form = instance->of->forms.items[instance->forms_read];
        HLSL_SET(c, instance->forms_read, instance->forms_read + 1);
        if (!form->is_member || !hlsl_holds(c, form->when))
            continue;
        hlsl_enter_template(c, form, instance->arguments, form->start_at);
        hlsl_parse_declaration(c, NULL);
        c->now = outer;
    }
}

static void read_struct(HlslChecker *c, HlslInstance *instance, const char *name)
{
    Trial form = choose_form(c, instance->of, instance->arguments);
    hlsl_enter_template(c, form.template_, form.arguments, form.template_->rest_at);
    HlslType *type = hlsl_new_record(c, TYPE_STRUCT, name, form.template_->position);
    type->record->instance = instance;
    instance->type = type;
    hlsl_declare(
        c, c->now.scope, instance->of->name,
        (HlslSymbol){.kind = SYMBOL_TYPE, .type = type, .template_ = (HlslTemplate *)instance->of});
    instance->forms_read = form.template_->pattern_at ? SIZE_MAX : 0;
    if (!form.template_->has_body)
        return;
    hlsl_parse_struct_body(c, type);
    define_members(c, instance);
}

static bool take_arguments(HlslChecker *c, const HlslTemplate *template_, HlslArguments *arguments,
                           uint32_t position)
{
    size_t most = template_->parameters.count;
    if (arguments->count > most)
        return !hlsl_error(c, position, "'%s' takes %zu argument%s, not %zu",
                           hlsl_text(c, template_->name), most, most == 1 ? "" : "s",
                           arguments->count);
    *arguments = blank_arguments(c, template_, *arguments);
    return complete_arguments(c, template_, *arguments, position);
}

const HlslSymbol *hlsl_instantiate_variable(HlslChecker *c, const HlslTemplate *template_,
                                            HlslArguments arguments, uint32_t position)
{
    if (!take_arguments(c, template_, &arguments, position))
        return NULL;
    HlslInstance *instance = find_instance(c, template_, arguments);
    if (instance)
        return instance->variable;
    HlslContext outer = c->now;
    HlslRequest request = {name_instance(c, template_, arguments), position, outer.request};
    c->now.request = &request;
    Trial form = choose_form(c, template_, arguments);
    hlsl_enter_template(c, form.template_, form.arguments, form.template_->start_at);
    HlslSpecifiers specifiers = hlsl_parse_specifiers(c);
    /* The name is not its template's, which its own value may use. */
    c->now.at = form.template_->name_end;
    HlslName name = {.name = sp_atom(c->atoms, request.name), .position = form.template_->position};
    hlsl_parse_variable(c, specifiers, name, NULL);
    instance = add_instance(c, template_, arguments);
    instance->variable = hlsl_symbols_in(c, c->now.scope, name.name);
    c->now = outer;
    return instance->variable;
}

const HlslType *hlsl_instantiate_type(HlslChecker *c, const HlslTemplate *template_,
                                      HlslArguments arguments, uint32_t position)
{
    if (!take_arguments(c, template_, &arguments, position))
        return &hlsl_error_type;
    HlslInstance *instance = find_instance(c, template_, arguments);
    if (instance)
        return instance->type ?: &hlsl_error_type;
    HlslContext outer = c->now;
    HlslRequest request = {name_instance(c, template_, arguments), position, outer.request};
    c->now.request = &request;
    const HlslType *type;
    if (template_->is_alias) {
        hlsl_enter_template(c, template_, arguments, template_->rest_at);
        hlsl_expect(c, CODE_ASSIGN);
        type = hlsl_parse_dimensions(c, hlsl_parse_specifiers(c).type);
    } else {
        instance = add_instance(c, template_, arguments);
        read_struct(c, instance, request.name);
        type = instance->type;
    }
    c->now = outer;
    return type;
}

static void **instance_of(HlslChecker *c, const HlslFunction *function)
{
    return hlsl_list_at(c, sp_key((uintptr_t)function, 0));
}

static void try_signature(HlslChecker *c, void *context)
{
    Trial *trial = context;
    const HlslTemplate *template_ = trial->template_;
    if (!complete_arguments(c, template_, trial->arguments, 0))
        return;
    HlslInstance *instance = find_instance(c, template_, trial->arguments);
    if (!instance) {
        hlsl_enter_template(c, template_, trial->arguments, template_->start_at);
        HlslSpecifiers specifiers = hlsl_parse_specifiers_after(c, hlsl_parse_attributes(c, NULL));
        HlslFunction *function = hlsl_parse_signature(c, specifiers, hlsl_parse_declared_name(c));
        if (hlsl_is_next(c, CODE_OPEN_BRACE)) {
            function->body_at = hlsl_here(c) - 1;
            function->definition = function;
        }
        instance = add_instance(c, template_, trial->arguments);
        instance->function = function;
        *instance_of(c, function) = instance;
    }
    trial->function = instance->function;
}

/* As in C++, an error in the signature only rules the template out. */
HlslFunction *hlsl_instantiate_function(HlslChecker *c, const HlslTemplate *template_,
                                        HlslArguments given, const HlslExprs *values)
{
    Trial trial = {.template_ = template_, .arguments = blank_arguments(c, template_, given)};
    bool fits = given.count <= template_->parameters.count &&
                hlsl_deduce_from_call(c, template_, values, trial.arguments) &&
                hlsl_try(c, try_signature, &trial);
    return fits ? trial.function : NULL;
}

static bool is_same_function(HlslChecker *c, const HlslFunction *a, const HlslFunction *b)
{
    return a->owner == b->owner && hlsl_namespace_of(a->scope) == hlsl_namespace_of(b->scope) &&
           a->result.type == b->result.type && hlsl_have_same_parameters(c, a, b);
}

/* Which later template defines an earlier one shows only in their instances. */
static void find_definition(HlslChecker *c, HlslFunction *function)
{
    const HlslInstance *instance = *instance_of(c, function);
    if (function->owner && function->owner->record->instance)
        define_members(c, (HlslInstance *)function->owner->record->instance);
    for (size_t i = 0; instance && !function->definition && i < c->defined_templates.count; i++) {
        const HlslTemplate *later = c->defined_templates.items[i];
        if (later->name != instance->of->name ||
            later->parameters.count != instance->arguments.count || !hlsl_holds(c, later->when))
            continue;
        Trial trial = {.template_ = later,
                       .arguments = blank_arguments(c, later, instance->arguments)};
        if (!hlsl_try(c, try_signature, &trial) || !is_same_function(c, function, trial.function))
            continue;
        if (!trial.function->body)
            HLSL_SET(c, trial.function->self, function->self);
        HLSL_SET(c, function->definition, trial.function->definition);
    }
}

static bool check_instance(HlslChecker *c, HlslFunction *function, uint32_t position)
{
    if (!function->definition)
        find_definition(c, function);
    if (function->definition)
        hlsl_check_body(c, function->definition, position);
    return function->definition != NULL;
}

void hlsl_ask_for_body(HlslChecker *c, HlslFunction *function, uint32_t position)
{
    if (!check_instance(c, function, position))
        HLSL_KEEP(c, c->awaited, (HlslAwaited){function, position, c->now.set});
}

void hlsl_check_awaited(HlslChecker *c, SpAtom name)
{
    for (size_t i = 0, count = c->awaited.count; i < count; i++) {
        HlslAwaited call = c->awaited.items[i];
        hlsl_spend_step(c);
        if (!strcmp(call.function->name, hlsl_text(c, name)) && hlsl_holds(c, call.when))
            check_instance(c, call.function, call.position);
    }
}
