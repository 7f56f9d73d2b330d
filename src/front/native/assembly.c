/* Links the live instructions into a module. Dead regions are stepped over, and blocks that then
 * merely follow each other become one. */
#include "front/native/generator.h"

typedef struct {
    Gen *g;
    GenEntry *entry;
    GenList code;
    SpId file;             /* what lines refer to; 0 without them */
    uint32_t line;         /* the last one in this block, plus 1 */
    const GenFrame *frame; /* likewise */
    GenBlock *head;        /* the first of the blocks that have become the present one */
} Writer;

static void add(Writer *writer, GenInst *inst)
{
    gen_note_requirements(writer->g, writer->entry, inst);
    gen_append(&writer->code, inst);
}

static void add_line(Writer *writer, uint32_t position)
{
    if (!writer->file || writer->line == position + 1 || (!position && !writer->g->is_traced))
        return;
    writer->line = position + 1;
    gen_append(&writer->code,
               gen_make(writer->g, SpvOpLine, 0, false, 6, WORDS(writer->file, position, 0)));
    if (writer->g->debug.set)
        gen_append(&writer->code, gen_debug_line(writer->g, position));
}

static void add_place(Writer *writer, const GenInst *inst)
{
    if (inst->frame && inst->frame != writer->frame)
        gen_append(&writer->code, gen_debug_scope(writer->g, writer->frame = inst->frame));
    add_line(writer, inst->position);
}

static void add_live(Writer *writer, GenList list, bool has_lines)
{
    for (SpInst *inst = list.first, *next; inst; inst = next) {
        next = inst == list.last ? NULL : inst->next;
        if (!((GenInst *)inst)->is_live)
            continue;
        if (has_lines)
            add_place(writer, (GenInst *)inst);
        add(writer, (GenInst *)inst);
    }
}

static bool is_real(const GenRegion *region)
{
    return region && region->is_live && !region->is_dissolved;
}

/* Where the block leads if it only goes on there, or NULL. */
static GenBlock *plain_successor(const Gen *g, const GenBlock *block)
{
    if (block->opens)
        return is_real(block->opens)   ? NULL
               : block->opens->is_live ? block->opens->first
                                       : block->opens->merge;
    return block->exit->inst.op == SpvOpBranch ? gen_inst(g, block->exit->inst.words[1])->block
                                               : NULL;
}

static bool can_be_joined(const GenBlock *block)
{
    if (block->closes)
        return !is_real(block->closes);
    if (block->opens && block->opens->is_loop)
        return !block->opens->is_live;
    return block->predecessors == 1 && !block->is_continuation;
}

static void end_block(Writer *writer, const GenBlock *block, const GenBlock *successor)
{
    if (successor) {
        add(writer,
            gen_make(writer->g, SpvOpBranch, 0, false, 0, WORDS(successor->label->inst.result)));
        return;
    }
    if (writer->g->debug.set)
        add_place(writer, block->exit);
    if (block->merge)
        add(writer, block->merge);
    add(writer, block->exit);
}

static void add_blocks(Writer *writer)
{
    Gen *g = writer->g;
    const GenBlock *previous = NULL;
    SP_EACH (item, writer->entry->blocks) {
        GenBlock *block = *item;
        if (block->region && !block->region->is_live)
            continue;
        const GenBlock *successor = previous ? plain_successor(g, previous) : NULL;
        if (successor == block && can_be_joined(block)) {
            block->label->same_as = writer->head->label->inst.result;
        } else {
            if (previous)
                end_block(writer, previous, successor);
            add(writer, block->label);
            writer->head = block;
            writer->line = 0;
            writer->frame = NULL;
            add_live(writer, previous ? block->phis : writer->entry->locals, false);
            if (!previous && writer->entry->frame)
                gen_append(&writer->code, gen_debug_definition(g, writer->entry));
        }
        add_live(writer, block->body, true);
        previous = block;
    }
    if (previous)
        end_block(writer, previous, plain_successor(g, previous));
}

