#include "pipeline/survey.h"

#include "base/text.h"
#include "front/declared.h"
#include "pipeline/uses.h"
#include "slice/typed.h"

#include <strings.h>

enum { MAX_COMPARED_PARTS = 256 };

typedef struct {
    SpSurvey *survey;
    SpArena *arena;
    const SpTypedFamily *typed;
    SP_VEC(SpSet) parts;
    SpMap part_by_set, seen;
    SpDeclareds declared;
    SpMap first_declared; /* by variable: 1 + an index */
} Surveyor;

static uint32_t part_of(Surveyor *s, SpSet when)
{
    if (!sp_map_get(&s->part_by_set, sp_key(when, 0))) {
        SP_PUSH(s->parts, when);
        sp_map_put(&s->part_by_set, sp_key(when, 0), s->parts.count);
    }
    return (uint32_t)sp_map_get(&s->part_by_set, sp_key(when, 0)) - 1;
}

static SpHash hash_members(Surveyor *s, const HlslType *type)
{
    const char *name = hlsl_type_name(s->typed->program->arena, type);
    const HlslRecord *record = hlsl_innermost(type)->record;
    SpHash key = sp_key((uintptr_t)record, 1), *known = sp_map_pointer(&s->seen, key);
    if (hlsl_innermost(type)->kind != TYPE_STRUCT)
        return sp_hash_text(name);
    if (!known) {
        known = SP_NEW(s->typed->program->arena, SpHash, 1);
        SP_EACH (item, record->fields) {
            const HlslVariable *field = *item;
            SpHash inner = hash_members(s, field->type);
            inner.low +=
                field->offset + ((uint64_t)(field->qualifiers & QUALIFIER_ROW_MAJOR) << 32);
            *known = sp_hash_field(*known, field->name, &inner, sizeof inner);
        }
        sp_map_put(&s->seen, key, (uintptr_t)known);
    }
    return sp_hash_field(*known, "type", name, strlen(name));
}

static SpSurveyedResource describe(Surveyor *s, const SpDeclared *declared)
{
    const HlslVariable *variable = declared->variable;
    const HlslType *element = hlsl_innermost(declared->type)->element;
    bool is_buffer = declared->kind == SP_UNIFORM_BUFFER || declared->kind == SP_STORAGE_BUFFER;
    SpSurveyedResource found = {
        .resource = {.name = sp_arena_strdup(s->arena, declared->name),
                     .kind = declared->kind,
                     .class_ = declared->class_,
                     .count = declared->count},
        .request = declared->request,
        .file = sp_typed_place(s->typed, variable->position).file ?: "",
        .content = is_buffer && element ? hash_members(s, element) : (SpHash){0},
        .part = part_of(s, s->survey->shader->lifts ? SP_ALL : variable->when)};
    if (is_buffer)
        found.block = declared->kind == SP_UNIFORM_BUFFER && element && element->record
                          ? sp_arena_strdup(s->arena, element->record->name)
                          : found.resource.name;
    if (s->survey->shader->is_for_direct3d) {
        found.request.has_binding = false;
        found.request.number = variable->register_.number;
        found.request.set = variable->register_.space;
    }
    return found;
}

/* Loops over the index of each declaration that the source may be. */
#define EACH_DECLARED(index, s, source)                                                            \
    for (size_t index =                                                                            \
             sp_map_get(&(s)->first_declared, sp_key((uintptr_t)(source).variable, 0)) - 1;        \
         (index) < (s)->declared.count &&                                                          \
         (s)->declared.items[index].variable == (source).variable;                                 \
         (index)++)                                                                                \
        if (!(source).field || !strcmp((strrchr((s)->declared.items[index].name, '.') ?: ".") + 1, \
                                       (source).field->name))

