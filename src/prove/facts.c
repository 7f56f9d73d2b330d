/* Questions and facts as text, a field a line. One walk over the fields serves both directions, so
 * that reader and writer cannot drift apart. */
#include "prove/facts.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *const sp_verdict_names[3] = {"proved", "unknown", "violated"};
const char *const sp_holding_names[] = {[SP_HOLDS_NO_OUTPUT] = "undeclared",
                                        [SP_HOLDS_NOTHING] = "unwritten",
                                        [SP_HOLDS_GARBAGE] = "partly-written",
                                        [SP_HOLDS_CONSTANT] = "constant",
                                        [SP_HOLDS_VALUE] = "value"};

enum { FORMAT_VERSION = 2, MAX_QUERIES = 1 << 20 };

typedef struct {
    SpBuf *out;     /* NULL when reading */
    const char *in; /* NULL after a fault */
    SpArena *arena;
} Codec;

static double code_number(Codec *codec, double value)
{
    /* Most are one digit, for which the C library's conversions would take much of a warm check. */
    if (codec->out) {
        if (!signbit(value) && value <= 9 && value == floor(value))
            sp_buf_puts(codec->out, (char[]){(char)('0' + (int)value), '\n', '\0'});
        else
            sp_buf_printf(codec->out, "%.17g\n", value);
        return value;
    }
    if (!codec->in)
        return 0;
    if (isdigit((unsigned char)*codec->in) && codec->in[1] == '\n') {
        codec->in += 2;
        return codec->in[-2] - '0';
    }
    char *end;
    value = strtod(codec->in, &end);
    codec->in = end != codec->in && *end == '\n' ? end + 1 : NULL;
    return value;
}

static uint32_t code_up_to(Codec *codec, uint32_t value, uint32_t limit)
{
    double number = code_number(codec, value);
    if (number >= 0 && number <= limit)
        return (uint32_t)number;
    codec->in = NULL;
    return 0;
}

static const char *code_string(Codec *codec, const char *text)
{
    text = text ? text : "";
    size_t length = code_up_to(codec, (uint32_t)strlen(text), UINT32_MAX);
    if (codec->out) {
        sp_buf_printf(codec->out, "%s\n", text);
    } else if (codec->in && strnlen(codec->in, length) == length && codec->in[length] == '\n') {
        text = sp_arena_copy(codec->arena, codec->in, length);
        codec->in += length + 1;
    } else {
        codec->in = NULL;
    }
    return text;
}

static void code_version(Codec *codec)
{
    if (code_up_to(codec, FORMAT_VERSION, FORMAT_VERSION) != FORMAT_VERSION)
        codec->in = NULL;
}

static SpQuery code_query(Codec *codec, SpQuery query)
{
    query.claim = code_up_to(codec, query.claim, SP_QUERY_VALUE);
    query.slot = code_up_to(codec, query.slot, UINT32_MAX);
    query.channels = code_string(codec, query.channels);
    query.is_whole = code_up_to(codec, query.is_whole, 1);
    query.name = code_string(codec, query.name);
    query.is_expression = code_up_to(codec, query.is_expression, 1);
    query.given = code_string(codec, query.given);
    query.prelude = code_string(codec, query.prelude);
    query.bit_mask = code_up_to(codec, query.bit_mask, UINT32_MAX);
    for (size_t i = 0; i < 4; i++) {
        query.numbers[i] = code_number(codec, query.numbers[i]);
        query.bits[i] = code_up_to(codec, query.bits[i], 64);
    }
    if (strlen(query.channels) > 4 || query.channels[strspn(query.channels, "rgba")])
        codec->in = NULL;
    return query;
}

static SpChannelFacts code_channel(Codec *codec, SpChannelFacts channel)
{
    channel.kind = code_up_to(codec, channel.kind, SP_HOLDS_VALUE);
    channel.text = code_string(codec, channel.text);
    channel.defined = code_up_to(codec, channel.defined, SP_VIOLATED);
    channel.varies = code_up_to(codec, channel.varies, SP_VIOLATED);
    channel.constant = code_number(codec, channel.constant);
    channel.inputs = code_string(codec, channel.inputs);
    channel.step = code_number(codec, channel.step);
    channel.step_bits = code_up_to(codec, channel.step_bits, UINT32_MAX);
    channel.step_limit = code_up_to(codec, channel.step_limit, UINT32_MAX);
    channel.trail_length = code_up_to(codec, channel.trail_length, SP_TRAIL_LENGTH);
    for (size_t i = 0; i < channel.trail_length; i++)
        channel.trail[i] = code_up_to(codec, channel.trail[i], UINT32_MAX);
    return channel;
}

