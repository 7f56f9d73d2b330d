/* Pages of help, made from the commands' own tables. */
#include "cli/command.h"

#include <string.h>

enum { PAGE_WIDTH = 80, FLAG_WIDTH = 26 };

/* Appends `text` and a newline, from a cursor that stands at column `indent`. */
static void add_wrapped(SpBuf *out, const char *text, size_t indent)
{
    for (size_t column = indent; *(text += strspn(text, " "));) {
        size_t length = strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            sp_buf_printf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            sp_buf_putc(out, ' ');
            column++;
        }
        sp_buf_add(out, text, length);
        column += length;
        text += length;
    }
    sp_buf_putc(out, '\n');
}

static void add_flag(SpBuf *out, const SpFlag *flag)
{
    size_t start = out->size;
    sp_buf_printf(out, "  %s%s%s %s", flag->alias ? flag->alias : "", flag->alias ? ", " : "",
                  flag->name, flag->value ? flag->value : "");
    size_t width = out->size - start;
    if (width + 2 > FLAG_WIDTH) {
        sp_buf_putc(out, '\n');
        width = 0;
    }
    sp_buf_printf(out, "%*s", (int)(FLAG_WIDTH - width), "");
    SpBuf help = {0};
    sp_buf_printf(&help, "%s%s", flag->help, flag->repeats ? "; may be repeated" : "");
    add_wrapped(out, help.data, FLAG_WIDTH);
    sp_buf_free(&help);
}

static void add_example(SpBuf *out, const SpCommand *command, const SpExample *example)
{
    if (example->purpose)
        sp_buf_printf(out, "  # %s\n  shaderperm %s %s\n", example->purpose, command->name,
                      example->arguments);
}

void sp_program_help(const SpCommand *const *commands, SpBuf *out)
{
    sp_buf_puts(out,
                "Usage: shaderperm COMMAND [ARGUMENTS]\n\n"
                "Compiles every permutation of an HLSL shader to SPIR-V, GLSL and MSL, at the\n"
                "cost of the distinct ones.\n\nCommands:\n");
    for (const SpCommand *const *command = commands; *command; command++)
        sp_buf_printf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    sp_buf_puts(out, "\nExamples:\n");
    for (const SpCommand *const *command = commands; *command; command++)
        add_example(out, *command, (*command)->examples);
    sp_buf_puts(out,
                "\n'shaderperm help COMMAND' describes a command, and 'shaderperm --version'\n"
                "names the versions of the program and its libraries.\n\n"
                "Exit status: 0 all is well; 1 a shader is at fault; 2 the call, the manifest\n"
                "or the file system is.\n");
}

void sp_command_help(const SpCommand *command, SpBuf *out)
{
    sp_buf_printf(out, "Usage: shaderperm %s %s\n\n", command->name, command->usage);
    add_wrapped(out, command->description, 0);
    sp_buf_puts(out, "\nFlags:\n");
    for (size_t i = 0; i < SP_COUNT_OF(command->flags); i++)
        for (const SpFlag *flag = command->flags[i]; flag && flag->name; flag++)
            add_flag(out, flag);
    for (const SpFlag *flag = sp_common_flags; flag->name; flag++)
        add_flag(out, flag);
    add_flag(out, &(SpFlag){"--help", "-h", .help = "show this page"});
    sp_buf_puts(out, "\nExamples:\n");
    for (size_t i = 0; i < SP_COUNT_OF(command->examples); i++)
        add_example(out, command, &command->examples[i]);
}
