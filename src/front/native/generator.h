/* SPIR-V straight from the typed tree, in one walk.
 *
 * The usual way is to emit loads, stores and calls, and have an optimiser inline them and find
 * which texture each local stands for. That costs more than compiling does, and fails on real
 * engines. So this walk runs the shader as far as it is known: it enters each call, keeps variables
 * as values, folds constants and follows only the branches that can be taken. A resource is a value
 * that exists only here. What is left to do at run time is emitted, in SSA form, and liveness.c
 * then drops what nothing needs.
 *
 * Two things are learnt too late: that an array is indexed at run time, and so belongs in memory,
 * and that a loop must be unrolled to give a constant. They are noted in GenPlan, and the walk is
 * made again. */
#ifndef SHADERPERM_FRONT_NATIVE_GENERATOR_H
#define SHADERPERM_FRONT_NATIVE_GENERATOR_H

#include "front/front_end.h"
#include "front/native/trace.h"
#include "hlsl/hlsl.h"
#include "hlsl/layout.h"
#include "spirv/operand_list.h"

#include <setjmp.h>
#include <spirv/unified1/GLSL.std.450.h>

/* docs/language.md states these. */
enum {
    GEN_MAX_STEPS = 8000000, /* expressions, values and instructions, with every call entered */
    GEN_MAX_DEPTH = 4096,    /* calls, statements and expressions in each other */
    GEN_MAX_UNROLLED = 1024,
    GEN_MAX_KEPT_COMPONENTS = 512, /* a larger variable that changes is kept in memory */
    GEN_MAX_OPERANDS = 65000,      /* what one instruction can hold */
};

typedef struct GenBlock GenBlock;
typedef struct GenRegion GenRegion;
typedef struct GenPlace GenPlace;
typedef struct GenValue GenValue;
typedef struct GenVarying GenVarying;
typedef SP_VEC(SpId) GenIds;

/* One call, for the debugger. */
typedef struct {
    SpId scope, inlined_at;
} GenFrame;

typedef struct GenInst {
    SpInst inst;
    GenBlock *block; /* NULL for a global */
    const struct GenScope *scope;
    const GenFrame *frame; /* NULL without debug information */
    uint32_t position;
    SpId same_as; /* of a phi or a label that turned out to be needless */
    bool is_live, is_precise, is_nonuniform;
    bool is_debug_copy, needs_dead_code; /* see debug.c */
    bool is_kept;           /* a global that stays in the module although it is not live */
    const char *fault;      /* an error, if it is live */
    SpvCapability needs[2]; /* if it is live; 0 for none */
    struct GenInst
        *next_store; /* from a variable, through the stores that matter only if it does */
} GenInst;
typedef SP_VEC(GenInst *) GenInsts;

typedef struct {
    SpInst *first, *last;
} GenList;

/* Instructions can be added after a block has ended, since its last ones stand apart. */
struct GenBlock {
    GenInst *label, *merge, *exit;
    GenList phis, body;
    GenRegion *region;         /* the innermost around it; a header belongs to the one outside */
    GenRegion *opens, *closes; /* as its header, and as its merge block */
    uint32_t predecessors;
    bool is_continuation;
};

/* An `if`, a loop or a switch. */
struct GenRegion {
    GenRegion *parent;
    GenBlock *header, *merge, *first;
    GenInsts controls; /* the branches that steer it, wherever they stand */
    bool is_loop, is_live;
    bool is_dissolved; /* a switch that was made for jumps that never came */
};

/* A stretch of code in which each instruction dominates the later ones. */
typedef struct GenScope {
    bool is_closed;
} GenScope;

/* Without a type, it stands at the head of a loop for whatever the loop will assign. */
typedef struct GenResource {
    const char *name;
    const HlslVariable *declaration; /* NULL for a heap */
    const HlslType *type;            /* an object, or an array of them */
    SpBindingRequest request;
    SpId variable, counter; /* each is made at its first use */
    GenVarying *output;     /* of a stream */
    uint32_t stream;
    bool is_combined;            /* with a sampler, in one descriptor */
    SpId block;                  /* the type of a buffer */
    const HlslType *content;     /* the struct or the array in that */
    uint32_t used_at;            /* the step of its last use */
    struct GenResource *assumed; /* what one without a type has been taken for */
} GenResource;