static SpSlotFacts code_slot(Codec *codec, SpSlotFacts slot)
{
    slot.type = code_up_to(codec, slot.type, SP_OUTPUT_SINT);
    slot.position = code_up_to(codec, slot.position, UINT32_MAX);
    for (size_t i = 0; i < 4; i++)
        slot.channels[i] = code_channel(codec, slot.channels[i]);
    return slot;
}

static SpExport code_export(Codec *codec, SpExport exported)
{
    exported.count = code_up_to(codec, exported.count, 4);
    for (size_t i = 0; i < exported.count; i++)
        exported.lanes[i] = code_up_to(codec, exported.lanes[i], UINT32_MAX);
    exported.given = code_up_to(codec, exported.given, UINT32_MAX);
    exported.is_signed = code_up_to(codec, exported.is_signed, 1);
    return exported;
}

static SpAnswer code_answer(Codec *codec, SpAnswer answer)
{
    answer.name_state = code_up_to(codec, answer.name_state, SP_NAME_MISUSED);
    answer.name_problem = code_string(codec, answer.name_problem);
    answer.blames_given = code_up_to(codec, answer.blames_given, 1);
    answer.reached = code_up_to(codec, answer.reached, SP_VIOLATED);
    if (code_up_to(codec, answer.narrowed != NULL, 1)) {
        answer.narrowed = answer.narrowed ?: SP_NEW(codec->arena, SpSlotFacts, 1);
        *answer.narrowed = code_slot(codec, *answer.narrowed);
    }
    answer.exported = code_export(codec, answer.exported);
    for (size_t i = 0; i < 4; i++) {
        answer.verdicts[i] = code_up_to(codec, answer.verdicts[i], SP_VIOLATED);
        answer.reasons[i] = code_string(codec, answer.reasons[i]);
    }
    return answer;
}

/* All but the answers themselves. */
static SpFacts code_outline(Codec *codec, SpFacts facts)
{
    code_version(codec);
    facts.obstacle = code_string(codec, facts.obstacle);
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        facts.slots[slot] = code_slot(codec, facts.slots[slot]);
    facts.graph = code_string(codec, facts.graph);
    facts.answer_count = code_up_to(codec, (uint32_t)facts.answer_count, MAX_QUERIES);
    return facts;
}

void sp_question_write(const SpQuestion *question, SpBuf *text)
{
    Codec codec = {.out = text};
    code_version(&codec);
    code_number(&codec, (double)question->queries.count);
    SP_EACH (query, question->queries)
        code_query(&codec, *query);
}

bool sp_question_read(const char *text, SpArena *arena, SpQuestion *question)
{
    Codec codec = {.in = text, .arena = arena};
    *question = (SpQuestion){0};
    code_version(&codec);
    for (uint32_t left = code_up_to(&codec, 0, MAX_QUERIES); left && codec.in; left--)
        SP_PUSH(question->queries, code_query(&codec, (SpQuery){0}));
    return codec.in && !*codec.in;
}

void sp_facts_write(const SpFacts *facts, SpBuf *text)
{
    Codec codec = {.out = text};
    code_outline(&codec, *facts);
    for (size_t i = 0; i < facts->answer_count; i++)
        code_answer(&codec, facts->answers[i]);
}

bool sp_facts_read(const char *text, SpArena *arena, SpFacts *facts)
{
    Codec codec = {.in = text, .arena = arena};
    *facts = code_outline(&codec, (SpFacts){0});
    facts->answers = SP_NEW(arena, SpAnswer, facts->answer_count);
    for (size_t i = 0; i < facts->answer_count && codec.in; i++)
        facts->answers[i] = code_answer(&codec, (SpAnswer){0});
    return codec.in && !*codec.in;
}
