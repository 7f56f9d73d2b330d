/* Whether what one compiled shader decodes is what another encoded. */
#ifndef SHADERPERM_PROVE_ROUND_TRIP_H
#define SHADERPERM_PROVE_ROUND_TRIP_H

#include "prove/facts.h"
#include "prove/graph.h"

/* A texture of the reader, and what the writer stores in it. */
typedef struct {
    uint32_t handle;        /* in the reader's graph */
    const SpFormat *format; /* NULL if the writer's layout lacks the target */
    SpExport stored;        /* in the writer's graph */
} SpTripTexture;

/* Borrows everything. Both values have the same number of lanes, or the writer's has one. */
typedef struct {
    const Graph *reader, *writer;
    SpExport read, written;
    const SpTripTexture *textures;
    size_t texture_count;
} SpTrip;

typedef enum {
    SP_TRIP_DIFFERS,
    SP_TRIP_UNDEFINED, /* the reader's value */
    SP_TRIP_UNWRITTEN, /* the writer's value */
    SP_TRIP_UNCLEAR,
} SpTripFault;

typedef struct {
    SpVerdict verdict;
    SpVerdict reached; /* some pixel meets what is given */
    /* If it is proved only for a whole number up to this, above which the format clamps; or 0. */
    uint32_t limit;
    /* Unless it is proved: */
    SpTripFault fault;
    unsigned lane;
    double read, written; /* an example of a difference */
    const char *reason;   /* why it is unclear; it lives as long as the graphs */
} SpTripOutcome;

/* Equal for trips that must have the same outcome. */
SpHash sp_trip_key(const SpTrip *trip);
SpTripOutcome sp_prove_trip(const SpTrip *trip);

#endif
