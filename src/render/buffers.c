/* Values into the bytes of a buffer, by the offsets and strides of its reflection. */
#include "render/pass.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* An array without a length gets this many elements. */
enum { OPEN_LENGTH = 1024, MAX_BUFFER_SIZE = 64 << 20 };

/* A member, or an element of one. */
typedef struct {
    const cJSON *member;
    const cJSON *length; /* of the outermost dimension that is left, or NULL */
    size_t offset, stride;
} Part;

typedef struct {
    SpBinding *binding;
    /* Without numbers, matrices become the identity. One number goes everywhere. */
    const SpNumbers *numbers;
    size_t taken;
    const char *problem;
} Filling;

static Part member_part(const cJSON *member, size_t base)
{
    return (Part){member, sp_first_item(member, "array"), base + sp_count_at(member, "offset"),
                  sp_count_at(member, "array_stride")};
}

static size_t length_of(const cJSON *length)
{
    return length->valuedouble ? (size_t)length->valuedouble : OPEN_LENGTH;
}

static Part element_part(Part array, size_t index)
{
    const cJSON *inner = array.length->next;
    return (Part){array.member, inner, array.offset + index * array.stride,
                  inner ? array.stride / length_of(inner) : 0};
}

static uint16_t half_bits(double value)
{
    double size = fabs(value);
    int exponent = size < 0x1p-14 ? -14 : size < 65520 ? ilogb(size) : 16;
    unsigned bits =
        exponent == 16
            ? 0x7C00U | (isnan(value) ? 1U : 0U)
            : (unsigned)((exponent + 14) * 1024 + (int)lrint(ldexp(size, 10 - exponent)));
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

static void store(Filling *filling, size_t offset, SpShape shape, double value)
{
    uint64_t bits = 0;
    double range = ldexp(1, 8 * (int)shape.scalar_size);
    double least = shape.number == SP_NUMBER_SINT ? -range / 2 : 0;
    if (shape.number == SP_NUMBER_FLOAT && shape.scalar_size == 8)
        memcpy(&bits, &value, sizeof bits);
    else if (shape.number == SP_NUMBER_FLOAT)
        bits = shape.scalar_size == 2 ? half_bits(value) : sp_channel(shape.number, value).natural;
    else if (value == floor(value) && value >= least && value < least + range)
        bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    else
        filling->problem = least ? "it holds whole numbers, and one of these does not fit"
                                 : "it holds whole numbers from 0, and one of these does not fit";
    for (size_t i = 0; i < shape.scalar_size && offset + i < filling->binding->size; i++)
        filling->binding->bytes[offset + i] = (uint8_t)(bits >> 8 * i);
}

/* Numbers go row by row, as HLSL's constructors take them. */
static void fill_numbers(Filling *filling, Part part)
{
    SpShape shape = sp_type_shape(sp_text_at(part.member, "type"));
    size_t stride = sp_count_at(part.member, "matrix_stride");
    bool by_columns = strcmp(sp_text_at(part.member, "major"), "column") == 0;
    const SpNumbers *numbers = filling->numbers;
    for (size_t row = 0; row < shape.rows; row++) {
        for (size_t column = 0; column < shape.columns; column++, filling->taken++) {
            size_t at = part.offset + (by_columns ? column * stride + row * shape.scalar_size
                                                  : row * stride + column * shape.scalar_size);
            if (!numbers)
                store(filling, at, shape, stride && row == column);
            else if (numbers->count == 1 || filling->taken < numbers->count)
                store(filling, at, shape, numbers->items[numbers->count == 1 ? 0 : filling->taken]);
        }
    }
}

static void fill(Filling *filling, Part part)
{
    if (part.length) {
        for (size_t i = 0; i < length_of(part.length); i++)
            fill(filling, element_part(part, i));
    } else if (sp_json_get(part.member, "members")) {
        SP_EACH_JSON (member, part.member, "members")
            fill(filling, member_part(member, part.offset));
    } else {
        fill_numbers(filling, part);
    }
}

/* What follows `name` at the start of `path`, or NULL. A dot stands for an underscore too. */
static const char *skip_name(const char *path, const char *name)
{
    for (; *name; name++, path++)
        if (*path != *name && !(*path == '.' && *name == '_'))
            return NULL;
    return !*path || *path == '.' || *path == '[' ? path : NULL;
}

static bool find_member(Part parent, const char *path, Part *found);

/* Follows a path such as "[2].Colour". */
static bool descend(Part part, const char *path, Part *found)
{
    if (*path == '.')
        return !part.length && find_member(part, path + 1, found);
    if (*path != '[') {
        *found = part;
        return !*path;
    }
    char *end;
    size_t index = strtoul(path + 1, &end, 10);
    return isdigit((unsigned char)path[1]) && *end == ']' && part.length &&
           index < length_of(part.length) && descend(element_part(part, index), end + 1, found);
}

static bool find_member(Part parent, const char *path, Part *found)
{
    SP_EACH_JSON (member, parent.member, "members") {
        const char *rest = skip_name(path, sp_text_at(member, "name"));
        if (rest && descend(member_part(member, parent.offset), rest, found))
            return true;
    }
    return false;
}

/* A structured buffer is a block round one array, whose name is the compiler's. */
static const cJSON *find_elements(const cJSON *resource)
{
    const cJSON *first = sp_first_item(resource, "members");
    return first && !first->next && !sp_is_identifier(sp_text_at(first, "name")) ? first : NULL;
}

static bool find_part(const cJSON *resource, const char *path, Part *found)
{
    Part whole = {.member = resource};
    const cJSON *elements = find_elements(resource);
    const char *rest = skip_name(path, sp_text_at(resource, "name"));
    return find_member(whole, path, found) ||
           (rest && descend(elements ? member_part(elements, 0) : whole, rest, found));
}

static bool apply(SpPass *pass, SpBinding *binding, Part part, const SpValue *value)
{
    SpDiags *diags = pass->renderer->diags;
    SpNumbers numbers = {0};
    Filling filling = {binding, &numbers, 0, NULL};
    bool is_good = sp_pass_numbers(pass, value, &numbers);
    if (is_good)
        fill(&filling, part);
    size_t count = numbers.count;
    SP_VEC_FREE(numbers);
    if (is_good && count != 1 && (part.length ? count > filling.taken : count != filling.taken))
        return sp_value_error(value, diags, "it takes %s%zu number%s, not %zu",
                              part.length ? "at most " : "", filling.taken,
                              filling.taken == 1 ? "" : "s", count);
    return is_good && (!filling.problem || sp_value_error(value, diags, "%s", filling.problem));
}

static bool is_within(Part part, Part member)
{
    size_t size = sp_count_at(member.member, "size");
    return !sp_json_get(part.member, "offset") ||
           (part.offset >= member.offset && (!size || part.offset < member.offset + size));
}

/* Keyed by the index of each member that the code reaches. */
static SpMap find_members_read(const SpModule *module, SpId variable)
{
    SpMap members = {0};
    uint32_t index;
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op == SpvOpAccessChain && inst->count > 4 && inst->words[3] == variable &&
            sp_constant_value(module, inst->words[4], &index))
            sp_map_put(&members, sp_key(index, 0), 1);
    return members;
}

