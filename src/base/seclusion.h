/* seclusion.h: what code that is not trusted may see of the machine: its system folders, and the tools that it needs.
 */
#pragma once

#include "base/str.h"

/* Every path is absolute. Where one lies within another, the inner one holds. */
typedef struct {
    Strings shown;  /* read-only */
    Strings hidden; /* resolved */
} Seclusion;

/* Whether a folder at the top of the file system stays visible. */
bool seclusion_keeps_folder(const char *name);
/* Whether NAME=VALUE is passed on. Any other may hold a secret. */
bool seclusion_keeps_variable(const char *variable);

/* Shows each path that a command's word or a variable names in full. */
void seclusion_show_named(Arena *arena, Seclusion *seclusion, const char *text);
/* Shows the programs on PATH and `program`, which may be NULL, with their libraries. */
void seclusion_show_tools(Arena *arena, Seclusion *seclusion, const char *program);
