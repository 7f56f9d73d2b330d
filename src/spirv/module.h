/* A SPIR-V module as a list of instructions, for reading and patching. */
#ifndef SHADERPERM_SPIRV_MODULE_H
#define SHADERPERM_SPIRV_MODULE_H

#include "base/buf.h"
#include "base/vec.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t SpId; /* 0 is no id */

typedef struct SpInst {
    SpvOp op;          /* SpvOpNop once removed */
    SpId type, result; /* 0 where the instruction has none */
    uint32_t count;    /* of words */
    uint32_t *words;   /* numbered as in the specification; literals may be patched in place */
    bool *is_id;       /* for each word */
    struct SpInst *next;
    struct SpInst *next_annotation; /* the next name or decoration of the same target */
} SpInst;

typedef struct {
    SpInst *definition;
    SpInst *annotations;
} SpIdInfo;

/* Owns its instructions and strings. Pointers to them hold until it is freed. */
typedef struct {
    uint32_t version, generator;
    /* Our libraries cannot read it. No word is marked as an id, so only its declarations may
     * change. */
    bool is_newer;
    SpInst *first;
    SpInst *entry_point;  /* the first OpEntryPoint; never NULL */
    SpInst *functions;    /* the first OpFunction; never NULL */
    SP_VEC(SpIdInfo) ids; /* the count is the id bound */
    SpArena *arena;
} SpModule;

/* Stands for the target itself where a struct member's index is asked for. */
#define SP_WHOLE UINT32_MAX

// NOLINTBEGIN(bugprone-macro-parentheses): declared names take no parentheses
#define SP_EACH_INST(inst, module) for (SpInst *inst = (module)->first; inst; inst = inst->next)
/* All that stands before the functions. */
#define SP_EACH_GLOBAL(inst, module)                                                               \
    for (SpInst *inst = (module)->first; inst != (module)->functions; inst = inst->next)
// NOLINTEND(bugprone-macro-parentheses)

/* Copies the binary. NULL if it is malformed or has no entry point. The caller frees the result. */
SpModule *sp_module_read(const SpBuf *binary);
/* The same for one that only a newer SPIRV-Tools could read. */
SpModule *sp_module_read_newer(const SpBuf *binary);
/* One without instructions, to be filled with sp_link_after. The caller frees it. */
SP_NEVER_NULL SpModule *sp_module_new(void);
/* Adds an instruction that lives in the module's arena, as the first if `place` is NULL. Returns
 * it. */
SpInst *sp_link_after(SpModule *module, SpInst *place, SpInst *inst);
/* A module of copies of these instructions, which are another's. `new_ids` is by old id, or NULL
 * to keep them. Quicker than writing and reading. The caller frees the result. */
SP_NEVER_NULL SpModule *sp_module_copy(const SpModule *from, const SpInst *const *insts,
                                       size_t count, const SpId *new_ids, size_t id_bound);
/* Replaces the content of `binary`, leaving out removed instructions. */
void sp_module_write(const SpModule *module, SpBuf *binary);
/* NULL is allowed. */
void sp_module_free(SpModule *module);

/* For an id that nothing defines, an OpNop without operands. */
SP_NEVER_NULL SpInst *sp_definition(const SpModule *module, SpId id);
/* The literal string that starts at a word. */
const char *sp_inst_string(const SpInst *inst, uint32_t word);
/* True for the names and decorations, whose word 1 is their target. */
bool sp_is_annotation(SpvOp op);
/* "" when it has none. */
SP_NEVER_NULL const char *sp_name_of(const SpModule *module, SpId id, uint32_t member);
/* The words after the decoration's number, which may be patched; NULL when it is absent. */
uint32_t *sp_decoration(const SpModule *module, SpId id, uint32_t member, SpvDecoration decoration);
/* The first of those words, or `absent`. */
uint32_t sp_decoration_or(const SpModule *module, SpId id, uint32_t member,
                          SpvDecoration decoration, uint32_t absent);

SpId sp_new_id(SpModule *module);
/* Adds an instruction after another. `shape` has a letter for each operand: t for the result's
 * type, r for the result, i for any other id, l for a literal. */
SpInst *sp_insert_after(SpModule *module, SpInst *place, SpvOp op, const char *shape,
                        const uint32_t *operands);
/* The same, with a string as the last operand. */
SpInst *sp_insert_text(SpModule *module, SpInst *place, SpvOp op, const char *shape,
                       const uint32_t *operands, const char *text);
void sp_remove(SpInst *inst);
/* Each adds or replaces one. */
void sp_set_name(SpModule *module, SpId id, uint32_t member, const char *name);
void sp_set_semantic(SpModule *module, SpId id, const char *semantic);
/* Adds or replaces a decoration that has one literal. */
void sp_set_decoration(SpModule *module, SpId id, uint32_t member, SpvDecoration decoration,
                       uint32_t value);

/* The type that a variable or other pointer points at. */
SP_NEVER_NULL SpInst *sp_pointee(const SpModule *module, const SpInst *pointer);
/* The type without its array dimensions. `count` gets their product, or 0 if one is unbounded. */
SP_NEVER_NULL SpInst *sp_element_type(const SpModule *module, SpInst *type, uint32_t *count);
/* False unless `id` is an OpConstant; gives its low word. */
bool sp_constant_value(const SpModule *module, SpId id, uint32_t *value);
SpvExecutionModel sp_execution_model(const SpModule *module);
/* Adds a decoration that has no literal. */
void sp_add_flag(SpModule *module, SpId id, SpvDecoration decoration);
/* The extension may be NULL. */
void sp_require_capability(SpModule *module, SpvCapability capability, const char *extension);
bool sp_has_capability(const SpModule *module, SpvCapability capability);

static inline bool sp_is_from_dxc(const SpModule *module)
{
    /* From the registry of generators, in spir-v.xml. */
    enum { DXC_GENERATOR = 14 };
    return module->generator >> 16 == DXC_GENERATOR;
}

static inline bool sp_compares_depth(SpvOp op)
{
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod ||
           op == SpvOpImageDrefGather;
}

#endif
