/* What glslang cannot compile, crashes on or gets wrong beyond repair, with a way out. */
#include "front/glslang/rewrite/rewrites.h"

#include "base/text.h"

#include <strings.h>

#define OTHER_FRONT_END "or name another compiler with the manifest's \"front_end\" key"

static const struct {
    const char *name;
    const char *next; /* the token that must follow, or NULL */
    const char *feature, *way_out;
} unsupported[] = {
    {"template", "<", "templates", "write an overload or a macro for each type"},
    {"operator", NULL, "overloaded operators", "write a named function"},
    {"interface", NULL, "interfaces", "choose the implementation with #if"},
    {"using", NULL, "'using' declarations", "write a typedef or the qualified name"},
    {"sizeof", "(", "'sizeof'", "write the size as a constant"},
    {"RayQuery", "<", "ray queries", "leave them out with #if"},
    {"RaytracingAccelerationStructure", NULL, "ray tracing", "leave it out with #if"},
    {"ResourceDescriptorHeap", "[", "descriptor heaps", "declare an array of resources"},
    {"SamplerDescriptorHeap", "[", "descriptor heaps", "declare an array of samplers"},
};

static void refuse_feature(Text *text, int at, const char *feature, const char *way_out)
{
    sp_refuse(text, at, "the built-in front end does not support %s; %s, " OTHER_FRONT_END, feature,
              way_out);
}

static void check_name(Text *text, int at)
{
    for (size_t i = 0; i < SP_COUNT_OF(unsupported); i++) {
        if (is(text, at, unsupported[i].name) && !is(text, at - 1, ".") &&
            (!unsupported[i].next || is(text, at + 1, unsupported[i].next)) &&
            (is(text, at, "operator") || !sp_last_declaration(text, word(text, at))))
            refuse_feature(text, at, unsupported[i].feature, unsupported[i].way_out);
    }
    if (is(text, at - 1, ".") && is(text, at + 1, "<") && is(text, at + 3, ">") &&
        sp_word_in(word(text, at), "Load Store"))
        refuse_feature(text, at, "typed loads and stores on a byte buffer",
                       "use Load4 or Store4 with asfloat or asuint");
    if (is(text, at + 1, ":") && is_number(text, at + 2) && is_name(text, at - 1) &&
        sp_is_struct_body(text, parent(text, at)))
        refuse_feature(text, at, "bit fields", "use shifts and masks");
}

static void check_static_local(Text *text, const Declaration *local)
{
    int end = sp_find_mark(text, local->name, ",;");
    for (int at = local->name + 1; at < end; at++) {
        bool is_value = is_name(text, at) && !is(text, at - 1, ".");
        const Declaration *used = is_value ? sp_resolve(text, at) : NULL;
        if (used && used->kind == VARIABLE && used->scope_end < text->count &&
            sp_find_qualifier(text, used, "static const") == NONE)
            refuse_feature(text, at, "a static variable that starts with a local's value",
                           "assign it in the function");
    }
}

/* Of a global. A plain `const` with a value is taken for the constant that its author meant. */
static bool is_uniform(const Text *text, const Declaration *variable)
{
    return sp_find_qualifier(text, variable, "static const groupshared") == NONE ||
           sp_find_qualifier(text, variable, "uniform") != NONE;
}

static void check_variable(Text *text, const Declaration *variable)
{
    int open = parent(text, variable->name);
    Type type = variable->type;
    bool is_local = is(text, open, "{") && sp_block_keyword(text, open) == NONE;
    if (type.dimensions && (sp_ends_with(word(text, variable->type_start), "StructuredBuffer") ||
                            (type.traits & BYTE_BUFFER)))
        refuse_feature(text, variable->name, "arrays of structured or byte buffers",
                       "declare the buffers one by one");
    if (type.dimensions && (type.traits & RESOURCE) &&
        is(text, sp_find_mark(text, variable->name, "=,;") + 1, "{"))
        refuse_feature(text, variable->name, "a list that gathers resources in an array",
                       "declare the array itself as a resource");
    if (variable->owner != NONE && (type.traits & RECORD) &&
        sp_find_qualifier(text, variable, "nointerpolation noperspective centroid sample") != NONE)
        refuse_feature(text, variable->name, "interpolation modifiers on a struct within a struct",
                       "put them on its members");
    const char *semantic = is(text, variable->name + 1, ":") ? word(text, variable->name + 2) : "";
    if (!strncasecmp(semantic, "SV_", 3) && sp_find_qualifier(text, variable, "inout") != NONE &&
        (strcasestr(semantic, "Distance") || strcasestr(semantic, "ArrayIndex")))
        refuse_feature(text, variable->name, "this system value on an inout parameter",
                       "declare an input and an output");
    if (variable->owner != NONE && (type.traits & (TEMPLATE | BYTE_BUFFER)))
        refuse_feature(text, variable->name, "a buffer as a member of a struct",
                       "pass it as a parameter");
    if (sp_word_in(word(text, variable->type_start), "sampler1D sampler2D sampler3D samplerCUBE"))
        refuse_feature(text, variable->name, "Direct3D 9 samplers",
                       "declare a texture and a SamplerState, and call Sample");
    if (open == NONE && is_uniform(text, variable) &&
        is(text, sp_find_mark(text, variable->name, "=,;"), "="))
        sp_refuse(
            text, variable->name,
            "the initialiser of the uniform '%s' is lost in SPIR-V; declare it 'static const', "
            "or remove the initialiser and set the value from the application",
            word(text, variable->name));
    if (is_local && sp_find_qualifier(text, variable, "static") != NONE &&
        sp_find_qualifier(text, variable, "const") == NONE)
        check_static_local(text, variable);
}

