#include "model/brief.h"

#include "base/text.h"
#include "source/lines.h"

#include <string.h>

enum { SHARE_OF_THE_FAILURE = 3, ROOM_FOR_A_FILE = 6 };

static void add_excerpt(Brief *brief, const Language *language, const Excerpt *excerpt, Buf *code, Buf *numbered) {
    Arena *arena = code->arena;
    const SourceFile *source = excerpt->source;
    Str text = str_slice(source->text, excerpt->span.start, excerpt->span.end);
    StrList lines = lines_split(arena, text_without_bom(text));
    long first = source_line_at(source, excerpt->span.start);
    Buf plain = {.arena = arena};
    Buf counted = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++) {
        Str real = line_without_end(lines.items[i]);
        const char *shown = redact_code(&brief->redactor, real);
        if (!str_is(real, shown))
            LIST_PUSH(arena, &brief->disguises, (Disguise){str_trim(str_from(shown)), str_trim(real)});
        buf_format(&plain, "%s\n", shown);
        buf_format(&counted, "%ld: %s\n", first + (long)i, shown);
    }
    const char *heading = text.len == source->text.len ? str_format(arena, "%s:\n", source->name)
                                                       : str_format(arena, "%s, lines %ld to %ld:\n", source->name,
                                                                    first, first + (long)lines.count - 1);
    buf_add_text(code, heading);
    add_fenced(code, language->name, buf_str(&plain));
    buf_add_text(numbered, heading);
    add_fenced(numbered, "", buf_str(&counted));
}

static int in_source_order(const void *left, const void *right) {
    const Excerpt *a = left;
    const Excerpt *b = right;
    return a->source != b->source ? strcmp(a->source->name, b->source->name) : ORDER(a->span.start, b->span.start);
}

Brief brief_write(Arena *arena, const Task *task, const Suspects *suspects, Width width, Disclosure values,
                  size_t most_bytes) {
    size_t failure_bytes = most_bytes / SHARE_OF_THE_FAILURE;
    size_t code_bytes = (most_bytes - failure_bytes) * (width == WIDTH_FILE ? ROOM_FOR_A_FILE : 1);
    Brief brief = {.excerpts = excerpts_choose(arena, task, suspects, width, code_bytes),
                   .redactor = redactor_for(arena, task->evidence)};
    Excerpts sorted = {0};
    for (size_t i = 0; i < brief.excerpts.count; i++)
        LIST_PUSH(arena, &sorted, brief.excerpts.items[i]);
    LIST_SORT(&sorted, in_source_order);
    Buf code = {.arena = arena};
    Buf numbered = {.arena = arena};
    for (size_t i = 0; i < sorted.count; i++)
        add_excerpt(&brief, task->language, &sorted.items[i], &code, &numbered);
    brief.code = buf_str(&code).data;
    brief.numbered_code = buf_str(&numbered).data;
    brief.failure = clipped(arena, failure_describe(&brief.redactor, task, values), failure_bytes);
    return brief;
}
