/* The debugger's commands. Those that move answer with the frame that they come to. */
#include "trace/difference.h"
#include "trace/execution.h"
#include "trace/listing.h"
#include "trace/lookup.h"
#include "trace/operands.h"
#include "trace/overview.h"
#include "trace/session.h"
#include "trace/story.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_DEPTH = 3, MOST_DEPTH = 50, FRAMES_ON_A_PAGE = 20, MOST_BREAKPOINTS = 64 };

static void set(const Inquiry *inquiry, const char *key, json_t *value) {
    json_object_set_new(inquiry->answer, key, value);
}

/* An exact story is kept, since a long frame takes long to replay. */
static bool go_to(TraceSession *session, const Inquiry *inquiry, uint32_t frame, long pass) {
    Arena *lasting = session->traced.arena;
    Str key = str_from(str_format(inquiry->arena, "%u %ld %zu", frame, pass, inquiry->most_bytes));
    const char *kept = map_find(&session->stories, key);
    json_t *story = kept ? json_loads(kept, 0, NULL) : story_tell(inquiry, frame, (uint32_t)pass, NULL);
    char *text = kept ? NULL : json_dumps(story, JSON_COMPACT);
    if (text && strcmp(json_string_value(json_object_get(story, "replay")), "exact") == 0)
        *map_slot(lasting, &session->stories, str_copy(lasting, key)) = (void *)str_copy(lasting, str_from(text)).data;
    free(text);
    session->current = frame;
    set(inquiry, "frame", story);
    return true;
}

static bool find_nothing(const Inquiry *inquiry, const char *note) {
    set(inquiry, "found", json_false());
    inquiry_note(inquiry, "%s", note);
    return true;
}

static const char *current_name(const TraceSession *session, const Inquiry *inquiry) {
    return frame_name(inquiry->arena, inquiry->frames, session->current);
}

/* The current one if none is named. */
static bool read_frame(const TraceSession *session, const Inquiry *inquiry, Str name, uint32_t *out, Error *err) {
    *out = session->current;
    if (!name.len)
        return true;
    if (name.data[0] == '#') {
        const Routine *routine = frame_routine(inquiry->frames, session->current);
        name = str_from(str_format(inquiry->arena, "%s:%s%.*s", routine->path, routine->name, STR_ARGS(name)));
    }
    return lookup_frame(inquiry->arena, inquiry->frames, name, out, err);
}

static void list_breakpoints(const TraceSession *session, const Inquiry *inquiry) {
    json_t *listed = json_array();
    for (size_t i = 0; i < session->breakpoints.count; i++)
        json_array_append_new(listed, json_string(session->breakpoints.items[i]->text));
    set(inquiry, "breakpoints", listed);
}

static bool answer_break(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    Breakpoint *breakpoint;
    if (!operands.len) {
        list_breakpoints(session, inquiry);
        return true;
    }
    if (session->breakpoints.count == MOST_BREAKPOINTS)
        return error_set(err, "there are %d breakpoints already; 'clear' removes them", MOST_BREAKPOINTS);
    if (!breakpoint_read(session->traced.arena, inquiry->frames, operands, &breakpoint, err))
        return false;
    uint32_t first = breakpoint_next(inquiry, breakpoint, 1, inquiry->frames->end);
    if (!breakpoint_check(inquiry, breakpoint, err))
        return false;
    if (!first)
        return find_nothing(inquiry, str_format(inquiry->arena,
                                                "None of the %u calls meets the condition, so no breakpoint is set.",
                                                breakpoint->tried));
    LIST_PUSH(session->traced.arena, &session->breakpoints, breakpoint);
    list_breakpoints(session, inquiry);
    return go_to(session, inquiry, first, 0);
}

static bool answer_clear(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    Breakpoints *all = &session->breakpoints;
    long number = 0;
    if (operands.len && (!operands_read_number(operands, &number) || number < 1 || (size_t)number > all->count))
        return error_set(err, "there is no breakpoint '%.*s'; 'break' lists the %zu by number", STR_ARGS(operands),
                         all->count);
    if (number)
        memmove(&all->items[number - 1], &all->items[number], (all->count - (size_t)number) * sizeof *all->items);
    all->count = number ? all->count - 1 : 0;
    list_breakpoints(session, inquiry);
    return true;
}

