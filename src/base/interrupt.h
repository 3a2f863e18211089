/* interrupt.h: turning Ctrl-C, SIGTERM and a hang-up into a request to wind up. */
#pragma once

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_is_pending(void);
/* Takes back a Ctrl-C, and says whether there was one. The other signals stay pending. */
bool interrupt_forget(void);
/* Readable from the first such signal on; -1 unless they are caught. */
int interrupt_descriptor(void);
/* Ends the process by the signal that came, if one did. */
void interrupt_pass_on(void);
