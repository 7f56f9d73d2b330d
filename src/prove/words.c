/* Terms in the words of the source: a name, a short expression, or what they are computed from. */
#include "prove/prover.h"

#include <stdio.h>
#include <string.h>

enum { MAX_EXPRESSION = 72, MAX_NESTING = 3, MAX_LISTED = 5, SHARED_BIT = 63 };

static const struct {
    uint32_t op;
    const char *text;
} spellings[] = {
    {SpvOpFAdd, " + "},
    {SpvOpIAdd, " + "},
    {SpvOpFSub, " - "},
    {SpvOpISub, " - "},
    {SpvOpFMul, " * "},
    {SpvOpIMul, " * "},
    {SpvOpFDiv, " / "},
    {SpvOpUDiv, " / "},
    {SpvOpSDiv, " / "},
    {SpvOpUMod, " % "},
    {SpvOpBitwiseAnd, " & "},
    {SpvOpBitwiseOr, " | "},
    {SpvOpBitwiseXor, " ^ "},
    {SpvOpShiftLeftLogical, " << "},
    {SpvOpShiftRightLogical, " >> "},
    {SpvOpFNegate, "-"},
    {SpvOpConvertUToF, "float"},
    {SpvOpConvertSToF, "float"},
    {SpvOpConvertFToU, "uint"},
    {SpvOpConvertFToS, "int"},
    {OP_GLSL + GLSLstd450FAbs, "abs"},
    {OP_GLSL + GLSLstd450Floor, "floor"},
    {OP_GLSL + GLSLstd450Fract, "frac"},
    {OP_GLSL + GLSLstd450RoundEven, "round"},
    {OP_GLSL + GLSLstd450Sqrt, "sqrt"},
    {OP_GLSL + GLSLstd450Pow, "pow"},
    {OP_GLSL + GLSLstd450FMin, "min"},
    {OP_GLSL + GLSLstd450FMax, "max"},
    {OP_GLSL + GLSLstd450FClamp, "clamp"},
    {OP_GLSL + GLSLstd450FMix, "lerp"},
};

/* Appends the members and component that lead to a lane. False for an element of an array, which
 * is more often a render target than a value with a meaning. */
static bool write_lane_path(Prover *prover, SpId type_id, uint32_t lane, SpBuf *text)
{
    Machine *machine = &prover->unoptimised;
    const SpInst *type = sp_definition(machine->module, type_id);
    if (type->op == SpvOpTypeVector)
        sp_buf_printf(text, ".%c", "xyzw"[lane % 4]);
    if (type->op != SpvOpTypeStruct)
        return type->op != SpvOpTypeArray && type->op != SpvOpTypeMatrix;
    uint32_t member = 0;
    while (lane >= sp_lane_count(machine, type->words[2 + member]))
        lane -= sp_lane_count(machine, type->words[2 + member++]);
    sp_buf_printf(text, ".%s", sp_name_of(machine->module, type_id, member));
    return write_lane_path(prover, type->words[2 + member], lane, text);
}

static bool write_holder(Prover *prover, uint64_t holder, SpBuf *text)
{
    const SpModule *module = prover->compiled->unoptimised;
    const SpInst *variable = sp_definition(module, (SpId)holder);
    sp_buf_puts(text, sp_name_of(module, variable->result, SP_WHOLE));
    return write_lane_path(prover, sp_pointee(module, variable)->result, holder >> 32 & INT32_MAX,
                           text);
}

const char *sp_name_lane(Prover *prover, SpId variable, uint32_t lane)
{
    SpBuf text = {0};
    bool has_name = write_holder(prover, (uint64_t)lane << 32 | variable, &text);
    const char *name = sp_buf_finish(&text, prover->arena);
    return has_name ? name : NULL;
}

/* A holder is a variable's id, its lane above that, and a bit for a term that others hold too. */
void sp_add_holder(Prover *prover, Term term, SpId variable, uint32_t lane)
{
    SpBuf scratch = {0};
    uint64_t first = sp_map_get(&prover->holders, sp_key(term, 0)),
             holder = (uint64_t)lane << 32 | variable;
    if (sp_node(&prover->terms, term)->kind > TERM_READ && (SpId)first != variable &&
        write_holder(prover, holder, &scratch))
        sp_map_put(&prover->holders, sp_key(term, 0),
                   first ? first | UINT64_C(1) << SHARED_BIT : holder);
    sp_buf_free(&scratch);
}

