/* The typed tree. Names are resolved, templates instantiated and conversions spelt out, so that a
 * reader decides nothing about the language. Lists of declarations, members, parameters and
 * statements carry on each item the permutations that have it; for one class that is SP_ALL.
 * Positions count the tokens that were checked, from 1. All of it lives in the program's arena. */
#ifndef SHADERPERM_HLSL_TREE_H
#define SHADERPERM_HLSL_TREE_H

#include "cond/space.h"
#include "hlsl/intrinsics.h"
#include "hlsl/types.h"

typedef struct HlslExpr HlslExpr;
typedef struct HlslStmt HlslStmt;
typedef struct HlslVariable HlslVariable;
typedef struct HlslFunction HlslFunction;
typedef SP_VEC(HlslExpr *) HlslExprs;
typedef SP_VEC(HlslStmt *) HlslStmts;
typedef SP_VEC(HlslVariable *) HlslVariables;
typedef SP_VEC(HlslFunction *) HlslFunctions;

// clang-format off
#define HLSL_QUALIFIERS(X) \
    X(CONST, "const") X(STATIC, "static") X(EXTERN, "extern") X(UNIFORM, "uniform") \
    X(VOLATILE, "volatile") X(INLINE, "inline") X(EXPORT, "export") X(GROUPSHARED, "groupshared") \
    X(IN, "in") X(OUT, "out") X(ROW_MAJOR, "row_major") X(COLUMN_MAJOR, "column_major") \
    X(SNORM, "snorm") X(UNORM, "unorm") X(FLAT, "nointerpolation") X(NOPERSPECTIVE, "noperspective") \
    /* From here on they are names too. */ \
    X(PRECISE, "precise") X(SHARED, "shared") X(COHERENT, "globallycoherent") X(LINEAR, "linear") \
    X(CENTROID, "centroid") X(SAMPLE, "sample") X(POINT, "point") X(LINE, "line") \
    X(TRIANGLE, "triangle") X(LINEADJ, "lineadj") X(TRIANGLEADJ, "triangleadj") \
    X(VERTICES, "vertices") X(INDICES, "indices") X(PRIMITIVES, "primitives") X(PAYLOAD, "payload")

#define HLSL_QUALIFIER_NUMBER(name, text) QUALIFIER_NUMBER_##name,
#define HLSL_QUALIFIER_BIT(name, text) QUALIFIER_##name = 1 << QUALIFIER_NUMBER_##name,
enum { HLSL_QUALIFIERS(HLSL_QUALIFIER_NUMBER) QUALIFIER_COUNT };
enum { HLSL_QUALIFIERS(HLSL_QUALIFIER_BIT) };
// clang-format on

typedef struct HlslAttribute {
    const char *name; /* in small letters: "numthreads", "vk::binding" */
    uint32_t position;
    uint32_t count; /* of its arguments */
    int64_t numbers[3];
    const char *text; /* the first argument, if that is a string */
    struct HlslAttribute *next;
} HlslAttribute;

const HlslAttribute *hlsl_attribute(const HlslAttribute *list, const char *name);

typedef struct {
    char letter; /* b, t, s, u or c; 0 if it names no number */
    bool is_given;
    uint32_t number, space;
} HlslRegister;

typedef enum {
    STORAGE_LOCAL,
    STORAGE_PARAMETER,
    STORAGE_THIS,
    STORAGE_FIELD,
    STORAGE_STATIC,
    STORAGE_GROUPSHARED,
    STORAGE_RESOURCE,       /* also a cbuffer, push constants and a shader record */
    STORAGE_SPECIALISATION, /* [[vk::constant_id]] */
} HlslStorage;

/* Also a parameter, a field, and the description of a function's result. */
struct HlslVariable {
    const char *name; /* "" if it has none */
    const HlslType *type;
    HlslStorage storage;
    uint32_t qualifiers; /* a matrix has exactly one of ROW_MAJOR and COLUMN_MAJOR */
    uint32_t position;
    uint32_t number; /* counts the program's variables, from 0 */
    /* A local that other permutations declare alike is one variable. Their statements assign to it,
     * and this can be more than the set of its one declaration. */
    SpSet when;
    HlslExpr *initial; /* also a parameter's default, or the uniform that it stands for */
    const HlslAttribute *attributes;
    const char *semantic; /* or NULL */
    uint32_t semantic_position;
    HlslRegister register_;
    bool has_partial_definition; /* a static member that not all its permutations define alike */
    bool is_block; /* a cbuffer, a tbuffer or the loose uniforms: its fields are global names */

    /* Of a field. */
    const HlslType *owner;
    uint32_t slot;                 /* among its struct's */
    uint8_t bit_offset, bit_width; /* the width is 0 unless it is a bit field */
    bool has_offset;               /* from packoffset, register(c) or vk::offset */
    uint32_t offset;

    bool is_made_of_constants; /* private */
    const HlslValue *value;    /* private: the components of a constant, once they were asked for */
};

/* A struct or an enum. A struct whose members vary is one type. */
typedef struct HlslRecord {
    const char *name;
    uint32_t position;
    HlslVariables fields; /* a base struct is the first, and has no name */
    HlslVariables slots;  /* what memory holds: bit fields that share a word are one */
    const HlslType *base;
    SpSet complete;
    bool is_scoped; /* enum class */
    bool is_interface;
    bool is_unnamed;                     /* not even by a typedef */
    uint64_t components;                 /* with every field counted, whatever its condition */
    struct HlslScope *scope;             /* private */
    const struct HlslInstance *instance; /* private */
} HlslRecord;

