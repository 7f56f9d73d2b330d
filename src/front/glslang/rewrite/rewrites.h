/* The rewrites, by file. docs/dialect.md has an example of each. */
#ifndef SHADERPERM_FRONT_GLSLANG_REWRITE_REWRITES_H
#define SHADERPERM_FRONT_GLSLANG_REWRITE_REWRITES_H

#include "front/glslang/rewrite/names.h"

/* glslang's parser recurses on each level, and overflows its stack at a few thousand. */
enum { MAX_NESTING = 512 };

typedef void Rewrite(Text *text);

/* refusals.c */
Rewrite sp_refuse_unsupported, sp_refuse_declarations, sp_refuse_calls;
/* hazards.c */
Rewrite sp_refuse_hazards;
/* repeats.c */
Rewrite sp_refuse_repeated_effects;
/* spellings.c */
Rewrite sp_rewrite_keywords, sp_shorten_vector_types, sp_split_literal_swizzles,
    sp_rewrite_literals, sp_rewrite_one_vectors;
/* sized_types.c */
Rewrite sp_rewrite_sized_types, sp_rename_narrow_matrices;
/* declarations.c */
Rewrite sp_expand_stream_typedefs, sp_name_parameters, sp_copy_typedef_qualifiers,
    sp_rewrite_globals, sp_pass_uniform_parameters, sp_copy_base_members;
/* constants.c */
Rewrite sp_rewrite_enums, sp_hoist_struct_statics, sp_hoist_buffer_statics,
    sp_flatten_namespace_names;
/* initialisers.c */
Rewrite sp_group_initialisers;
/* overloads.c */
Rewrite sp_split_overloads;
/* attributes.c */
Rewrite sp_split_attribute_lists, sp_rewrite_attributes, sp_rewrite_centroid_semantics,
    sp_rename_system_values;
/* packing.c */
Rewrite sp_set_default_packing, sp_spell_out_packing;
/* arithmetic.c */
Rewrite sp_expand_assignments, sp_promote_negated_bools, sp_prevent_wrong_folding,
    sp_refuse_matrix_comparisons, sp_warn_of_eager_operands;
/* matrices.c */
Rewrite sp_multiply_by_components, sp_apply_intrinsics_by_rows, sp_split_matrix_swizzles,
    sp_convert_matrix_fillers;
/* intrinsics.c */
Rewrite sp_rewrite_intrinsics;
/* arguments.c */
Rewrite sp_settle_intrinsic_arguments, sp_read_arguments_in_order;
/* doubles.c */
Rewrite sp_keep_doubles;
/* push_constants.c */
Rewrite sp_wrap_push_constants;
/* buffers.c */
Rewrite sp_rewrite_buffer_methods, sp_copy_constant_buffers, sp_separate_buffer_types;

#endif
