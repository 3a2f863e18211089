#include "index/cache.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Raise the number whenever the same source would give another entry. */
static const char FORMAT[16] = "darn index 1";

enum { ALIGNMENT = 8, MOST_MIB = 4096 };

typedef struct {
    char format[sizeof FORMAT];
    uint64_t checksum; /* of all that follows */
} Heading;

/* Then come its file's name, its names, its elements and its postings, each padded. */
typedef struct {
    Stamp stamp;
    uint32_t file_bytes, name_bytes, elements, postings;
    uint64_t is_generated;
} Preface;

static uint64_t checksum_of(Str bytes) {
    static const uint64_t SPREAD = 0x9E3779B97F4A7C15U;
    uint64_t sum = bytes.len;
    for (size_t at = 0; at + sizeof sum <= bytes.len; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, bytes.data + at, sizeof word);
        sum = (sum ^ word) * SPREAD;
        sum ^= sum >> 32;
    }
    return sum;
}

static size_t padded(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* NULL if there is not that much. */
static const void *take(Str *rest, size_t bytes) {
    const void *taken = padded(bytes) <= rest->len ? rest->data : NULL;
    *rest = str_skip(*rest, MIN(padded(bytes), rest->len));
    return taken;
}

static bool is_text(const char *bytes, size_t count) {
    return bytes && count && bytes[count - 1] == '\0';
}

/* A store can come with a clone, so a right checksum proves nothing. */
static bool is_within_bounds(const Entry *entry) {
    for (size_t i = 0; i < entry->element_count; i++) {
        const Element *element = &entry->elements[i];
        if (element->name >= entry->names.len || element->kind >= ELEMENT_KIND_COUNT || element->parent >= MAX(i, 1) ||
            element->prose_words > element->words ||
            (size_t)element->first_posting + element->posting_count > entry->posting_count)
            return false;
    }
    return true;
}

static bool take_entry(Str *rest, Entry *out) {
    const Preface *preface = take(rest, sizeof *preface);
    if (!preface)
        return false;
    *out = (Entry){.stamp = preface->stamp,
                   .is_generated = preface->is_generated,
                   .element_count = preface->elements,
                   .posting_count = preface->postings};
    out->file = take(rest, preface->file_bytes);
    out->names = (Str){take(rest, preface->name_bytes), preface->name_bytes};
    out->elements = take(rest, out->element_count * sizeof(Element));
    out->postings = take(rest, out->posting_count * sizeof(Posting));
    return is_text(out->file, preface->file_bytes) &&
           (!out->element_count || is_text(out->names.data, out->names.len)) && out->elements && out->postings &&
           is_within_bounds(out);
}

Entries cache_read(Arena *arena, const char *path) {
    Str rest;
    Error ignored;
    if (!path_is_file(path) || !file_read_large(arena, path, MOST_MIB, &rest, &ignored))
        return (Entries){0};
    const Heading *heading = take(&rest, sizeof *heading);
    if (!heading || memcmp(heading->format, FORMAT, sizeof FORMAT) != 0 || heading->checksum != checksum_of(rest))
        return (Entries){0};
    Entries entries = {0};
    for (Entry entry; rest.len;) {
        if (!take_entry(&rest, &entry))
            return (Entries){0};
        LIST_PUSH(arena, &entries, entry);
    }
    return entries;
}

enum { PIECES = 5 };

static void pieces_of(const Entry *entry, Preface *preface, Str pieces[PIECES]) {
    *preface = (Preface){entry->stamp,
                         (uint32_t)strlen(entry->file) + 1,
                         (uint32_t)entry->names.len,
                         (uint32_t)entry->element_count,
                         (uint32_t)entry->posting_count,
                         entry->is_generated};
    pieces[0] = (Str){(const char *)preface, sizeof *preface};
    pieces[1] = (Str){entry->file, preface->file_bytes};
    pieces[2] = entry->names;
    pieces[3] = (Str){(const char *)entry->elements, entry->element_count * sizeof(Element)};
    pieces[4] = (Str){(const char *)entry->postings, entry->posting_count * sizeof(Posting)};
}

/* The bytes that it takes. With no `into`, it only counts them. */
static size_t lay_out(const Entries *entries, char *into) {
    size_t size = 0;
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        Preface preface;
        Str pieces[PIECES];
        pieces_of(entry, &preface, pieces);
        for (size_t i = 0; i < PIECES; i++) {
            if (into && pieces[i].len)
                memcpy(into + size, pieces[i].data, pieces[i].len);
            size += padded(pieces[i].len);
        }
    }
    return size;
}

bool cache_write(const char *path, const Entries *entries, Error *err) {
    Arena scratch = {0};
    size_t size = lay_out(entries, NULL);
    Heading *heading = arena_alloc(&scratch, sizeof *heading + size, 1);
    char *body = (char *)(heading + 1);
    lay_out(entries, body);
    memcpy(heading->format, FORMAT, sizeof FORMAT);
    heading->checksum = checksum_of((Str){body, size});
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) /* from a clone, it could lead to any file */
        unlink(path);
    bool ok = file_replace(&scratch, path, (Str){(const char *)heading, sizeof *heading + size}, err);
    arena_release(&scratch);
    return ok;
}
