/* help.h: what the tables of commands and flags say, for --help, the manual page and completion. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

extern const char help_introduction[];

typedef LIST(const Command *) Commands;
typedef LIST(const Flag *) Flags;

/* Those that are for people. */
Commands help_commands(Arena *arena);
Flags help_flags(Arena *arena, const Command *command);
Actions help_actions(Arena *arena, const Command *command);
/* As "--store=DIR". */
const char *help_spelling(Arena *arena, const Flag *flag);

void help_print_overview(Arena *arena, FILE *stream);
void help_print_actions(const Actions *actions);
void help_print_command(Arena *arena, const Command *command);
