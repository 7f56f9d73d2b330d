/* The job of the target dxil: DXC gets the text, with the registers of its plan. */
#include "compile/run.h"

#include "front/declared.h"
#include "spirv/source_map.h"

/* By position, what to write after the token. The result lives in the tree's arena. */
static const char **choose_registers(const HlslProgram *program, const Run *run, size_t token_count)
{
    const char **added = SP_NEW(program->arena, const char *, token_count + 1);
    SpDeclareds list = sp_list_declared(program, run->job->entry);
    SP_EACH (declared, list) {
        const HlslVariable *variable = declared->variable;
        const SpPlanEntry *entry = sp_plan_find(
            &run->plan, SP_PLAN_BINDING, sp_plan_resource_key(declared->name, declared->kind));
        if (entry && !variable->register_.is_given && !declared->request.is_first &&
            declared->type == variable->type && variable->position <= token_count)
            added[variable->position] = sp_arena_printf(program->arena, " : register(%c%u)",
                                                        "btsu"[declared->class_], entry -> number);
    }
    return added;
}

/* A register follows the name and its array sizes. With a map, each token is on its own line of its
 * own file; without one, it stays on the line that messages are mapped from. */
static void write_text(const char *text, const char *const *registers, const SpSourceMap *map,
                       SpBuf *out)
{
    const char *pending = NULL;
    SpMappedToken place = {0, 0};
    for (size_t position = 1, depth = 0; *text; position++) {
        size_t length = strcspn(text, "\n");
        SpMappedToken own =
            map && position <= map->tokens.count ? map->tokens.items[position - 1] : place;
        bool is_directive = *text == '#';
        if (own.line != place.line || own.file != place.file) {
            sp_buf_printf(out, "\n#line %u \"", own.line);
            for (const char *at = map->files.items[own.file].path; *at; at++)
                sp_buf_printf(out, strchr("\\\"", *at) ? "\\%c" : "%c", *at == '\n' ? ' ' : *at);
            sp_buf_puts(out, "\"\n");
        } else if (map && is_directive) {
            sp_buf_putc(out, '\n');
        }
        place = map && is_directive ? (SpMappedToken){0, 0} : own;
        sp_buf_add(out, text, length);
        pending = registers && registers[position] ? registers[position] : pending;
        depth += pending && *text == '[';
        depth -= pending && *text == ']';
        text += length + (text[length] != '\0');
        if (pending && !depth && *text != '[') {
            sp_buf_puts(out, pending);
            pending = NULL;
        }
        sp_buf_putc(out, map && !is_directive ? ' ' : '\n');
    }
}

bool sp_run_dxil(Run *run)
{
    const SpJob *job = run->job;
    HlslOptions options = hlsl_options_from(&job->options);
    options.entry = job->entry;
    HlslProgram *program = run->plan.count ? hlsl_check_text(job->text, options) : NULL;
    const char **registers = program ? choose_registers(program, run, job->text_size) : NULL;
    SpSourceMap map = sp_source_map_read(job->source_map);
    SpBuf text = {0}, placed = {0};
    write_text(job->text, registers, NULL, &text);
    if (job->options.debug)
        write_text(job->text, registers, &map, &placed);
    SpHlsl hlsl = {sp_buf_text(&text), job->entry, job->stage, .options = &job->options};
    SpBuf *dxil = &run->result->artifacts[SP_ARTIFACT_DXIL];
    bool compiled = sp_compile_dxil(&hlsl, placed.data, dxil, &run->result->messages);
    run->result->module_hash = sp_hash(sp_buf_text(dxil), dxil->size);
    if (program)
        hlsl_program_free(program);
    sp_source_map_free(&map);
    sp_buf_free(&text);
    sp_buf_free(&placed);
    return compiled;
}
