/* The reader's terms are rebuilt with the writer's in the place of its texels.
 *
 * "But for the format's rounding and clamping" must not excuse an id that comes back as another. So
 * a texel is the value before storing only where it reaches a fractional result through arithmetic
 * without jumps. Wherever it is compared, rounded or made an integer, it is what the format keeps.
 */
#include "prove/round_trip.h"

#include "prove/example_inputs.h"
#include "prove/solver.h"
#include "prove/storage.h"

#include <math.h>

enum { WRITER_SALT = 0x5bd1e995, MAX_SMOOTH_DEPTH = 2048 };

/* A difference of this share is no rounding of floats, and one of this size none of a format. */
static const double slight = 1e-4, gross = 0.2;

/* A texel of the reader that comes from the writer. */
typedef struct {
    const SpTripTexture *texture; /* NULL for any other node */
    unsigned channel;             /* TEXEL_ANY_CHANNEL if it may be any of any of the textures */
} Fetch;

static bool is_same_array(const Graph *graph, uint32_t a, uint32_t b)
{
    const Node *left = &graph->nodes[a], *right = &graph->nodes[b];
    bool may_be_same = left->value.bits == right->value.bits && left->count == right->count;
    for (uint32_t i = 0; may_be_same && i < left->count; i++)
        may_be_same = left->args[i] == right->args[i] ||
                      graph->nodes[left->args[i]].kind != TERM_CONSTANT ||
                      graph->nodes[right->args[i]].kind != TERM_CONSTANT;
    return may_be_same;
}

static Fetch find_fetch(const SpTrip *trip, uint32_t number)
{
    const Node *nodes = trip->reader->nodes, *texel = &nodes[number];
    unsigned channel = texel->value.bits % TEXEL_LANE;
    if (texel->kind != TERM_TEXEL || channel == TEXEL_NO_CHANNEL)
        return (Fetch){0};
    uint32_t image = texel->args[0];
    while (nodes[image].kind == TERM_OPERATION)
        image = nodes[image].args[0];
    Fetch fetch = {0};
    for (size_t i = 0; i < trip->texture_count; i++) {
        const SpTripTexture *texture = &trip->textures[i];
        if (image == texture->handle)
            return (Fetch){texture, sp_compares_depth(texel->op) ? TEXEL_ANY_CHANNEL : channel};
        if (nodes[image].kind != TERM_READ || is_same_array(trip->reader, image, texture->handle))
            fetch = (Fetch){texture, TEXEL_ANY_CHANNEL};
    }
    return fetch;
}

/* By number, for the nodes that the reader's value and its `given` are made from. The caller frees
 * the result. */
static Fetch *find_fetches(const SpTrip *trip)
{
    const Graph *graph = trip->reader;
    bool *is_used = sp_calloc(graph->count + 1, sizeof *is_used);
    Fetch *fetches = sp_calloc(graph->count + 1, sizeof *fetches);
    is_used[trip->read.given] = true;
    for (uint32_t i = 0; i < trip->read.count; i++)
        is_used[trip->read.lanes[i]] = true;
    sp_graph_mark_parts(graph, is_used);
    for (uint32_t number = 1; number <= graph->count; number++)
        if (is_used[number])
            fetches[number] = find_fetch(trip, number);
    free(is_used);
    return fetches;
}

static SpHash hash_export(SpHash key, const Graph *graph, const SpExport *exported)
{
    SpHash parts[7] = {key, sp_key(exported->count, exported->is_signed),
                       graph->hashes[exported->given]};
    for (uint32_t i = 0; i < exported->count; i++)
        parts[3 + i] = graph->hashes[exported->lanes[i]];
    return sp_hash(parts, sizeof parts);
}

SpHash sp_trip_key(const SpTrip *trip)
{
    SpHash key = hash_export(sp_key(0, 0), trip->reader, &trip->read);
    key = hash_export(key, trip->writer, &trip->written);
    Fetch *fetches = find_fetches(trip);
    for (uint32_t number = 1; number <= trip->reader->count; number++) {
        const SpTripTexture *texture = fetches[number].texture;
        unsigned channel = fetches[number].channel;
        if (!texture)
            continue;
        SpHash parts[] = {key, trip->reader->hashes[number],
                          sp_key(texture->format ? texture->format->vulkan : 0, channel),
                          trip->writer->hashes[channel < 4 ? texture->stored.lanes[channel] : 0]};
        key = sp_hash(parts, sizeof parts);
    }
    free(fetches);
    return key;
}

