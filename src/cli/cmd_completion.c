#include "cli/command.h"
#include "cli/completion.h"
#include "report/page.h"

#include <string.h>

static const struct {
    Action action;
    void (*print)(Arena *arena);
} shells[] = {
    {{"bash", "", "source it, or save it as ~/.local/share/bash-completion/completions/darn"}, completion_for_bash},
    {{"zsh", "", "save it as _darn in a folder of $fpath"}, completion_for_zsh},
    {{"fish", "", "save it as ~/.config/fish/completions/darn.fish"}, completion_for_fish},
};

static Actions actions(Arena *arena) {
    Actions all = {0};
    for (size_t i = 0; i < COUNT(shells); i++)
        LIST_PUSH(arena, &all, shells[i].action);
    return all;
}

static Status run(Arena *arena, Options *options) {
    for (size_t i = 0; i < COUNT(shells) && options->operands.count; i++) {
        if (strcmp(shells[i].action.name, options->operands.items[0]) == 0) {
            shells[i].print(arena);
            return STATUS_FOUND;
        }
    }
    Error err;
    error_record(&err, 0, "name a shell that darn completes for: bash, zsh or fish");
    page_print_error(&err, NULL);
    return STATUS_ERROR;
}

const Command cmd_completion = {
    .name = "completion",
    .usage = "SHELL",
    .summary = "print a script that completes darn's commands and flags",
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
    .actions = actions,
};