typedef enum {
    EXPR_CONSTANT, /* a scalar */
    EXPR_STRING,
    EXPR_VARIABLE,
    EXPR_CONTENT, /* (buffer): the struct in a ConstantBuffer or TextureBuffer */
    EXPR_FIELD,   /* (struct) */
    /* (whole, index), or (texture, coordinate, level or sample). A heap's entry has the index
       alone. */
    EXPR_INDEX,
    EXPR_SWIZZLE, /* (numeric): picks components; also spreads a scalar, truncates and reshapes */
    /* (value): to other components in the same shape; a heap's entry to a resource; anything to
       void */
    EXPR_CONVERT,
    EXPR_COMPOSE,  /* (values...): their components in order, each converted; any left over are
                      dropped */
    EXPR_FILL,     /* (scalar): every component of an aggregate, converted */
    EXPR_OPERATOR, /* (a) or (a, b), of one type; by component, and both are evaluated */
    EXPR_CHOICE,   /* (bool, a, b): only one is evaluated */
    EXPR_SELECT,   /* (bools, a, b): by component, and all are evaluated */
    EXPR_ASSIGN,   /* (target, value); the value is evaluated first */
    /* (target, operand, formula): the target becomes the formula, in which HELD 0 is its old value
     * and HELD 1 the operand's */
    EXPR_UPDATE,
    EXPR_HELD,
    /* (target, copy in, copy out), as an argument. In the first formula HELD 0 is the target's
     * value, and in the second the parameter's. For `out` the first is NULL. With neither, the
     * callee works on the target itself. Lifting may add a bool, without which nothing is copied
     * out. */
    EXPR_OUTPUT,
    EXPR_SEQUENCE,  /* (a, b) */
    EXPR_CALL,      /* (arguments...), after the object of a method */
    EXPR_INTRINSIC, /* likewise */
    /* Only in a tree that was checked for lifting. */
    EXPR_PICK, /* (values...): the one whose set has the permutation; no other is evaluated */
    EXPR_WITH, /* (value, formula): the formula, in which HELD 0 is the value */
    /* A call with an argument for each parameter, and a struct or an array with a value for each
     * member. Each is for the permutations that have its parameter or member, and NULL if none has.
     */
    EXPR_VARYING_CALL,
    EXPR_MEMBERS,
} HlslExprKind;

struct HlslExpr {
    HlslExprKind kind;
    uint32_t position;
    const HlslType *type;
    HlslExpr **operands;
    uint32_t count;
    uint16_t height;
    union {
        HlslValue value;
        const char *text;
        HlslVariable *variable; /* also a field */
        uint8_t lanes[16];      /* components are numbered row by row */
        HlslOperator op;
        bool gives_old_value; /* of an update */
        unsigned held;
        HlslFunction *function;
        const HlslIntrinsic *intrinsic;
        const SpSet *sets; /* of a pick, by operand; disjoint */
    };
};

typedef enum {
    STMT_BLOCK,
    STMT_EXPRESSION,
    STMT_DECLARE,
    STMT_IF,
    STMT_LOOP,
    STMT_SWITCH, /* its labels stand among its own statements */
    STMT_CASE,   /* `default` has no expression */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD,
} HlslStmtKind;

typedef enum { HINT_NONE, HINT_UNROLL, HINT_LOOP, HINT_FLATTEN, HINT_BRANCH } HlslHint;

struct HlslStmt {
    HlslStmtKind kind;
    uint32_t position;
    SpSet when;
    HlslHint hint;
    bool tests_last;       /* do ... while */
    HlslExpr *expr, *step; /* a loop may lack either */
    HlslStmt *body, *otherwise;
    HlslStmts statements;
    HlslVariable *variable;
};

struct HlslFunction {
    const char *name;
    uint32_t position;
    uint32_t number; /* counts the program's functions, from 0 */
    SpSet when;
    HlslVariable result; /* its attributes are the function's */
    HlslVariables parameters;
    HlslVariable *self;    /* `this`, or NULL */
    const HlslType *owner; /* the struct of a method, static or not */
    /* The declaration that has the body, which may be this one; NULL if none has. */
    HlslFunction *definition;
    HlslFunction *other_definition; /* from a definition to one for other permutations */
    HlslStmt *body;
    bool is_const, is_in_namespace;
    bool is_instance; /* of a template, or a member of one */

    /* Private. */
    struct HlslScope *scope;
    uint32_t body_at, body_end;
    SpSet defined, checked;
};

/* Whether two declarations say the same, but for their names. */
bool hlsl_are_alike(const HlslVariable *a, const HlslVariable *b);
/* The same for functions, each of whose permutations has all its parameters. */
bool hlsl_are_declared_alike(SpSpace *space, const HlslFunction *a, const HlslFunction *b);
/* Whether some permutation of the set lacks a member of the type, at any depth. */
bool hlsl_members_vary(SpSpace *space, const HlslType *type, SpSet set);
/* In any permutation, and at least 1. */
uint64_t hlsl_most_components(const HlslType *type);
/* One component of the few intrinsics that constants may call. False for the others. */
bool hlsl_fold_intrinsic(HlslIntrinsicId id, HlslScalar scalar, const HlslValue *in,
                         HlslValue *out);
/* The variable that an expression is a part of, or NULL. It stops at the content of a resource. */
HlslVariable *hlsl_root(const HlslExpr *expr);

#endif
