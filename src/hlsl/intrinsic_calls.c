/* Fitting arguments to the signatures of intrinsics.h. */
#include "hlsl/checker.h"

enum { MAX_WORDS = 12 };

/* One type of a signature. */
typedef struct {
    char text[16];
    bool is_out, is_in_place, is_optional;
} Word;

typedef struct {
    HlslChecker *c;
    const HlslIntrinsic *intrinsic;
    const HlslType *object, *element;
    HlslExprs values;
    Word words[MAX_WORDS]; /* the result first */
    size_t count, least;   /* of parameters */
    const HlslType *generic;
} Fitting;

static bool has_parameter(const Fitting *fitting, const char *word)
{
    const HlslObject *object = fitting->object ? fitting->object->object : NULL;
    if (object && object->is_combined && (!strcmp(word, "sampler") || !strcmp(word, "comparer")))
        return false;
    return !object || object->shape != SHAPE_CUBE || strcmp(word, "offset") != 0;
}

/* Returns where the next form starts, or NULL. */
static const char *read_form(Fitting *fitting, const char *at)
{
    bool is_optional = false;
    size_t count = 0;
    fitting->least = 0;
    for (; *at != ')'; at++) {
        is_optional |= *at == '[';
        at += *at == '[';
        Word word = {.is_out = *at == '>', .is_in_place = *at == '&', .is_optional = is_optional};
        at += word.is_out || word.is_in_place;
        size_t length = strcspn(at, "(,)");
        memcpy(word.text, at, length);
        at += length;
        if (has_parameter(fitting, word.text)) {
            fitting->least += count && !is_optional;
            fitting->words[count++] = word;
        }
        if (*at == ')')
            break;
    }
    fitting->count = count - 1;
    return at[1] == ';' ? at + 2 : NULL;
}

static bool is_generic(const char *word)
{
    return strchr("TVMS", *word) && (!word[1] || (word[1] >= '1' && word[1] <= '4'));
}

static bool takes_shape(const char *word)
{
    return (is_generic(word) && *word != 'S') || sp_ends_with(word, "*");
}

/* What T's components are for arguments that have `given` in common; false if they cannot be. */
static bool allow_scalar(HlslGeneric generic, HlslScalar given, HlslScalar *scalar)
{
    bool is_real = hlsl_is_float(given),
         is_plain_integer = hlsl_is_integer(given) && !hlsl_scalars[given].is_minimum;
    unsigned width = hlsl_is_literal(given) ? 32 : hlsl_scalars[given].width;
    HlslScalar as_real = is_real                     ? given
                         : given == HLSL_LITERAL_INT ? HLSL_LITERAL_FLOAT
                                                     : HLSL_FLOAT;
    const HlslScalar answers[] = {
        [GENERIC_NONE] = given,
        [GENERIC_ANY] = given,
        [GENERIC_NUMBER] = given == HLSL_BOOL ? HLSL_FLOAT : given,
        [GENERIC_FLOAT] = given == HLSL_DOUBLE ? HLSL_FLOAT : as_real,
        [GENERIC_REAL] = as_real,
        [GENERIC_FLOAT32] = HLSL_FLOAT,
        [GENERIC_DOUBLE] = HLSL_DOUBLE,
        [GENERIC_INTEGER] = is_plain_integer ? given : HLSL_INT,
        [GENERIC_UNSIGNED] = hlsl_integer_scalar(width, true),
        [GENERIC_UINT] = HLSL_UINT,
        [GENERIC_BOOL] = HLSL_BOOL,
        [GENERIC_BITS16] = hlsl_is_literal(given) ? (is_real ? HLSL_FLOAT16 : HLSL_UINT16) : given,
        [GENERIC_BITS32] = given == HLSL_BOOL ? HLSL_UINT : given,
        [GENERIC_ATOMIC] = given,
    };
    *scalar = answers[generic];
    if (generic == GENERIC_BITS16 || generic == GENERIC_BITS32)
        return width == (generic == GENERIC_BITS16 && !hlsl_is_literal(given) ? 16 : 32);
    return generic == GENERIC_DOUBLE ? given == HLSL_DOUBLE
                                     : generic != GENERIC_UNSIGNED || hlsl_is_integer(given);
}

