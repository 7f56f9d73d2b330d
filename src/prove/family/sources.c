/* Which terms are a name, for `from` and `not_from`. */
#include "prove/family/shader.h"

#include <string.h>

static Role find_texel_role(const FamilySource *source, const Terms *terms, const Node *node)
{
    unsigned channel = node->value.bits % TEXEL_LANE;
    if (node->kind == TERM_OPERATION && node->op == SpvOpImageTexelPointer)
        return ROLE_PERHAPS;
    if (node->kind != TERM_TEXEL ||
        (channel != TEXEL_ANY_CHANNEL && !(source->channels >> channel & 1)))
        return ROLE_NONE;
    const Node *image = sp_node(terms, node->args[0]);
    while (image->kind == TERM_OPERATION)
        image = sp_node(terms, image->args[0]);
    if (image->kind != TERM_READ)
        return ROLE_PERHAPS;
    return !sp_is_read_of(image, source->label) ? ROLE_NONE
           : channel == TEXEL_ANY_CHANNEL       ? ROLE_PERHAPS
                                                : ROLE_SOURCE;
}

static Role find_input_role(const Source *any, const Terms *terms, Term term)
{
    const FamilySource *source = any->context;
    const Node *node = sp_node(terms, term);
    if (source->is_texture && source->channels)
        return find_texel_role(source, terms, node);
    if (!sp_is_read_of(node, source->label))
        return ROLE_NONE;
    const char *component = node->label + strlen(source->label);
    if (source->is_whole_root)
        return ROLE_PERHAPS;
    if (!source->channels || *component != '.')
        return ROLE_SOURCE;
    return source->channels >> (strchr("xyzw", component[1]) - "xyzw") & 1 ? ROLE_SOURCE
                                                                           : ROLE_NONE;
}

void sp_input_source(FamilySource *source, const FamilyName *name, const FamilyMeaning *meaning)
{
    *source = (FamilySource){{find_input_role, .context = source},
                             .label = meaning->label ?: name->root,
                             .is_whole_root = !meaning->label};
    if (!meaning->label)
        return;
    source->is_texture = hlsl_is_object(meaning->type, OBJECT_TEXTURE);
    for (size_t i = 0; i < meaning->swizzle_length; i++)
        source->channels |= 1U << meaning->swizzle[i];
}

static Role find_local_role(const Source *any, const Terms *terms, Term term)
{
    (void)terms;
    return (Role)sp_map_get(&((const FamilySource *)any->context)->terms, sp_key(term, 0));
}

void sp_local_source(FamilySource *source, const Terms *terms, const TermList *lanes, bool is_wide)
{
    *source = (FamilySource){.source = {find_local_role, .context = source}};
    TermList left = {0};
    SpMap seen = {0};
    SP_EACH (lane, *lanes)
        SP_PUSH(left, *lane);
    while (left.count) {
        Term term = left.items[--left.count];
        const Node *node = sp_node(terms, term);
        if (!sp_map_add(&seen, sp_key(term, 0)))
            continue;
        bool is_looped = node->kind == TERM_OPAQUE && node->op == SpvOpPhi;
        bool is_mark = node->kind == TERM_MARK;
        if (is_mark && !is_wide)
            sp_map_put(&source->terms, sp_key(term, 0), ROLE_SOURCE);
        else if (is_wide && (is_mark || is_looped))
            sp_map_put(&source->terms, sp_key(term, 0), ROLE_PERHAPS);
        bool leads_on = node->kind == TERM_CHOICE || (is_wide && (is_mark || is_looped));
        for (uint32_t i = node->kind == TERM_CHOICE && node->scalar.sort != SORT_BOOL;
             leads_on && i < node->count; i++)
            SP_PUSH(left, node->args[i]);
    }
    SP_VEC_FREE(left);
    sp_map_free(&seen);
}

void sp_family_source_free(FamilySource *source)
{
    sp_map_free(&source->terms);
}
