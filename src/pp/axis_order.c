/* The tokens' sets show the ties through macros and nested #ifs. The written lines show those
 * within a long expression, and those after the place where the diagram overflowed. */
#include "pp/axis_order.h"

#include "cond/order.h"
#include "pp/lexer.h"
#include "pp/preprocessor.h"

typedef struct {
    const SpFamily *family;
    SpAxisTies *ties;
    SpMap axis_by_macro; /* 1 + an index */
    SP_VEC(uint32_t) named;
} Reader;

static void index_macros(Reader *reader)
{
    const SpShader *shader = reader->family->shader;
    for (size_t axis = 0; axis < shader->axis_count; axis++) {
        for (size_t value = 0; value < shader->axes[axis].value_count; value++) {
            const char *macro = shader->axes[axis].values[value].macro;
            if (macro)
                sp_map_put(&reader->axis_by_macro, sp_key(sp_atom(reader->family->atoms, macro), 0),
                           axis + 1);
        }
    }
}

static void tie_names(Reader *reader, const SpToken *tokens, size_t count)
{
    reader->named.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t axis = sp_map_get(&reader->axis_by_macro, sp_key(tokens[i].text, 0));
        if (axis)
            SP_PUSH(reader->named, (uint32_t)axis - 1);
    }
    sp_axis_ties_add(reader->ties, reader->named.items, reader->named.count);
}

static void tie_written(Reader *reader)
{
    const SpFamily *family = reader->family;
    SP_EACH (use, family->files) {
        SP_EACH (line, sp_sources_file(family->state->sources, use->path)->lines)
            if (line->kind == SP_LINE_IF || line->kind == SP_LINE_ELIF ||
                line->kind == SP_LINE_DEFINE)
                tie_names(reader, line->tokens, line->count);
    }
    for (size_t i = 0; i < family->shader->requirement_count; i++) {
        SpTokens tokens = {0};
        sp_lex_at(family->atoms, &(SpToken){.when = SP_ALL}, family->shader->requirements[i].text,
                  &tokens);
        tie_names(reader, tokens.items, tokens.count);
        SP_VEC_FREE(tokens);
    }
}

static void tie_sets(Reader *reader)
{
    SpMap seen = {0};
    SpSet last = SP_ALL;
    SP_EACH (token, reader->family->tokens) {
        if (token->when != last && sp_map_add(&seen, sp_key(token->when, 0))) {
            sp_axis_ties_add_set(reader->ties, reader->family->space, token->when);
        }
        last = token->when;
    }
    sp_map_free(&seen);
}

bool sp_choose_axis_order(const SpFamily *family, uint32_t *order)
{
    Reader reader = {family,
                     .ties = sp_axis_ties_new(family->shader->axes, family->shader->axis_count)};
    if (!reader.ties)
        return false;
    index_macros(&reader);
    tie_written(&reader);
    tie_sets(&reader);
    bool is_better = sp_axis_ties_choose_order(reader.ties, order);
    sp_axis_ties_free(reader.ties);
    sp_map_free(&reader.axis_by_macro);
    SP_VEC_FREE(reader.named);
    return is_better;
}
