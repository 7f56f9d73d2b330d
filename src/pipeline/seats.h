/* Numbers for things that several shaders share. Numbering them all apart would overflow a device
 * once a hundred pixel shaders share a vertex shader, so two things differ only where they meet. */
#ifndef SHADERPERM_PIPELINE_SEATS_H
#define SHADERPERM_PIPELINE_SEATS_H

#include "pipeline/survey.h"
#include "spirv/plan.h"

typedef struct SpMember SpMember;

typedef struct {
    uint64_t row; /* seats in different rows never meet */
    uint32_t size, number;
    bool is_placed;
    SP_VEC(SpMember *) holders;
    size_t visit; /* private */
} SpSeat;
typedef SP_VEC(SpSeat *) SpSeats;

typedef struct {
    SpSeat *seat;
    uint32_t part;
    bool is_output;
} SpSeatHolding;

/* One shader of a circle. */
struct SpMember {
    const SpSurvey *survey;
    SP_VEC(SpSeatHolding) holdings;
    SpPlan *plan; /* on the heap */
    size_t visit; /* private */
};

/* Shaders that share numbers, directly or through others. All but its maps live in the arena. */
typedef struct {
    SpArena *arena;
    SP_VEC(SpMember *) members; /* by stage, and then as the manifest lists them */
    SpMap member_by_shader;     /* by the address of its name, which a twin shares */
    size_t visits;
} SpCircle;

/* How far apart two holders may be for their seats to count as meeting. */
typedef enum {
    SP_IN_ONE_MODULE,
    SP_IN_ONE_PIPELINE, /* that, or other stages that may be used together */
    SP_IN_ONE_GROUP,    /* any permutation of any shader of its sources and pipelines */
} SpSeatReach;

SpSeat *sp_seat_new(SpCircle *circle, uint64_t row, uint32_t size);
void sp_seat_hold(SpCircle *circle, SpSeat *seat, SpMember *member, uint32_t part, bool is_output);
/* The placed seats that it meets, in the order of their numbers. The caller frees the list. */
SpSeats sp_seat_rivals(SpCircle *circle, const SpSeat *seat, SpSeatReach reach);
/* The lowest number from `start` on that overlaps none of those. */
uint32_t sp_seat_lowest(SpCircle *circle, const SpSeat *seat, SpSeatReach reach, uint32_t start);

static inline void sp_seat_place(SpSeat *seat, uint32_t number)
{
    seat->number = number;
    seat->is_placed = true;
}

/* Each adds to every member's plan. */
void sp_plan_bindings(SpCircle *circle);
void sp_plan_locations(SpCircle *circle);

#endif
