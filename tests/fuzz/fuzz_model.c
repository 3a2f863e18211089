/* The file of a trained model. Chance never gets a checksum right, so most inputs are given one. */
#include "base/file.h"
#include "cli/registry.h"
#include "fuzz.h"
#include "learn/archive.h"
#include "learn/script.h"
#include "learn/trained.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { AS_A_FILE, AS_ITS_FIELDS, OVER_A_SOUND_MODEL, WAYS };

static void add_sound_fields(Buf *archive, const Language *language) {
    StrList words = {0};
    LIST_PUSH(archive->arena, &words, str_from("return"));
    Vocabulary vocabulary = vocabulary_of(archive->arena, words);
    LstmShape shape = {.symbols = vocabulary_symbols(&vocabulary), .conditioning = &script_conditioning};
    shape.embedding = shape.hidden = 1;
    Lstm writer = lstm_new(archive->arena, shape, NULL);
    archive_add_text(archive, str_from(language->name));
    archive_add_number(archive, words.count);
    archive_add_text(archive, words.items[0]);
    archive_add_number(archive, shape.embedding);
    archive_add_number(archive, shape.hidden);
    archive_add_floats(archive, writer.weights.values, writer.weights.count);
}

static Str file_from(Arena *arena, const Language *language, size_t way, Str input) {
    if (way == AS_A_FILE)
        return input;
    Buf archive = archive_begin(arena, "model");
    size_t offset = archive.len + take_choice(&input, UINT8_MAX);
    if (way == AS_ITS_FIELDS) {
        buf_add(&archive, input);
    } else {
        add_sound_fields(&archive, language);
        memcpy(archive.data + offset, input.data, MIN(input.len, archive.len - offset));
    }
    archive_add_number(&archive, str_checksum(buf_str(&archive)));
    return buf_str(&archive);
}

void fuzz(Arena *arena, Str input) {
    const Language *language = registry_live_language();
    size_t way = take_choice(&input, WAYS);
    int fd = memfd_create("model", 0);
    require(fd >= 0 && file_write_all(fd, file_from(arena, language, way, input)), "the file can be written");
    const char *path = str_format(arena, "/proc/self/fd/%d", fd);
    Trained trained;
    Error err;
    bool is_loaded = trained_load(arena, path, language, &trained, &err);
    require(is_loaded || way != OVER_A_SOUND_MODEL || input.len > 1, "a sound model loads");
    require(!is_loaded || vocabulary_symbols(&trained.vocabulary) <= MOST_SYMBOLS, "its symbols are within the limit");
    require(!is_loaded || trained_may_replace(arena, path, &err), "what loads is not from a newer darn");
    close(fd);
}