typedef enum {
    VALUE_ID,
    VALUE_PARTS,
    VALUE_FILLED, /* an aggregate with the scalar `filling` everywhere; undefined if that is NULL */
    VALUE_STORED, /* an aggregate in memory that never changes, read only as far as it is used */
    VALUE_HANDLE, /* an object, or an array of them; `id` is its index. Undefined without a
                     resource. */
} GenValueKind;

/* Values never change. A number is always VALUE_ID. */
struct GenValue {
    GenValueKind kind;
    SpId id;
    const HlslType *type;
    union {
        const GenValue **parts; /* by element, or by slot */
        const GenValue *filling;
        const GenPlace *place;
        GenResource *resource;
    };
};

typedef enum {
    PLACE_CELL,    /* a variable that is kept as a value */
    PLACE_VALUE,   /* what cannot be written */
    PLACE_POINTER, /* a variable `index`, or a part `index` of its parent */
    PLACE_BYTES,   /* at `index` + `offset` bytes into its parent, an array of words */
    PLACE_TEXEL,   /* of `value`, at the coordinate `index` */
    PLACE_STAGE,   /* an input or output; `index` is the vertex, or 0 */
    /* These are read and written through their parent as a whole. */
    PLACE_PART,
    PLACE_SWIZZLE,
    PLACE_BITS,
} GenPlaceKind;

struct GenPlace {
    GenPlaceKind kind;
    const HlslType *type;
    const GenPlace *parent;
    SpId index, level;
    uint32_t offset; /* also the number of a cell */
    SpvStorageClass storage;
    HlslRule rule;
    bool is_row_major, is_read_only;
    SpvCapability nonuniform; /* what a pointer needs if lanes differ in its descriptor; or 0 */
    const GenValue *value;
    const HlslVariable *variable; /* of a cell, or the bit field */
    const GenVarying *varying;
    const uint8_t *lanes;
};

/* What a declaration passes on to the parts of its type. */
typedef struct {
    const char *path;
    bool is_output, is_patch_constant, is_per_primitive;
    uint32_t vertices, stream;
    uint32_t qualifiers, position;
    const char *written;
    SpSemantic *semantic; /* counts up through the parts */
    const HlslAttribute *attributes;
    uint32_t *location; /* likewise, or NULL */
    const HlslVariable *declaration;
    const SpDeclarations *declarations;
} GenPort;

/* A parameter or result of an entry point, as a tree whose leaves are variables. */
struct GenVarying {
    const HlslType *type;
    GenVarying **parts;
    uint32_t vertices; /* at the root, for an array that has a vertex in each element; or 0 */
    SpId variable;
    SpvStorageClass storage;
    const HlslType *stored; /* the variable's type, for one vertex */
    uint32_t semantic_index;
    uint32_t first; /* if that is an array of scalars: where this value starts in it */
    const HlslVariable *declaration;
    bool is_per_vertex; /* of a pixel shader, for GetAttributeAtVertex */
    SpvBuiltIn built_in;
    bool is_built_in, is_precise, is_flat;
    GenPort port;
};

/* The values of the cells, as they leave a block. */
typedef struct {
    GenBlock *block;
    const GenValue **cells;
} GenEdge;

typedef enum { TARGET_BREAK, TARGET_CONTINUE, TARGET_RETURN } GenTargetKind;

/* Where a jump goes. */
typedef struct GenTarget {
    GenTargetKind kind;
    struct GenTarget *outer;
    GenRegion *region; /* NULL if it is only ever reached from the top level of its code */
    GenBlock *block;
    SP_VEC(GenEdge) edges;
    size_t cell_count;
    const GenPlace *flag;               /* set while a jump to it leaves the regions inside */
    SP_VEC(struct GenTarget *) passing; /* the outer ones that jumps through this one are for */
    GenScope *outer_scope;
} GenTarget;

