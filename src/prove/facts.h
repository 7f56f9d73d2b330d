/* What the prover is asked about one module, and what it finds. Both travel as text, between
 * processes and through the cache. */
#ifndef SHADERPERM_PROVE_FACTS_H
#define SHADERPERM_PROVE_FACTS_H

#include "base/buf.h"
#include "manifest/layout.h"

/* From best to worst. */
typedef enum { SP_PROVED, SP_UNKNOWN, SP_VIOLATED } SpVerdict;
extern const char *const sp_verdict_names[3];

typedef enum {
    SP_HOLDS_NO_OUTPUT, /* the shader declares nothing in the slot */
    SP_HOLDS_NOTHING,   /* declared, and undefined on every path */
    SP_HOLDS_GARBAGE,   /* undefined on some path, or perhaps so */
    SP_HOLDS_CONSTANT,
    SP_HOLDS_VALUE,
} SpHolding;
extern const char *const sp_holding_names[SP_HOLDS_VALUE + 1];

/* A query is a claim about some channels of one slot, or one of these. The last three ask for
 * terms, from which a round trip is proved once both its shaders are compiled. */
enum {
    SP_QUERY_READ = SP_CLAIM_ONE_BITS + 1, /* which channels of a texture reach any output */
    SP_QUERY_TEXTURE,                      /* a texture's handle */
    SP_QUERY_STORED,                       /* the channels of a slot */
    SP_QUERY_VALUE,                        /* a name or an expression, with `given` */
};

typedef struct {
    unsigned claim; /* an SpClaim, or one of those above */
    uint32_t slot;
    const char *channels; /* letters of rgba, in the order of the value's components */
    bool is_whole;        /* the value may have more components than there are channels */
    const char *name;     /* a NAME, an expression, or "" */
    bool is_expression;
    const char *given;   /* an expression, or "" */
    const char *prelude; /* what those need; see prove/expression.h */
    double numbers[4];   /* for each of `channels`, where `equals` has no name */
    uint32_t bit_mask;
    uint32_t bits[4]; /* for a claim about bits: the width of each of `channels` */
} SpQuery;

static inline unsigned sp_channel_index(char letter)
{
    return letter == 'r' ? 0 : letter == 'g' ? 1 : letter == 'b' ? 2 : 3;
}

typedef struct {
    SP_VEC(SpQuery) queries;
} SpQuestion;

typedef enum {
    SP_NAME_FOUND,     /* also when the query has none */
    SP_NAME_ABSENT,    /* the text does not mention it */
    SP_NAME_NO_MEMBER, /* the variable is there, without that member */
    SP_NAME_UNCLEAR,   /* it is mentioned, but is no variable that can be followed */
    SP_NAME_AMBIGUOUS, /* it is declared twice, or its function runs twice */
    SP_NAME_MISUSED,   /* it has the wrong type or size */
} SpNameState;

enum { SP_TRAIL_LENGTH = 6 };

typedef struct {
    SpHolding kind;
    const char *text;
    const char *inputs; /* the names that it is made from, with a space after each */
    SpVerdict defined;  /* on every path that does not discard */
    SpVerdict varies;   /* it takes more than one value */
    double constant;
    /* If it is a whole number times `step` plus `constant`: the bits that the number may set, and
     * its greatest value. Otherwise `step` is 0. */
    double step;
    uint32_t step_bits, step_limit;
    /* Token positions of the assignments that the value went through, the last first. */
    uint32_t trail[SP_TRAIL_LENGTH];
    uint32_t trail_length;
} SpChannelFacts;

typedef enum { SP_OUTPUT_NONE, SP_OUTPUT_FLOAT, SP_OUTPUT_UINT, SP_OUTPUT_SINT } SpOutputType;

typedef struct {
    SpOutputType type;
    uint32_t position; /* of its semantic, or 0 */
    SpChannelFacts channels[4];
} SpSlotFacts;

/* Terms of the facts' graph, each as 1 + its place there, or 0 for none. */
typedef struct {
    uint32_t lanes[4], count;
    uint32_t given; /* the pixel is not discarded, and meets `given` */
    bool is_signed;
} SpExport;

typedef struct {
    SpNameState name_state;
    const char *name_problem; /* "" if it was found */
    bool blames_given;        /* that problem is in `given` */
    SpVerdict reached;        /* some pixel meets `given` */
    SpSlotFacts *narrowed;    /* what the slot holds in those pixels; NULL if that was not asked */
    /* For each of the query's channels. A read has four: whether no output depends on it. */
    SpVerdict verdicts[4];
    const char *reasons[4]; /* why it is unknown, or what else is worth saying; may be "" */
    SpExport exported;
} SpAnswer;

typedef struct {
    const char *obstacle; /* why the module could not be followed at all, or "" */
    SpSlotFacts slots[SP_MAX_SLOTS];
    SpAnswer *answers; /* in step with the queries */
    size_t answer_count;
    const char *graph; /* as prove/graph.h writes it */
} SpFacts;

/* The writers append. What the readers fill lives in the arena, but for the list of queries, which
 * the caller frees. They return false for text that the writers did not make. */
void sp_question_write(const SpQuestion *question, SpBuf *text);
bool sp_question_read(const char *text, SpArena *arena, SpQuestion *question);
void sp_facts_write(const SpFacts *facts, SpBuf *text);
bool sp_facts_read(const char *text, SpArena *arena, SpFacts *facts);

#endif