/* A literal stays one only where the result is of its type, and so can settle it. */
static HlslScalar settle_literal(const Fitting *fitting, HlslScalar scalar)
{
    if (!hlsl_is_literal(scalar) || is_generic(fitting->words[0].text))
        return scalar;
    const HlslExpr *first = fitting->values.items[0];
    bool is_large = first->kind == EXPR_CONSTANT && first->value.i > INT32_MAX;
    return scalar == HLSL_LITERAL_FLOAT ? HLSL_FLOAT : is_large ? HLSL_UINT : HLSL_INT;
}

/* Scalars spread, and the others are cut to the smallest. */
static const HlslType *meet(const HlslType *shape, const HlslType *type)
{
    if (!shape || shape->kind <= TYPE_ENUM)
        return type;
    if (type->kind <= TYPE_ENUM)
        return shape;
    unsigned rows = shape->rows < type->rows ? shape->rows : type->rows;
    unsigned columns = shape->columns < type->columns ? shape->columns : type->columns;
    return shape->kind != type->kind    ? NULL
           : shape->kind == TYPE_MATRIX ? hlsl_matrix(HLSL_INT, rows, columns)
                                        : hlsl_vector(HLSL_INT, columns);
}

static bool settle_atomic(Fitting *fitting)
{
    const char *name = fitting->intrinsic->name;
    const HlslType *type = fitting->values.items[fitting->object ? 1 : 0]->type;
    if (!hlsl_is_numeric(type))
        return false;
    if (fitting->object) {
        /* The value of a literal decides, so a pick of them must be split. */
        if (type->scalar == HLSL_LITERAL_INT)
            hlsl_evaluate(fitting->c, fitting->values.items[1]);
        bool is_signed =
            hlsl_is_signed(type->scalar) &&
            (type->scalar != HLSL_LITERAL_INT || fitting->values.items[1]->kind != EXPR_CONSTANT ||
             fitting->values.items[1]->value.i < 0);
        fitting->generic =
            hlsl_scalar(hlsl_integer_scalar(sp_ends_with(name, "64") ? 64 : 32, !is_signed));
        return true;
    }
    fitting->generic = hlsl_scalar(type->scalar);
    if (sp_ends_with(name, "Bitwise"))
        return type->scalar == HLSL_FLOAT;
    return (type->scalar >= HLSL_INT && type->scalar <= HLSL_UINT64) ||
           (type->scalar == HLSL_FLOAT && fitting->intrinsic->id == FN_InterlockedExchange);
}

static bool settle_generic(Fitting *fitting)
{
    const HlslType *shape = NULL;
    HlslScalar scalar = HLSL_SCALAR_COUNT;
    for (size_t i = 0; i < fitting->values.count; i++) {
        const char *word = fitting->words[i + 1].text;
        const HlslType *type = fitting->values.items[i]->type;
        if (!is_generic(word) && !takes_shape(word))
            continue;
        if (fitting->intrinsic->generic == GENERIC_ATOMIC)
            return settle_atomic(fitting);
        if (!hlsl_is_numeric(type) ||
            (*word == 'V' && type->kind == TYPE_MATRIX && type->rows > 1 && type->columns > 1) ||
            (*word == 'M' && (type->kind != TYPE_MATRIX || type->rows != type->columns)))
            return false;
        if (is_generic(word))
            scalar = scalar == HLSL_SCALAR_COUNT ? type->scalar
                                                 : hlsl_common_scalar(scalar, type->scalar);
        if (!takes_shape(word))
            continue;
        shape = meet(shape, *word == 'V' && type->kind == TYPE_MATRIX
                                ? hlsl_vector(HLSL_INT, hlsl_lanes(type))
                                : type);
        if (!shape)
            return false;
    }
    if (scalar != HLSL_SCALAR_COUNT && !allow_scalar(fitting->intrinsic->generic, scalar, &scalar))
        return false;
    fitting->generic =
        hlsl_with_scalar(shape ?: hlsl_scalar(HLSL_INT),
                         scalar == HLSL_SCALAR_COUNT ? HLSL_INT : settle_literal(fitting, scalar));
    return true;
}