/* What earlier walks have learnt. The keys are addresses in the tree. */
typedef struct {
    SpMap in_memory, unrolled, endless, per_vertex, combined;
    bool has_ordered_view, has_all_arrays_in_memory;
    unsigned walks;
    const HlslFunction *lifted_entry; /* for sp_native_trace, or NULL */
} GenPlan;

typedef struct {
    const HlslFunction *function;
    const GenPlace *result;
    bool is_entry, is_in_loop;
    SpId ran; /* as in SpTracedVariable */
    const GenFrame *frame;
} GenCall;

typedef struct {
    const HlslFunction *function;
    SpvExecutionModel model;
    GenInst *start;
    const GenFrame *frame;
    SpId id;
    GenList locals;
    SP_VEC(GenBlock *) blocks;
    GenIds interface; /* a variable that is not live is left out, unless it is an output */
    SpInterface sides[2];
    SpMap shared; /* its built-ins, payloads and the like */
    SP_VEC(GenVarying *) leaves;
    GenVarying *patches[2]; /* a hull shader's input and output */
    uint32_t threads[3], stream_count, output_vertices;
    uint32_t payload_count;
} GenEntry;

typedef struct {
    const HlslProgram *program;
    const SpCompileOptions *options;
    GenPlan *plan;
    /* Every variable lives in memory under its name, and nothing is dropped: the prover's module.
     */
    bool is_traced;
    bool is_library;
    SpTrace trace;
    SpDiags messages;
    jmp_buf give_up;
    SP_VEC(const HlslVariable *) wanted_in_memory;
    bool has_new_plan, wants_constant;

    SpModule *module;
    SpArena *arena; /* the module's */
    GenList imports, modes, strings, names, decorations, globals;
    SP_VEC(SpvCapability) capabilities;
    SpMap interned, types, computed, summaries, resources, tables;
    HlslLayouts layouts;
    SP_VEC(GenEntry *) entries;
    SpBindingRequests requests;
    uint32_t push_constants;
    GenInsts roots, precise, phis;
    struct {
        SpId set, source, unit, no_expression; /* all 0 without debug information */
        SpMap known;
        GenInsts remarks; /* the instructions that only a debugger needs */
    } debug;
    SpId glsl, numeric_types[HLSL_SCALAR_COUNT][4][4];

    /* Where the walk stands. */
    GenEntry *entry;
    GenBlock *block; /* NULL where no path leads */
    GenRegion *region;
    GenScope *scope; /* NULL while nothing may be reused */
    GenTarget *target;
    GenCall call;
    SP_VEC(const GenValue *) cells;
    SP_VEC(const GenPlace *) cell_places;
    SP_VEC(const HlslStmt *) loops;
    const GenPlace **variables; /* by number */
    bool *is_running;           /* by a function's number */
    const GenValue *held[2];
    uint32_t position, depth, steps;
} Gen;

#define GEN_PUSH(g, vec, ...)                                                                      \
    do {                                                                                           \
        __typeof__(*(vec).items) gen_pushed = (__VA_ARGS__);                                       \
        SP_ARENA_PUSH((g)->arena, vec, gen_pushed);                                                \
    } while (0)
#define TYPE_BOOL hlsl_scalar(HLSL_BOOL)
#define TYPE_INT hlsl_scalar(HLSL_INT)
#define TYPE_UINT hlsl_scalar(HLSL_UINT)
#define TYPE_FLOAT hlsl_scalar(HLSL_FLOAT)

/* builder.c. `literals` has a bit for each operand that is no id. */

