/* The signals from what elements and files are called. */
#include "index/signals.h"

#include <math.h>

typedef struct {
    double words, title;
} Cover;

/* A name counts for more the rarer its words are, and the fewer of them the query lacks. */
static Cover cover_of(const Query *query, Stemmer *stemmer, Str name) {
    Cover cover = {0};
    double parts = 0;
    double found = 0;
    for (Str identifier = next_identifier(&name); identifier.len; identifier = next_identifier(&name)) {
        for (Str part = next_part(&identifier); part.len; part = next_part(&identifier)) {
            Term word = term_of_word(stemmer, part);
            const QueryTerm *term = word == NO_TERM ? NULL : query_find(query, word);
            parts += word != NO_TERM;
            found += term != NULL;
            cover.words += term ? MIN(term->weight, 1) * term->rarity : 0;
            cover.title += term && term->is_in_title ? term->rarity : 0;
        }
    }
    double share = found ? sqrt(found / parts) : 0;
    return (Cover){cover.words * share, cover.title * share};
}

static void set_cover(Signals *signals, Cover cover) {
    signals->of[SIGNAL_NAME_WORDS] = (float)cover.words;
    signals->of[SIGNAL_NAME_TITLE] = (float)cover.title;
}

/* For each term of the query, the elements that have it as their name. */
static size_t *count_namesakes(Arena *arena, const Measures *measures) {
    const Query *query = measures->query;
    const Entries *entries = &measures->index->entries;
    size_t *counts = ARENA_NEW(arena, size_t, query->terms.count);
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        for (size_t i = 1; i < entry->element_count; i++) {
            const QueryTerm *term = query_find(query, entry->elements[i].own_name);
            if (term)
                counts[term - query->terms.items]++;
        }
    }
    return counts;
}

static void measure_element(const Measures *measures, const size_t *namesakes, const Entry *entry,
                            const Element *element) {
    static const double BEYOND_THE_TITLE = 0.6;
    const Query *query = measures->query;
    Signals *signals = signals_of(measures, entry, element);
    const QueryTerm *term = query_find(query, element->own_name);
    if (term) {
        double emphasis = MIN(term->weight, 1) * (term->is_in_title ? 1 : BEYOND_THE_TITLE);
        signals->of[SIGNAL_NAMED] =
            (float)(emphasis * term->rarity / sqrt((double)namesakes[term - query->terms.items]));
    }
    const Signals *owner = signals_of(measures, entry, &entry->elements[element->parent]);
    if (entry->elements[element->parent].kind != ELEMENT_CLASS)
        return;
    signals->of[SIGNAL_OWNER_NAMED] = owner->of[SIGNAL_NAMED];
    signals->of[SIGNAL_OWNER_WORDS] = MIN(owner->of[SIGNAL_NAME_WORDS], 1);
}

/* The folders count less than the file's own name. */
static Cover cover_of_path(const Query *query, Stemmer *stemmer, const char *file) {
    static const double FOLDER_SHARE = 0.5;
    Str module = module_name(file);
    Cover own = cover_of(query, stemmer, module);
    Cover folders = cover_of(query, stemmer, (Str){file, (size_t)(module.data - file)});
    return (Cover){own.words + folders.words * FOLDER_SHARE, own.title + folders.title * FOLDER_SHARE};
}

void measure_names(Arena *arena, const Measures *measures) {
    const Index *index = measures->index;
    Stemmer *stemmer = stemmer_open(arena);
    const size_t *namesakes = count_namesakes(arena, measures);
    for (size_t file = 0; file < index->entries.count; file++) {
        const Entry *entry = &index->entries.items[file];
        set_cover(&measures->files[file], cover_of_path(measures->query, stemmer, entry->file));
        for (const Element *element = entry->elements + 1; element < entry->elements + entry->element_count;
             element++) {
            Str name = name_without_owner(element_name(entry, element));
            set_cover(signals_of(measures, entry, element), cover_of(measures->query, stemmer, name));
            measure_element(measures, namesakes, entry, element);
        }
    }
    stemmer_close(stemmer);
    for (Signal signal = SIGNAL_NAME_WORDS; signal <= SIGNAL_NAME_TITLE; signal++) {
        signals_scale(measures->elements, index->elements, signal, 1);
        signals_scale(measures->files, index->entries.count, signal, 0.5);
    }
}