static const HlslType *named_type(HlslChecker *c, const char *name)
{
    SpAtom atom = sp_atom(c->atoms, name);
    return (hlsl_symbols_in(c, c->built_in, atom) ?: hlsl_find_built_in(c, c->built_in, atom))
        ->type;
}

static const HlslType *sized_type(const Fitting *fitting, const char *word)
{
    char name[sizeof fitting->words[0].text];
    size_t length = strlen(word) - 1;
    memcpy(name, word, length);
    name[length] = '\0';
    HlslScalar scalar = hlsl_numeric_named(name, fitting->c->options.has_16_bit_types)->scalar;
    if (word[length] == '*')
        return hlsl_with_scalar(fitting->generic, scalar);
    const HlslObject *texture = fitting->object->object;
    return hlsl_row(scalar, hlsl_texture_dimensions(texture) +
                                (word[length] != 'D' && texture->is_array) + (word[length] == 'L'));
}

/* `given` is the argument's type, or NULL. */
static const HlslType *type_of(const Fitting *fitting, const char *word, const HlslType *given)
{
    HlslChecker *c = fitting->c;
    if (is_generic(word))
        return *word != 'S' ? fitting->generic
                            : hlsl_row(fitting->generic->scalar, word[1] ? word[1] - '0' : 1);
    if (*word == 'E')
        return word[1] ? hlsl_vector(hlsl_component_type(c, fitting->element, 0)->scalar, 4)
                       : fitting->element;
    if (!strcmp(word, "offset"))
        return sized_type(fitting, "intD");
    if (strchr("*CDL", word[strlen(word) - 1]))
        return sized_type(fitting, word);
    if (!strcmp(word, "struct"))
        return given && given->kind == TYPE_STRUCT ? given : &hlsl_void;
    if (!strcmp(word, "RayDesc"))
        return named_type(c, word);
    if (!strcmp(word, "sampler") || !strcmp(word, "comparer") || !strcmp(word, "scene"))
        return hlsl_object_of(c,
                              *word == 'c'     ? OBJECT_COMPARISON_SAMPLER
                              : word[1] == 'a' ? OBJECT_SAMPLER
                                               : OBJECT_ACCELERATION_STRUCTURE,
                              NULL);
    return hlsl_numeric_named(word, c->options.has_16_bit_types) ?: &hlsl_void;
}

static bool fit_form(Fitting *fitting, HlslForm *form)
{
    if (fitting->values.count < fitting->least || fitting->values.count > fitting->count ||
        !settle_generic(fitting))
        return false;
    form->result = type_of(fitting, fitting->words[0].text, NULL);
    for (size_t i = 0; i < fitting->values.count; i++) {
        const Word *word = &fitting->words[i + 1];
        form->parameters[i] =
            (HlslPassing){type_of(fitting, word->text, fitting->values.items[i]->type),
                          !word->is_out, word->is_out, word->is_in_place};
    }
    return true;
}

