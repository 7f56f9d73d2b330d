/* What stands in brackets before a declaration or a statement, and after a colon behind it. */
#include "hlsl/checker.h"

#include <ctype.h>

/* A letter for each argument: i an integer, f any number, s a string; capitals may be left out. */
// clang-format off
static const struct {
    const char *name, *arguments;
} known[] = {
    {"unroll", "I"}, {"loop", ""}, {"fastopt", ""}, {"allow_uav_condition", ""}, {"branch", ""},
    {"flatten", ""}, {"forcecase", ""}, {"call", ""}, {"noinline", ""}, {"numthreads", "iii"},
    {"maxvertexcount", "i"}, {"instance", "i"}, {"domain", "s"}, {"partitioning", "s"},
    {"outputtopology", "s"}, {"outputcontrolpoints", "i"}, {"patchconstantfunc", "s"},
    {"maxtessfactor", "f"}, {"earlydepthstencil", ""}, {"shader", "s"}, {"rootsignature", "s"},
    {"wavesize", "iII"}, {"waveopsincludehelperlanes", ""}, {"raypayload", ""},
    {"vk::location", "i"}, {"vk::index", "i"}, {"vk::binding", "iI"}, {"vk::counter_binding", "i"},
    {"vk::push_constant", ""}, {"vk::offset", "i"}, {"vk::constant_id", "i"}, {"vk::builtin", "s"},
    {"vk::input_attachment_index", "i"}, {"vk::image_format", "s"}, {"vk::combinedimagesampler", ""},
    {"vk::shader_record_ext", ""}, {"vk::shader_record_nv", ""}, {"vk::post_depth_coverage", ""},
    {"vk::early_and_late_tests", ""}, {"vk::depth_unchanged", ""},
    {"vk::stencil_ref_unchanged_front", ""}, {"vk::stencil_ref_greater_equal_front", ""},
    {"vk::stencil_ref_less_equal_front", ""}, {"vk::stencil_ref_unchanged_back", ""},
    {"vk::stencil_ref_greater_equal_back", ""}, {"vk::stencil_ref_less_equal_back", ""},
};
// clang-format on

const HlslAttribute *hlsl_attribute(const HlslAttribute *list, const char *name)
{
    while (list && strcmp(list->name, name) != 0)
        list = list->next;
    return list;
}

static const char *parse_attribute_name(HlslChecker *c)
{
    const char *written = hlsl_text(c, hlsl_expect_name(c));
    if (hlsl_accept(c, CODE_SCOPE))
        written = sp_arena_printf(c->arena, "%s::%s", written, hlsl_text(c, hlsl_expect_name(c)));
    return written;
}

static bool read_argument(HlslChecker *c, HlslAttribute *attribute, char kind, HlslExpr *expr)
{
    const char *what = sp_arena_printf(c->arena, "the argument of '%s'", attribute->name);
    int64_t *number = &attribute->numbers[attribute->count++];
    if (kind == 's') {
        attribute->text = expr->kind == EXPR_STRING ? expr->text : NULL;
        return attribute->text || !hlsl_error(c, expr->position, "%s must be a string", what);
    }
    if (kind == 'f')
        expr = hlsl_convert(c, expr, hlsl_scalar(HLSL_INT));
    if (!hlsl_integer(c, expr, what, number))
        return false;
    return (*number >= 0 && *number <= UINT32_MAX) ||
           !hlsl_error(c, expr->position, "%s cannot be %lld", what, (long long)*number);
}

static void report_unknown(HlslChecker *c, const HlslAttribute *attribute, const char *written)
{
    if (sp_starts_with(attribute->name, "vk::ext_") || sp_starts_with(attribute->name, "vk::spv") ||
        sp_starts_with(attribute->name, "node")) {
        hlsl_report(c, HLSL_FAULT_UNSUPPORTED, attribute->position,
                    "'%s' is not supported: the native front end has no %s", written,
                    *attribute->name == 'v' ? "inline SPIR-V" : "work graphs");
        return;
    }
    SpSuggestion suggestion = {.wanted = attribute->name};
    for (size_t i = 0; i < SP_COUNT_OF(known); i++)
        sp_suggest(&suggestion, known[i].name);
    hlsl_report(c, HLSL_FAULT_WARNING, attribute->position, "unknown attribute '%s' is ignored%s",
                written, sp_suggestion_text(c->arena, &suggestion));
}