typedef struct {
    const SpTrip *trip;
    Terms terms;
    Fetch *fetches;
    GraphImport writer;
    SpMap unclamped; /* a set of values that a channel clamps to [0, 1] */
    Term in_range;   /* no channel that the reader uses clamps what it is given */
    Term *raw;       /* by the reader's number of a texel: what the writer gave to the channel */
    unsigned widest; /* the bits of those channels */
    const char *obstacle;
} Journey;

/* The reader's terms, for one way of storing. */
typedef struct {
    Journey *journey;
    GraphImport exact;
    Term *smooth; /* by number */
    Term given;
} Reading;

static Term number_like(Terms *terms, Term other, double value)
{
    return sp_term_number(terms, sp_node(terms, other)->scalar, value);
}

static Term without_saturate(Terms *terms, Term term)
{
    const Node *node = sp_node(terms, term);
    bool saturates =
        node->kind == TERM_OPERATION &&
        (node->op == OP_GLSL + GLSLstd450FClamp || node->op == OP_GLSL + GLSLstd450NClamp) &&
        node->args[1] == number_like(terms, term, 0) &&
        node->args[2] == number_like(terms, term, 1);
    return saturates ? node->args[0] : term;
}

static Term is_at_most(Terms *terms, Term a, Term b)
{
    return sp_term_binary(terms, SpvOpFOrdLessThanEqual, BOOL_SCALAR, a, b);
}

static void note_range(Journey *journey, const SpFormat *format, unsigned channel, Term value)
{
    Terms *terms = &journey->terms;
    journey->widest =
        format->bits[channel] > journey->widest ? format->bits[channel] : journey->widest;
    if (sp_node(terms, value)->scalar.sort != SORT_FLOAT ||
        (format->kind == SP_FORMAT_FLOAT && format->bits[0] >= 16) ||
        sp_node(terms, value)->is_tainted)
        return;
    if (format->kind == SP_FORMAT_UNORM || format->kind == SP_FORMAT_SRGB) {
        value = without_saturate(terms, value);
        sp_map_put(&journey->unclamped, sp_key(value, 0), 1);
    }
    Term holds = is_at_most(
        terms, number_like(terms, value, format->kind == SP_FORMAT_SNORM ? -1 : 0), value);
    if (format->kind != SP_FORMAT_FLOAT)
        holds = sp_term_and(terms, holds, is_at_most(terms, value, number_like(terms, value, 1)));
    journey->in_range = sp_term_and(terms, journey->in_range, holds);
}

static Term give_up(Journey *journey, Scalar scalar, const char *obstacle)
{
    journey->obstacle = obstacle;
    return sp_term_unique(&journey->terms, (Node){TERM_OPAQUE, scalar, .label = obstacle});
}

static Sort sort_of(const SpFormat *format)
{
    return format->kind == SP_FORMAT_UINT || format->kind == SP_FORMAT_SINT ? SORT_INT : SORT_FLOAT;
}

static bool is_stored(Fetch fetch)
{
    return fetch.channel < 4 && fetch.texture->format &&
           fetch.channel < fetch.texture->format->channel_count;
}

/* What the writer gives to the channel, as a value of the texel's type. */
static Term find_raw(Journey *journey, Fetch fetch, Scalar scalar)
{
    Terms *terms = &journey->terms;
    const SpFormat *format = fetch.texture->format;
    if (fetch.channel == TEXEL_ANY_CHANNEL)
        return give_up(journey, scalar, "a texture or a channel that is chosen at run time");
    if (format && !is_stored(fetch))
        return sp_term_number(terms, scalar, fetch.channel == 3);
    Term value = sp_graph_import(&journey->writer, fetch.texture->stored.lanes[fetch.channel]);
    if (!format || !value)
        return sp_term_undefined(terms, scalar);
    Sort sort = sort_of(format);
    if (scalar.sort != sort || sp_node(terms, value)->scalar.sort != sort)
        return give_up(journey, scalar, "a texture or an output whose type is not its format's");
    value = sp_term_convert(terms, value, format->kind == SP_FORMAT_SINT, scalar);
    note_range(journey, format, fetch.channel, value);
    return value;
}

