/* "permutations": the valid ones, listed by hand. A macro that is no axis yet becomes one. */
#include "manifest/sections.h"

#include "base/text.h"
#include "cond/point.h"

#include <string.h>

enum { MAX_LISTED = 1 << 16 };

typedef SP_VEC(SpDefine) Defines;

typedef struct {
    SP_VEC(SpAxis) axes;
    size_t declared_count;
    SP_VEC(Defines) found; /* the values of each axis past those */
    SpMap axis_by_macro;   /* 1 + an index */
    SpArena *arena;
} Axes;

/* "FOG=1 SKINNED", as `list` prints it. */
static Defines read_line(SpField field)
{
    SpArena *arena = field.reader->arena;
    Defines defines = {0};
    char *rest = sp_arena_strdup(arena, sp_field_line(field) ?: "");
    for (char *text; (text = strsep(&rest, " \t"));) {
        const char *macro = strsep(&text, "=");
        if (sp_is_identifier(macro))
            SP_ARENA_PUSH(arena, defines, (SpDefine){macro, text ?: "1"});
        else if (*macro || text)
            sp_field_error(field, "'%s' cannot be a macro; write NAME or NAME=VALUE", macro);
    }
    return defines;
}

static Defines read_entry(SpField field)
{
    if (!cJSON_IsObject(field.json))
        return read_line(field);
    Defines defines = {0};
    SpFields members = sp_field_members(field, SP_MAX_AXES);
    SP_EACH (member, members) {
        SpDefine define = {sp_field_key_identifier(*member), sp_read_replacement(*member)};
        if (define.macro && define.text)
            SP_ARENA_PUSH(field.reader->arena, defines, define);
    }
    return defines;
}

static size_t find_value(const SpDefine *values, size_t count, SpDefine wanted)
{
    size_t i = 0;
    while (i < count &&
           (values[i].macro && wanted.macro ? strcmp(values[i].macro, wanted.macro) != 0 ||
                                                  !sp_values_equal(values[i].text, wanted.text)
                                            : values[i].macro != wanted.macro))
        i++;
    return i;
}

static void add_axis(Axes *axes, const char *macro)
{
    SP_PUSH(axes->axes, (SpAxis){.name = macro});
    SP_PUSH(axes->found, (Defines){0});
    sp_map_put(&axes->axis_by_macro, sp_hash_text(macro), axes->axes.count);
}

/* A declared axis that the entry leaves out is undefined, or else at its first value. */
static SpChoice choose(SpField field, Axes *axes, size_t index, SpDefine wanted)
{
    SpAxis *axis = &axes->axes.items[index];
    size_t value = find_value(axis->values, axis->value_count, wanted);
    if (value < axis->value_count)
        return (SpChoice)value;
    if (index < axes->declared_count) {
        if (wanted.macro)
            sp_field_error(field, "the axis '%s' has no value %s", axis->name, wanted.text);
        return 0;
    }
    if (value == SP_MAX_AXIS_VALUES) {
        sp_field_error(field, "'%s' has more than %d values", axis->name, SP_MAX_AXIS_VALUES);
        return 0;
    }
    Defines *found = &axes->found.items[index - axes->declared_count];
    SP_ARENA_PUSH(axes->arena, *found, wanted);
    axis->values = found->items;
    return (SpChoice)axis->value_count++;
}

static const SpChoice *find_point(SpField field, Axes *axes, const Defines *entry,
                                  const bool *is_named)
{
    SpDefine wanted[SP_MAX_AXES];
    memset(wanted, 0, axes->axes.count * sizeof *wanted);
    SP_EACH (define, *entry) {
        size_t axis = sp_map_get(&axes->axis_by_macro, sp_hash_text(define->macro)) - 1;
        if (wanted[axis].macro)
            sp_field_error(field, "it gives the axis '%s' two values", axes->axes.items[axis].name);
        wanted[axis] = *define;
    }
    SpChoice *point = SP_NEW(axes->arena, SpChoice, axes->axes.count);
    for (size_t i = 0; i < axes->axes.count; i++)
        point[i] = is_named[i] ? choose(field, axes, i, wanted[i]) : SP_ANY_CHOICE;
    return point;
}

void sp_read_permutations(SpField field, SpShader *shader)
{
    SpFields list = sp_field_items(field, MAX_LISTED);
    if (!list.count && list.items)
        sp_field_error(field, "the list is empty");
    if (!list.count || field.reader->error_count)
        return;
    Axes axes = {.declared_count = shader->axis_count, .arena = field.reader->arena};
    for (const SpAxis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++) {
        SP_PUSH(axes.axes, *axis);
        for (size_t i = 0; i < axis->value_count; i++)
            sp_map_put(&axes.axis_by_macro, sp_hash_text(axis->values[i].macro ?: axis->name),
                       axes.axes.count);
    }
    bool is_named[SP_MAX_AXES] = {0};
    Defines *entries = SP_NEW(field.reader->scratch, Defines, list.count);
    for (size_t i = 0; i < list.count; i++) {
        entries[i] = read_entry(list.items[i]);
        SP_EACH (define, entries[i]) {
            if (!sp_map_get(&axes.axis_by_macro, sp_hash_text(define->macro)))
                add_axis(&axes, define->macro);
            if (axes.axes.count <= SP_MAX_AXES)
                is_named[sp_map_get(&axes.axis_by_macro, sp_hash_text(define->macro)) - 1] = true;
        }
    }
    if (axes.axes.count > SP_MAX_AXES)
        sp_field_error(field, "the list takes the shader past the limit of %d axes", SP_MAX_AXES);
    for (size_t i = 0; i < list.count && !field.reader->error_count; i++)
        SP_ARENA_PUSH(axes.arena, shader->listed,
                      find_point(list.items[i], &axes, &entries[i], is_named));
    shader->listed_place = sp_field_place(field);
    shader->axes = sp_arena_copy(axes.arena, axes.axes.items, axes.axes.count * sizeof(SpAxis));
    shader->axis_count = axes.axes.count;
    SP_VEC_FREE(axes.axes);
    SP_VEC_FREE(axes.found);
    sp_map_free(&axes.axis_by_macro);
}