static void add_counter(Surveyor *s, size_t buffer)
{
    SpSurveyedResource counter = s->survey->resources.items[buffer];
    if (counter.resource.kind != SP_STORAGE_BUFFER || !sp_map_add(&s->seen, sp_key(buffer, 2)))
        return;
    counter.block = counter.resource.name =
        sp_arena_printf(s->arena, "%s@count", counter.resource.name);
    counter.request = sp_counter_request(s->declared.items[buffer].variable, &counter.request);
    counter.content = (SpHash){0};
    SP_ARENA_PUSH(s->arena, s->survey->resources, counter);
}

static void add_heaps(Surveyor *s)
{
    for (uint32_t heap = SP_RESOURCE_HEAP; heap <= SP_COUNTER_HEAP; heap++)
        SP_ARENA_PUSH(s->arena, s->survey->resources,
                      (SpSurveyedResource){.resource = {.name = sp_heap_name(heap), .count = 1},
                                           .request = {.is_last = true, .heap = heap},
                                           .file = "",
                                           .part = part_of(s, SP_ALL)});
}

static void add_slot(Surveyor *s, SpRow row, size_t resource, const SpSurveyedResource *sampler)
{
    SpSurveyedSlot slot = {row, &s->survey->resources.items[resource], sampler};
    if (sp_map_add(&s->seen,
                   sp_key(sp_surveyed_slot_key(&slot), 3 + (uint64_t)slot.resource->part * 4)))
        SP_ARENA_PUSH(s->arena, s->survey->slots, slot);
}

static void add_used_slot(Surveyor *s, const SpUse *use, size_t index)
{
    const SpSurveyedResource *all = s->survey->resources.items;
    SpResourceKind kind = all[index].resource.kind;
    if (use->kind == SP_USE_ATOMIC && all[index].resource.class_ == SP_REGISTER_U)
        add_slot(s, SP_METAL_BUFFER, index, NULL);
    if (use->kind == SP_USE_FETCHES && kind == SP_SAMPLED_IMAGE)
        add_slot(s, SP_GL_TEXTURE_UNIT, index, NULL);
    if (use->kind == SP_USE_SAMPLES && kind == SP_SAMPLED_IMAGE)
        EACH_DECLARED(sampler, s, use->sampler)
        {
            if (all[sampler].resource.kind == SP_SAMPLER)
                add_slot(s, SP_GL_TEXTURE_UNIT, index, &all[sampler]);
        }
}

static void survey_resources(Surveyor *s)
{
    const HlslProgram *program = s->typed->program;
    SpSurvey *survey = s->survey;
    s->declared = sp_list_declared(program, survey->shader->entry);
    for (size_t i = s->declared.count; i--;)
        sp_map_put(&s->first_declared, sp_key((uintptr_t)s->declared.items[i].variable, 0), i + 1);
    SP_EACH (declared, s->declared)
        SP_ARENA_PUSH(s->arena, survey->resources, describe(s, declared));
    SpUses found = sp_find_uses(program, survey->shader->entry);
    SP_EACH (use, found.uses)
        if (use->kind == SP_USE_COUNTS)
            EACH_DECLARED(index, s, use->resource)
            {
                add_counter(s, index);
            }
    size_t slotted_count = survey->resources.count;
    if (found.takes_from_heap)
        add_heaps(s);
    for (size_t i = 0; i < slotted_count; i++)
        for (SpRow row = 0; row < SP_ROW_COUNT; row++)
            if (row != SP_GL_PLAIN_UNIFORM &&
                sp_is_in_row(survey->resources.items[i].resource.kind, row))
                add_slot(s, row, i, NULL);
    SP_EACH (use, found.uses)
        EACH_DECLARED(index, s, use->resource)
        {
            add_used_slot(s, use, index);
        }
}

