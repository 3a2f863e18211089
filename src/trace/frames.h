/* frames.h: the recorded calls, by name. A frame is one call, and is named `file:Class.method#N`. In here it goes by
 * the position of its first run, and 0 is no frame. */
#pragma once

#include "base/error.h"
#include "probe/recording.h"

typedef struct {
    const char *file, *path, *name;
    const char *dotted; /* its module and its name */
    uint32_t calls;
} Routine;
typedef LIST(Routine *) Routines;

typedef struct {
    const Recording *recording;
    const Run *runs;
    uint32_t end; /* one past the last run */
    uint32_t call_count, thread_count;
    Routines routines;
    Routine **routine_of_code;
    uint32_t code_count;
    uint32_t *numbers; /* of each frame among its routine's */
} Frames;
typedef LIST(uint32_t) FrameList;
void frame_list_sort(FrameList *list);

Frames frames_index(Arena *arena, const Recording *recording, const char *root);

const Routine *frame_routine(const Frames *frames, uint32_t frame);
const char *frame_name(Arena *arena, const Frames *frames, uint32_t frame);
uint32_t frame_of_run(const Frames *frames, uint32_t run);
uint32_t frame_caller(const Frames *frames, uint32_t frame);
const Run *frame_last_run(const Frames *frames, uint32_t frame);
/* When it ended, or else when the recording did. */
uint32_t frame_end_time(const Frames *frames, uint32_t frame);
/* The first run from `from` on, and before `until`, that `frame` itself began or resumed; or 0. For frame 0, the first
 * that nothing did. */
uint32_t frame_next_inner(const Frames *frames, uint32_t frame, uint32_t from, uint32_t until);
/* The same for calls alone, over all of its life. */
uint32_t frame_next_callee(const Frames *frames, uint32_t frame, uint32_t after);
/* Whether it is the code of a module that another frame imported. */
bool frame_is_import(const Frames *frames, uint32_t frame);