/* attribute = identifier ("::" identifier)? ("(" arguments ")")?     NULL if it is of no use. */
static HlslAttribute *parse_attribute(HlslChecker *c)
{
    HlslAttribute *attribute = SP_NEW(c->arena, HlslAttribute, 1);
    attribute->position = hlsl_here(c);
    const char *written = parse_attribute_name(c), *kinds = NULL;
    char *name = sp_arena_strdup(c->arena, written);
    attribute->name = name;
    for (; *name; name++)
        *name = (char)tolower((unsigned char)*name);
    for (size_t i = 0; i < SP_COUNT_OF(known) && !kinds; i++)
        kinds = strcmp(known[i].name, attribute->name) ? NULL : known[i].arguments;
    if (!kinds) {
        report_unknown(c, attribute, written);
        if (hlsl_is_next(c, CODE_OPEN_PAREN))
            hlsl_skip_brackets(c);
        return NULL;
    }
    HlslExprs values =
        hlsl_is_next(c, CODE_OPEN_PAREN) ? hlsl_parse_call_arguments(c) : (HlslExprs){0};
    size_t least = strspn(kinds, "ifs"), most = strlen(kinds);
    if (values.count < least || values.count > most) {
        hlsl_error(c, attribute->position, "'%s' takes %s%zu argument%s, not %zu", written,
                   least < most ? "at most " : "", most, most == 1 ? "" : "s", values.count);
        return NULL;
    }
    for (size_t i = 0; i < values.count; i++)
        if (!read_argument(c, attribute, kinds[i], values.items[i]))
            return NULL;
    return attribute;
}

/* attributes = ("[" attribute ("," attribute)* "]" | "[[" attribute ("," attribute)* "]]")* */
const HlslAttribute *hlsl_parse_attributes(HlslChecker *c, const HlslAttribute *earlier)
{
    while (hlsl_accept(c, CODE_OPEN_BRACKET)) {
        bool is_double = hlsl_accept(c, CODE_OPEN_BRACKET);
        do {
            HlslAttribute *attribute = parse_attribute(c);
            if (attribute) {
                attribute->next = (HlslAttribute *)earlier;
                earlier = attribute;
            }
        } while (hlsl_accept(c, CODE_COMMA));
        hlsl_expect(c, CODE_CLOSE_BRACKET);
        if (is_double)
            hlsl_expect(c, CODE_CLOSE_BRACKET);
    }
    return earlier;
}

static bool read_number(const char *digits, uint32_t *number)
{
    char *end;
    unsigned long long value = strtoull(digits, &end, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*digits) && !*end && value <= INT32_MAX;
}

/* register = "(" (profile ",")? (class number ("[" offset "]")?)? (","? "space" number)? ")" */
static void parse_register(HlslChecker *c, HlslRegister *asked)
{
    HlslRegister found = {.is_given = true};
    bool has_profile = false;
    hlsl_expect(c, CODE_OPEN_PAREN);
    do {
        uint32_t position = hlsl_here(c);
        const char *word = hlsl_text(c, hlsl_expect_name(c));
        char letter = (char)tolower((unsigned char)*word);
        if (sp_starts_with(word, "space") && read_number(word + strlen("space"), &found.space))
            continue;
        if (word[1] == 's' && (!word[2] || word[2] == '_')) {
            has_profile = true;
            continue;
        }
        if (!strchr("btsuci", letter) || !read_number(word + 1, &found.number))
            hlsl_error(c, position, "'%s' is no register; write one such as t0, b1 or space2",
                       word);
        found.letter = letter;
        int64_t offset = 0;
        if (hlsl_accept(c, CODE_OPEN_BRACKET)) {
            hlsl_integer(c, hlsl_parse_expression(c), "a register's offset", &offset);
            hlsl_expect(c, CODE_CLOSE_BRACKET);
        }
        found.number += (uint32_t)offset;
    } while (hlsl_accept(c, CODE_COMMA));
    hlsl_expect(c, CODE_CLOSE_PAREN);
    if (!has_profile)
        *asked = found;
}

