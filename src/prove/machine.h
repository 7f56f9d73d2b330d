/* Runs a module on terms instead of numbers. All paths run together: each block has the condition
 * under which it is reached, and where paths meet, lanes that differ become choices. Calls are
 * entered and variables are tracked, so the module need not be inlined or in SSA form. */
#ifndef SHADERPERM_PROVE_MACHINE_H
#define SHADERPERM_PROVE_MACHINE_H

#include "prove/terms.h"

typedef struct {
    Term term;      /* NO_TERM in a variable that nothing was stored to */
    uint32_t trail; /* the last assignment that it went through, or 0 */
} Lane;

typedef struct {
    uint32_t position, previous;
} Assignment;

/* The variables of all active calls, on the paths where `when` holds. */
typedef struct {
    Term when; /* NO_TERM: no path; then there are no lanes */
    SP_VEC(Lane) lanes;
} State;

typedef struct {
    const SpInst *label;
    uint32_t loop_end; /* for a loop's header, the place of its merge block; else 0 */
    State waiting;
} Block;

typedef struct {
    const SpInst *start;
    /* Every edge but a back edge goes forwards, and a loop's blocks are adjacent. One more block
     * follows the last, where returns meet. */
    Block *blocks;
    uint32_t block_count;
    uint32_t frame_size, frame_start; /* the result's lanes come first */
    uint32_t runs;
    Term returned_when; /* of the first run */
} Function;

enum { MAX_INDICES = 16, MAX_LANES = 1 << 16 };

typedef struct {
    const SpInst *variable;
    uint32_t start; /* its first lane in the state, if it is tracked */
    bool is_tracked, is_marked, is_temporary;
    uint32_t index_count;
    Term indices[MAX_INDICES];
} Pointer;

/* What the machine knows of an id. */
typedef struct {
    Lane *lanes;
    Pointer *pointer;
    Function *function;
    Lane *final;     /* a variable or parameter, when its function first returned */
    Lane *first;     /* what may be a parameter of the entry point, as it was passed */
    Scalar *scalars; /* of a type's lanes */
    uint32_t lane_count;
    uint32_t namesakes; /* of a global variable */
    uint32_t slot;      /* 1 + its place in the frame, for a value that is kept in the state */
    uint32_t block;     /* the place of a label, or of the block that defines a value */
    bool is_seen;
} Entity;

typedef struct {
    Terms *terms;
    const SpModule *module;
    /* By id: the variables and parameters whose assignments leave marks. May be NULL. */
    const bool *marked;
    /* By id: the lanes that a local variable starts with, or NULL. May be NULL itself. */
    const Lane *const *presets;
    unsigned extra_effort; /* the limits on steps are doubled so many times */

    /* Results. */
    const char *obstacle; /* why the run was given up, or NULL */
    Term survives;        /* no discard */
    TermList effects;     /* all that the shader gives out, in outputs or otherwise */
    SP_VEC(Assignment) assignments;
    SP_VEC(const SpInst *) outputs;
    State state;
    Entity *entities;

    Function *function;
    uint32_t position, call_depth, summary_depth;
    size_t steps;
    bool is_in_wrapper; /* the front end's own entry point, which only copies */
    Term memory;
    TermList writes; /* to memory that other invocations share */
    TermList operands;
    SP_VEC(Function *) functions;
    SpArena *arena;
} Machine;

static inline bool sp_is_marked(const Machine *machine, const SpInst *holder)
{
    return machine->marked && machine->marked[holder->result];
}

/* flow.c. Set the fields before the results, and zero the rest. */
void sp_machine_run(Machine *machine);
void sp_machine_free(Machine *machine);
void sp_machine_give_up(Machine *machine, const char *obstacle);

/* plan.c */
Function *sp_plan_function(Machine *machine, SpId id);
/* The function that the source calls its entry point, which the front end's own may wrap. */
const SpInst *sp_find_wrapped_entry(const SpModule *module);
/* The step between the labels among the operands of an OpSwitch. */
uint32_t sp_switch_stride(const Machine *machine, const SpInst *inst);

/* values.c */
uint32_t sp_lane_count(Machine *machine, SpId type);
const Scalar *sp_lane_scalars(Machine *machine, SpId type);
/* 0 for a type without parts, or an array without a constant length. */
uint32_t sp_count_parts(const Machine *machine, const SpInst *type);
SpId sp_type_of_part(const SpInst *type, uint32_t part);
uint32_t sp_offset_of_part(Machine *machine, const SpInst *type, uint32_t part);
/* The lanes of a value, for reading or for defining it. */
Lane *sp_lanes(Machine *machine, SpId id);
uint32_t sp_value_size(Machine *machine, SpId id);
void sp_define_constant(Machine *machine, const SpInst *inst);
/* For each of `count` parts, the condition under which an index picks it. They are disjoint and
 * cover everything, since an index is taken to be in bounds. The caller frees the result. */
Term *sp_index_conditions(Machine *machine, Term index, uint32_t count);
Lane sp_pick_lane(Machine *machine, const Lane *lanes, uint32_t count, Term index);
/* Records an assignment at the current position in the lanes' trails. One that is only a copy
 * starts a trail, but does not lengthen one. */
void sp_note_assignment(Machine *machine, Lane *lanes, uint32_t count, bool is_copy);

/* memory.c */
void sp_declare_variable(Machine *machine, const SpInst *variable);
Pointer *sp_pointer(Machine *machine, SpId id);
void sp_access(Machine *machine, const SpInst *chain);
void sp_load(Machine *machine, const Pointer *pointer, SpId type, Lane *lanes);
void sp_store(Machine *machine, const Pointer *pointer, SpId type, const Lane *lanes);
void sp_mark_lanes(Machine *machine, Lane *lanes, uint32_t count);
/* Notes that a term leaves the shader on the current path. */
void sp_add_effect(Machine *machine, TermList *effects, Term term);
/* The same for a term that goes into memory that other invocations can read. */
void sp_add_write(Machine *machine, Term term, bool leaves_shader);
/* What a read of memory gives if the shader can also write there. */
Term sp_volatile(Machine *machine, Term read);
/* Appends what the labels of the reads through a pointer start with. */
void sp_pointer_label(Machine *machine, const Pointer *pointer, SpBuf *label, TermList *indices);

/* outputs.c */
/* The type of a slot's components, or NULL if nothing is declared there. */
const SpInst *sp_output_scalar(Machine *machine, uint32_t slot);
/* Without a term if the channel is not declared. */
Lane sp_output_lane(Machine *machine, uint32_t slot, unsigned channel);
/* Adds what the outputs now hold to the effects. */
void sp_emit_outputs(Machine *machine);

/* instructions.c: any instruction that does not change the flow of control. */
void sp_execute(Machine *machine, const SpInst *inst);
/* Replaces machine->operands with the lanes of the ids from a word on. */
void sp_gather_operands(Machine *machine, const SpInst *inst, uint32_t first_word);
/* geometry.c and textures.c. Each is false for an instruction that is not its own. */
bool sp_execute_geometry(Machine *machine, const SpInst *inst, uint32_t op, const SpId *operands);
bool sp_execute_texture(Machine *machine, const SpInst *inst);

#endif
