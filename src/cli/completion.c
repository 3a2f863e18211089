#include "cli/completion.h"

#include "base/text.h"
#include "cli/help.h"

#include <ctype.h>

static bool takes_path(const Flag *flag) {
    static const char *const paths[] = {"FILE", "DIR", "PATH", "DIFF", "PLACE", "GLOB"};
    return flag->placeholder && name_index(paths, COUNT(paths), flag->placeholder) >= 0;
}

/* Not every action begins with a word. */
static Actions named_actions(Arena *arena, const Command *command) {
    Actions all = help_actions(arena, command);
    Actions named = {0};
    for (size_t i = 0; i < all.count; i++)
        if (isalpha((unsigned char)all.items[i].name[0]))
            LIST_PUSH(arena, &named, all.items[i]);
    return named;
}

static void print_bash_case(Arena *arena, const Command *command) {
    printf("    %s) actions='", command->name);
    Actions actions = named_actions(arena, command);
    for (size_t i = 0; i < actions.count; i++)
        printf("%s%s", i ? " " : "", actions.items[i].name);
    fputs("' flags='", stdout);
    Flags flags = help_flags(arena, command);
    for (size_t i = 0; i < flags.count; i++)
        printf("--%s%s ", flags.items[i]->name, flags.items[i]->placeholder ? "=" : "");
    puts("--help' ;;");
}

void completion_for_bash(Arena *arena) {
    Commands commands = help_commands(arena);
    puts("_darn() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} actions='' flags='' choices='' i\n"
         "    for ((i = 2; i < COMP_CWORD; i++)); do\n"
         "        [[ ${COMP_WORDS[i]} == -- ]] || continue\n"
         "        declare -F _command_offset >/dev/null && _command_offset $((i + 1))\n"
         "        return 0\n"
         "    done\n"
         "    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < commands.count; i++)
        print_bash_case(arena, commands.items[i]);
    fputs("    esac\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        choices='",
          stdout);
    for (size_t i = 0; i < commands.count; i++)
        printf("%s ", commands.items[i]->name);
    puts("--help --version'\n"
         "    elif [[ $word == -* ]]; then\n"
         "        choices=$flags\n"
         "    elif ((COMP_CWORD == 2)); then\n"
         "        choices=$actions\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
         "    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace\n"
         "}\n"
         "complete -o default -F _darn darn");
}

static const char *zsh_flag(Arena *arena, const Flag *flag) {
    Str help = str_replace_all(arena, str_from(flag->help), str_from("]"), str_from("\\]"));
    if (!flag->placeholder)
        return str_format(arena, "--%s[%.*s]", flag->name, STR_ARGS(help));
    return str_format(arena, "*--%s=[%.*s]:%s:%s", flag->name, STR_ARGS(help), flag->placeholder,
                      takes_path(flag) ? "_files" : " ");
}

static void print_zsh_case(Arena *arena, const Command *command) {
    printf("%s) _arguments -S --help", command->name);
    Flags flags = help_flags(arena, command);
    for (size_t i = 0; i < flags.count; i++)
        printf(" \\\n    %s", text_shell_word(arena, zsh_flag(arena, flags.items[i])));
    Actions actions = named_actions(arena, command);
    for (size_t i = 0; i < actions.count; i++)
        printf("%s%s", i ? " " : " \\\n    '1:action:(", actions.items[i].name);
    printf("%s '*:file:_files' ;;\n", actions.count ? ")'" : "");
}

void completion_for_zsh(Arena *arena) {
    Commands commands = help_commands(arena);
    puts("#compdef darn\n"
         "local dashes=${words[(i)--]}\n"
         "if ((CURRENT == 2)); then\n"
         "    local -a choices=(");
    for (size_t i = 0; i < commands.count; i++) {
        const char *choice = str_format(arena, "%s:%s", commands.items[i]->name, commands.items[i]->summary);
        printf("        %s\n", text_shell_word(arena, choice));
    }
    puts("    )\n"
         "    _describe command choices\n"
         "    return\n"
         "elif ((dashes < CURRENT)); then\n"
         "    shift $dashes words\n"
         "    ((CURRENT -= dashes))\n"
         "    _normal\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (size_t i = 0; i < commands.count; i++)
        print_zsh_case(arena, commands.items[i]);
    puts("esac");
}

static void print_fish_command(Arena *arena, const Command *command) {
    printf("complete -c darn -n __fish_use_subcommand -f -a %s -d %s\n", command->name,
           text_shell_word(arena, command->summary));
    const char *start = str_format(arena, "complete -c darn -n '__darn_is %s'", command->name);
    Actions actions = named_actions(arena, command);
    for (const Action *action = actions.items; action < actions.items + actions.count; action++)
        printf("%s -f -a %s -d %s\n", start, action->name, text_shell_word(arena, action->summary));
    Flags flags = help_flags(arena, command);
    for (size_t i = 0; i < flags.count; i++) {
        const Flag *flag = flags.items[i];
        const char *value = takes_path(flag) ? " -r -F" : " -x";
        printf("%s -l %s%s -d %s\n", start, flag->name, flag->placeholder ? value : "",
               text_shell_word(arena, flag->help));
    }
}

void completion_for_fish(Arena *arena) {
    puts("function __darn_is\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]; and not contains -- -- $words\n"
         "end\n"
         "complete -c darn -l help");
    Commands commands = help_commands(arena);
    for (size_t i = 0; i < commands.count; i++)
        print_fish_command(arena, commands.items[i]);
}
