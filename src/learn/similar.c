/* Each file is the set of the stems in its identifiers, strings and comments. They are weighed by their rarity, and the
 * likeness is the cosine. */
#include "learn/similar.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "index/terms.h"

#include <math.h>

enum { BUCKETS = 1 << 20 }; /* terms are hashes already */
static const double LEAST_SHARE_OF_THE_BEST = 0.25;

typedef struct {
    const char *path;
    size_t order;
    LIST(uint32_t) buckets;
    double likeness;
} Document;

typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    uint32_t *files, *own_files; /* that have each bucket */
    uint32_t *last_file;         /* likewise, counted from 1 */
    uint32_t count;
} Census;

static Document read_document(Census *census, const char *path) {
    Arena scratch = {0};
    Document document = {.path = path, .order = ++census->count};
    Str rest = {0};
    Error ignored;
    if (!interrupt_is_pending())
        file_read(&scratch, path, &rest, &ignored);
    for (Str identifier = next_identifier(&rest); identifier.len; identifier = next_identifier(&rest)) {
        for (Str part = next_part(&identifier); part.len; part = next_part(&identifier)) {
            Term term = term_of_word(census->stemmer, part);
            uint32_t bucket = term % BUCKETS;
            if (term == NO_TERM || census->last_file[bucket] == census->count)
                continue;
            census->last_file[bucket] = census->count;
            census->files[bucket]++;
            LIST_PUSH(census->arena, &document.buckets, bucket);
        }
    }
    arena_release(&scratch);
    return document;
}

static double likeness_of(const Census *census, const Document *document) {
    double product = 0;
    double square = 0;
    for (size_t i = 0; i < document->buckets.count; i++) {
        uint32_t bucket = document->buckets.items[i];
        double rarity = log1p((double)census->count / census->files[bucket]);
        product += rarity * rarity * sqrt(census->own_files[bucket]);
        square += rarity * rarity;
    }
    return product > 0 ? product / sqrt(square) : 0;
}

static int most_alike_first(const void *left, const void *right) {
    const Document *a = left;
    const Document *b = right;
    return a->likeness != b->likeness ? ORDER(b->likeness, a->likeness) : ORDER(a->order, b->order);
}

Strings similar_files(Arena *arena, const Strings *own, const Strings *others) {
    Strings chosen = {0};
    if (others->count == 0)
        return chosen;
    Arena scratch = {0};
    Census census = {.arena = &scratch, .stemmer = stemmer_open(&scratch)};
    census.files = ARENA_NEW(&scratch, uint32_t, BUCKETS);
    census.own_files = ARENA_NEW(&scratch, uint32_t, BUCKETS);
    census.last_file = ARENA_NEW(&scratch, uint32_t, BUCKETS);
    for (size_t i = 0; i < own->count; i++) {
        Document document = read_document(&census, own->items[i]);
        for (size_t j = 0; j < document.buckets.count; j++)
            census.own_files[document.buckets.items[j]]++;
    }
    LIST(Document) documents = {0};
    for (size_t i = 0; i < others->count; i++)
        LIST_PUSH(&scratch, &documents, read_document(&census, others->items[i]));
    for (size_t i = 0; i < documents.count; i++)
        documents.items[i].likeness = likeness_of(&census, &documents.items[i]);
    LIST_SORT(&documents, most_alike_first);
    for (size_t i = 0; i < documents.count; i++)
        if (documents.items[i].likeness > documents.items[0].likeness * LEAST_SHARE_OF_THE_BEST)
            LIST_PUSH(arena, &chosen, documents.items[i].path);
    stemmer_close(census.stemmer);
    arena_release(&scratch);
    return chosen;
}