static bool fit_mul(HlslExprs values, HlslForm *form)
{
    if (values.count != 2 || !hlsl_is_numeric(values.items[0]->type) ||
        !hlsl_is_numeric(values.items[1]->type))
        return false;
    const HlslType *a = values.items[0]->type, *b = values.items[1]->type;
    HlslScalar scalar;
    allow_scalar(GENERIC_NUMBER, hlsl_common_scalar(a->scalar, b->scalar), &scalar);
    bool is_left_matrix = a->kind == TYPE_MATRIX, is_right_matrix = b->kind == TYPE_MATRIX;
    if (a->kind <= TYPE_ENUM || b->kind <= TYPE_ENUM) {
        form->result = hlsl_with_scalar(a->kind <= TYPE_ENUM ? b : a, scalar);
    } else {
        unsigned inner = is_right_matrix ? b->rows : b->columns;
        inner = a->columns < inner ? a->columns : inner;
        form->result = is_left_matrix && is_right_matrix ? hlsl_matrix(scalar, a->rows, b->columns)
                       : is_left_matrix || is_right_matrix
                           ? hlsl_vector(scalar, is_left_matrix ? a->rows : b->columns)
                           : hlsl_scalar(scalar);
        a = is_left_matrix ? hlsl_matrix(scalar, a->rows, inner) : hlsl_vector(scalar, inner);
        b = is_right_matrix ? hlsl_matrix(scalar, inner, b->columns) : hlsl_vector(scalar, inner);
    }
    form->parameters[0] = (HlslPassing){.type = hlsl_with_scalar(a, scalar), .is_in = true};
    form->parameters[1] = (HlslPassing){.type = hlsl_with_scalar(b, scalar), .is_in = true};
    return true;
}

static unsigned count_sizes(const HlslObject *texture)
{
    return (texture->shape == SHAPE_CUBE ? 2 : hlsl_texture_dimensions(texture)) +
           texture->is_array + texture->is_multisampled;
}

static bool has_levels(const HlslObject *texture)
{
    return !texture->is_writable && !texture->is_multisampled && texture->shape <= SHAPE_CUBE;
}

static bool fit_by_rule(const Fitting *fitting, HlslForm *form)
{
    HlslExprs values = fitting->values;
    const HlslType *first = values.count ? values.items[0]->type : &hlsl_void;
    form->result = &hlsl_void;
    if (fitting->intrinsic->id == FN_mul)
        return fit_mul(values, form);
    bool is_query = fitting->intrinsic->id == TEXTURE_GetDimensions;
    bool takes_level = is_query && has_levels(fitting->object->object) &&
                       values.count == count_sizes(fitting->object->object) + 2;
    for (size_t i = 0; i < values.count; i++) {
        bool is_in = !is_query || (takes_level && !i);
        form->parameters[i] =
            (HlslPassing){is_query ? hlsl_scalar(HLSL_UINT) : hlsl_concrete(values.items[i])->type,
                          is_in, !is_in, false};
        if (i && !is_query && !hlsl_is_numeric(values.items[i]->type))
            return false;
    }
    if (is_query)
        return takes_level || values.count == count_sizes(fitting->object->object);
    if (fitting->intrinsic->id == FN_printf)
        return first->kind == TYPE_STRING;
    if (values.count != 1 || first->kind != TYPE_MATRIX)
        return false;
    form->result = hlsl_matrix(first->scalar, first->columns, first->rows);
    return true;
}

static bool weigh(const Fitting *fitting, const HlslForm *form, uint64_t *cost)
{
    *cost = 0;
    for (size_t i = 0; i < fitting->values.count; i++)
        if (!hlsl_weigh_argument(fitting->c, fitting->values.items[i], form->parameters[i], cost))
            return false;
    return true;
}

bool hlsl_match_intrinsic(HlslChecker *c, const HlslIntrinsic *intrinsic, const HlslType *object,
                          const HlslType *element, HlslExprs values, HlslForm *form, uint64_t *cost)
{
    Fitting fitting = {
        .c = c, .intrinsic = intrinsic, .object = object, .element = element, .values = values};
    *form = (HlslForm){.intrinsic = intrinsic,
                       .parameters = SP_NEW(c->arena, HlslPassing, values.count + 1)};
    if (!*intrinsic->signatures)
        return fit_by_rule(&fitting, form) && weigh(&fitting, form, cost);
    for (const char *next = intrinsic->signatures; next;) {
        next = read_form(&fitting, next);
        if (fit_form(&fitting, form) && weigh(&fitting, form, cost))
            return true;
    }
    return false;
}

