/* Render-target layouts, and the contracts and reads that refer to them. */
#include "manifest/sections.h"

#include "base/buf.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const char *const sp_layout_top_keys[] = {"layouts", NULL};
const char *const sp_layout_shader_keys[] = {"layout", "contracts", "reads", NULL};

static const char *const layout_keys[] = {"targets", "depth_stencil", NULL};
static const char *const depth_keys[] = {"format", NULL};
static const char *const choice_keys[] = {"when", "format", NULL};
static const char *const target_keys[] = {"name", "format", "when", NULL};
static const char *const contract_keys[] = {"name", "when", "given", "target", NULL};
static const char *const claim_keys[] = {[SP_CLAIM_WRITTEN] = "written",
                                         [SP_CLAIM_EQUALS] = "equals",
                                         [SP_CLAIM_FROM] = "from",
                                         [SP_CLAIM_NOT_FROM] = "not_from",
                                         [SP_CLAIM_ZERO_BITS] = "zero_bits",
                                         [SP_CLAIM_ONE_BITS] = "one_bits",
                                         NULL};
static const char *const read_keys[] = {"name", "texture",     "target", "writer",
                                        "when", "writer_when", NULL};
static const char *const round_trip_keys[] = {"value", "equals", "given", "writer_given", NULL};

/* Layouts */

static const SpFormat *read_format(SpField field, bool for_depth)
{
    const char *name = sp_field_identifier(field);
    if (name && sp_starts_with(name, "VK_FORMAT_"))
        name += strlen("VK_FORMAT_");
    const SpFormat *formats = sp_formats;
    const SpFormat *format = SP_FIELD_FIND(field, name, "format", formats, sp_format_count);
    if (format && for_depth && format->kind != SP_FORMAT_DEPTH_STENCIL)
        sp_field_error(field, "%s is not a depth or stencil format", name);
    if (format && !for_depth && format->kind == SP_FORMAT_DEPTH_STENCIL)
        sp_field_error(field, "%s is not a colour format; it belongs in 'depth_stencil'", name);
    return format;
}

static SpFormatChoice read_format_choice(SpField object, bool is_last, bool for_depth)
{
    if (!SP_FIELD_RECORD(object, choice_keys))
        return (SpFormatChoice){0};
    SpField when = sp_field(object, "when");
    if (is_last && when.json)
        sp_field_key_error(when, "the last format is the default, and takes no 'when'");
    if (!is_last && !when.json)
        sp_field_error(object, "a format without 'when' hides those after it");
    return (SpFormatChoice){sp_field_condition(when),
                            read_format(sp_field_required(object, "format"), for_depth)};
}

static SpFormatChoices read_formats(SpField field, bool for_depth)
{
    SpArena *arena = field.reader->arena;
    if (!cJSON_IsArray(field.json)) {
        SpFormatChoice *only = SP_NEW(arena, SpFormatChoice, 1);
        only->format = read_format(field, for_depth);
        return (SpFormatChoices){only, 1};
    }
    SpFields list = sp_field_items(field, SP_MAX_ENTRIES);
    if (!cJSON_GetArraySize(field.json))
        sp_field_error(field, "the list is empty");
    SpFormatChoice *choices = SP_NEW(arena, SpFormatChoice, list.count);
    for (size_t i = 0; i < list.count; i++)
        choices[i] = read_format_choice(list.items[i], i + 1 == list.count, for_depth);
    return (SpFormatChoices){choices, list.count};
}

static SpRenderTarget read_target(SpField object, SpMap *names)
{
    SpRenderTarget target = {.place = sp_field_place(object)};
    if (!SP_FIELD_RECORD(object, target_keys))
        return target;
    SpField name = sp_field_required(object, "name");
    target.name = sp_field_identifier(name);
    if (target.name)
        sp_field_unique(name, names, "target", target.name);
    target.formats = read_formats(sp_field_required(object, "format"), false);
    target.when = sp_field_condition(sp_field(object, "when"));
    return target;
}

static SpLayout read_layout(SpField object)
{
    SpArena *arena = object.reader->arena;
    SpLayout layout = {.name = sp_arena_strdup(arena, object.json->string),
                       .place = sp_field_key_place(object)};
    if (!SP_FIELD_RECORD(object, layout_keys))
        return layout;
    SpFields list = sp_field_items(sp_field_required(object, "targets"), SP_MAX_ENTRIES);
    SpRenderTarget *targets = SP_NEW(arena, SpRenderTarget, list.count);
    SpMap names = {0};
    for (size_t i = 0; i < list.count; i++)
        targets[i] = read_target(list.items[i], &names);
    sp_map_free(&names);
    layout.targets = targets;
    layout.target_count = list.count;
    SpField depth = sp_field(object, "depth_stencil");
    if (depth.json && SP_FIELD_RECORD(depth, depth_keys))
        layout.depth_stencil = read_formats(sp_field_required(depth, "format"), true);
    return layout;
}

