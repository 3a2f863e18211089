#include "report/transcript.h"

#include "report/json.h"
#include "report/page.h"
#include "report/phrases.h"

#include <string.h>

enum { SHOWN_CHARS = 70 };

void report_model_use(Buf *page, const Transcript *transcript) {
    size_t calls = transcript->exchanges.count;
    TokenCount tokens = transcript_tokens(transcript);
    if (calls)
        page_field(page, "model",
                   str_format(page->arena, "%s: %zu call%s, %s%ld tokens in and %ld out", transcript->model, calls,
                              calls == 1 ? "" : "s", tokens.is_estimate ? "about " : "", tokens.input_tokens,
                              tokens.output_tokens));
}

void report_exchanges(Buf *page, const Transcript *transcript) {
    for (size_t i = 0; i < transcript->exchanges.count; i++) {
        const Exchange *exchange = &transcript->exchanges.items[i];
        const char *gist = exchange->trouble ? exchange->trouble : exchange->reply;
        page_line(page, "  %10zu %-8s %5.1fs  %s", i + 1, exchange->purpose, (double)exchange->ms / 1000,
                  phrase_shortened(page->arena, gist ? gist : "", SHOWN_CHARS));
    }
}

void report_transcript(Buf *page, const Transcript *transcript) {
    for (size_t i = 0; i < transcript->exchanges.count; i++) {
        const Exchange *exchange = &transcript->exchanges.items[i];
        bool is_repeat = i && strcmp(exchange->prompt, exchange[-1].prompt) == 0;
        page_line(page, "call %zu (%s)%s", i + 1, exchange->purpose, is_repeat ? ", with the same prompt" : ":");
        if (!is_repeat)
            page_block(page, "  > ", str_from(exchange->prompt));
        if (exchange->reply)
            page_block(page, "  < ", str_from(exchange->reply));
        page_field(page, "trouble", exchange->trouble);
        buf_add_char(page, '\n');
    }
    report_model_use(page, transcript);
}

json_t *report_json_model_use(Arena *arena, const Transcript *transcript) {
    if (transcript->exchanges.count == 0)
        return json_null();
    TokenCount tokens = transcript_tokens(transcript);
    return json_pack("{s:o, s:I, s:I, s:I, s:b}", "name", json_text(arena, transcript->model), "calls",
                     (json_int_t)transcript->exchanges.count, "input_tokens", (json_int_t)tokens.input_tokens,
                     "output_tokens", (json_int_t)tokens.output_tokens, "estimated", tokens.is_estimate);
}

json_t *report_json_transcript(Arena *arena, const Transcript *transcript) {
    json_t *list = json_array();
    for (size_t i = 0; i < transcript->exchanges.count; i++) {
        const Exchange *exchange = &transcript->exchanges.items[i];
        json_t *object = json_object();
        json_object_set_new(object, "purpose", json_text(arena, exchange->purpose));
        json_object_set_new(object, "prompt", json_text(arena, exchange->prompt));
        json_object_set_new(object, "reply", json_text(arena, exchange->reply));
        json_object_set_new(object, "trouble", json_text(arena, exchange->trouble));
        json_object_set_new(object, "input_tokens", json_integer(exchange->input_tokens));
        json_object_set_new(object, "output_tokens", json_integer(exchange->output_tokens));
        json_object_set_new(object, "ms", json_integer(exchange->ms));
        json_array_append_new(list, object);
    }
    return list;
}
