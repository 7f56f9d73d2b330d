/* Completion scripts and the man page, made from the commands' own tables so that none goes stale.
 */
#include "cli/print.h"

#include <string.h>

typedef SP_VEC(SpFlag) Flags;

/* The caller frees the result. */
static Flags list_flags(const SpCommand *command)
{
    Flags flags = {0};
    for (size_t i = 0; i < SP_COUNT_OF(command->flags); i++)
        for (const SpFlag *flag = command->flags[i]; flag && flag->name; flag++)
            SP_PUSH(flags, *flag);
    for (const SpFlag *flag = sp_common_flags; flag->name; flag++)
        SP_PUSH(flags, *flag);
    SP_PUSH(flags, (SpFlag){"--help", "-h", .help = "describe the command, with examples"});
    return flags;
}

typedef enum { TAKES_TEXT, TAKES_FILE, TAKES_FOLDER, TAKES_CHOICE } Takes;

/* What a flag's value or an operand is, from its name in the help. Appends any choices. */
static Takes classify(const char *flag, const char *value, SpBuf *choices)
{
    if (strcmp(flag, "--target") == 0) {
        for (size_t i = 0; i < SP_TARGET_COUNT; i++)
            sp_buf_printf(choices, "%s%s", i ? " " : "", sp_target_names[i]);
    } else if (strcmp(value, "STAGE") == 0) {
        for (size_t i = 0; i < SP_STAGE_COUNT; i++)
            sp_buf_printf(choices, "%s%s", i ? " " : "", sp_stage_names[i]);
    } else if (strchr(value, '|')) {
        for (; *value; value++)
            if (!strchr("[]", *value))
                sp_buf_putc(choices, *value == '|' ? ' ' : *value);
    }
    if (choices->size)
        return TAKES_CHOICE;
    if (strstr(value, "FILE") || strstr(value, "MANIFEST"))
        return TAKES_FILE;
    return strstr(value, "DIR") && !strchr(value, '=') ? TAKES_FOLDER : TAKES_TEXT;
}

static void add_bash_reply(SpBuf *out, const char *flag, const char *value)
{
    SpBuf choices = {0};
    Takes takes = classify(flag, value, &choices);
    if (takes == TAKES_CHOICE)
        sp_buf_printf(out, "words='%s'", choices.data);
    else if (takes != TAKES_TEXT)
        sp_buf_puts(out, takes == TAKES_FILE ? "paths=-f" : "paths=-d");
    sp_buf_free(&choices);
}

static void add_bash_command(SpBuf *out, const SpCommand *command)
{
    Flags flags = list_flags(command);
    sp_buf_printf(out, "    %s)\n        case $previous in\n", command->name);
    SP_EACH (flag, flags) {
        if (!flag->value)
            continue;
        sp_buf_printf(out, "        %s%s%s) ", flag->name, flag->alias ? "|" : "",
                      flag->alias ? flag->alias : "");
        add_bash_reply(out, flag->name, flag->value);
        sp_buf_puts(out, " ;;\n");
    }
    sp_buf_puts(out, "        *) if [[ $current == -* ]]; then words='");
    SP_EACH (flag, flags)
        sp_buf_printf(out, "%s ", flag->name);
    sp_buf_puts(out, "'\n           else :; ");
    add_bash_reply(out, "", command->operands[0] ? command->operands[0] : "");
    sp_buf_puts(out, "\n           fi ;;\n        esac ;;\n");
    SP_VEC_FREE(flags);
}

static void write_bash(SpBuf *out)
{
    sp_buf_puts(out, "# bash completion, written by 'shaderperm completion bash'\n"
                     "_shaderperm() {\n"
                     "    local current=${COMP_WORDS[COMP_CWORD]} words= paths= command=help\n"
                     "    local previous=${COMP_WORDS[COMP_CWORD-1]}\n"
                     "    # bash cuts --flag=value into three words.\n"
                     "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
                     "    [[ $current == = ]] && current=\n"
                     "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n"
                     "    case $command in\n    help) words='");
    for (const SpCommand *const *command = sp_commands; *command; command++)
        sp_buf_printf(out, "%s ", (*command)->name);
    sp_buf_puts(out, "help --help --version' ;;\n");
    for (const SpCommand *const *command = sp_commands; *command; command++)
        add_bash_command(out, *command);
    sp_buf_puts(out, "    esac\n"
                     "    if [[ $paths ]]; then\n"
                     "        compopt -o filenames 2>/dev/null\n"
                     "        mapfile -t COMPREPLY < <(compgen \"$paths\" -- \"$current\")\n"
                     "    else\n"
                     "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                     "    fi\n}\ncomplete -F _shaderperm shaderperm\n");
}