static void begin_journey(Journey *journey, const SpTrip *trip)
{
    *journey = (Journey){trip, .fetches = find_fetches(trip), .in_range = ALWAYS};
    sp_terms_init(&journey->terms);
    SpArena *arena = journey->terms.arena;
    journey->writer = (GraphImport){trip->writer, &journey->terms, WRITER_SALT,
                                    SP_NEW(arena, Term, trip->writer->count + 1)};
    journey->raw = SP_NEW(arena, Term, trip->reader->count + 1);
    for (uint32_t number = 1; number <= trip->reader->count; number++)
        if (journey->fetches[number].texture)
            journey->raw[number] =
                find_raw(journey, journey->fetches[number], trip->reader->nodes[number].scalar);
}

static void end_journey(Journey *journey)
{
    free(journey->fetches);
    sp_map_free(&journey->unclamped);
    sp_terms_free(&journey->terms);
}

/* Without a leaning, nothing is rounded or clamped at all. */
static Reading begin_reading(Journey *journey, const Leaning *leaning)
{
    const SpTrip *trip = journey->trip;
    Terms *terms = &journey->terms;
    Term *images = SP_NEW(terms->arena, Term, trip->reader->count + 1);
    for (uint32_t number = 1; number <= trip->reader->count; number++) {
        Fetch fetch = journey->fetches[number];
        images[number] = journey->raw[number];
        if (images[number] && leaning && is_stored(fetch) &&
            sp_node(terms, images[number])->scalar.sort == sort_of(fetch.texture->format))
            images[number] = sp_term_stored(
                terms, sp_channel_encoding(fetch.texture->format, fetch.channel, *leaning),
                images[number]);
    }
    Reading reading = {journey,
                       {trip->reader, terms, 0, images},
                       .smooth = SP_NEW(terms->arena, Term, trip->reader->count + 1)};
    Term writer_given = sp_graph_import(&journey->writer, trip->written.given);
    reading.given =
        sp_term_and(terms, writer_given, sp_graph_import(&reading.exact, trip->read.given));
    return reading;
}

/* The reader's node, with the values before storing where only smooth arithmetic follows. */
static Term import_smooth(Reading *reading, uint32_t number, unsigned depth)
{
    Journey *journey = reading->journey;
    Node node = journey->trip->reader->nodes[number];
    bool is_choice = node.kind == TERM_CHOICE;
    if (reading->smooth[number])
        return reading->smooth[number];
    if (node.scalar.sort == SORT_FLOAT && journey->raw[number])
        return journey->raw[number];
    if (node.scalar.sort != SORT_FLOAT || depth == MAX_SMOOTH_DEPTH ||
        (!is_choice && !sp_is_continuous(&node)))
        return sp_graph_import(&reading->exact, number);
    Term *args = SP_NEW(journey->terms.arena, Term, node.count);
    for (uint32_t i = 0; i < node.count; i++)
        args[i] = import_smooth(reading, node.args[i], depth + 1);
    node.args = args;
    return reading->smooth[number] = sp_term_rebuild(&journey->terms, node);
}

static Term stop_at_jumps(void *context, Term term)
{
    const Node *node = sp_node(&((Journey *)context)->terms, term);
    bool is_choice = node->kind == TERM_CHOICE && node->scalar.sort == SORT_FLOAT;
    return is_choice || sp_is_continuous(node) ? NO_TERM : term;
}

static Term drop_clamp(void *context, Term term)
{
    Journey *journey = context;
    Term inner = without_saturate(&journey->terms, term);
    return sp_map_get(&journey->unclamped, sp_key(inner, 0)) ? inner : term;
}

/* A saturate() that does what the format does anyway is part of the format's clamping. */
static Term drop_clamps(Journey *journey, Term term)
{
    Rewriter rewriter = {&journey->terms, journey, stop_at_jumps, .finish = drop_clamp};
    term = sp_rewrite_term(&rewriter, term);
    sp_rewriter_free(&rewriter);
    return term;
}

/* The two sides of one lane, of one type. */
typedef struct {
    Term read, written;
    Term whole; /* the writer's value, if that is an integer or was one; or NO_TERM */
    bool is_signed;
} Pair;

static Term find_whole(const Terms *terms, Term value)
{
    const Node *node = sp_node(terms, value);
    if (node->scalar.sort != SORT_FLOAT)
        return value;
    return node->kind == TERM_OPERATION &&
                   (node->op == SpvOpConvertUToF || node->op == SpvOpConvertSToF)
               ? node->args[0]
               : NO_TERM;
}