static void list_members(SpPass *pass, const cJSON *resource, SpId variable, const Part *set,
                         size_t set_count)
{
    SpMap read = sp_count_at(resource, "count") == 1 ? find_members_read(pass->module, variable)
                                                     : (SpMap){0};
    uint32_t index = 0;
    SP_EACH_JSON (member, resource, "members") {
        const char *name =
            sp_text_at(member == find_elements(resource) ? resource : member, "name");
        name = sp_arena_strdup(pass->renderer->arena, name);
        SP_PUSH(pass->renderer->names, name);
        bool is_set = false;
        for (size_t i = 0; i < set_count; i++)
            is_set |= is_within(set[i], member_part(member, 0));
        /* None is seen to be read where the buffer is loaded whole, or is one of an array. */
        bool is_read = sp_map_get(&read, sp_key(index++, 0)) || !read.count;
        if (is_read && !is_set && !sp_json_get(resource, "writable"))
            SP_PUSH(pass->unset, name);
    }
    sp_map_free(&read);
}

bool sp_fill_buffer(SpPass *pass, const cJSON *resource, SpId variable, SpBinding *binding)
{
    SpRenderer *renderer = pass->renderer;
    size_t size = sp_count_at(resource, "size");
    SP_EACH_JSON (member, resource, "members")
        if (!sp_count_at(member, "size"))
            size += (size_t)OPEN_LENGTH * sp_count_at(member, "array_stride");
    if (size > MAX_BUFFER_SIZE) {
        sp_diag(renderer->diags, SP_SETUP_ERROR, pass->family->shader->place,
                "the buffer '%s' is larger than the 64 MiB that can be drawn with", binding->name);
        return false;
    }
    binding->size = size ? (size + 15) / 16 * 16 : 16;
    binding->bytes = SP_NEW(renderer->arena, uint8_t, binding->size);
    fill(&(Filling){.binding = binding}, (Part){.member = resource});

    SP_VEC(Part) set = {0};
    bool is_good = true;
    SP_EACH (value, renderer->values.list) {
        Part part;
        if (value->is_texture || !sp_pass_takes(pass, value) ||
            !find_part(resource, value->name, &part))
            continue;
        value->is_used = true;
        is_good &= apply(pass, binding, part, value);
        SP_PUSH(set, part);
    }
    list_members(pass, resource, variable, set.items, set.count);
    SP_VEC_FREE(set);
    return is_good;
}
