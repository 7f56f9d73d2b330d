/* glslang puts a plain struct among the loose uniforms, whatever its attribute says. */
#include "front/glslang/rewrite/rewrites.h"

static const HlslVariable *resource_of(Text *text, const Declaration *declaration)
{
    if (declaration->kind != VARIABLE || parent(text, declaration->name) != NONE)
        return NULL;
    const HlslVariable *found = sp_find_resource(text->tree, word(text, declaration->name));
    return found && found->position == position_of(text, declaration->name) ? found : NULL;
}

/* `[[vk::push_constant]] struct S { ... } name;` */
static void split_definition(Text *text, const Declaration *variable)
{
    int keyword = variable->type_start, start = sp_statement_start(text, keyword);
    const char *type = is_name(text, keyword + 1) ? word(text, keyword + 1) : "shaderperm_pushed";
    if (!is_name(text, keyword + 1))
        sp_insert(text, keyword + 1, keyword, "%s", type);
    sp_insert(text, variable->name, variable->name, ";");
    sp_copy(text, variable->name, start, keyword);
    sp_insert(text, variable->name, variable->name, "ConstantBuffer < %s >", type);
    sp_erase(text, start, keyword);
}

void sp_wrap_push_constants(Text *text)
{
    SP_EACH (variable, sp_names(text)->all) {
        const HlslVariable *typed = (variable->type.traits & (RECORD | RESOURCE)) == RECORD
                                        ? resource_of(text, variable)
                                        : NULL;
        if (!typed || !hlsl_attribute(typed->attributes, "vk::push_constant"))
            continue;
        if (is(text, variable->name - 1, "}"))
            split_definition(text, variable);
        else
            sp_wrap(text, variable->type_start, variable->type_start + 1, "ConstantBuffer <", ">");
    }
}