void sp_refuse_declarations(Text *text)
{
    SP_EACH (declaration, sp_names(text)->all)
        if (declaration->kind == VARIABLE)
            check_variable(text, declaration);
}

void sp_refuse_unsupported(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (is_name(text, at))
            check_name(text, at);
}

/* glslang notes on the variable whether a texture is sampled with comparison, so it needs one. */
static void check_sampled_texture(Text *text, int method)
{
    int start = sp_operand_start(text, method - 1);
    bool is_computed = is(text, start, "(") ? sp_range_has(text, start, method, "?")
                                            : partner(text, method - 2) == start + 1;
    if (is_computed && (sp_expression_type(text, start, method - 1).traits & TEXTURE))
        sp_refuse(text, method,
                  "glslang crashes on '%s' of a texture that a function returns or ?: chooses; "
                  "assign the texture to a local variable first, or sample in each branch",
                  word(text, method));
}

/* The parameter for an argument, if the overloads that have one agree on its direction. Its type
 * is UNKNOWN where they differ in that. */
static bool find_written_parameter(Text *text, int call, int index, Type *type, bool *is_read)
{
    bool found = false;
    const Declaration *function = sp_last_declaration(text, word(text, call));
    for (; function; function = sp_earlier_declaration(text, function)) {
        int open = function->name + 1;
        int start = function->kind == FUNCTION ? sp_argument(text, open, index) : NONE;
        const Declaration *parameter = start == NONE ? NULL : sp_next_variable(text, open, start);
        if (!parameter)
            continue;
        if (sp_find_qualifier(text, parameter, "out inout") == NONE)
            return false;
        *is_read = (!found || *is_read) && sp_find_qualifier(text, parameter, "in inout") != NONE;
        *type =
            found && type->traits != parameter->type.traits ? shapeless(UNKNOWN) : parameter->type;
        found = true;
    }
    return found;
}

/* Alike to glslang, that is, for which half is float. */
static bool are_alike(Type a, Type b)
{
    unsigned differing = a.traits ^ b.traits;
    return !sp_scalar_name(a) || !sp_scalar_name(b) ||
           (!(a.traits & ANY_REAL) == !(b.traits & ANY_REAL) &&
            !(differing & (UNSIGNED | BOOLEAN)));
}

/* Where an inout argument needs a temporary, glslang does not copy the value in. */
static void check_written_argument(Text *text, int call, int index, int start)
{
    Type parameter;
    bool is_read = false;
    if (!find_written_parameter(text, call, index, &parameter, &is_read))
        return;
    int end = sp_argument_end(text, start);
    if (is_number(text, start) && end == start + 1)
        sp_refuse(text, start, "'%s' writes to this argument, so it must be a variable",
                  word(text, call));
    if (!is_read)
        return;
    if ((sp_expression_type(text, start, start + 1).traits & TEXTURE) &&
        !(parameter.traits & (TEXTURE | UNKNOWN)) && end > start + 1)
        sp_refuse(text, start,
                  "glslang does not read a texel that is passed as inout; load it into a variable, "
                  "and store it after the call");
    if (!are_alike(parameter, sp_expression_type(text, start, end)))
        sp_refuse(text, start,
                  "glslang cannot convert an inout argument; pass a variable of the type that "
                  "'%s' declares",
                  word(text, call));
}

static void check_arguments(Text *text, int call)
{
    const Declaration *called = sp_resolve(text, call);
    if (!called || called->kind != FUNCTION || called->name == call ||
        !sp_range_has(text, called->name, partner(text, called->name + 1), "out inout"))
        return;
    for (int index = 0, at = call + 2; at < partner(text, call + 1);
         at = sp_argument_end(text, at) + 1)
        check_written_argument(text, call, index++, at);
}

/* Of such a constructor glslang reads only the first argument. */
static void check_constructor(Text *text, int at)
{
    int close = partner(text, at + 1);
    if (is_matrix(sp_type_at(text, at)) && sp_argument_end(text, at + 2) < close &&
        is_matrix(sp_argument_type(text, at + 1, 0)))
        sp_refuse(text, at,
                  "glslang cannot build a matrix from a matrix and more values; pass its rows");
}

void sp_refuse_calls(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at + 1, "(") || !is_name(text, at))
            continue;
        const char *name = word(text, at);
        check_constructor(text, at);
        if (!is(text, at - 1, "."))
            check_arguments(text, at);
        else if (is(text, at - 2, ")") &&
                 (sp_starts_with(name, "Sample") || sp_starts_with(name, "Gather")))
            check_sampled_texture(text, at);
    }
}
