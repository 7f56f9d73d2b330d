/* To glslang, half is float and float1 is float, so overloads that differ only there collide. Their
 * bodies may differ, so neither can just be dropped. The overloads of such a name become two sets,
 * of which the second has a name of its own and the narrow one of each pair. A call goes to the set
 * that its arguments ask for. */
#include "front/glslang/rewrite/rewrites.h"

enum { MAX_PARAMETERS = 64, NARROW = HALF | SHORT | ONE_VECTOR };

typedef struct {
    int name, start, end; /* it ends before `end` */
    int parameter_count;
    SpHash signature, body; /* as glslang sees them */
    uint64_t narrow;        /* a bit for each parameter that is half, or else float1 */
    uint64_t one_vectors;   /* those of them that are float1 */
    int wide_twin, narrow_twin;
    bool has_body, is_dropped;
} Overload;
typedef SP_VEC(Overload) Overloads;

static const char *as_glslang_sees(Text *text, const char *name)
{
    size_t length = sp_scalar_length(name);
    if (!length)
        return name;
    const char *size = strcmp(name + length, "1") ? name + length : "";
    unsigned traits = sp_built_in_type(name).traits;
    bool is_16_bit = text->options.has_16_bit_types;
    if (traits & HALF)
        return sp_arena_printf(text->arena, "%s%s", is_16_bit ? "half" : "float", size);
    if ((traits & SHORT) && !is_16_bit)
        return sp_arena_printf(text->arena, "%s%s", strchr(name, 'u') ? "uint" : "int", size);
    return sp_arena_printf(text->arena, "%.*s%s", (int)length, name, size);
}

static SpHash hash_tokens(Text *text, SpHash hash, int start, int end)
{
    for (int at = start; at < end; at++) {
        const Declaration *named = is_name(text, at) ? sp_resolve(text, at) : NULL;
        if (named && named->kind == TYPE_NAME && !(named->type.traits & RECORD) &&
            named->name < at) {
            hash = hash_tokens(text, hash, named->type_start, sp_type_end(text, named->type_start));
            hash = hash_tokens(text, hash, named->name + 1, sp_find_mark(text, named->name, ",;"));
            continue;
        }
        const char *seen = as_glslang_sees(text, word(text, at));
        hash = sp_hash_field(hash, "token", seen, strlen(seen));
    }
    return hash;
}

static Overload read_overload(Text *text, const Declaration *function)
{
    int open = function->name + 1, body = sp_function_body(text, open);
    Overload overload = {
        .name = function->name,
        .start = sp_statement_start(text, function->name),
        .end = (body == NONE ? sp_find_mark(text, open, ";") : partner(text, body)) + 1,
        .wide_twin = NONE,
        .narrow_twin = NONE,
        .has_body = body != NONE};
    EACH_VARIABLE (parameter, text, open) {
        if (overload.parameter_count == MAX_PARAMETERS)
            break;
        SpHash *hash = &overload.signature;
        *hash = hash_tokens(text, *hash, parameter->type_start, parameter->name);
        if (is(text, parameter->name + 1, "["))
            *hash =
                hash_tokens(text, *hash, parameter->name + 1, partner(text, parameter->name + 1));
        unsigned kind = parameter->type.traits & NARROW;
        overload.narrow |= (uint64_t)(kind != 0) << overload.parameter_count;
        overload.one_vectors |= (uint64_t)(kind == ONE_VECTOR) << overload.parameter_count;
        overload.parameter_count++;
    }
    overload.body = hash_tokens(text, overload.body, function->type_start, overload.end);
    return overload;
}

static int count_bits(uint64_t bits)
{
    return __builtin_popcountll(bits);
}

static bool collide(const Overload *a, const Overload *b)
{
    return a->has_body == b->has_body && sp_hash_equal(a->signature, b->signature);
}

static bool is_spelt_alike(const Text *text, const Overload *a, const Overload *b)
{
    int length = partner(text, a->name + 1) - a->name;
    for (int i = 0; i <= length; i++)
        if (!is(text, a->name + i, word(text, b->name + i)))
            return false;
    return true;
}

/* Of those that collide, the widest and the narrowest stay. Any other must equal one of them. */
static bool pair_up(Text *text, Overloads overloads)
{
    bool has_twins = false;
    SP_EACH (overload, overloads) {
        Overload *widest = NULL, *narrowest = NULL;
        SP_EACH (other, overloads) {
            if (!collide(overload, other))
                continue;
            if (other != overload && is_spelt_alike(text, overload, other))
                return false; /* a plain redefinition, which is the front end's to report */
            if (!widest || count_bits(other->narrow) < count_bits(widest->narrow))
                widest = other;
            if (!narrowest || count_bits(other->narrow) > count_bits(narrowest->narrow))
                narrowest = other;
        }
        if (!widest || !narrowest)
            continue;
        if (overload != widest && overload != narrowest) {
            overload->is_dropped = true;
            bool matches_narrowest = sp_hash_equal(overload->body, narrowest->body);
            bool matches_widest = sp_hash_equal(overload->body, widest->body);
            if (overload->narrow == narrowest->narrow ? !matches_narrowest : !matches_widest)
                sp_refuse(text, overload->name,
                          "this overload of '%s' differs from another only in types that glslang "
                          "takes for one, and does something else; give it a name of its own",
                          word(text, overload->name));
        } else if (widest != narrowest) {
            widest->narrow_twin = (int)(narrowest - overloads.items);
            narrowest->wide_twin = (int)(widest - overloads.items);
        }
        has_twins |= overload->is_dropped || widest != narrowest;
    }
    return has_twins;
}