SpDiag *gen_error(Gen *g, uint32_t position, const char *format, ...) SP_PRINTF(3, 4);
_Noreturn void gen_pass_limit(Gen *g, const char *what, unsigned limit);
void gen_spend(Gen *g, uint64_t steps);
static inline GenInst *gen_inst(const Gen *g, SpId id)
{
    return (GenInst *)g->module->ids.items[id].definition;
}
/* In no list yet. It gets a result if it has a type, or `has_result`. */
GenInst *gen_make(Gen *g, SpvOp op, SpId type, bool has_result, uint32_t literals, size_t count,
                  const uint32_t *operands);
void gen_append(GenList *list, GenInst *inst);
/* With a string between the two lists of operands, the second of which is ids. */
GenInst *gen_make_text(Gen *g, SpvOp op, bool has_result, uint32_t literals, size_t count,
                       const uint32_t *operands, const char *text, GenIds after);
/* One that depends on its operands alone, so that an equal one serves. */
SpId gen_pure(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
              const uint32_t *operands);
/* One that is dropped if its result is not used, and one that never is. */
SpId gen_read(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
              const uint32_t *operands);
SpId gen_effect(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands);
/* A type or a constant. An equal one serves, unless it is to be decorated. */
SpId gen_global(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands);
SpId gen_unique(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands);
SpId gen_variable(Gen *g, SpId type, SpvStorageClass storage, const char *name);
SpId gen_import(Gen *g, const char *name);
void gen_name(Gen *g, SpId id, uint32_t member, const char *name);
/* The operands are the decoration and its literals; likewise for a mode. */
void gen_decorate(Gen *g, SpId id, uint32_t member, size_t count, const uint32_t *operands);
void gen_mode(Gen *g, size_t count, const uint32_t *operands);
/* Only if `id` is live; with 0, always. Returns the id. */
SpId gen_need(Gen *g, SpId id, SpvCapability capability);
SpId gen_resolve(const Gen *g, SpId id);
#define GEN_OP(op, type, ...) gen_pure(g, op, gen_type(g, type), 0, WORDS(__VA_ARGS__))
#define GEN_GLSL(op, type, ...)                                                                    \
    gen_pure(g, SpvOpExtInst, gen_type(g, type), 2, WORDS(g->glsl, op, __VA_ARGS__))

/* types.c */

/* As values have it. A matrix is a list of rows, and one of a single line is a vector. */
SpId gen_type(Gen *g, const HlslType *type);
SpId gen_stored_type(Gen *g, const HlslType *type, HlslRule rule, bool is_row_major);
/* A struct of its own, for a buffer. */
SpId gen_struct_type(Gen *g, const HlslType *type, HlslRule rule);
void gen_decorate_matrix(Gen *g, SpId owner, uint32_t member, const HlslType *type, HlslRule rule,
                         bool is_row_major);
SpId gen_pointer_type(Gen *g, SpvStorageClass storage, SpId type);
SpId gen_array_type(Gen *g, SpId element, uint32_t length, uint64_t stride);
SpId gen_void(Gen *g);
/* An array that the source does not spell. */
const HlslType *gen_array_of(Gen *g, const HlslType *element, uint32_t length);
bool gen_has_16_bits(const HlslType *type);
static inline bool gen_has_rows(const HlslType *type)
{
    return type->rows > 1 && type->columns > 1;
}
static inline bool gen_is_true_matrix(const HlslType *type)
{
    return gen_has_rows(type) && hlsl_is_float(type->scalar);
}

/* lanes.c: numbers, and their components */