/* With no breakpoint, it is to the current function's next call. */
static bool move(TraceSession *session, const Inquiry *inquiry, bool is_forward, Error *err) {
    Routine *routine = inquiry->frames->routine_of_code[inquiry->frames->runs[session->current].code];
    Breakpoint *same_function = &(Breakpoint){.routines = {.items = &routine, .count = 1}};
    Breakpoints all =
        session->breakpoints.count ? session->breakpoints : (Breakpoints){.items = &same_function, .count = 1};
    uint32_t from = is_forward ? session->current + 1 : session->current - 1;
    uint32_t limit = is_forward ? inquiry->frames->end : 0;
    uint32_t nearest = limit;
    for (size_t i = 0; i < all.count; i++) {
        uint32_t found = breakpoint_next(inquiry, all.items[i], from, nearest);
        nearest = found ? found : nearest;
        if (!breakpoint_check(inquiry, all.items[i], err))
            return false;
    }
    if (nearest == limit)
        find_nothing(inquiry,
                     str_format(inquiry->arena, "No %s call %s, so this is still the same frame.",
                                is_forward ? "later" : "earlier",
                                session->breakpoints.count ? "meets a breakpoint" : "of this function was made"));
    return go_to(session, inquiry, nearest == limit ? session->current : nearest, 0);
}

static bool answer_continue(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    return operands_expect_end(operands, err) && move(session, inquiry, true, err);
}

static bool answer_prev(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    return operands_expect_end(operands, err) && move(session, inquiry, false, err);
}

static bool answer_show(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    uint32_t frame;
    long pass = 0;
    return operands_take_option(&operands, "pass", &pass, err) && read_frame(session, inquiry, operands, &frame, err) &&
           go_to(session, inquiry, frame, pass);
}

static uint32_t first_below(const Inquiry *inquiry, uint32_t top, const Routines *wanted) {
    const Frames *frames = inquiry->frames;
    uint32_t end = frame_end_time(frames, top);
    for (uint32_t frame = top + 1; frame < end; frame++) {
        if (!frames->numbers[frame] || !routines_contain(wanted, frame_routine(frames, frame)))
            continue;
        uint32_t caller = frame;
        while (caller > top)
            caller = frame_caller(frames, caller);
        if (caller == top)
            return frame;
    }
    return 0;
}

static bool answer_step_into(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    const Frames *frames = inquiry->frames;
    Routines wanted = {0};
    if (operands.len && memchr(operands.data, '#', operands.len))
        return answer_show(session, inquiry, operands, err);
    if (operands.len && !lookup_routines(inquiry->arena, frames, operands, &wanted, err))
        return false;
    for (uint32_t callee = 0; (callee = frame_next_callee(frames, session->current, callee));)
        if (operands.len ? routines_contain(&wanted, frame_routine(frames, callee)) : !frame_is_import(frames, callee))
            return go_to(session, inquiry, callee, 0);
    uint32_t deeper = operands.len ? first_below(inquiry, session->current, &wanted) : 0;
    if (deeper)
        return go_to(session, inquiry, deeper, 0);
    const char *what = operands.len ? str_format(inquiry->arena, "led to no call of %.*s", STR_ARGS(operands))
                                    : "called no traced function";
    return find_nothing(inquiry, str_format(inquiry->arena, "%s %s.", current_name(session, inquiry), what));
}

static bool answer_step_out(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    uint32_t caller = frame_caller(inquiry->frames, session->current);
    if (!operands_expect_end(operands, err))
        return false;
    if (caller)
        return go_to(session, inquiry, caller, 0);
    return find_nothing(inquiry,
                        str_format(inquiry->arena, "No traced function called %s.", current_name(session, inquiry)));
}

static bool answer_call_tree(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    uint32_t frame;
    long depth = USUAL_DEPTH;
    if (!operands_take_option(&operands, "depth", &depth, err) || !read_frame(session, inquiry, operands, &frame, err))
        return false;
    set(inquiry, "calls", listing_of_tree(inquiry, frame, (size_t)MIN(depth, MOST_DEPTH)));
    return true;
}

static FrameList page_of_calls(const Inquiry *inquiry, Breakpoint *filter, uint32_t from_number) {
    const Frames *frames = inquiry->frames;
    FrameList page = {0};
    uint32_t frame = 1;
    while (frame < frames->end &&
           (frames->numbers[frame] < from_number || !routines_contain(&filter->routines, frame_routine(frames, frame))))
        frame++;
    for (; (frame = breakpoint_next(inquiry, filter, frame, frames->end)); frame++) {
        if (page.count == FRAMES_ON_A_PAGE) {
            inquiry_note(inquiry, "There are more: add 'from %u'.", frames->numbers[frame]);
            break;
        }
        LIST_PUSH(inquiry->arena, &page, frame);
    }
    return page;
}