static bool wants_narrow(Text *text, Overloads overloads, int call)
{
    int count = sp_argument_count(text, call + 1), fewest = MAX_PARAMETERS;
    SP_EACH (overload, overloads)
        if (overload->parameter_count >= count && overload->parameter_count < fewest)
            fewest = overload->parameter_count;
    uint64_t deciding = 0, one_vectors = 0;
    bool matters = false;
    SP_EACH (wide, overloads) {
        if (wide->narrow_twin == NONE || wide->parameter_count != fewest)
            continue;
        const Overload *narrow = &overloads.items[wide->narrow_twin];
        deciding |= narrow->narrow & ~wide->narrow;
        one_vectors |= narrow->one_vectors;
        matters |= !sp_hash_equal(narrow->body, wide->body);
    }
    bool has_narrow = false, is_unsure = false;
    for (int index = 0; index < count && index < MAX_PARAMETERS; index++) {
        if (!(deciding >> index & 1))
            continue;
        unsigned traits = sp_argument_type(text, call + 1, index).traits;
        if ((one_vectors >> index & 1) && (traits & ONE_VECTOR))
            return true;
        if ((traits & FLOAT) || ((traits & INTEGER) && !(traits & (HALF | UNKNOWN))))
            return false;
        has_narrow |= (traits & (HALF | SHORT)) != 0;
        is_unsure |= (traits & UNKNOWN) != 0;
    }
    if (is_unsure && matters)
        sp_refuse(text, call,
                  "cannot tell whether this call means the half or the float overload of '%s'; "
                  "cast its arguments",
                  word(text, call));
    return has_narrow && !is_unsure;
}

static bool is_declared_at(Overloads overloads, int at)
{
    SP_EACH (overload, overloads)
        if (overload->name == at)
            return true;
    return false;
}

/* A call that stands between the two of a pair sees only the first. */
static bool sees_only(Overloads overloads, int call, bool narrow)
{
    bool sees_one = false;
    SP_EACH (overload, overloads) {
        int own = narrow ? overload->wide_twin : overload->narrow_twin;
        if (overload->name < call && !overload->is_dropped && own == NONE)
            return false;
        sees_one |= overload->name < call;
    }
    return sees_one;
}

static void split(Text *text, Overloads overloads)
{
    const char *name = word(text, overloads.items[0].name);
    const char *narrow_name = sp_arena_printf(text->arena, "%s_narrow_overload", name);
    bool is_called = false;
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at, name) || !is(text, at + 1, "(") || is(text, at - 1, ".") ||
            is_declared_at(overloads, at) || sees_only(overloads, at, false))
            continue;
        if (sees_only(overloads, at, true) || wants_narrow(text, overloads, at)) {
            sp_respell(text, at, narrow_name);
            is_called = true;
        }
    }
    SP_EACH (overload, overloads) {
        if (overload->is_dropped || (overload->wide_twin != NONE && !is_called)) {
            sp_erase(text, overload->start, overload->end);
        } else if (overload->wide_twin != NONE) {
            sp_respell(text, overload->name, narrow_name);
        } else if (overload->narrow_twin == NONE && is_called) {
            sp_copy(text, overload->end, overload->start, overload->name);
            sp_insert(text, overload->end, overload->name, "%s", narrow_name);
            sp_copy(text, overload->end, overload->name + 1, overload->end);
        }
    }
}

static bool is_free_function(const Declaration *declaration)
{
    return declaration->kind == FUNCTION && declaration->owner == NONE;
}

static void split_name(Text *text, const char *name)
{
    Overloads overloads = {0};
    SP_EACH (function, sp_names(text)->all)
        if (is_free_function(function) && is(text, function->name, name))
            SP_PUSH(overloads, read_overload(text, function));
    if (overloads.count && pair_up(text, overloads))
        split(text, overloads);
    SP_VEC_FREE(overloads);
    sp_text_commit(text);
}

void sp_split_overloads(Text *text)
{
    SpStrings overloaded = {0};
    SpMap seen = {0};
    const Declaration *function = NULL;
    SP_EACH (declaration, sp_names(text)->all) {
        if (is_free_function(declaration))
            function = declaration;
        if (!function || parent(text, declaration->name) != function->name + 1 ||
            !(declaration->type.traits & NARROW))
            continue;
        const char *name = word(text, function->name);
        if (sp_last_declaration(text, name)->earlier != NONE &&
            sp_map_add(&seen, sp_hash_text(name))) {
            SP_PUSH(overloaded, name);
        }
    }
    /* Callers first, while the calls in their arguments still show both result types. */
    for (size_t i = overloaded.count; i > 0; i--)
        split_name(text, overloaded.items[i - 1]);
    SP_VEC_FREE(overloaded);
    sp_map_free(&seen);
}