SpId gen_constant(Gen *g, HlslScalar scalar, HlslValue value);
SpId gen_uint(Gen *g, uint32_t value);
/* The same number in every component. */
SpId gen_number(Gen *g, const HlslType *type, double value);
SpId gen_undefined(Gen *g, SpId type);
bool gen_is_constant(const Gen *g, SpId id);
/* False unless `id` is a scalar constant. */
bool gen_known(const Gen *g, SpId id, HlslScalar scalar, HlslValue *value);
SpId gen_extract(Gen *g, SpId composite, uint32_t index, SpId part_type);
SpId gen_construct(Gen *g, SpId type, size_t count, const SpId *parts);
SpId gen_lane(Gen *g, const HlslType *type, SpId id, unsigned lane);
SpId gen_from_lanes(Gen *g, const HlslType *type, const SpId *lanes);
SpId gen_spread(Gen *g, const HlslType *type, SpId scalar);
/* The first components, and zeros for those that it lacks. Both have one type of component. */
SpId gen_resize(Gen *g, SpId id, const HlslType *from, const HlslType *to);
/* The scalar that all components are, or 0. */
SpId gen_spread_from(Gen *g, const HlslType *type, SpId id);
SpId gen_row(Gen *g, const HlslType *matrix, SpId id, unsigned row);
static inline const HlslType *gen_row_type(const HlslType *type)
{
    return hlsl_row(type->scalar, gen_has_rows(type) ? type->columns : hlsl_lanes(type));
}

/* arithmetic.c. `type` is that of the operands. */

SpId gen_operator(Gen *g, HlslOperator op, const HlslType *type, SpId a, SpId b);
SpId gen_convert(Gen *g, SpId id, const HlslType *from, HlslScalar to);
/* The test has the shape of the type. */
SpId gen_select(Gen *g, const HlslType *type, SpId test, SpId yes, SpId no);

/* values.c */

GenValue *gen_new_value(Gen *g, GenValue value);
const GenValue *gen_value(Gen *g, const HlslType *type, SpId id);
/* `scalar` is NULL for an undefined value. */
const GenValue *gen_filled(Gen *g, const HlslType *type, const GenValue *scalar);
/* As one instruction's result. */
SpId gen_id(Gen *g, const GenValue *value);
/* Elements, slots, rows or components. */
uint32_t gen_part_count(const HlslType *type);
const HlslType *gen_part_type(const HlslType *type, uint32_t index);
const GenValue *gen_part(Gen *g, const GenValue *whole, uint32_t index);
const GenValue *gen_from_parts(Gen *g, const HlslType *type, const GenValue **parts);
const GenValue **gen_parts(Gen *g, const GenValue *whole);
/* `test` is a scalar. */
const GenValue *gen_choose(Gen *g, SpId test, const GenValue *yes, const GenValue *no);
/* What several paths' handles have in common. */
GenResource *gen_common_resource(GenResource *a, GenResource *b);
const GenValue *gen_read_bits(Gen *g, const GenValue *word, const HlslVariable *field);
const GenValue *gen_write_bits(Gen *g, const GenValue *word, const HlslVariable *field,
                               const GenValue *bits);
const GenValue *gen_compose(Gen *g, const HlslType *type, const GenValue **values, size_t count);
void gen_mark_precise(Gen *g, const GenValue *value);
extern GenResource gen_conflict;

/* places.c */

GenPlace *gen_new_place(Gen *g, GenPlace place);
const GenPlace *gen_fixed(Gen *g, const GenValue *value);
const GenPlace *gen_new_cell(Gen *g, const HlslVariable *variable, const GenValue *value);
/* `index` is an int or a uint. */
const GenPlace *gen_part_place(Gen *g, const GenPlace *whole, SpId index);
const GenPlace *gen_field_place(Gen *g, const GenPlace *whole, const HlslVariable *field);
const GenPlace *gen_swizzle_place(Gen *g, const GenPlace *whole, const HlslType *type,
                                  const uint8_t *lanes);
const GenValue *gen_load(Gen *g, const GenPlace *place);
void gen_store(Gen *g, const GenPlace *place, const GenValue *value);
const GenPlace *gen_root_place(const GenPlace *place);
/* Asks for the loops around to be unrolled. False if that has been tried. */
bool gen_want_constant(Gen *g);
void gen_want_in_memory(Gen *g, const HlslVariable *variable);
bool gen_is_planned(const SpMap *plan, const void *key);

/* memory.c: pointers and byte buffers */

const GenPlace *gen_pointer_to(Gen *g, SpId variable, const HlslType *type,
                               SpvStorageClass storage);