static void add_function(Writer *writer, GenEntry *entry)
{
    Gen *g = writer->g;
    g->entry = writer->entry = entry;
    add(writer, entry->start);
    add_blocks(writer);
    add(writer, gen_make(g, SpvOpFunctionEnd, 0, false, 0, 0, NULL));
    for (SpInst *inst = &entry->start->inst; inst != writer->code.last; inst = inst->next)
        for (uint32_t i = 4; inst->op == SpvOpPhi && i < inst->count; i += 2)
            inst->words[i] = gen_resolve(g, inst->words[i]);
    writer->entry = NULL;
}

static GenInst *make_entry_point(Gen *g, const GenEntry *entry)
{
    GenIds live = {0};
    SP_EACH (variable, entry->interface) {
        SpvStorageClass storage = gen_inst(g, *variable)->inst.words[3];
        if (gen_inst(g, *variable)->is_live &&
            (storage == SpvStorageClassInput || storage == SpvStorageClassOutput))
            GEN_PUSH(g, live, *variable);
    }
    return gen_make_text(g, SpvOpEntryPoint, false, 1, WORDS(entry->model, entry->id),
                         entry->function->name, live);
}

/* Inputs that are not live stay for now, since they keep their locations free. */
static void keep_inputs(Gen *g)
{
    SP_EACH (entry, g->entries) {
        SP_EACH (variable, (*entry)->interface) {
            GenInst *inst = gen_inst(g, *variable);
            inst->needs[0] = inst->is_live ? inst->needs[0] : 0;
            inst->is_kept = true;
        }
    }
}

static void move(SpModule *module, SpInst **tail, GenList list)
{
    for (SpInst *inst = list.first, *next; inst; inst = next) {
        next = inst == list.last ? NULL : inst->next;
        *tail = sp_link_after(module, *tail, inst);
    }
}

static GenList select_annotations(Gen *g, GenList all)
{
    GenList kept = {0};
    for (SpInst *inst = all.first, *next; inst; inst = next) {
        const GenInst *target = gen_inst(g, inst->words[1]);
        next = inst == all.last ? NULL : inst->next;
        if (target->is_live || target->is_kept)
            gen_append(&kept, (GenInst *)inst);
    }
    return kept;
}

/* The prover's module has every global, so that a name which is not used can be told so. Any other
 * is written out only from what its functions reach. */
static GenList select_globals(Gen *g)
{
    GenList kept = {0};
    for (SpInst *inst = g->globals.first, *next; inst; inst = next) {
        GenInst *global = (GenInst *)inst;
        next = inst == g->globals.last ? NULL : inst->next;
        if (global->is_live)
            gen_note_requirements(g, NULL, global);
        global->is_kept |= g->is_traced || inst->op != SpvOpVariable;
        if (global->is_live || global->is_kept)
            gen_append(&kept, global);
    }
    return kept;
}

void gen_assemble(Gen *g)
{
    enum { HLSL_SOURCE_VERSION = 600 };
    Writer writer = {.g = g};
    GenList header = {0}, sources = {0};
    if (g->is_traced || g->options->debug) {
        gen_append(&sources, gen_make_text(g, SpvOpString, true, 0, 0, NULL, "", (GenIds){0}));
        writer.file = sources.last->result;
    }
    gen_append(&sources,
               gen_make(g, SpvOpSource, 0, false, 3, writer.file ? 3 : 2,
                        (uint32_t[]){SpvSourceLanguageHLSL, HLSL_SOURCE_VERSION, writer.file}));
    gen_append(&header, gen_make(g, SpvOpMemoryModel, 0, false, 3,
                                 WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450)));
    SP_EACH (entry, g->entries) {
        add_function(&writer, *entry);
        gen_append(&header, make_entry_point(g, *entry));
    }
    keep_inputs(g);
    GenList globals = select_globals(g);
    GenList sections[] = {gen_list_requirements(g),
                          g->imports,
                          header,
                          g->modes,
                          g->strings,
                          sources,
                          select_annotations(g, g->names),
                          select_annotations(g, g->decorations),
                          globals,
                          writer.code};
    SpInst *tail = NULL;
    for (size_t i = 0; i < SP_COUNT_OF(sections); i++)
        move(g->module, &tail, sections[i]);
}