void sp_read_layouts(SpField top, SpManifest *manifest)
{
    SpFields table = sp_field_members(sp_field(top, "layouts"), SP_MAX_ENTRIES);
    SpLayout *layouts = SP_NEW(manifest->arena, SpLayout, table.count);
    for (size_t i = 0; i < table.count; i++)
        layouts[i] = read_layout(table.items[i]);
    manifest->layouts = layouts;
    manifest->layout_count = table.count;
}

void sp_read_shader_layout(SpField object, const SpManifest *manifest, SpShader *shader)
{
    SpField field = sp_field(object, "layout"), contracts = sp_field(object, "contracts");
    shader->layout = SP_FIELD_FIND(field, sp_field_text(field), "layout", manifest->layouts,
                                   manifest->layout_count);
    if (field.json && shader->stage != SP_STAGE_PIXEL)
        sp_field_key_error(field, "only a pixel shader draws to a layout");
    if (!field.json && cJSON_GetArraySize(contracts.json))
        sp_field_key_error(contracts, "contracts need a 'layout', which names their targets");
}

static const SpRenderTarget *find_target(SpField field, const char *name, const SpLayout *layout)
{
    if (!layout)
        return NULL;
    const char *kind = sp_arena_printf(field.reader->scratch, "target of '%s'", layout->name);
    return SP_FIELD_FIND(field, name, kind, layout->targets, layout->target_count);
}

/* Contracts */

/* Returns the swizzle in the letters rgba. */
static const char *read_swizzle(SpField field, const char *text)
{
    const char *letters = *text && strchr("xyzw", *text) ? "xyzw" : "rgba";
    char *swizzle = sp_arena_strdup(field.reader->arena, text);
    bool sound = *text;
    for (size_t i = 0; sound && text[i]; i++) {
        const char *letter = strchr(letters, text[i]);
        sound = letter && !strchr(text + i + 1, text[i]);
        if (sound)
            swizzle[i] = "rgba"[letter - letters];
    }
    if (sound)
        return swizzle;
    sp_field_error(field, "'%s' is not a swizzle; use each of rgba, or of xyzw, at most once",
                   text);
    return "";
}

static void read_contract_target(SpField field, const SpLayout *layout, SpContract *contract)
{
    const char *text = sp_field_text(field);
    if (!text)
        return;
    size_t length = strcspn(text, ".");
    contract->target =
        find_target(field, sp_arena_copy(field.reader->scratch, text, length), layout);
    if (text[length])
        contract->swizzle = read_swizzle(field, text + length + 1);
}

static void read_numbers(SpField field, SpContract *contract)
{
    SpFields list = cJSON_IsArray(field.json)
                        ? sp_field_items(field, SP_COUNT_OF(contract->numbers))
                        : (SpFields){&field, 1};
    for (size_t i = 0; i < list.count; i++) {
        const cJSON *number = list.items[i].json;
        if (cJSON_IsNumber(number) && isfinite(number->valuedouble))
            contract->numbers[i] = number->valuedouble;
        else
            sp_field_mismatch(list.items[i],
                              cJSON_IsArray(field.json)
                                  ? "a number"
                                  : "a number, a list of numbers, a name or an expression");
    }
    contract->number_count = list.count;
    size_t channels = strlen(contract->swizzle);
    if (list.items && !list.count)
        sp_field_error(field, "the list is empty");
    else if (list.count > 1 && channels && list.count != channels)
        sp_field_error(field, "%zu numbers do not fit the channels .%s", list.count,
                       contract->swizzle);
}

static void read_bits(SpField field, SpContract *contract)
{
    SpFields list = sp_field_items(field, 32);
    for (size_t i = 0; i < list.count; i++)
        contract->bit_mask |= 1U << sp_field_integer(list.items[i], 0, 31, 0);
    if (list.items && !list.count)
        sp_field_error(field, "the list is empty");
}

static void read_claim(SpField object, bool keys_are_known, SpContract *contract)
{
    SpField claim = {0};
    for (size_t i = 0; claim_keys[i]; i++) {
        SpField field = sp_field(object, claim_keys[i]);
        if (field.json && claim.json) {
            sp_field_key_error(field, "a contract makes one claim, and this one has '%s' too",
                               claim.json->string);
        } else if (field.json) {
            claim = field;
            contract->claim = (SpClaim)i;
        }
    }
    if (!claim.json) {
        if (keys_are_known)
            sp_field_error(
                object,
                "a contract needs a claim: written, equals, from, not_from, zero_bits or one_bits");
    } else if (contract->claim == SP_CLAIM_WRITTEN) {
        contract->written = sp_field_bool(claim, true);
    } else if (sp_claim_is_about_bits(contract->claim)) {
        read_bits(claim, contract);
    } else if (contract->claim == SP_CLAIM_EQUALS && !cJSON_IsString(claim.json)) {
        read_numbers(claim, contract);
    } else {
        contract->value_name = sp_field_text(claim);
    }
}