/* NULL if memory does not hold that part in one piece. */
const GenPlace *gen_memory_part(Gen *g, const GenPlace *whole, SpId index);
const GenPlace *gen_memory_lane(Gen *g, const GenPlace *whole, unsigned lane);
SpId gen_pointer(Gen *g, const GenPlace *place);
SpId gen_access(Gen *g, const GenPlace *place, SpId pointee);
const GenPlace *gen_word_place(Gen *g, const GenPlace *bytes, uint32_t step);
const GenValue *gen_load_memory(Gen *g, const GenPlace *place);
void gen_store_memory(Gen *g, const GenPlace *place, const GenValue *value);

/* globals.c, resources.c */

/* Gives the statics their values, at the start of an entry point. */
void gen_initialise_globals(Gen *g);
/* For any other global, which is declared at its first use. */
const GenPlace *gen_global_place(Gen *g, const HlslVariable *variable);
const GenValue *gen_declare_resource(Gen *g, const HlslVariable *variable);
const GenValue *gen_heap_entry(Gen *g, const HlslType *type, SpId index);
const GenValue *gen_index_handle(Gen *g, const GenValue *array, SpId index);
/* With ray queries of its own, and everything else undefined. */
const GenValue *gen_fresh(Gen *g, const HlslType *type);
/* Its resource, declared. If it has none, one stands in that is an error wherever it matters. */
GenResource *gen_resource(Gen *g, const GenValue *handle);
/* The variable, or its element: an opaque object, or a buffer's block. */
const GenPlace *gen_descriptor(Gen *g, const GenValue *handle);
/* Whether the texture's descriptor holds this sampler too. */
bool gen_share_descriptor(Gen *g, const GenResource *texture, const GenResource *sampler);
SpId gen_opaque_type(Gen *g, const GenResource *resource);
SpId gen_load_opaque(Gen *g, const GenValue *handle);
/* The struct of a constant buffer, or the array of any other. */
const GenPlace *gen_content(Gen *g, const GenValue *handle);
const GenPlace *gen_counter(Gen *g, const GenValue *handle);
HlslRule gen_rule(const Gen *g, const GenResource *resource);
SpId gen_mark_nonuniform(Gen *g, SpId id, SpvCapability capability);

/* images.c */

/* The components in which a texture is read and written. */
HlslScalar gen_texel_scalar(const HlslType *texture);
SpId gen_image_type(Gen *g, const GenResource *resource);
SpId gen_load_image(Gen *g, const GenValue *texture);
/* From the four components that Vulkan gives. */
const GenValue *gen_from_texel(Gen *g, const HlslType *texture, SpId texel, const HlslType *wanted);

typedef struct {
    SpId fixed[3]; /* as far as they are not 0 */
    uint32_t mask, count;
    SpId optional[4]; /* in the order of their bits */
    SpvCapability needs;
} GenImageOperands;

void gen_add_image_operand(GenImageOperands *operands, uint32_t mask, SpId id);
/* The sparse form is used if there is a `status` to fill. Without a `result` it is a write. */
SpId gen_image_operation(Gen *g, SpvOp op, SpvOp sparse_op, const HlslType *result,
                         GenImageOperands operands, SpId *status);
const GenValue *gen_fetch(Gen *g, const GenPlace *texel, SpId *status);
void gen_store_texel(Gen *g, const GenPlace *texel, const GenValue *value);

/* blocks.c */

GenBlock *gen_new_block(Gen *g);
void gen_start(Gen *g, GenBlock *block);
/* Ends the present block with an instruction that leaves the shader. */
void gen_terminate(Gen *g, SpvOp op, size_t count, const uint32_t *operands);
/* Ends it with a branch that steers the region. */
GenInst *gen_branch(Gen *g, GenRegion *region, SpvOp op, size_t count, const uint32_t *operands);
GenEdge gen_edge(Gen *g, size_t cell_count);
/* Starts the block, with the cells merged. If no edge leads there, nothing follows. */
void gen_join(Gen *g, GenBlock *block, const GenEdge *edges, size_t count, size_t cell_count);
GenRegion *gen_open_region(Gen *g);
GenScope *gen_open_scope(Gen *g);
void gen_close_scope(Gen *g, GenScope *outer);
void gen_drop_cells(Gen *g, size_t count);
SpId gen_phi(Gen *g, GenBlock *block, SpId type, size_t count, const uint32_t *operands);
/* Among the phis from that number on. */
void gen_drop_needless_phis(Gen *g, size_t first);

