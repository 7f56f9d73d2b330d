/* A front end: what turns HLSL into SPIR-V, and describes its interface. */
#ifndef SHADERPERM_FRONT_FRONT_END_H
#define SHADERPERM_FRONT_FRONT_END_H

#include "spirv/bindings.h"
#include "spirv/interface.h"

/* Borrows its strings. */
typedef struct {
    const char *text; /* preprocessed, one token a line; ends in NUL */
    const char *entry;
    SpStage stage;
    const SpCompileOptions *options;
    const SpPlan *plan; /* may be NULL */
    bool with_lines;    /* the module gets an OpLine for each line */
    bool is_for_prover;
} SpHlsl;

/* What a front end gives. Owns its modules, its list and its state. */
typedef struct SpTranslation {
    /* It need not be legal yet, but its locations are settled. It keeps the source's names, and its
     * lines are positions of tokens. */
    SpBuf module;
    /* From a front end that needs no legalising, which then gives `module` only to the prover. */
    SpModule *legal;
    bool may_ship_unchanged; /* `module` is legal, should our passes fail on it */
    SpBindingRequests bindings;
    /* Where the output to each render target is declared, or 0. Needed only `with_lines`. */
    uint32_t target_positions[SP_MAX_RENDER_TARGETS];

    /* For a front end that has work left on the legal module, and may list `bindings` only then.
     * It can be called for several attempts. Each of the three may be NULL. */
    void (*finish)(struct SpTranslation *translation, SpModule *legal);
    void (*free_state)(void *state);
    void *state;
} SpTranslation;

/* Fills a zeroed translation, which the caller frees either way. Messages get a token's position as
 * their line. False after an error. */
typedef bool SpFrontEnd(const SpHlsl *hlsl, SpTranslation *translation, SpDiags *messages);

SpFrontEnd sp_native_front_end, sp_glslang_front_end, sp_external_front_end, sp_dxc_front_end;
/* `placed_text` is NULL, or the same with #line marks, for the debug information. */
bool sp_compile_dxil(const SpHlsl *hlsl, const char *placed_text, SpBuf *dxil, SpDiags *messages);

static inline void sp_translation_free(SpTranslation *translation)
{
    sp_buf_free(&translation->module);
    sp_module_free(translation->legal);
    SP_VEC_FREE(translation->bindings);
    if (translation->free_state)
        translation->free_state(translation->state);
}

#endif
