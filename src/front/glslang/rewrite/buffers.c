/* Buffers, whose methods glslang does not check as it does other calls. */
#include "front/glslang/rewrite/rewrites.h"

#include "base/text.h"
#include "hlsl/layout.h"

enum { MAX_WORDS = 1 << 20 };

typedef struct {
    int start; /* of the buffer */
    int name, open, close;
    Type buffer;
} Call;

static bool stands_alone(Text *text, Call call)
{
    if (is(text, call.close + 1, ";") && is(text, parent(text, call.name), "{"))
        return true;
    sp_refuse(text, call.name, "call '%s' of this buffer as a statement of its own",
              word(text, call.name));
    return false;
}

/* The value comes last. glslang would evaluate it again for each word, between the stores. */
static void store_from_variable(Text *text, Call call)
{
    int value = sp_argument(text, call.open, 1);
    if (value == NONE || !stands_alone(text, call))
        return;
    sp_insert(text, call.start, call.name, "{ uint shaderperm_address =");
    sp_erase(text, call.start, call.open + 1);
    sp_replace(text, value - 1,
               "; uint%s shaderperm_words =", word(text, call.name) + strlen("Store"));
    sp_replace(text, call.close, ";");
    sp_copy(text, call.close + 1, call.start, call.open + 1);
    sp_replace(text, call.close + 1, "shaderperm_address , shaderperm_words ) ; }");
}

/* glslang leaves the values unconverted. A signed one asks for a signed comparison, which the
 * buffer's unsigned words cannot give. */
static void convert_atomic_values(Text *text, Call call)
{
    const char *name = word(text, call.name);
    int count = strstr(name, "Compare") ? 2 : 1;
    for (int index = 1, at; index <= count && (at = sp_argument(text, call.open, index)) != NONE;
         index++) {
        unsigned traits = sp_argument_type(text, call.open, index).traits;
        bool is_signed =
            !(traits & (UNSIGNED | UNKNOWN)) && (traits & INTEGER || is(text, at, "-"));
        if (is_signed && sp_word_in(name, "InterlockedMin InterlockedMax"))
            sp_refuse(text, at,
                      "glslang compares the words of a byte buffer as unsigned; cast the value to "
                      "uint, or use a RWStructuredBuffer<int>");
        sp_wrap(text, at, sp_argument_end(text, at), "uint (", ")");
    }
}

/* The struct as glslang is given it, without bases. */
static const HlslType *flattened(Text *text, const HlslType *type)
{
    if (!hlsl_is_aggregate(type))
        return type;
    HlslType *flat = SP_NEW(text->arena, HlslType, 1);
    *flat = *type;
    if (type->kind == TYPE_ARRAY) {
        flat->element = flattened(text, type->element);
        return flat;
    }
    flat->record = SP_NEW(text->arena, HlslRecord, 1);
    HlslVariables fields = sp_flat_fields(text->tree, type);
    SP_EACH (field, fields) {
        HlslVariable *slot = SP_NEW(text->arena, HlslVariable, 1);
        *slot = **field;
        slot->type = flattened(text, slot->type);
        SP_ARENA_PUSH(text->arena, flat->record->slots, slot);
    }
    return flat;
}

/* The one that the module will be given, or 0 where glslang has the same. */
static uint32_t mended_stride(Text *text, Call call)
{
    const HlslExpr *typed = sp_call_at(text, call.name);
    const HlslType *element = typed ? typed->operands[0]->type->element : NULL;
    if (!element || element->kind != TYPE_STRUCT || hlsl_most_components(element) > MAX_WORDS)
        return 0;
    HlslLayouts layouts = {.arena = text->arena};
    element = flattened(text, element);
    uint64_t size = hlsl_layout(&layouts, element, RULE_RELAXED_430, false).size;
    bool differs = size != hlsl_layout(&layouts, element, RULE_STD430, false).size;
    hlsl_layouts_free(&layouts);
    return differs ? (uint32_t)size : 0;
}

static void adjust_result(Text *text, Call call, int start, const char *adjustment)
{
    if (start == NONE || !stands_alone(text, call))
        return;
    if (sp_has_effects(text, start, call.close))
        sp_refuse(text, start, "give GetDimensions a plain variable here");
    sp_insert(text, call.start, call.name, "{");
    sp_insert(text, call.close + 1, call.name, ";");
    sp_copy(text, call.close + 1, start, call.close);
    sp_replace(text, call.close + 1, "%s ; }", adjustment);
}