typedef void GenArm(Gen *g, const void *context);
/* Either arm may be NULL. */
void gen_if(Gen *g, SpId test, HlslHint hint, GenArm *yes, GenArm *no, const void *context);

/* jumps.c */

/* With `has_region`, code inside can jump to it from any depth. */
GenTarget *gen_open_target(Gen *g, GenTargetKind kind, bool has_region);
GenTarget *gen_push_target(Gen *g, GenTargetKind kind, GenRegion *region, GenBlock *block);
void gen_close_target(Gen *g, GenTarget *target);
void gen_jump(Gen *g, GenTargetKind kind);

/* statements.c, loops.c, writes.c */

void gen_statement(Gen *g, const HlslStmt *stmt);
/* Gives the variable its place. `value` may be NULL. */
const GenPlace *gen_declare(Gen *g, const HlslVariable *variable, const GenValue *value);
void gen_loop(Gen *g, const HlslStmt *loop);

typedef struct {
    SP_VEC(const HlslVariable *) written;
    bool jumps[TARGET_RETURN + 1]; /* by kind: from inside an `if`, a loop or a switch */
} GenSummary;
/* Of a loop, or of a function's body, for which only statics and `this` are listed. */
const GenSummary *gen_summarise(Gen *g, const HlslStmt *stmt);

/* expressions.c, calls.c */

void gen_nest(Gen *g);
const GenValue *gen_expression(Gen *g, const HlslExpr *expr);
SpId gen_evaluate(Gen *g, const HlslExpr *expr);
const GenPlace *gen_place(Gen *g, const HlslExpr *expr);
/* Evaluates it with these for HELD 0 and 1. */
const GenValue *gen_formula(Gen *g, const HlslExpr *formula, const GenValue *first,
                            const GenValue *second);

/* What a call has evaluated for one parameter. */
typedef struct {
    const HlslExpr *expr;
    const GenValue *value; /* going in, and for an output then coming out */
    const GenPlace *place; /* of an output */
    bool is_by_reference;
} GenArgument;

GenArgument *gen_arguments(Gen *g, const HlslExpr *call);
void gen_copy_out(Gen *g, const GenArgument *arguments, size_t count);
/* Runs the body. The arguments start with the object of a method. */
const GenValue *gen_inline(Gen *g, const HlslFunction *function, GenArgument *arguments,
                           bool is_entry);
const GenValue *gen_call(Gen *g, const HlslExpr *call);

/* intrinsics.c, and a file for each family of them */

typedef struct {
    HlslIntrinsicId id;
    const char *name;
    const HlslType *type; /* of the result */
    GenArgument *arguments;
    uint32_t count;
} GenIntrinsic;

