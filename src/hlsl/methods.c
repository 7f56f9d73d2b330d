/* The methods of textures, buffers, streams and ray queries. */
#include "hlsl/checker.h"

static unsigned texture_receivers(const HlslObject *texture)
{
    if (texture->shape == SHAPE_SUBPASS)
        return 1U << (texture->is_multisampled ? ON_SUBPASS_MS : ON_SUBPASS);
    if (texture->is_multisampled)
        return 1U << ON_TEXTURE | 1U << ON_MULTISAMPLED;
    if (texture->is_writable || texture->shape == SHAPE_BUFFER)
        return 1U << ON_TEXTURE | 1U << ON_UNMIPPED;
    return 1U << ON_TEXTURE | 1U << ON_SAMPLED |
           (unsigned)(texture->shape != SHAPE_3D) << ON_COMPARED |
           (unsigned)(texture->shape != SHAPE_CUBE) << ON_MIPPED |
           (unsigned)(texture->shape == SHAPE_2D || texture->shape == SHAPE_CUBE) << ON_GATHERED;
}

/* A bit for each HlslReceiver that the object is. */
static unsigned receivers_of(const HlslObject *object)
{
    switch (object->kind) {
    case OBJECT_TEXTURE:
        return texture_receivers(object);
    case OBJECT_STRUCTURED_BUFFER:
        return 1U << ON_STRUCTURED | 1U << ON_ELEMENTS |
               (unsigned)object->is_writable << ON_COUNTED;
    case OBJECT_APPEND_BUFFER:
        return 1U << ON_ELEMENTS | 1U << ON_APPEND;
    case OBJECT_CONSUME_BUFFER:
        return 1U << ON_ELEMENTS | 1U << ON_CONSUME;
    case OBJECT_BYTE_BUFFER:
        return 1U << ON_BYTES | (unsigned)object->is_writable << ON_RW_BYTES;
    default:
        return object->kind == OBJECT_STREAM      ? 1U << ON_STREAM
               : object->kind == OBJECT_RAY_QUERY ? 1U << ON_QUERY
                                                  : 0;
    }
}

static const HlslIntrinsic *find_method(HlslChecker *c, const HlslType *type, HlslName name)
{
    const char *text = sp_as_utf8(c->arena, hlsl_text(c, name.name));
    unsigned receivers = receivers_of(type->object);
    SpSuggestion suggestion = {.wanted = text};
    for (int is_suggesting = 0; is_suggesting < 2; is_suggesting++) {
        for (int id = HLSL_FIRST_METHOD; id < HLSL_INTRINSIC_COUNT; id++) {
            const HlslIntrinsic *method = &hlsl_intrinsics[id];
            if (receivers >> method->receiver & 1 && is_suggesting)
                sp_suggest(&suggestion, method->name);
            else if (receivers >> method->receiver & 1 && !strcmp(method->name, text))
                return method;
        }
    }
    if (receivers >> ON_GATHERED & 1 &&
        (sp_starts_with(text, "GatherCmp") || !strcmp(text, "GatherRaw")))
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, name.position, "'%s' has no counterpart in Vulkan",
                    text);
    else
        hlsl_report(c, HLSL_FAULT_NAME, name.position, "a '%s' has no method '%s'%s",
                    HLSL_NAME(type), text, sp_suggestion_text(c->arena, &suggestion));
    return NULL;
}

/* What a byte buffer loads or stores; NULL after an error. */
static const HlslType *byte_element(HlslChecker *c, const HlslIntrinsic *method, HlslName name,
                                    HlslExprs values)
{
    const HlslType *type = hlsl_scalar(HLSL_UINT);
    if (name.arguments.count == 1 && !name.arguments.items[0].is_value)
        type = name.arguments.items[0].type;
    else if (method->id == RW_BYTES_Store && values.count == 2)
        type = hlsl_content(c, hlsl_concrete(values.items[1]))->type;
    if (!hlsl_check_complete(c, type, name.position))
        return NULL;
    if (!type->holds_object && type->kind <= TYPE_STRUCT &&
        (type->kind != TYPE_ARRAY || type->length))
        return type;
    hlsl_error(c, name.position, "a byte buffer cannot hold a '%s'", HLSL_NAME(type));
    return NULL;
}

/* A sample's offset must be a constant, so one that an axis picks is read once for each value. */
static void split_on_offset(HlslChecker *c, HlslForm form, HlslExprs values)
{
    bool samples =
        form.intrinsic->receiver == ON_SAMPLED || form.intrinsic->receiver == ON_COMPARED;
    for (size_t i = 0; c->options.is_for_lifting && samples && i < values.count; i++)
        if (hlsl_is_numeric(form.parameters[i].type) && form.parameters[i].type->scalar == HLSL_INT)
            hlsl_evaluate(c, values.items[i]);
}

HlslExpr *hlsl_call_method(HlslChecker *c, HlslExpr *object, HlslName name, HlslExprs values)
{
    const HlslIntrinsic *method = find_method(c, object->type, name);
    SP_EACH (value, values)
        method = hlsl_is_poison(*value) ? NULL : method;
    if (!method)
        return hlsl_poison(c, name.position);
    bool is_template = method->id == BYTES_Load || method->id == RW_BYTES_Store;
    if (name.has_arguments &&
        (!is_template || name.arguments.count != 1 || name.arguments.items[0].is_value))
        return hlsl_error(c, name.position, "'%s' takes %s in angle brackets", method->name,
                          is_template ? "one type" : "nothing");
    const HlslType *element =
        is_template ? byte_element(c, method, name, values) : object->type->element;
    if (is_template && !element)
        return hlsl_poison(c, name.position);
    HlslForm form;
    uint64_t cost;
    if (hlsl_match_intrinsic(c, method, object->type, element, values, &form, &cost)) {
        split_on_offset(c, form, values);
        return hlsl_call_intrinsic(c, form, object, values, name.position);
    }
    hlsl_error(c, name.position, "no form of '%s::%s' takes (%s)", object->type->object->name,
               method->name, hlsl_describe_values(c, values));
    hlsl_note_forms(c, method, object->type, name.position);
    return hlsl_poison(c, name.position);
}