/* Contracts and reads are reported side by side, so they share `names`. */
static const char *read_claim_name(SpField object, SpMap *names)
{
    SpField field = sp_field_required(object, "name");
    const char *name = sp_field_text(field);
    if (name)
        sp_field_unique(field, names, "name", name);
    return name;
}

static SpContract read_contract(SpField object, const SpLayout *layout, SpMap *names)
{
    SpContract contract = {.swizzle = "", .place = sp_field_place(object)};
    size_t errors_before = object.reader->error_count;
    if (!SP_FIELD_RECORD(object, contract_keys, claim_keys))
        return contract;
    bool keys_are_known = object.reader->error_count == errors_before;
    contract.name = read_claim_name(object, names);
    contract.when = sp_field_condition(sp_field(object, "when"));
    contract.given = sp_field_text(sp_field(object, "given"));
    read_contract_target(sp_field_required(object, "target"), layout, &contract);
    read_claim(object, keys_are_known, &contract);
    return contract;
}

/* Reads */

/* Numbers are kept as the expression that they make. */
static const char *read_trip_equals(SpField field)
{
    if (!field.json || cJSON_IsString(field.json))
        return sp_field_text(field);
    SpContract numbers = {.swizzle = ""};
    read_numbers(field, &numbers);
    SpBuf text = {0};
    if (numbers.number_count > 1)
        sp_buf_printf(&text, "float%zu(", numbers.number_count);
    for (size_t i = 0; i < numbers.number_count; i++)
        sp_buf_printf(&text, "%s%.10g", i ? ", " : "", numbers.numbers[i]);
    sp_buf_puts(&text, numbers.number_count > 1 ? ")" : "");
    return sp_buf_finish(&text, field.reader->arena);
}

static void read_round_trip(SpField object, SpRead *read)
{
    SpField value = sp_field(object, "value");
    for (SpKeys key = round_trip_keys; !value.json && *key; key++)
        if (sp_field(object, *key).json)
            sp_field_key_error(sp_field(object, *key),
                               "this belongs to a round trip, which needs the reader's 'value'");
    if (!value.json)
        return;
    read->value = sp_field_text(value);
    read->equals = read_trip_equals(sp_field_required(object, "equals"));
    read->given = sp_field_text(sp_field(object, "given"));
    read->writer_given = sp_field_text(sp_field(object, "writer_given"));
}

static SpRead read_texture_read(SpField object, const SpManifest *manifest, SpMap *names)
{
    SpRead read = {.place = sp_field_place(object)};
    if (!SP_FIELD_RECORD(object, read_keys, round_trip_keys))
        return read;
    read.name = read_claim_name(object, names);
    read.texture = sp_field_text(sp_field_required(object, "texture"));
    SpField writer_field = sp_field_required(object, "writer");
    SpField target_field = sp_field_required(object, "target");
    read.writer = sp_field_text(writer_field);
    const SpShader *writer = sp_field_shader(writer_field, read.writer, manifest);
    if (writer && !writer->layout)
        sp_field_error(writer_field, "the shader '%s' has no layout", writer->name);
    read.target =
        find_target(target_field, sp_field_text(target_field), writer ? writer->layout : NULL);
    read.when = sp_field_condition(sp_field(object, "when"));
    read.writer_when = sp_field_condition(sp_field(object, "writer_when"));
    read_round_trip(object, &read);
    return read;
}

void sp_read_claims(SpField object, const SpManifest *manifest, SpShader *shader)
{
    SpMap names = {0};
    SpFields list = sp_field_items(sp_field(object, "contracts"), SP_MAX_ENTRIES);
    SpContract *contracts = SP_NEW(manifest->arena, SpContract, list.count);
    for (size_t i = 0; i < list.count; i++)
        contracts[i] = read_contract(list.items[i], shader->layout, &names);
    shader->contracts = contracts;
    shader->contract_count = list.count;

    list = sp_field_items(sp_field(object, "reads"), SP_MAX_ENTRIES);
    SpRead *reads = SP_NEW(manifest->arena, SpRead, list.count);
    for (size_t i = 0; i < list.count; i++)
        reads[i] = read_texture_read(list.items[i], manifest, &names);
    shader->reads = reads;
    shader->read_count = list.count;
    sp_map_free(&names);
}