static void add_zsh_text(SpBuf *spec, const char *text)
{
    for (; *text; text++)
        sp_buf_printf(spec, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
}

static void add_zsh_action(SpBuf *spec, const char *flag, const char *value)
{
    SpBuf choices = {0};
    Takes takes = classify(flag, value, &choices);
    sp_buf_putc(spec, ':');
    add_zsh_text(spec, value);
    if (takes == TAKES_CHOICE)
        sp_buf_printf(spec, ":(%s)", choices.data);
    else
        sp_buf_puts(spec, takes == TAKES_TEXT   ? ": "
                          : takes == TAKES_FILE ? ":_files"
                                                : ":_files -/");
    sp_buf_free(&choices);
}

/* Moves the specification to the output, as one more word of a command. */
static void add_zsh_word(SpBuf *out, SpBuf *spec)
{
    sp_buf_puts(out, " \\\n        ");
    sp_buf_shell_word(out, spec->data);
    sp_buf_free(spec);
}

static void add_zsh_flag(SpBuf *out, const SpFlag *flag, const char *spelling)
{
    SpBuf spec = {0};
    const char *joint = spelling[1] == '-' ? "=" : "+";
    sp_buf_printf(&spec, "%s%s%s[", flag->repeats ? "*" : "", spelling, flag->value ? joint : "");
    add_zsh_text(&spec, flag->help);
    sp_buf_putc(&spec, ']');
    if (flag->value)
        add_zsh_action(&spec, flag->name, flag->value);
    add_zsh_word(out, &spec);
}

static void add_zsh_command(SpBuf *out, const SpCommand *command)
{
    Flags flags = list_flags(command);
    sp_buf_printf(out, "%s)\n    _arguments -S", command->name);
    SP_EACH (flag, flags) {
        add_zsh_flag(out, flag, flag->name);
        if (flag->alias)
            add_zsh_flag(out, flag, flag->alias);
    }
    for (size_t i = 0; i < SP_COUNT_OF(command->operands) && command->operands[i]; i++) {
        SpBuf spec = {0};
        add_zsh_action(&spec, "", command->operands[i]);
        add_zsh_word(out, &spec);
    }
    sp_buf_puts(out, " ;;\n");
    SP_VEC_FREE(flags);
}

static void write_zsh(SpBuf *out)
{
    sp_buf_puts(out, "#compdef shaderperm\n# Written by 'shaderperm completion zsh'\n"
                     "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                     "    local -a known=('help:describe a command'");
    for (const SpCommand *const *command = sp_commands; *command; command++) {
        SpBuf spec = {0};
        sp_buf_printf(&spec, "%s:%s", (*command)->name, (*command)->summary);
        add_zsh_word(out, &spec);
    }
    sp_buf_puts(out, ")\n    _describe command known\n    return\nfi\n"
                     "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const SpCommand *const *command = sp_commands; *command; command++)
        add_zsh_command(out, *command);
    sp_buf_puts(out, "esac\n");
}

static void add_powershell_words(SpBuf *out, const char *flag, const char *value)
{
    SpBuf choices = {0};
    classify(flag, value, &choices);
    sp_buf_printf(out, "'%s'", sp_buf_text(&choices));
    sp_buf_free(&choices);
}

/* Its hash tables ignore case, and flags do not, so each list has words and their choices in turns.
 * With no reply, PowerShell offers files. */
static void write_powershell(SpBuf *out)
{
    sp_buf_puts(out, "Register-ArgumentCompleter -Native -CommandName shaderperm, shaderperm.exe "
                     "-ScriptBlock {\n    param($word, $line, $cursor)\n    $commands = @{\n");
    for (const SpCommand *const *command = sp_commands; *command; command++) {
        Flags flags = list_flags(*command);
        sp_buf_printf(out, "        '%s' = '', ", (*command)->name);
        add_powershell_words(out, "", (*command)->operands[0] ?: "");
        SP_EACH (flag, flags) {
            const char *names[] = {flag->name, flag->alias};
            for (size_t i = 0; i < SP_COUNT_OF(names) && names[i]; i++) {
                sp_buf_printf(out, ",\n            '%s', ", names[i]);
                if (flag->value)
                    add_powershell_words(out, flag->name, flag->value);
                else
                    sp_buf_puts(out, "$null");
            }
        }
        sp_buf_putc(out, '\n');
        SP_VEC_FREE(flags);
    }
    sp_buf_puts(out,
                "    }\n"
                "    $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt "
                "$cursor } |\n"
                "        ForEach-Object { $_.Extent.Text })\n"
                "    if ($before.Count -lt 2 -or $before[1] -eq 'help') {\n"
                "        $words = $commands.Keys | Sort-Object\n"
                "    } elseif ($list = $commands[$before[1]]) {\n"
                "        $at = [array]::IndexOf($list, $before[-1])\n"
                "        if ($at -gt 1 -and $at % 2 -eq 0 -and $null -ne $list[$at + 1]) {\n"
                "            $words = -split $list[$at + 1]\n"
                "        } elseif ($word.StartsWith('-')) {\n"
                "            $words = for ($at = 2; $at -lt $list.Count; $at += 2) { $list[$at] }\n"
                "        } else {\n"
                "            $words = -split $list[1]\n"
                "        }\n"
                "    }\n"
                "    $words | Where-Object { $_ -and $_.StartsWith($word) }\n"
                "}\n");
}

static void add_roff(SpBuf *out, const char *before, const char *text, const char *after)
{
    sp_buf_printf(out, "%s%s", before, *text == '.' ? "\\&" : "");
    for (; *text; text++) {
        if (*text == '-' || *text == '\'' || *text == '\\')
            sp_buf_puts(out, *text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq");
        else
            sp_buf_putc(out, *text);
    }
    sp_buf_puts(out, after);
}

static void add_man_command(SpBuf *out, const SpCommand *command)
{
    Flags flags = list_flags(command);
    add_roff(out, ".SS ", command->name, "\n");
    add_roff(out, "\\fBshaderperm ", command->name, "\\fR ");
    add_roff(out, "", command->usage, "\n.PP\n");
    add_roff(out, "", command->description, "\n");
    SP_EACH (flag, flags) {
        sp_buf_puts(out, ".TP\n");
        if (flag->alias)
            add_roff(out, "\\fB", flag->alias, "\\fR, ");
        add_roff(out, "\\fB", flag->name, "\\fR");
        if (flag->value)
            add_roff(out, " \\fI", flag->value, "\\fR");
        add_roff(out, "\n", flag->help, flag->repeats ? "; may be repeated\n" : "\n");
    }
    for (size_t i = 0; i < SP_COUNT_OF(command->examples) && command->examples[i].purpose; i++) {
        add_roff(out, ".PP\n", command->examples[i].purpose, ":\n.RS\n");
        add_roff(out, "shaderperm ", command->name, " ");
        add_roff(out, "", command->examples[i].arguments, "\n.RE\n");
    }
    SP_VEC_FREE(flags);
}

static void write_man(SpBuf *out)
{
    for (const SpCommand *const *command = sp_commands; *command; command++)
        add_man_command(out, *command);
}

static void add_cell(SpBuf *out, const char *before, const char *text, const char *after)
{
    sp_buf_puts(out, before);
    for (; *text; text++)
        sp_buf_printf(out, "%s%c", *text == '|' ? "\\" : "", *text);
    sp_buf_puts(out, after);
}

static bool has_flag(const SpCommand *command, const SpFlag *wanted)
{
    Flags flags = list_flags(command);
    bool found = false;
    SP_EACH (flag, flags)
        found |= strcmp(flag->name, wanted->name) == 0 && strcmp(flag->help, wanted->help) == 0;
    SP_VEC_FREE(flags);
    return found;
}

/* A flag that commands share gets its row from the first of them. */
static void add_flag_row(SpBuf *out, const SpCommand *command, const SpFlag *flag)
{
    SpBuf owners = {0};
    const SpCommand *first = NULL;
    bool is_common = true;
    for (const SpCommand *const *other = sp_commands; *other; other++) {
        if (!has_flag(*other, flag)) {
            is_common = false;
            continue;
        }
        sp_buf_printf(&owners, "%s%s", first ? ", " : "", (*other)->name);
        first = first ? first : *other;
    }
    if (first == command) {
        sp_buf_printf(out, "| `%s%s%s", flag->alias ? flag->alias : "", flag->alias ? "`, `" : "",
                      flag->name);
        add_cell(out, flag->value ? " " : "", flag->value ? flag->value : "", "` | ");
        add_cell(out, "", is_common ? "all" : owners.data, " | ");
        add_cell(out, "", flag->help, flag->repeats ? "; may be repeated |\n" : " |\n");
    }
    sp_buf_free(&owners);
}

static void write_markdown(SpBuf *out)
{
    sp_buf_puts(out, "\n| command | does |\n|---|---|\n");
    for (const SpCommand *const *command = sp_commands; *command; command++) {
        add_cell(out, "| `", (*command)->name, " ");
        add_cell(out, "", (*command)->usage, "` | ");
        add_cell(out, "", (*command)->summary, " |\n");
    }
    sp_buf_puts(out, "\n| flag | of | does |\n|---|---|---|\n");
    for (const SpCommand *const *command = sp_commands; *command; command++) {
        Flags flags = list_flags(*command);
        SP_EACH (flag, flags)
            add_flag_row(out, *command, flag);
        SP_VEC_FREE(flags);
    }
    sp_buf_putc(out, '\n');
}

static void run(SpCall *call)
{
    static const char *const names[] = {"bash", "zsh", "powershell", "man", "markdown"};
    static void (*const writers[])(SpBuf *) = {write_bash, write_zsh, write_powershell, write_man,
                                               write_markdown};
    size_t kind =
        sp_flag_choice(call, "completion", call->operands.items[0], names, SP_COUNT_OF(names));
    if (sp_call_failed(call))
        return;
    SpBuf text = {0};
    writers[kind](&text);
    sp_print(call, &text);
    sp_buf_free(&text);
}

const SpCommand sp_command_completion = {
    .name = "completion",
    .summary = "print a shell's completion script",
    .usage = "bash|zsh|powershell|man|markdown",
    .description = "Prints the script that completes commands and flags in that shell. With 'man' "
                   "or 'markdown', it prints the list of commands and flags in that form.",
    .operands = {"bash|zsh|powershell|man|markdown"},
    .examples = {{"Print the script for bash", "bash"}},
    .run = run,
};
