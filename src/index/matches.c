/* The signals from terms: BM25 with a weight for each field, over elements and over whole files. */
#include "index/signals.h"

#include <math.h>

static const double SATURATION = 1.2;
static const double LENGTH_EFFECT = 0.75;
static const double field_weights[FIELD_COUNT] = {
    [FIELD_NAME] = 3, [FIELD_CODE] = 1, [FIELD_PROSE] = 1, [FIELD_MESSAGE] = 1};

typedef struct {
    uint32_t document, term;
    float count, in_prose;
} Hit;
typedef LIST(Hit) Hits;

typedef struct {
    double all, code;
} Length;

/* Either all the elements, or all the files. */
typedef struct {
    size_t count;
    Signals *signals;
    Length *lengths;
    size_t *frequencies; /* for each term of the query, the documents that have it */
    Hits hits;
} Corpus;

static Corpus corpus_for(Arena *arena, const Query *query, size_t count, Signals *signals) {
    return (Corpus){count, signals, ARENA_NEW(arena, Length, count), ARENA_NEW(arena, size_t, query->terms.count), {0}};
}

static Hit hit_of(const Posting *posting, size_t document, size_t term) {
    Hit hit = {(uint32_t)document, (uint32_t)term, 0, posting->counts[FIELD_PROSE]};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        hit.count += (float)(posting->counts[field] * field_weights[field]);
    return hit;
}

static void add_hit(Arena *arena, Corpus *corpus, Hit hit) {
    LIST_PUSH(arena, &corpus->hits, hit);
    corpus->frequencies[hit.term]++;
}

/* `latest` has, for each term, the position of its last hit among the files', plus 1. */
static void add_file_hit(Arena *arena, Corpus *files, size_t *latest, Hit hit) {
    Hit *known = latest[hit.term] ? &files->hits.items[latest[hit.term] - 1] : NULL;
    if (known && known->document == hit.document) {
        known->count += hit.count;
        known->in_prose += hit.in_prose;
    } else {
        add_hit(arena, files, hit);
        latest[hit.term] = files->hits.count;
    }
}

static void find_hits(Arena *arena, const Measures *measures, Corpus *elements, Corpus *files) {
    const Query *query = measures->query;
    size_t *latest = ARENA_NEW(arena, size_t, query->terms.count);
    for (size_t file = 0; file < files->count; file++) {
        const Entry *entry = &measures->index->entries.items[file];
        for (size_t i = 0; i < entry->element_count; i++) {
            const Element *element = &entry->elements[i];
            Length length = {element->words, element->words - element->prose_words};
            elements->lengths[entry->first_number + i] = length;
            files->lengths[file].all += length.all;
            files->lengths[file].code += length.code;
            const Posting *first = entry->postings + element->first_posting;
            for (const Posting *posting = first; posting < first + element->posting_count; posting++) {
                const QueryTerm *term = query_find(query, posting->term);
                if (!term)
                    continue;
                size_t position = (size_t)(term - query->terms.items);
                add_hit(arena, elements, hit_of(posting, entry->first_number + i, position));
                add_file_hit(arena, files, latest, hit_of(posting, file, position));
            }
        }
    }
}

/* 1 for a term that one document has. */
static double rarity_in(const Corpus *corpus, size_t term) {
    double all = (double)corpus->count + 1;
    return log(all / ((double)corpus->frequencies[term] + 0.5)) / log(all / 1.5 + 1);
}

static double saturated(double count, double relative_length) {
    return count / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length));
}

static void add_to_signals(const QueryTerm *term, double rarity, const Hit *hit, Length relative, float *of) {
    double match = rarity * saturated(hit->count, relative.all);
    if (term->kind == TERM_WORD) {
        of[SIGNAL_WORDS] += (float)(term->weight * match);
        of[SIGNAL_TITLE] += (float)(term->is_in_title * match);
        of[SIGNAL_CODE_WORDS] += (float)(term->weight * rarity * saturated(hit->count - hit->in_prose, relative.code));
    } else if (term->kind == TERM_PAIR) {
        of[SIGNAL_PAIRS] += (float)(term->weight * match * rarity);
    } else if (term->kind == TERM_PHRASE) {
        of[SIGNAL_MESSAGE] += (float)(rarity * rarity);
    } else if (term->kind == TERM_NAME) {
        of[SIGNAL_IDENTIFIERS] += (float)(term->weight * match);
    } else {
        of[SIGNAL_QUOTED] += (float)(term->weight * rarity * rarity);
    }
}

static void score(Arena *arena, const Query *query, const Corpus *corpus) {
    Length mean = {1, 1};
    for (size_t i = 0; i < corpus->count; i++) {
        mean.all += corpus->lengths[i].all / (double)corpus->count;
        mean.code += corpus->lengths[i].code / (double)corpus->count;
    }
    double *rarities = ARENA_NEW(arena, double, query->terms.count);
    for (size_t i = 0; i < query->terms.count; i++)
        rarities[i] = rarity_in(corpus, i);
    for (const Hit *hit = corpus->hits.items; hit < corpus->hits.items + corpus->hits.count; hit++) {
        Length own = corpus->lengths[hit->document];
        Length relative = {own.all / mean.all, own.code / mean.code};
        add_to_signals(&query->terms.items[hit->term], rarities[hit->term], hit, relative,
                       corpus->signals[hit->document].of);
    }

    static const double least[] = {
        [SIGNAL_WORDS] = 0.1, [SIGNAL_CODE_WORDS] = 0.1, [SIGNAL_TITLE] = 0.5, [SIGNAL_PAIRS] = 1,
        [SIGNAL_MESSAGE] = 2, [SIGNAL_IDENTIFIERS] = 1,  [SIGNAL_QUOTED] = 1};
    for (size_t signal = 0; signal < COUNT(least); signal++)
        signals_scale(corpus->signals, corpus->count, (Signal)signal, least[signal]);
}

void measure_matches(Arena *arena, const Measures *measures) {
    Query *query = measures->query;
    Corpus elements = corpus_for(arena, query, measures->index->elements, measures->elements);
    Corpus files = corpus_for(arena, query, measures->index->entries.count, measures->files);
    find_hits(arena, measures, &elements, &files);
    score(arena, query, &elements);
    score(arena, query, &files);
    for (size_t i = 0; i < query->terms.count; i++)
        query->terms.items[i].rarity = MIN(rarity_in(&elements, i), 1);
}
