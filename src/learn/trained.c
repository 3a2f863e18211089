#include "learn/trained.h"

#include "base/path.h"
#include "base/text.h"
#include "learn/archive.h"
#include "learn/script.h"
#include "nn/vector.h"

#include <math.h>

enum { MOST_UNITS = 1024 };
static const char KIND[] = "model";

const char *trained_path(Arena *arena, const char *store, const Language *language) {
    return path_join(arena, store, str_format(arena, "seqgan-%s", language->name));
}

bool trained_may_replace(Arena *arena, const char *path, Error *err) {
    if (!archive_is_newer(arena, path, KIND))
        return true;
    error_record(err, 0, "'%s' is from a newer darn", path);
    return error_hint(err, "delete it, or name another --store");
}

bool trained_save(const char *path, const Language *language, const Trained *trained, Error *err) {
    Arena scratch = {0};
    const StrList *words = &trained->vocabulary.words;
    const Lstm *writer = &trained->writer;
    Buf archive = archive_begin(&scratch, KIND);
    archive_add_text(&archive, str_from(language->name));
    archive_add_number(&archive, words->count);
    for (size_t i = 0; i < words->count; i++)
        archive_add_text(&archive, words->items[i]);
    archive_add_number(&archive, writer->shape.embedding);
    archive_add_number(&archive, writer->shape.hidden);
    archive_add_floats(&archive, writer->weights.values, writer->weights.count);
    bool ok = archive_save(&archive, path, err);
    arena_release(&scratch);
    return ok;
}

static bool read_fields(Arena *arena, Fields *fields, Trained *out) {
    uint64_t count = archive_number(fields);
    if (count > MOST_SYMBOLS - FIRST_WORD)
        return false;
    StrList words = {0};
    while (words.count < count)
        LIST_PUSH(arena, &words, archive_text(fields));
    out->vocabulary = vocabulary_of(arena, words);
    LstmShape shape = {.symbols = vocabulary_symbols(&out->vocabulary), .conditioning = &script_conditioning};
    shape.embedding = archive_number(fields);
    shape.hidden = archive_number(fields);
    if (MIN(shape.embedding, shape.hidden) == 0 || MAX(shape.embedding, shape.hidden) > MOST_UNITS)
        return false;
    out->writer = lstm_new(arena, shape, NULL);
    const Weights *weights = &out->writer.weights;
    archive_floats(fields, weights->values, weights->count);
    return !fields->is_short && isfinite(vector_dot(weights->values, weights->values, weights->count));
}

bool trained_load(Arena *arena, const char *path, const Language *language, Trained *out, Error *err) {
    Fields fields;
    if (!archive_open(arena, path, KIND, &fields, err))
        return false;
    Str name = archive_text(&fields);
    if (!str_is(name, language->name))
        return error_set(err, "'%s' was trained on %s, not on %s", path, text_printable(arena, name), language->name);
    return read_fields(arena, &fields, out) || error_set(err, "'%s' is damaged: its fields make no model", path);
}