/* packoffset = "(" "c" number ("." component)? ")" */
static void parse_packoffset(HlslChecker *c, HlslVariable *variable)
{
    hlsl_expect(c, CODE_OPEN_PAREN);
    uint32_t position = hlsl_here(c), number = 0;
    const char *word = hlsl_text(c, hlsl_expect_name(c)), *letters = "xyzwrgba";
    const char *component = hlsl_accept(c, CODE_DOT) ? hlsl_text(c, hlsl_expect_name(c)) : "x";
    const char *found = component[1] ? NULL : strchr(letters, *component);
    hlsl_expect(c, CODE_CLOSE_PAREN);
    if (tolower((unsigned char)*word) != 'c' || !read_number(word + 1, &number) ||
        number >= HLSL_MAX_COMPONENTS || !found) {
        hlsl_error(c, position, "packoffset takes a register and a component, as in c2.y");
    } else if (!c->now.block) {
        hlsl_error(c, position, "packoffset is only for the members of a cbuffer");
    } else {
        variable->has_offset = true;
        variable->offset = number * 16 + (uint32_t)(found - letters) % 4 * 4;
    }
}

static void parse_bit_width(HlslChecker *c, HlslVariable *field)
{
    const HlslType *type = field->type;
    uint32_t position = hlsl_here(c);
    int64_t width;
    hlsl_need_version(c, position, "bit fields");
    if (!hlsl_integer(c, hlsl_parse_conditional(c), "a bit field's width", &width) ||
        type->kind == TYPE_ERROR)
        return;
    if (type->kind > TYPE_ENUM || hlsl_is_float(type->scalar))
        hlsl_error(c, position, "a bit field must be an integer or an enum, not '%s'",
                   HLSL_NAME(type));
    else if (width < 1 || width > hlsl_scalars[type->scalar].width)
        hlsl_error(c, position, "a bit field of '%s' takes 1 to %u bits", HLSL_NAME(type),
                   hlsl_scalars[type->scalar].width);
    else
        field->bit_width = (uint8_t)width;
}

static bool starts_bit_width(HlslChecker *c)
{
    const HlslToken *token = hlsl_peek(c);
    if (token->code != CODE_NAME)
        return true;
    const HlslSymbol *symbol = c->options.version >= HLSL_2021 ? hlsl_find(c, token->text) : NULL;
    return hlsl_ahead(c, 1) == CODE_SCOPE ||
           (symbol && (symbol->kind == SYMBOL_CONSTANT ||
                       (symbol->kind == SYMBOL_VARIABLE && symbol->variable->initial)));
}

static void parse_decoration(HlslChecker *c, HlslVariable *variable)
{
    if (hlsl_accept(c, CODE_REGISTER)) {
        parse_register(c, &variable->register_);
    } else if (hlsl_accept(c, CODE_PACKOFFSET)) {
        parse_packoffset(c, variable);
    } else if (variable->storage == STORAGE_FIELD && starts_bit_width(c)) {
        parse_bit_width(c, variable);
    } else {
        uint32_t position = hlsl_here(c);
        const char *word = hlsl_text(c, hlsl_expect_name(c));
        /* Which stages use a payload's field is only a hint. */
        if ((!strcmp(word, "read") || !strcmp(word, "write")) && hlsl_is_next(c, CODE_OPEN_PAREN)) {
            hlsl_skip_brackets(c);
            return;
        }
        variable->semantic = word;
        variable->semantic_position = position;
    }
}

/* decorations = (":" (register | packoffset | width | semantic))* ("<" annotation* ">")? */
void hlsl_parse_decorations(HlslChecker *c, HlslVariable *variable)
{
    while (hlsl_accept(c, CODE_COLON))
        parse_decoration(c, variable);
    if (variable->storage != STORAGE_RESOURCE || !hlsl_accept(c, CODE_LESS))
        return;
    while (!hlsl_accept(c, CODE_GREATER))
        if (hlsl_take(c)->code == CODE_END)
            hlsl_expected(c, "'>'");
}
