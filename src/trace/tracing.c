#include "trace/tracing.h"

#include "base/interrupt.h"
#include "base/text.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>

bool traced_is_cancelled(const Traced *traced) {
    struct pollfd caller = {.fd = traced->caller, .events = POLLRDHUP};
    return interrupt_is_pending() || poll(&caller, 1, 0) > 0;
}

void inquiry_note(const Inquiry *inquiry, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_t *notes = json_object_get(inquiry->answer, "notes");
    json_t *note = json_string(text_valid(inquiry->arena, str_from(text)));
    bool is_new = true;
    for (size_t i = 0; i < json_array_size(notes); i++)
        is_new = is_new && !json_equal(json_array_get(notes, i), note);
    if (is_new)
        json_array_append(notes, note);
    json_decref(note);
}

json_t *inquiry_frame_name(const Inquiry *inquiry, uint32_t frame) {
    return frame ? json_string(frame_name(inquiry->arena, inquiry->frames, frame)) : json_null();
}

void inquiry_set_end(json_t *object, RunEnd end, json_t *subject) {
    static const char *const names[] = {"unfinished", "returned", "raised", "suspended"};
    bool has_subject = json_is_string(subject);
    if (end == RUN_RAISED && has_subject && str_is(str_from(json_string_value(subject)), "GeneratorExit")) {
        json_object_set_new(object, "end", json_string("closed"));
        return;
    }
    json_object_set_new(object, "end", json_string(names[end % COUNT(names)]));
    if (has_subject && (end == RUN_RETURNED || end == RUN_RAISED))
        json_object_set(object, end == RUN_RETURNED ? "result" : "error", subject);
}