static void add_value(Surveyor *s, const HlslPort *port)
{
    enum {
        INTERPOLATION =
            QUALIFIER_FLAT | QUALIFIER_NOPERSPECTIVE | QUALIFIER_CENTROID | QUALIFIER_SAMPLE
    };
    const HlslType *type = port->type;
    const char *name = port->semantic.name;
    SpStage stage = s->survey->shader->stage;
    s->survey->writes_position |= port->is_output && !strcmp(name, "SV_POSITION");
    if (stage == (port->is_output ? SP_STAGE_PIXEL : SP_STAGE_VERTEX) || port->is_built_in ||
        (sp_starts_with(name, "SV_") && strcmp(name, "SV_INSTANCEID") != 0 &&
         strcmp(name, "SV_VERTEXID") != 0))
        return;
    bool can_share =
        type->kind <= TYPE_VECTOR &&
        (type->scalar == HLSL_FLOAT || type->scalar == HLSL_INT || type->scalar == HLSL_UINT);
    SP_ARENA_PUSH(s->arena, s->survey->values,
                  (SpSurveyedValue){{sp_arena_strdup(s->arena, name), port->semantic.index},
                                    port->size,
                                    type->kind <= TYPE_VECTOR ? hlsl_lanes(type) : 0,
                                    can_share ? hlsl_lanes(type) : 4,
                                    port->qualifiers & QUALIFIER_FLAT ? SpvDecorationFlat
                                    : port->qualifiers & QUALIFIER_NOPERSPECTIVE
                                        ? SpvDecorationNoPerspective
                                        : 0,
                                    (port->qualifiers & INTERPOLATION) | type->scalar,
                                    port->is_output,
                                    port->is_patch_constant,
                                    port->is_pinned,
                                    port->location,
                                    part_of(s, port->when)});
}

static void survey_tessellation(SpSurvey *survey, const HlslFunction *entry)
{
    static const char *const attributes[] = {"domain", "partitioning", "outputtopology"};
    for (size_t i = 0; i < SP_COUNT_OF(attributes); i++) {
        const HlslAttribute *given = hlsl_attribute(entry->result.attributes, attributes[i]);
        for (const SpModeWord *known = sp_tessellation_words[i]; given && known->word; known++)
            if (given->text && !strcasecmp(given->text, known->word))
                survey->tessellation[i] = known->mode;
    }
    SP_EACH (parameter, entry->parameters)
        if (hlsl_is_patch((*parameter)->type))
            survey->patch_size = (*parameter)->type->length;
}

static void compare_parts(Surveyor *s, SpSpace *space)
{
    size_t count = s->parts.count;
    if (count > MAX_COMPARED_PARTS)
        return;
    bool *meet = SP_NEW(s->arena, bool, count *count + 1);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b <= a; b++)
            meet[a * count + b] = meet[b * count + a] =
                sp_set_meets(space, s->parts.items[a], s->parts.items[b]);
    s->survey->part_count = count;
    s->survey->parts_meet = meet;
}

const SpSurvey *sp_survey_family(const SpShader *shader, SpFamily *family, SpArena *arena)
{
    SpSurvey *survey = SP_NEW(arena, SpSurvey, 1);
    survey->shader = shader;
    if (!family)
        return survey;
    SpSpace *space = family->space;
    SpSet readable = sp_minus(space, family->valid, sp_family_unreadable(family));
    if (!readable)
        return survey;
    SpTypedFamily typed = sp_typed_as_one_language(family, readable, shader->lifts);
    Surveyor s = {survey, arena, .typed = &typed};
    survey_resources(&s);
    HlslPorts ports = hlsl_list_ports(typed.program, shader->entry, shader->stage, space);
    SP_EACH (port, ports)
        add_value(&s, port);
    HlslFunctions entries = hlsl_entry_points(typed.program, shader->entry);
    if (entries.count)
        survey_tessellation(survey, entries.items[0]);
    compare_parts(&s, space);
    sp_typed_family_free(&typed);
    SP_VEC_FREE(s.parts);
    sp_map_free(&s.part_by_set);
    sp_map_free(&s.first_declared);
    sp_map_free(&s.seen);
    return survey;
}
