/* terminal.h: borrowing the program's terminal to ask a question. */
#pragma once

#include "base/str.h"

#include <termios.h>

typedef struct {
    int fd; /* -1 if the process has no terminal */
    bool is_taken;
    struct termios program_modes;
} Terminal;

/* Whether stdin and stderr are a terminal, with this process in its foreground. */
bool terminal_is_attended(void);

Terminal terminal_open(void);
/* Leaves it as the program had it. */
void terminal_close(Terminal *terminal);

/* Whether the program is in its foreground. */
bool terminal_is_ours(const Terminal *terminal);
/* Whether it is this engine's turn: the processes of a run may all have a question at once. */
bool terminal_claim(const Terminal *terminal);
/* Why nothing may be read from it now, or NULL. */
const char *terminal_obstacle(const Terminal *terminal);
/* Sets it to read lines, with Ctrl-C as a key and not a signal to the program. */
void terminal_take(Terminal *terminal);

void terminal_write(const Terminal *terminal, const Buf *page);
/* A line without the blanks around it; NULL for Ctrl-C, the end of input or a hang-up. */
const char *terminal_read_line(Arena *arena, const Terminal *terminal);