void sp_find_holders(Prover *prover)
{
    Machine *machine = &prover->unoptimised;
    for (const SpInst *inst = prover->entry; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        const Lane *lanes =
            inst->op == SpvOpVariable ? machine->entities[inst->result].final : NULL;
        const SpInst *type = sp_pointee(machine->module, inst);
        bool is_inlined = lanes && strchr(sp_name_of(machine->module, inst->result, SP_WHOLE), ':');
        if (!lanes || is_inlined ||
            (type->op == SpvOpTypeStruct && type->result == prover->entry->type))
            continue;
        for (uint32_t lane = 0; lane < sp_lane_count(machine, type->result); lane++)
            sp_add_holder(prover, lanes[lane].term, inst->result, lane);
    }
}

static void write_constant(const Node *node, bool is_signed, SpBuf *text)
{
    char digits[32];
    if (node->scalar.sort != SORT_FLOAT) {
        if (is_signed)
            sp_buf_printf(text, "%lld",
                          (long long)sp_sign_extend(node->value.bits, node->scalar.width));
        else
            sp_buf_printf(text, "%llu", (unsigned long long)node->value.bits);
        return;
    }
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, node->value.real);
        if (sp_round_to_width(strtod(digits, NULL), node->scalar.width) == node->value.real)
            break;
    }
    sp_buf_puts(text, digits);
}

static void write_read(const Terms *terms, const Node *node, SpBuf *text)
{
    uint32_t used = 0;
    for (const char *at = node->label; *at; at++) {
        sp_buf_putc(text, *at);
        const Node *index = *at == '[' && at[1] == ']' && used < node->count
                                ? sp_node(terms, node->args[used++])
                                : NULL;
        if (index && index->kind == TERM_CONSTANT)
            write_constant(index, false, text);
        else if (index)
            sp_buf_puts(text, "...");
    }
}

static bool write_texel(const Terms *terms, const Node *node, SpBuf *text)
{
    unsigned channel = node->value.bits % TEXEL_LANE;
    const Node *image = sp_node(terms, node->args[0]);
    while (image->kind == TERM_OPERATION)
        image = sp_node(terms, image->args[0]);
    if (image->kind != TERM_READ || channel > 3)
        return false;
    write_read(terms, image, text);
    sp_buf_printf(text, ".%c", "rgba"[channel]);
    return true;
}

static bool write_expression(Prover *prover, Term term, unsigned nesting, SpBuf *text);

static bool write_operation(Prover *prover, const Node *node, unsigned nesting, SpBuf *text)
{
    const Terms *terms = &prover->terms;
    const char *spelling = NULL;
    for (size_t i = 0; i < SP_COUNT_OF(spellings); i++)
        spelling = spellings[i].op == node->op ? spellings[i].text : spelling;
    if (!spelling || nesting == MAX_NESTING)
        return false;
    bool is_infix = *spelling == ' ', is_bracketed = !is_infix || nesting;
    bool saturates = node->op == OP_GLSL + GLSLstd450FClamp &&
                     node->args[1] == sp_term_number(&prover->terms, node->scalar, 0) &&
                     node->args[2] == sp_term_number(&prover->terms, node->scalar, 1);
    /* The normal form has the older operand first, which for a constant is not how it is written.
     */
    bool is_swapped = is_infix && strchr("+*&|^", spelling[1]) &&
                      sp_node(terms, node->args[0])->kind == TERM_CONSTANT;
    sp_buf_printf(text, "%s%s",
                  saturates  ? "saturate"
                  : is_infix ? ""
                             : spelling,
                  is_bracketed ? "(" : "");
    for (uint32_t i = 0; i < (saturates ? 1 : node->count); i++) {
        sp_buf_puts(text, !i ? "" : is_infix ? spelling : ", ");
        if (!write_expression(prover, node->args[i ^ is_swapped], nesting + 1, text))
            return false;
    }
    sp_buf_puts(text, is_bracketed ? ")" : "");
    return true;
}

/* A local that alone holds the whole term is likely the output under another name, and says less
 * than the expression does. */
static bool write_expression(Prover *prover, Term term, unsigned nesting, SpBuf *text)
{
    const Node *node = sp_node(&prover->terms, term);
    uint64_t holder = sp_map_get(&prover->holders, sp_key(term, 0));
    if (holder && (nesting || holder >> SHARED_BIT))
        return write_holder(prover, holder, text);
    switch (node->kind) {
    case TERM_CONSTANT:
        write_constant(node, false, text);
        return true;
    case TERM_READ:
        write_read(&prover->terms, node, text);
        return true;
    case TERM_TEXEL:
        return write_texel(&prover->terms, node, text);
    case TERM_OPERATION:
        return write_operation(prover, node, nesting, text);
    default:
        return false;
    }
}

