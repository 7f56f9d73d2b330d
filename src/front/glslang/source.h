/* What a module no longer tells of its HLSL: where things stand, and what was asked for by hand.
 *
 * In SPIR-V `register(t0)`, `[[vk::binding(0)]]` and no register at all look alike, as do a chosen
 * location and a counted one. So the front end gets a marked text, whose numbers say which it was,
 * and requests.c and varyings.c read the marks back. */
#ifndef SHADERPERM_FRONT_GLSLANG_SOURCE_H
#define SHADERPERM_FRONT_GLSLANG_SOURCE_H

#include "base/buf.h"
#include "base/diag.h"
#include "base/map.h"
#include "front/front_end.h"
#include "spirv/passes.h"

/* Added to the number in [[vk::binding]] and in [[vk::location]]. */
enum { SP_BINDING_MARK = 0x8000, SP_LOCATION_MARK = 0x800 };

typedef struct {
    bool numbered; /* false for register(space1) */
    SpRegisterClass class_;
    uint32_t number, space;
    uint32_t position;
} SpRegister;

/* A parameter or result of the entry point, or a member of one. */
typedef struct {
    const char *name;     /* "" for a function's result */
    const char *semantic; /* as written, or "" */
    uint32_t position;    /* of the semantic, or else of the name */
    bool is_output, is_patch_constant;
} SpEntryField;
typedef SP_VEC(SpEntryField) SpEntryFields;

/* Positions count tokens from 1. Owns its strings. */
typedef struct {
    SpStrings tokens;
    SpBuf marked; /* the text for the front end, with every token on its old line */
    SP_VEC(SpRegister) registers;
    SpMap top_level_names, structs; /* to a position: the first, and that of the struct's name */
    SpArena *arena;
} SpSource;

/* Fills a zeroed source from a text of one token a line. False after an error: a number that no
 * mark can carry. The caller frees the source either way. */
bool sp_source_read(SpSource *source, const char *text, SpDiags *messages);
void sp_source_free(SpSource *source);

/* "" past either end. */
SP_NEVER_NULL const char *sp_source_token(const SpSource *source, uint32_t position);
/* Where a global of that name is declared, or 0. */
uint32_t sp_source_find_global(const SpSource *source, const char *name, size_t length);
/* The register that a module's binding stands for; false if it stands for none. */
bool sp_source_find_register(const SpSource *source, uint32_t binding, SpRegister *found);
/* Whether a binding is exactly one that the marked text asks for. */
bool sp_source_is_mark(const SpSource *source, uint32_t binding);
/* Appends the fields that the entry point's declaration spells out. Typedefs are not followed. */
void sp_source_list_fields(const SpSource *source, const char *entry, SpEntryFields *fields);

/* Checks the semantics of the stage's inputs and outputs, and gives each its location. For the
 * compiler's module, which still has the inputs that nothing reads. False after an error. */
bool sp_assign_marked_locations(SpModule *module, const SpSource *source, const SpHlsl *hlsl,
                                SpDiags *messages);
/* Gives each buffer's counter the buffer's marks, which go with the buffer if only the counter is
 * live. For the compiler's module. */
void sp_mark_counters(SpModule *module);
/* Appends what the marks of each resource ask for. */
void sp_list_marked_bindings(const SpModule *module, const SpSource *source,
                             SpBindingRequests *requests);

#endif
