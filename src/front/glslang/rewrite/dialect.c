#include "front/glslang/rewrite/rewrites.h"

/* So far each token has only been respelt, and the default packing put before the first. */
static void read_tree(Text *text)
{
    SpBuf lines = {0};
    for (int at = 0; at < text->count; at++) {
        if (position_of(text, at) == position_of(text, at + 1))
            continue;
        sp_buf_puts(&lines, word(text, at));
        sp_buf_putc(&lines, '\n');
    }
    HlslOptions options = {.version = HLSL_2018,
                           .has_16_bit_types = text->options.has_16_bit_types,
                           .row_major = text->options.row_major};
    text->tree = text->result->tree =
        sp_tree_new(sp_buf_text(&lines), text->options.entry, options);
    sp_buf_free(&lines);
}

/* In order. Those that read types come after those that spell them out, and overloads are told
 * apart while the text still says which values are half. */
static Rewrite *const rewrites[] = {
    sp_refuse_unsupported,
    sp_rewrite_sized_types,
    read_tree,
    sp_rewrite_keywords,
    sp_shorten_vector_types,
    sp_rename_narrow_matrices,
    sp_split_literal_swizzles,
    sp_expand_stream_typedefs,
    sp_rewrite_enums,
    sp_hoist_struct_statics,
    sp_copy_base_members,
    sp_hoist_buffer_statics,
    sp_flatten_namespace_names,
    sp_name_parameters,
    sp_refuse_declarations,
    sp_refuse_calls,
    sp_refuse_repeated_effects,
    sp_refuse_matrix_comparisons,
    sp_refuse_hazards,
    sp_warn_of_eager_operands,
    sp_split_overloads,
    sp_rewrite_literals,
    sp_rewrite_one_vectors,
    sp_split_attribute_lists,
    sp_rewrite_attributes,
    sp_wrap_push_constants,
    sp_rewrite_centroid_semantics,
    sp_rename_system_values,
    sp_copy_typedef_qualifiers,
    sp_rewrite_globals,
    sp_pass_uniform_parameters,
    sp_spell_out_packing,
    sp_group_initialisers,
    sp_copy_constant_buffers,
    sp_separate_buffer_types,
    sp_read_arguments_in_order,
    sp_keep_doubles,
    sp_rewrite_intrinsics,
    sp_rewrite_buffer_methods,
    sp_expand_assignments,
    sp_promote_negated_bools,
    sp_split_matrix_swizzles,
    sp_convert_matrix_fillers,
    sp_apply_intrinsics_by_rows,
    sp_multiply_by_components,
    sp_prevent_wrong_folding,
    sp_settle_intrinsic_arguments,
};

static void run_rewrites(Text *text)
{
    if (text->depth > MAX_NESTING)
        sp_refuse(text, text->deepest,
                  "brackets nest more than %d deep here; keep inner parts in variables",
                  MAX_NESTING);
    /* The front end has the better words for brackets that do not match. */
    for (size_t i = 0; i < SP_COUNT_OF(rewrites); i++) {
        if (text->damaged || sp_diags_status(text->messages))
            return;
        rewrites[i](text);
        sp_text_commit(text);
    }
}

bool sp_rewrite(const char *lines, SpDialectOptions options, SpRewritten *result, SpDiags *messages)
{
    Text text = {.options = options, .result = result, .messages = messages};
    sp_text_read(&text, lines);
    sp_set_default_packing(&text);
    sp_text_commit(&text);
    if (options.is_for_glslang)
        run_rewrites(&text);
    for (int at = 0; text.ever_edited && at < text.count; at++) {
        sp_buf_puts(&result->text, word(&text, at));
        sp_buf_putc(&result->text, '\n');
        SP_PUSH(result->positions, text.tokens.items[at].position);
    }
    sp_text_free(&text);
    return !sp_diags_status(messages);
}

uint32_t sp_original_position(const SpRewritten *rewritten, uint32_t line)
{
    if (!line || !rewritten->positions.count)
        return line;
    return line <= rewritten->positions.count ? rewritten->positions.items[line - 1]
                                              : SP_LAST(rewritten->positions) + 1;
}

void sp_rewritten_free(SpRewritten *rewritten)
{
    sp_tree_free(rewritten->tree);
    sp_buf_free(&rewritten->text);
    SP_VEC_FREE(rewritten->positions);
}
