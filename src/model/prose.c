#include "model/prose.h"

#include "base/text.h"
#include "source/lines.h"

#include <string.h>

enum { MOST_PROSE_BYTES = 600 };

void add_fenced(Buf *out, const char *language, Str code) {
    const char *fence = "```";
    while (str_contains(code, str_from(fence)))
        fence = str_format(out->arena, "%s`", fence);
    buf_format(out, "%s%s\n%.*s%s%s\n", fence, language, STR_ARGS(code), str_ends(code, "\n") ? "" : "\n", fence);
}

const char *clipped(Arena *arena, const char *text, size_t most_bytes) {
    if (strlen(text) <= most_bytes)
        return text;
    size_t end = line_start(str_from(text), most_bytes);
    return str_format(arena, "%s...\n", text_valid(arena, (Str){text, end > most_bytes / 2 ? end : most_bytes}));
}

const char *opening_prose(Arena *arena, Str reply) {
    reply.len = MIN(reply.len, str_find(reply, str_from("```")));
    reply = str_trim(reply);
    if (reply.len > MOST_PROSE_BYTES) {
        reply.len = MOST_PROSE_BYTES;
        while (reply.len > MOST_PROSE_BYTES / 2 && !str_ends(reply, ". "))
            reply.len--;
    }
    return reply.len ? text_printable(arena, str_trim(reply)) : NULL;
}