static Pair pair_lane(Reading *reading, unsigned lane)
{
    Journey *journey = reading->journey;
    const SpTrip *trip = journey->trip;
    Terms *terms = &journey->terms;
    Term written =
        sp_graph_import(&journey->writer, trip->written.lanes[trip->written.count > 1 ? lane : 0]);
    Term whole = find_whole(terms, written);
    Term read = whole ? sp_graph_import(&reading->exact, trip->read.lanes[lane])
                      : drop_clamps(journey, import_smooth(reading, trip->read.lanes[lane], 0));
    written = whole ? written : drop_clamps(journey, written);
    Scalar a = sp_node(terms, read)->scalar, b = sp_node(terms, written)->scalar;
    Scalar common = a.sort > b.sort || (a.sort == b.sort && a.width > b.width) ? a : b;
    return (Pair){sp_term_convert(terms, read, trip->read.is_signed, common),
                  sp_term_convert(terms, written, trip->written.is_signed, common), whole,
                  trip->read.is_signed || trip->written.is_signed};
}

static bool may_be_undefined(Solver *solver, Term term)
{
    term = sp_solver_simplify(solver, term);
    return sp_solver_allows(solver, sp_term_undefined_when(solver->terms, term));
}

static bool proves_pair(Terms *terms, Pair pair, Term given)
{
    Solver solver;
    sp_solver_begin(&solver, terms, given);
    bool is_proved = !may_be_undefined(&solver, pair.read) &&
                     !may_be_undefined(&solver, pair.written) &&
                     sp_solver_proves_equal(&solver, pair.read, pair.written, true);
    sp_solver_end(&solver);
    return is_proved && !terms->is_exhausted;
}

/* Nothing bounds a plain uniform, so what it has beyond the channel's bits is the format's to
 * clamp. One that the source itself masks was meant to fit. */
static uint32_t find_excused_limit(Journey *journey, Term whole)
{
    Terms *terms = &journey->terms;
    const Node *node = sp_node(terms, whole);
    bool is_unbounded = whole && node->scalar.sort == SORT_INT &&
                        sp_term_bounds(terms, whole).limit == sp_width_mask(node->scalar.width);
    return is_unbounded && journey->widest && journey->widest < node->scalar.width
               ? (uint32_t)sp_width_mask(journey->widest)
               : 0;
}

static bool proves_lane(Reading *extremes, unsigned lane, uint32_t *limit)
{
    Journey *journey = extremes->journey;
    Terms *terms = &journey->terms;
    for (Reading *reading = extremes; reading < extremes + 2; reading++) {
        Pair pair = pair_lane(reading, lane);
        if (proves_pair(terms, pair, reading->given))
            continue;
        uint32_t most = find_excused_limit(journey, pair.whole);
        if (!most)
            return false;
        Term fits = sp_term_binary(terms, SpvOpULessThanEqual, BOOL_SCALAR, pair.whole,
                                   number_like(terms, pair.whole, most));
        if (!proves_pair(terms, pair, sp_term_and(terms, reading->given, fits)))
            return false;
        *limit = most;
    }
    return true;
}

static Term magnitude(Terms *terms, Term value)
{
    return sp_term_apply(terms, OP_GLSL + GLSLstd450FAbs, sp_node(terms, value)->scalar, &value, 1);
}

/* By more than that share of 1 + the size of the writer's value. */
static Term are_apart(Terms *terms, Pair pair, double share)
{
    Scalar scalar = sp_node(terms, pair.read)->scalar;
    if (scalar.sort != SORT_FLOAT)
        return sp_term_binary(terms,
                              scalar.sort == SORT_INT ? SpvOpINotEqual : SpvOpLogicalNotEqual,
                              BOOL_SCALAR, pair.read, pair.written);
    Term gap = magnitude(terms, sp_term_binary(terms, SpvOpFSub, scalar, pair.read, pair.written));
    Term size = sp_term_binary(terms, SpvOpFAdd, scalar, magnitude(terms, pair.written),
                               sp_term_number(terms, scalar, 1));
    Term allowed = pair.whole ? sp_term_number(terms, scalar, 0.5)
                              : sp_term_binary(terms, SpvOpFMul, scalar, size,
                                               sp_term_number(terms, scalar, share));
    return sp_term_binary(terms, SpvOpFOrdLessThanEqual, BOOL_SCALAR, allowed, gap);
}