static bool answer_frames(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    (void)session;
    long from_number = 1;
    Breakpoint *filter;
    if (!operands.len) {
        set(inquiry, "functions", listing_of_routines(inquiry));
        return true;
    }
    if (!operands_take_option(&operands, "from", &from_number, err) ||
        !breakpoint_read(inquiry->arena, inquiry->frames, operands, &filter, err))
        return false;
    FrameList page = page_of_calls(inquiry, filter, (uint32_t)from_number);
    if (!breakpoint_check(inquiry, filter, err))
        return false;
    set(inquiry, "calls", listing_of_frames(inquiry, &page));
    return page.count || find_nothing(inquiry, "There is no such call.");
}

static bool read_place(Str word, Supposition *supposition, Error *err) {
    Str visit = word;
    Str line = str_cut(&visit, '#');
    bool is_sound = operands_read_number(line, &supposition->line) && supposition->line > 0 &&
                    (line.len == word.len || (operands_read_number(visit, &supposition->visit) && supposition->visit));
    return is_sound ||
           error_set(err, "'at' takes a line, as 12, or a visit to one, as 12#3; not '%.*s'", STR_ARGS(word));
}

static bool answer_execute(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    Supposition supposition = {.frame = session->current, .visit = 1};
    json_t *execution = NULL;
    if (operands_take_keyword(&operands, "in") &&
        !read_frame(session, inquiry, operands_take_word(&operands), &supposition.frame, err))
        return false;
    if (operands_take_keyword(&operands, "at") && !read_place(operands_take_word(&operands), &supposition, err))
        return false;
    if (!operands.len)
        return error_set(err, "there is no statement to execute, as in: execute at 12 total = 0");
    supposition.statement = operands;
    if (!execution_run(inquiry, &supposition, &execution, err))
        return false;
    set(inquiry, "execution", execution);
    return true;
}

static bool answer_diff(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    uint32_t first, second;
    Str one = operands_take_word(&operands);
    Str other = operands_take_word(&operands);
    if (!one.len)
        return error_set(err, "name two calls of one function, or one to compare with the current frame");
    if (!operands_expect_end(operands, err) || !read_frame(session, inquiry, other.len ? one : other, &first, err) ||
        !read_frame(session, inquiry, other.len ? other : one, &second, err))
        return false;
    if (frame_routine(inquiry->frames, first) != frame_routine(inquiry->frames, second))
        return error_set(err, "%s and %s are not calls of one function",
                         frame_name(inquiry->arena, inquiry->frames, first),
                         frame_name(inquiry->arena, inquiry->frames, second));
    set(inquiry, "difference", difference_between(inquiry, first, second));
    return true;
}

static bool answer_overview(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    if (!operands_expect_end(operands, err))
        return false;
    set(inquiry, "run", overview_of_run(inquiry, session->command));
    set(inquiry, "calls", listing_of_tree(inquiry, 0, USUAL_DEPTH));
    set(inquiry, "current", inquiry_frame_name(inquiry, session->current));
    return true;
}

static bool answer_stop(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err) {
    (void)session;
    set(inquiry, "stopped", json_true());
    return operands_expect_end(operands, err);
}

const TraceCommand trace_commands[] = {
    {"break", "FUNCTION [if CONDITION]", "go to its first call that meets a condition on arguments, result or error",
     answer_break},
    {"continue", "", "go to the next call that meets a breakpoint", answer_continue},
    {"prev", "", "go to the one before", answer_prev},
    {"clear", "[N]", "remove a breakpoint, or all", answer_clear},
    {"show", "[FRAME] [pass N]", "go to a call, such as total#2 or total#-1; and show that pass of its loops",
     answer_show},
    {"step-into", "[FUNCTION]", "go to the first call that this frame made, or to the first of a function below it",
     answer_step_into},
    {"step-out", "", "go to the caller", answer_step_out},
    {"call-tree", "[FRAME] [depth N]", "list the calls below a frame, three levels deep", answer_call_tree},
    {"frames", "[FUNCTION [if CONDITION] [from N]]", "list the functions that were called, or the calls of one",
     answer_frames},
    {"execute", "[in FRAME] [at LINE[#N]] STATEMENT",
     "see what a statement would do before a line, or at the frame's end", answer_execute},
    {"diff", "FRAME [FRAME]", "compare two calls of one function", answer_diff},
    {"overview", "", "say again how the program ended, and what it called first", answer_overview},
    {"stop", "", "end the session", answer_stop},
    {0},
};
