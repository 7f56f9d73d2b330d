/* The value of one scalar lane, as a hash-consed term: equal terms are equal values. A term's
 * arguments are older than it, except those that an opaque term is given afterwards.
 *
 * A boolean term is an ordered decision diagram whose atoms are comparisons and other boolean
 * leaves, so conditions that say the same of those atoms are one term. */
#ifndef SHADERPERM_PROVE_TERMS_H
#define SHADERPERM_PROVE_TERMS_H

#include "base/map.h"
#include "spirv/module.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef uint32_t Term;
typedef SP_VEC(Term) TermList;
enum { NO_TERM, NEVER, ALWAYS };

typedef enum { SORT_BOOL, SORT_INT, SORT_FLOAT, SORT_HANDLE } Sort;

/* Signed and unsigned are one sort: only operations tell them apart. */
typedef struct {
    uint8_t sort, width;
} Scalar;

#define BOOL_SCALAR ((Scalar){SORT_BOOL, 1})
#define INT_SCALAR ((Scalar){SORT_INT, 32})
#define HANDLE_SCALAR ((Scalar){SORT_HANDLE, 64})

typedef union {
    double real;   /* a float of any width */
    uint64_t bits; /* anything else, zero-extended */
} Number;

typedef enum {
    TERM_CONSTANT,
    TERM_UNDEFINED,
    TERM_READ,       /* of an input, a uniform or a resource's handle; arguments: array indices */
    TERM_TEXEL,      /* arguments: the image, then the other operands */
    TERM_OPERATION,  /* a function of its arguments alone */
    TERM_DERIVATIVE, /* a function of its argument in the neighbouring pixels too */
    TERM_CHOICE,     /* arguments: a condition, the value if it holds, the value if not */
    TERM_OPAQUE,     /* equal only to itself; may depend on each argument */
    TERM_VOLATILE,   /* arguments: a read or texel, and all that the shader writes to memory */
    TERM_MARK,       /* its argument, as one assignment gave it to a variable */
} TermKind;

/* Operations are SPIR-V's opcodes, and these. */
enum {
    OP_GLSL = 0x10000,    /* plus a GLSLstd450 */
    OP_BOUNDED = 0x20000, /* an index, and the length that it is below */
    OP_INEXACT,           /* its argument, to the precision of the built-in function in `value` */
    OP_REGROUP,           /* lane `value` of a bitcast that changes the number of lanes */
    OP_STORED,            /* a float and an encoding: what a render target keeps of it */
    OP_BIT,               /* bit `value` of an integer; only a solver makes these */
};

/* The `op` of a read: which values it can take. */
typedef enum { READ_UNIFORM, READ_INTERPOLATED, READ_PIXEL_CENTRE, READ_FRACTION } ReadKind;

/* The `value` of a texel is its lane times TEXEL_LANE, plus one of these or a channel. */
enum { TEXEL_ANY_CHANNEL = 4, TEXEL_NO_CHANNEL, TEXEL_LANE = 8 };

typedef struct {
    uint8_t kind;
    Scalar scalar;
    bool is_tainted;    /* it may be undefined */
    uint8_t table_size; /* how many constants it chooses from, if it is only that; else 0 */
    uint32_t op, count;
    const Term *args;
    Number value;      /* a constant; for other kinds, what else tells two apart */
    const char *label; /* a read's name, with [] for each index; why a term is opaque */
    Term undefined_when;
    uint32_t visit, place; /* its place in the last cone that had it */
} Node;

typedef struct {
    Node **pages; /* so that nodes never move */
    uint32_t count, visit, depth;
    uint32_t lucky_seed; /* of the last example, whose paths the next one needs too */
    size_t work;
    SpMap by_content, choices, restrictions;
    bool is_exhausted; /* a limit was passed, and no term made since means anything */
    /* Of a family: whether no permutation can meet a condition. May be NULL. */
    bool (*is_impossible)(void *context, Term condition);
    void *context;
    SpArena *arena;
} Terms;

enum { NODES_PER_PAGE = 512, MAX_TERMS = 1 << 20 };

static inline Node *sp_node(const Terms *terms, Term term)
{
    return &terms->pages[term / NODES_PER_PAGE][term % NODES_PER_PAGE];
}

static inline uint64_t sp_width_mask(unsigned width)
{
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

/* terms.c */
void sp_terms_init(Terms *terms);
void sp_terms_free(Terms *terms);
/* Both copy the arguments and the label. */
Term sp_term_intern(Terms *terms, Node node);
Term sp_term_unique(Terms *terms, Node node);
Term sp_term_constant(Terms *terms, Scalar scalar, Number value);
Term sp_term_number(Terms *terms, Scalar scalar, double value);
Term sp_term_undefined(Terms *terms, Scalar scalar);
void sp_term_set_args(Terms *terms, Term opaque, const Term *args, size_t count);
/* Replaces `cone` with the roots and all that they depend on, oldest first. */
void sp_term_cone(Terms *terms, const Term *roots, size_t count, TermList *cone);

/* operations.c: an operation in its normal form. */
Term sp_term_apply(Terms *terms, uint32_t op, Scalar scalar, const Term *args, uint32_t count);
bool sp_commutes(uint32_t op);
Term sp_term_binary(Terms *terms, uint32_t op, Scalar scalar, Term a, Term b);
/* The value as an assignment converts it. NO_TERM if that drops a fraction, or makes a boolean. */
Term sp_term_convert(Terms *terms, Term value, bool is_signed, Scalar to);
/* Whether a device must give the result that sp_compute gives, or for a division all but. */
bool sp_is_exact(uint32_t op);
/* Whether it makes a float from floats, and never jumps where they change a little. */
bool sp_is_continuous(const Node *node);

/* arithmetic.c. False where the result is undefined, not finite, or not known here. Floats keep
 * double precision unless `rounds`. */
bool sp_compute(const Terms *terms, const Node *operation, const Number *args, bool rounds,
                Number *result);
double sp_round_to_width(double value, unsigned width);
double sp_float_from_bits(uint64_t bits, unsigned width);
int64_t sp_sign_extend(uint64_t bits, unsigned width);

/* logic.c */
Term sp_term_choose(Terms *terms, Term condition, Term then, Term otherwise);
Term sp_term_not(Terms *terms, Term a);
Term sp_term_and(Terms *terms, Term a, Term b);
Term sp_term_or(Terms *terms, Term a, Term b);
Term sp_term_xor(Terms *terms, Term a, Term b);
/* A condition that agrees with the first wherever `care` holds, and is no more complex. */
Term sp_term_restrict(Terms *terms, Term condition, Term care);
/* A condition that holds at least wherever the term is undefined. */
Term sp_term_undefined_when(Terms *terms, Term term);

/* equality.c */
/* The term without the outer choices that `given` decides. */
Term sp_term_settle(Terms *terms, Term term, Term given);
/* True only if the two are equal wherever `given` holds. */
bool sp_terms_are_equal(Terms *terms, Term a, Term b, Term given);

#endif