/* glslang counts a byte buffer's words, and measures a struct by GLSL's rules. */
static void correct_dimensions(Text *text, Call call)
{
    uint32_t stride = mended_stride(text, call);
    if (call.buffer.traits & BYTE_BUFFER)
        adjust_result(text, call, sp_argument(text, call.open, 0), "*= 4");
    else if (stride)
        adjust_result(text, call, sp_argument(text, call.open, 1),
                      sp_arena_printf(text->arena, "= %u", stride));
}

void sp_rewrite_buffer_methods(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at - 1, ".") || !is(text, at + 1, "("))
            continue;
        const char *name = word(text, at);
        int start = sp_operand_start(text, at - 1);
        Call call = {start, at, at + 1, partner(text, at + 1),
                     sp_expression_type(text, start, at - 1)};
        bool holds_bytes = call.buffer.traits & BYTE_BUFFER;
        if ((call.buffer.traits & (BYTE_BUFFER | TEMPLATE)) && !strcmp(name, "GetDimensions"))
            correct_dimensions(text, call);
        else if (holds_bytes && sp_word_in(name, "Store2 Store3 Store4"))
            store_from_variable(text, call);
        else if (holds_bytes && sp_starts_with(name, "Interlocked"))
            convert_atomic_values(text, call);
    }
}

static void provide_copy(Text *text, const Declaration *buffer, int after)
{
    const char *name = word(text, buffer->name), *type = word(text, buffer->type_start + 2);
    bool is_array = buffer->type.dimensions;
    sp_insert(text, after, buffer->name, "%s shaderperm_copy_%s (%s ) { %s shaderperm_copy ;", type,
              name, is_array ? " uint shaderperm_index" : "", type);
    EACH_VARIABLE (member, text, buffer->type.body)
        sp_insert(text, after, buffer->name, "shaderperm_copy . %s = %s%s . %s ;",
                  word(text, member->name), name, is_array ? " [ shaderperm_index ]" : "",
                  word(text, member->name));
    sp_insert(text, after, buffer->name, "return shaderperm_copy ; }");
}

/* To glslang a ConstantBuffer<T> is no T. A copy member by member is, and leaves the buffer's name
 * and layout alone. */
void sp_copy_constant_buffers(Text *text)
{
    SpMap has_copy = {0};
    for (int at = 0; at < text->count; at++) {
        if (!is_name(text, at) || !(is_mark(text, at - 1, "(,=?:") || is(text, at - 1, "return")))
            continue;
        int last = is(text, at + 1, "[") ? partner(text, at + 1) : at;
        const Declaration *buffer = is_mark(text, last + 1, ",);:") ? sp_resolve(text, at) : NULL;
        if (!buffer || buffer->name == at || !is(text, buffer->type_start, "ConstantBuffer") ||
            buffer->kind != VARIABLE || buffer->type.body == NONE ||
            parent(text, buffer->name) != NONE || buffer->type.dimensions != (last > at))
            continue;
        sp_replace(text, at, "shaderperm_copy_%s%s", word(text, at), last > at ? "" : " ( )");
        if (last > at) {
            sp_replace(text, at + 1, "(");
            sp_replace(text, last, ")");
        }
        SpHash key = sp_key((uint64_t)buffer->name, 0);
        if (!sp_map_get(&has_copy, key))
            provide_copy(text, buffer, sp_find_mark(text, buffer->name, ";") + 1);
        sp_map_put(&has_copy, key, 1);
    }
    sp_map_free(&has_copy);
}

/* glslang turns the members of T itself into uniforms, also in a variable of that type. So each
 * buffer gets a type of its own. */
void sp_separate_buffer_types(Text *text)
{
    SP_EACH (buffer, sp_names(text)->all) {
        int type = buffer->type_start + 2, body = buffer->type.body;
        if (body == NONE || buffer->name != type + 2 || parent(text, type) != NONE ||
            !sp_word_in(word(text, buffer->type_start), "ConstantBuffer TextureBuffer"))
            continue;
        int start = sp_statement_start(text, type);
        sp_insert(text, start, type, "struct shaderperm_type_%s", word(text, buffer->name));
        sp_copy(text, start, body, partner(text, body) + 1);
        sp_insert(text, start, type, ";");
        sp_replace(text, type, "shaderperm_type_%s", word(text, buffer->name));
    }
}