/* The values that a choice is between, as "A or B". */
static bool write_alternatives(Prover *prover, Term term, SpStrings *written, unsigned depth)
{
    const Node *node = sp_node(&prover->terms, term);
    if (node->kind == TERM_CHOICE && !(sp_map_get(&prover->holders, sp_key(term, 0)) >> SHARED_BIT))
        return depth < MAX_NESTING &&
               write_alternatives(prover, node->args[1], written, depth + 1) &&
               write_alternatives(prover, node->args[2], written, depth + 1);
    SpBuf text = {0};
    bool is_written = write_expression(prover, term, 0, &text);
    SP_PUSH(*written, sp_buf_finish(&text, prover->arena));
    return is_written;
}

static void list_sources(Terms *terms, SpArena *arena, Term term, SpStrings *names)
{
    TermList cone = {0};
    SpMap listed = {0};
    sp_term_cone(terms, &term, 1, &cone);
    SP_EACH (member, cone) {
        const Node *node = sp_node(terms, *member);
        if (node->kind == TERM_TEXEL)
            for (node = sp_node(terms, node->args[0]); node->kind == TERM_OPERATION;)
                node = sp_node(terms, node->args[0]);
        else if (node->scalar.sort == SORT_HANDLE)
            continue;
        if (node->kind != TERM_READ)
            continue;
        size_t length = strcspn(node->label, "[");
        length -=
            length > 2 && node->label[length - 2] == '.' && strchr("xyzw", node->label[length - 1])
                ? 2
                : 0;
        SpHash key = sp_hash(node->label, length);
        if (!sp_map_get(&listed, key))
            SP_PUSH(*names, sp_arena_copy(arena, node->label, length));
        sp_map_put(&listed, key, 1);
    }
    SP_VEC_FREE(cone);
    sp_map_free(&listed);
}

static void write_list(SpStrings *names, const char *separator, size_t limit, SpBuf *text)
{
    SP_SORT(*names, sp_compare_strings);
    for (size_t i = 0; i < names->count && i < limit; i++)
        if (!i || strcmp(names->items[i], names->items[i - 1]) != 0)
            sp_buf_printf(text, "%s%s", i ? separator : "", names->items[i]);
    if (names->count > limit)
        sp_buf_puts(text, " and more");
}

const char *sp_list_inputs(Terms *terms, SpArena *arena, Term term)
{
    SpBuf text = {0};
    SpStrings names = {0};
    list_sources(terms, arena, term, &names);
    SP_EACH (name, names)
        sp_buf_printf(&text, "%s ", *name);
    SP_VEC_FREE(names);
    return sp_buf_finish(&text, arena);
}

const char *sp_describe_sources(Terms *terms, SpArena *arena, Term term, const char *lead)
{
    SpBuf text = {0};
    SpStrings names = {0};
    list_sources(terms, arena, term, &names);
    sp_buf_puts(&text, names.count ? lead : "computed from constants");
    write_list(&names, ", ", MAX_LISTED, &text);
    SP_VEC_FREE(names);
    return sp_buf_finish(&text, arena);
}

const char *sp_describe_term(Prover *prover, Term term, bool is_signed)
{
    SpBuf text = {0};
    SpStrings names = {0};
    uint64_t holder = sp_map_get(&prover->holders, sp_key(term, 0));
    if (sp_node(&prover->terms, term)->kind == TERM_CONSTANT)
        write_constant(sp_node(&prover->terms, term), is_signed, &text);
    else if (write_alternatives(prover, term, &names, 0))
        write_list(&names, " or ", SIZE_MAX, &text);
    if (!text.size || text.size > MAX_EXPRESSION) {
        sp_buf_truncate(&text, 0);
        if (holder) {
            write_holder(prover, holder, &text);
        } else {
            sp_buf_puts(&text,
                        sp_describe_sources(&prover->terms, prover->arena, term, "computed from "));
        }
    }
    SP_VEC_FREE(names);
    return sp_buf_finish(&text, prover->arena);
}

const char *sp_describe_obstacle(Prover *prover, const Term *roots, size_t count)
{
    TermList cone = {0};
    const char *obstacle = NULL;
    sp_term_cone(&prover->terms, roots, count, &cone);
    SP_EACH (member, cone) {
        const Node *node = sp_node(&prover->terms, *member);
        if (node->kind == TERM_OPAQUE && node->count)
            obstacle = node->label;
    }
    SP_VEC_FREE(cone);
    return obstacle;
}
