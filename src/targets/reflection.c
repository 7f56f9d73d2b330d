/* docs/reflection.md describes the format. */
#include "targets/cross.h"

#include "cond/point.h"

enum { REFLECTION_VERSION = 1 };

static void add_glsl_slot(const SpSlot *slot, cJSON *object)
{
    if (slot->row == SP_GL_PLAIN_UNIFORM)
        sp_json_add_string(object, "uniform", slot->name);
    else if (slot->name)
        sp_json_add_string(object, "name", slot->name);
    else
        sp_json_add_count(object, "binding", slot->index);
    if (slot->sampler)
        sp_json_add_string(object, "sampler", slot->sampler->name);
}

static void add_resources(const SpCross *cross, const char *const *uses, cJSON *list)
{
    static const char *const metal_rows[SP_ROW_COUNT] = {[SP_METAL_BUFFER] = "buffer",
                                                         [SP_METAL_TEXTURE] = "texture",
                                                         [SP_METAL_SAMPLER] = "sampler"};
    struct {
        cJSON *glsl, *msl;
    } *places = sp_calloc(cross->resources.count + 1, sizeof *places), *place = places;
    SP_EACH (resource, cross->resources) {
        cJSON *object = sp_json_add_object(list, NULL);
        sp_reflect_resource(cross->module, resource, object);
        if (uses)
            sp_json_add_string(object, "condition", uses[resource->id]);
        cJSON *spirv = sp_json_add_object(object, "spirv");
        if (resource->set != SP_NO_SET) {
            sp_json_add_count(spirv, "set", resource->set);
            sp_json_add_count(spirv, "binding", resource->binding);
        }
        place->glsl = sp_json_add(object, "glsl", cJSON_CreateArray());
        place++->msl = sp_json_add_object(object, "msl");
    }
    SP_EACH (slot, cross->glsl_slots)
        add_glsl_slot(
            slot, sp_json_add_object(places[slot->resource - cross->resources.items].glsl, NULL));
    SP_EACH (slot, cross->msl_slots)
        sp_json_add_count(places[slot->resource - cross->resources.items].msl,
                          metal_rows[slot->row], slot->index);
    free(places);
}

static void add_moved_attributes(const SpCross *cross, const cJSON *inputs)
{
    for (cJSON *input = inputs->child; input; input = input->next) {
        const cJSON *location = sp_json_get(input, "location");
        uint32_t number = location ? (uint32_t)strtoul(location->valuestring, NULL, 10) : 0;
        if (location && sp_msl_attribute(cross, number) != number)
            sp_json_add_count(input, "msl_attribute", sp_msl_attribute(cross, number));
    }
}

static void add_axes(const SpLiftedFacts *lifted, const cJSON *constants)
{
    for (cJSON *constant = constants->child; constant; constant = constant->next) {
        uint32_t id = (uint32_t)strtoul(sp_json_get(constant, "id")->valuestring, NULL, 10);
        for (size_t axis = 0; axis < lifted->axis_count; axis++) {
            if (lifted->constant_ids[axis] != id || id == SP_NO_CONSTANT)
                continue;
            sp_json_add_string(constant, "axis", lifted->axes[axis].name);
            sp_add_axis_numbers(constant, &lifted->axes[axis]);
        }
    }
}

void sp_cross_reflect(SpCross *cross, const SpLiftedFacts *lifted, SpBuf *text)
{
    sp_find_glsl_slots(cross);
    sp_find_msl_slots(cross);
    cJSON *root = cJSON_CreateObject();
    sp_json_add_count(root, "version", REFLECTION_VERSION);
    sp_json_add_string(root, "stage", sp_stage_names[cross->stage]);
    cJSON *entry = sp_json_add_object(root, "entry");
    sp_json_add_string(entry, "spirv", sp_inst_string(cross->module->entry_point, 3));
    sp_json_add_string(entry, "glsl", "main");
    sp_json_add_string(entry, "msl", sp_msl_entry_name(cross->module));
    sp_reflect_modes(cross, root);
    sp_reflect_stage(cross->module, root);
    add_moved_attributes(cross, sp_json_get(root, "inputs"));
    add_axes(lifted, sp_json_get(root, "constants"));
    add_resources(cross, lifted->uses, sp_json_add(root, "resources", cJSON_CreateArray()));

    char *printed = cJSON_Print(root);
    sp_buf_puts(text, printed);
    sp_buf_putc(text, '\n');
    cJSON_free(printed);
    cJSON_Delete(root);
}
