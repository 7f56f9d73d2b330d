/* Which pointers stand for a known part of a variable that can become values. */
#ifndef SHADERPERM_SPIRV_FLATTEN_PLACES_H
#define SHADERPERM_SPIRV_FLATTEN_PLACES_H

#include "spirv/module.h"

/* Structs and arrays are split into cells. Anything else is one cell, vectors and matrices too. */
typedef struct {
    SpId variable; /* 0 if the id is no such pointer */
    SpId type;     /* of what it points at */
    uint32_t cell; /* the first one, numbered through all variables */
    /* Within a vector or a matrix: its type, and the way from it. */
    SpId cell_type;
    uint32_t depth, path[2];
    bool escapes; /* of a variable: it must stay in memory */
} SpCellPointer;

typedef struct {
    const SpModule *module;
    SpCellPointer *by_id;
    uint32_t *cell_counts; /* by type; 0 while unknown */
    size_t id_count;       /* later ids are no places */
} SpCellPointers;

/* The tables live in the module's arena. */
SpCellPointers sp_find_places(const SpModule *module);
/* NULL unless the pointer's variable can become values. */
const SpCellPointer *sp_place_of(const SpCellPointers *places, SpId pointer);

/* 0 for a type that is one cell. */
uint32_t sp_part_count(const SpModule *module, SpId type);
SpId sp_part_type(const SpModule *module, SpId type, uint32_t index);
uint32_t sp_cell_count(const SpCellPointers *places, SpId type);

#endif
