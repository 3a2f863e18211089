/* paused.h: the program that waits at a crash, as the loop's judge and taker. */
#pragma once

#include "live/settings.h"
#include "probe/message.h"
#include "repair/repair.h"

typedef struct {
    int channel;
    const Settings *settings;
} Paused;

bool paused_receive_crash(Arena *arena, int channel, Crash *out, Error *err);

/* Both borrow `paused`. The taker commits the first patch that the policy allows and the program accepts. */
Judge paused_judge(Paused *paused);
Taker paused_taker(Paused *paused);

/* Lets the exception go on its way. A program that is gone needs no telling, so this cannot fail. */
void paused_decline(int channel);