/* Holds for inputs at which the two differ, and the format is not to blame. */
static Term state_difference(Reading *reading, Pair pair, unsigned lane)
{
    Journey *journey = reading->journey;
    Terms *terms = &journey->terms;
    if (pair.whole)
        return are_apart(terms, pair, 0);
    Reading lossless = begin_reading(journey, NULL);
    Term slightly = sp_term_and(terms, are_apart(terms, pair, slight),
                                are_apart(terms, pair_lane(&lossless, lane), slight));
    return sp_term_and(terms, journey->in_range,
                       sp_term_or(terms, slightly, are_apart(terms, pair, gross)));
}

static double as_double(const Terms *terms, Pair pair, Number value)
{
    Scalar scalar = sp_node(terms, pair.read)->scalar;
    return scalar.sort == SORT_FLOAT ? value.real
           : pair.is_signed          ? (double)sp_sign_extend(value.bits, scalar.width)
                                     : (double)value.bits;
}

static const char *find_obstacle(Journey *journey, Pair pair)
{
    TermList cone = {0};
    const char *obstacle = NULL;
    sp_term_cone(&journey->terms, (Term[]){pair.read, pair.written}, 2, &cone);
    SP_EACH (member, cone)
        if (sp_node(&journey->terms, *member)->kind == TERM_OPAQUE)
            obstacle = journey->obstacle ?: "a loop, a wave operation or shared memory";
    SP_VEC_FREE(cone);
    return obstacle;
}

static SpTripOutcome refute_lane(Reading *reading, unsigned lane)
{
    Terms *terms = &reading->journey->terms;
    Pair pair = pair_lane(reading, lane);
    SpTripOutcome outcome = {SP_VIOLATED, .lane = lane};
    Term differs = sp_term_and(terms, reading->given, state_difference(reading, pair, lane));
    Number values[2];
    if (sp_find_example(terms, differs, (Term[]){pair.read, pair.written}, 2, values)) {
        outcome.read = as_double(terms, pair, values[0]);
        outcome.written = as_double(terms, pair, values[1]);
    } else if (sp_node(terms, pair.written)->is_tainted &&
               sp_find_undefined(terms, pair.written, reading->given)) {
        outcome.fault = SP_TRIP_UNWRITTEN;
    } else if (sp_node(terms, pair.read)->is_tainted &&
               sp_find_undefined(terms, pair.read, reading->given)) {
        outcome.fault = SP_TRIP_UNDEFINED;
    } else {
        outcome = (SpTripOutcome){SP_UNKNOWN, .fault = SP_TRIP_UNCLEAR, .lane = lane,
                                  .reason = find_obstacle(reading->journey, pair)};
    }
    return outcome;
}

static bool can_hold(Terms *terms, Term condition)
{
    Solver solver;
    sp_solver_begin(&solver, terms, condition);
    bool is_possible = solver.given != NEVER;
    sp_solver_end(&solver);
    return is_possible;
}

/* A `given` that reads garbage picks pixels at random, so the claim is about any of them. */
static SpTripOutcome judge(Journey *journey)
{
    Terms *terms = &journey->terms;
    Reading extremes[] = {begin_reading(journey, &(Leaning){LEANS_DOWN}),
                          begin_reading(journey, &(Leaning){LEANS_UP})};
    if (!can_hold(terms, extremes[0].given) && !can_hold(terms, extremes[1].given))
        return (SpTripOutcome){.reached = SP_VIOLATED};
    Reading usual = begin_reading(journey, &(Leaning){LEANS_NEITHER});
    SpTripOutcome worst = {0};
    for (unsigned lane = 0; lane < journey->trip->read.count && worst.verdict != SP_VIOLATED;
         lane++) {
        if (proves_lane(extremes, lane, &worst.limit))
            continue;
        SpTripOutcome outcome = refute_lane(&usual, lane);
        worst = outcome.verdict > worst.verdict ? outcome : worst;
    }
    worst.reached = sp_find_example(terms, usual.given, NULL, 0, NULL) ? SP_PROVED : SP_UNKNOWN;
    return worst;
}

SpTripOutcome sp_prove_trip(const SpTrip *trip)
{
    Journey journey;
    begin_journey(&journey, trip);
    SpTripOutcome outcome = judge(&journey);
    if (journey.terms.is_exhausted)
        outcome = (SpTripOutcome){SP_UNKNOWN, SP_UNKNOWN, .fault = SP_TRIP_UNCLEAR,
                                  .reason = "more terms than can be followed"};
    end_journey(&journey);
    return outcome;
}
