/* Words to flags and operands. */
#include "base/text.h"
#include "cli/call.h"

#include <string.h>

const SpFlag sp_common_flags[] = {
    {"--diagnostics-format", .value = "FORM",
     .help = "gcc (the default), or msvc for Visual Studio's error list"},
    {0},
};

/* The command's groups of flags, then the common one, then NULL. */
static const SpFlag *flag_group(const SpCommand *command, size_t number)
{
    size_t count = 0;
    while (count < SP_COUNT_OF(command->flags) && command->flags[count])
        count++;
    return number < count ? command->flags[number] : number == count ? sp_common_flags : NULL;
}

static bool is_spelt(const char *spelling, const char *word, size_t length)
{
    return spelling && strlen(spelling) == length && memcmp(spelling, word, length) == 0;
}

static const SpFlag *find_flag(const SpCommand *command, const char *word, size_t length)
{
    for (size_t i = 0; flag_group(command, i); i++)
        for (const SpFlag *flag = flag_group(command, i); flag->name; flag++)
            if (is_spelt(flag->name, word, length) || is_spelt(flag->alias, word, length))
                return flag;
    return NULL;
}

static void refuse_flag(SpCall *call, const char *word)
{
    const SpCommand *command = call->command;
    SpSuggestion near = {.wanted = sp_arena_copy(call->arena, word, strcspn(word, "="))};
    sp_suggest(&near, "--help");
    for (size_t i = 0; flag_group(command, i); i++)
        for (const SpFlag *flag = flag_group(command, i); flag->name; flag++)
            if (flag->name[1] == '-')
                sp_suggest(&near, flag->name);
    if (near.best)
        sp_call_error(call, "unknown flag '%s'%s", near.wanted,
                      sp_suggestion_text(call->arena, &near));
    else
        sp_call_error(call, "unknown flag '%s'; see 'shaderperm %s --help'", near.wanted,
                      command->name);
}

/* Returns how many words the flag took. `next` is NULL at the end. */
static size_t parse_flag(SpCall *call, const char *word, const char *next)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *attached = word[length] ? word + length + is_long : NULL;
    const SpFlag *flag = find_flag(call->command, word, length);
    if (!flag || (!is_long && attached && !flag->value)) {
        refuse_flag(call, word);
    } else if (!flag->value && attached) {
        sp_call_error(call, "%s takes no value", flag->name);
    } else if (!flag->value || attached) {
        SP_PUSH(call->flags, (SpGivenFlag){flag, attached ? attached : ""});
    } else if (!next || (next[0] == '-' && next[1] == '-')) {
        sp_call_error(call, "%s needs a value: %s %s", word, word, flag->value);
    } else {
        SP_PUSH(call->flags, (SpGivenFlag){flag, next});
        return 2;
    }
    return 1;
}

static void check_operands(SpCall *call)
{
    const SpCommand *command = call->command;
    size_t most = 0, given = call->operands.count;
    while (most < SP_COUNT_OF(command->operands) && command->operands[most])
        most++;
    const char *usage =
        sp_arena_printf(call->arena, "usage: shaderperm %s %s", command->name, command->usage);
    bool takes_any_number = most && sp_ends_with(command->operands[most - 1], "...");
    if (given > most && !takes_any_number)
        sp_call_error(call, "unexpected argument '%s'; %s", call->operands.items[most], usage);
    else if (given < most && command->operands[given][0] != '[')
        sp_call_error(call, "%s is missing; %s", command->operands[given], usage);
}

void sp_parse_arguments(SpCall *call, char *const *words, size_t count)
{
    bool flags_ended = false;
    for (size_t i = 0; i < count;) {
        const char *word = words[i];
        size_t taken = 1;
        if (flags_ended || word[0] != '-' || !word[1])
            SP_PUSH(call->operands, word);
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            call->wants_help = true;
        else
            taken = parse_flag(call, word, i + 1 < count ? words[i + 1] : NULL);
        i += taken;
    }
    call->wants_json = sp_flag(call, "--json");
    static const char *const forms[] = {"gcc", "msvc"};
    const char *form = sp_flag(call, "--diagnostics-format");
    call->wants_msvc =
        form && sp_flag_choice(call, "--diagnostics-format", form, forms, SP_COUNT_OF(forms)) == 1;
    if (!sp_call_failed(call))
        check_operands(call);
}