const GenValue *gen_intrinsic(Gen *g, const HlslExpr *expr);
SpId gen_argument(Gen *g, const GenIntrinsic *call, uint32_t index);
void gen_give(Gen *g, const GenIntrinsic *call, uint32_t index, SpId id);
/* For an intrinsic on scalars and vectors: runs it on each row of a matrix. */
typedef SpId GenByRow(Gen *g, const GenIntrinsic *call);
SpId gen_by_rows(Gen *g, const GenIntrinsic *call, GenByRow *function);
/* False after an error, unless the entry point is of that model. */
bool gen_check_stage(Gen *g, const char *what, SpvExecutionModel model, const char *stage);
void gen_discard(Gen *g, const void *unused);
SpId gen_math(Gen *g, const GenIntrinsic *call);
/* One that GLSL.std.450 has, on values of that type. */
SpId gen_library(Gen *g, HlslIntrinsicId id, const HlslType *type, size_t count, const SpId *ids);
SpId gen_dot(Gen *g, const HlslType *type, SpId a, SpId b);
SpId gen_any(Gen *g, const HlslType *type, SpId id);
SpId gen_interpolate(Gen *g, const GenIntrinsic *call);
SpId gen_wave_match(Gen *g, const GenValue *value);
SpId gen_bits(Gen *g, const GenIntrinsic *call);
SpId gen_geometry(Gen *g, const GenIntrinsic *call);
SpId gen_wave(Gen *g, const GenIntrinsic *call);
SpId gen_ray_intrinsic(Gen *g, const GenIntrinsic *call);
SpId gen_ray_query(Gen *g, const GenIntrinsic *call);
void gen_barrier(Gen *g, HlslIntrinsicId id);
/* The values start at the argument `first`. */
void gen_atomic(Gen *g, const GenIntrinsic *call, const GenPlace *target, uint32_t first);
const GenValue *gen_buffer_method(Gen *g, const GenIntrinsic *call);
const GenValue *gen_texture_method(Gen *g, const GenIntrinsic *call);

/* varyings.c, system_values.c, stages.c, modes.c */

GenVarying *gen_declare_varying(Gen *g, const HlslVariable *declaration, const HlslType *type,
                                GenPort port);
const GenPlace *gen_stage_place(Gen *g, const GenVarying *varying);
/* NULL if only the whole can be reached. */
const GenPlace *gen_stage_part(Gen *g, const GenPlace *whole, SpId index);
const GenValue *gen_load_stage(Gen *g, const GenPlace *place);
void gen_store_stage(Gen *g, const GenPlace *place, const GenValue *value);
SpId gen_stage_variable(Gen *g, const HlslType *stored, const GenPort *port);
/* False if the semantic and the attributes name no built-in of this stage. */
bool gen_declare_system_value(Gen *g, GenVarying *leaf, const GenPort *port);
/* Once every varying is declared. */
void gen_declare_distances(Gen *g);
/* Its variable, of which the entry point has one. */
SpId gen_built_in(Gen *g, SpvBuiltIn built_in, const HlslType *stored, const GenPort *port);
SpId gen_load_built_in(Gen *g, SpvBuiltIn built_in, const HlslType *type, SpvCapability capability);
void gen_entry_point(Gen *g, const HlslFunction *function, SpvExecutionModel model);
/* The execution modes that the entry point's attributes and parameters call for. */
void gen_set_modes(Gen *g);
/* NULL after an error, unless the entry point has it. */
const HlslAttribute *gen_demand_attribute(Gen *g, const char *name, const char *example);
/* A variable that the entry point has once for each storage class and type. */
const GenPlace *gen_payload(Gen *g, const HlslType *type, SpvStorageClass storage);

/* debug.c. Without debug information the first four do nothing. */

void gen_debug_begin(Gen *g);
const GenFrame *gen_debug_enter(Gen *g, const HlslFunction *function, const GenFrame *caller);
/* `value` may be NULL. */
void gen_debug_declare(Gen *g, const HlslVariable *variable, const GenPlace *place,
                       const GenValue *value);
/* Before the cell changes. */
void gen_debug_store(Gen *g, const GenPlace *cell, const GenValue *value);
/* These are in no list yet. */
GenInst *gen_debug_scope(Gen *g, const GenFrame *frame);
GenInst *gen_debug_line(Gen *g, uint32_t position);
GenInst *gen_debug_definition(Gen *g, const GenEntry *entry);

/* liveness.c, requirements.c, assembly.c */

void gen_find_live(Gen *g);
/* Notes what a live instruction needs of the device and of the stage. */
void gen_note_requirements(Gen *g, GenEntry *entry, const GenInst *live);
/* The capabilities and extensions. */
GenList gen_list_requirements(Gen *g);
/* Links all that is live into the module. */
void gen_assemble(Gen *g);

#endif