HlslExpr *hlsl_call_intrinsic(HlslChecker *c, HlslForm form, HlslExpr *object, HlslExprs values,
                              uint32_t position)
{
    HlslExprs operands = {0};
    if (hlsl_is_numeric(form.result) && hlsl_scalars[form.result->scalar].width == 16 &&
        !c->options.has_16_bit_types)
        return hlsl_error(c, position, "'%s' needs \"native_16_bit_types\": true",
                          form.intrinsic->name);
    if (object)
        HLSL_PUSH(c, operands, object);
    for (size_t i = 0; i < values.count; i++)
        HLSL_PUSH(c, operands, hlsl_pass_argument(c, values.items[i], form.parameters[i]));
    HlslExpr *expr = hlsl_new_expr(c, EXPR_INTRINSIC, form.result, position,
                                   (uint32_t)operands.count, operands.items);
    expr->intrinsic = form.intrinsic;
    return expr;
}

static const char *describe_word(const Fitting *fitting, const Word *word)
{
    HlslChecker *c = fitting->c;
    const char *text = word->text;
    if (is_generic(text))
        return *text == 'V'   ? "vector"
               : *text == 'M' ? "matrix"
               : *text == 'T' ? "T"
               : text[1]      ? sp_arena_printf(c->arena, "vector%c", text[1])
                              : "scalar";
    if (sp_ends_with(text, "*"))
        return sp_arena_printf(c->arena, "%.*sN", (int)strlen(text) - 1, text);
    return strcmp(text, "struct") ? HLSL_NAME(type_of(fitting, text, NULL)) : text;
}

static const char *describe_rule(const Fitting *fitting)
{
    HlslIntrinsicId id = fitting->intrinsic->id;
    if (id != TEXTURE_GetDimensions)
        return id == FN_mul      ? "two scalars, vectors or matrices"
               : id == FN_printf ? "a string, and then numbers"
                                 : "one matrix";
    return sp_arena_printf(
        fitting->c->arena, "%u sizes to write%s", count_sizes(fitting->object->object),
        has_levels(fitting->object->object) ? "; or a level, those sizes, and the number of levels"
                                            : "");
}

void hlsl_note_forms(HlslChecker *c, const HlslIntrinsic *intrinsic, const HlslType *object,
                     uint32_t position)
{
    static const char *const demands[GENERIC_ATOMIC + 1] = {
        [GENERIC_DOUBLE] = ", of doubles",
        [GENERIC_UNSIGNED] = ", of integers",
        [GENERIC_BITS16] = ", of 16-bit components",
        [GENERIC_BITS32] = ", of 32-bit components",
        [GENERIC_ATOMIC] = ", on an integer of 32 or 64 bits"};
    Fitting fitting = {.c = c,
                       .intrinsic = intrinsic,
                       .object = object,
                       .element =
                           object && object->element ? object->element : hlsl_scalar(HLSL_UINT)};
    if (!*intrinsic->signatures)
        hlsl_note(c, position, "'%s' takes %s", intrinsic->name, describe_rule(&fitting));
    for (const char *next = intrinsic->signatures; next && *next;) {
        next = read_form(&fitting, next);
        const char *list = "";
        for (size_t i = 1; i <= fitting.count; i++) {
            const Word *word = &fitting.words[i];
            list = sp_arena_printf(c->arena, "%s%s%s%s%s%s", list, i > 1 ? ", " : "",
                                   word->is_optional ? "[" : "",
                                   word->is_out        ? "out "
                                   : word->is_in_place ? "inout "
                                                       : "",
                                   describe_word(&fitting, word), word->is_optional ? "]" : "");
        }
        hlsl_note(c, position, "candidate: %s %s(%s)%s", describe_word(&fitting, fitting.words),
                  intrinsic->name, list,
                  !object && demands[intrinsic->generic] ? demands[intrinsic->generic] : "");
    }
}
