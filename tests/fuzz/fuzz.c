#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    fuzz(&arena, (Str){(const char *)data, size});
    arena_release(&arena);
    return 0;
}

void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "it does not hold that %s\n", what);
    abort();
}

void require_sound_edits(const Edits *edits, Str source) {
    size_t done = 0;
    for (const Edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        require(done <= edit->span.start && edit->span.start <= edit->span.end, "edits are in order");
        done = edit->span.end;
    }
    require(done <= source.len, "edits lie within their source");
}

size_t take_choice(Str *input, size_t count) {
    size_t choice = input->len ? (unsigned char)input->data[0] % count : 0;
    *input = str_skip(*input, MIN(input->len, 1));
    return choice;
}

Str take_part(Str *input) {
    Str mark = str_from("====\n");
    size_t at = MIN(str_find(*input, mark), input->len);
    Str part = str_slice(*input, 0, at);
    *input = str_skip(*input, MIN(at + mark.len, input->len));
    return part;
}
