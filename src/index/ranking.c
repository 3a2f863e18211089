#include "index/ranking.h"

#include "index/weights.h"

#include <math.h>
#include <string.h>

enum { MOST_FILES = 100, MOST_ELEMENTS_A_FILE = 25 };

typedef struct {
    Arena *arena;
    Measures measures;
    bool *is_open; /* by number: whether the pins allow the element */
    /* The chance that a file has the fault, and that an element has it, beside the likeliest of its file. */
    double *of_files, *of_elements;
} Weighing;

static bool open_pinned(const Weighing *weighing, const Pin *pin, Error *err) {
    const Entry *entry = index_entry(weighing->measures.index, pin->file);
    if (!entry)
        return error_set(err, "--at: %s is ignored, or is no source", pin->file);
    Strings known = {0};
    bool has_any = false;
    for (size_t i = 0; i < entry->element_count; i++) {
        const Element *element = &entry->elements[i];
        LIST_PUSH(weighing->arena, &known, element_name(entry, element));
        bool has_line = !pin->line || (pin->line <= element->last_line && element_at(entry, pin->line) == element);
        if (has_line && pin_has_element(pin, element_name(entry, element)))
            has_any = weighing->is_open[entry->first_number + i] = true;
    }
    return has_any || pin_lacks_element(pin, &known, err);
}

static bool open_elements(const Weighing *weighing, Error *err) {
    const Measures *measures = &weighing->measures;
    const Pins *pins = &measures->query->pins;
    for (size_t i = 0; i < pins->count; i++)
        if (!open_pinned(weighing, &pins->items[i], err))
            return false;
    for (size_t file = 0; !pins->count && file < measures->index->entries.count; file++) {
        const Entry *entry = &measures->index->entries.items[file];
        memset(weighing->is_open + entry->first_number, signals_bear(&measures->files[file]), entry->element_count);
    }
    return true;
}

/* Gives the weight of the best. */
static double weigh_elements(const Weighing *weighing, const Entry *entry) {
    size_t first = entry->first_number;
    double best = -INFINITY;
    for (size_t i = first; i < first + entry->element_count; i++) {
        weighing->of_elements[i] = weighing->is_open[i] ? weigh_element(&weighing->measures.elements[i]) : -INFINITY;
        best = MAX(best, weighing->of_elements[i]);
    }
    for (size_t i = first; i < first + entry->element_count; i++)
        weighing->of_elements[i] = weighing->is_open[i] ? exp(weighing->of_elements[i] - best) : 0;
    return best;
}

static void weigh_all(const Weighing *weighing) {
    const Entries *entries = &weighing->measures.index->entries;
    double sum = 0;
    for (size_t i = 0; i < entries->count; i++) {
        double best = weigh_elements(weighing, &entries->items[i]);
        weighing->of_files[i] = isfinite(best) ? exp(weigh_file(&weighing->measures.files[i], best)) : 0;
        sum += weighing->of_files[i];
    }
    for (size_t i = 0; sum > 0 && i < entries->count; i++)
        weighing->of_files[i] /= sum;
}

/* The chance that each element has the fault. */
static double *chances_of(Arena *arena, const Weighing *weighing) {
    const Index *index = weighing->measures.index;
    double *chances = ARENA_NEW(arena, double, index->elements);
    for (size_t file = 0; file < index->entries.count; file++) {
        const Entry *entry = &index->entries.items[file];
        size_t first = entry->first_number;
        double sum = 0;
        for (size_t i = first; i < first + entry->element_count; i++)
            sum += weighing->of_elements[i];
        for (size_t i = first; sum > 0 && i < first + entry->element_count; i++)
            chances[i] = weighing->of_files[file] * weighing->of_elements[i] / sum;
    }
    return chances;
}

static int best_first(const void *left, const void *right) {
    const Lead *a = left;
    const Lead *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    return a->entry != b->entry ? ORDER(a->entry, b->entry) : ORDER(a->element, b->element);
}

static void keep_best(Leads *leads, size_t most) {
    LIST_SORT(leads, best_first);
    leads->count = MIN(leads->count, most);
}

static const char *reason_for(Arena *arena, const Measures *measures, const Lead *file, const Element *element) {
    const char *phrase = signals_phrase(arena, file->reason ? NULL : signals_of(measures, file->entry, NULL),
                                        signals_of(measures, file->entry, element));
    if (phrase[0])
        return phrase;
    return measures->query->pins.count ? "--at names it" : "it is in a suspect file";
}

static void add_elements(Arena *arena, const Weighing *weighing, Lead *file, Leads *all) {
    const Entry *entry = file->entry;
    Leads own = {0};
    for (size_t i = 0; i < entry->element_count; i++) {
        double score = file->score * weighing->of_elements[entry->first_number + i];
        if (weighing->is_open[entry->first_number + i])
            LIST_PUSH(weighing->arena, &own, (Lead){.entry = entry, .element = &entry->elements[i], .score = score});
    }
    keep_best(&own, MOST_ELEMENTS_A_FILE);
    for (Lead *lead = own.items; lead < own.items + own.count; lead++) {
        if (!file->reason)
            file->reason = reason_for(arena, &weighing->measures, file, lead->element);
        lead->reason = reason_for(arena, &weighing->measures, file, lead->element);
        LIST_PUSH(arena, all, *lead);
    }
}

static Ranking list_leads(Arena *arena, const Weighing *weighing) {
    const Entries *entries = &weighing->measures.index->entries;
    Ranking ranking = {0};
    for (size_t i = 0; i < entries->count; i++)
        if (weighing->of_files[i] > 0)
            LIST_PUSH(arena, &ranking.files, (Lead){.entry = &entries->items[i], .score = weighing->of_files[i]});
    keep_best(&ranking.files, MOST_FILES);
    for (size_t i = 0; i < ranking.files.count; i++)
        add_elements(arena, weighing, &ranking.files.items[i], &ranking.elements);
    LIST_SORT(&ranking.elements, best_first);
    return ranking;
}

bool ranking_of(Arena *arena, const Index *index, Query *query, Ranking *out, Error *err) {
    Arena scratch = {0};
    size_t files = index->entries.count;
    Weighing weighing = {
        .arena = &scratch,
        .measures = {index, query, ARENA_NEW(&scratch, Signals, index->elements), ARENA_NEW(&scratch, Signals, files)},
        .is_open = ARENA_NEW(&scratch, bool, index->elements),
        .of_files = ARENA_NEW(&scratch, double, files),
        .of_elements = ARENA_NEW(&scratch, double, index->elements),
    };
    measure_matches(&scratch, &weighing.measures);
    measure_names(&scratch, &weighing.measures);
    measure_standing(&weighing.measures);
    measure_imports(&scratch, &weighing.measures);
    bool ok = open_elements(&weighing, err);
    if (ok) {
        weigh_all(&weighing);
        measure_calls(&scratch, &weighing.measures, chances_of(&scratch, &weighing));
        open_elements(&weighing, err); /* now also those that only the calls lead to */
        weigh_all(&weighing);
        *out = list_leads(arena, &weighing);
    }
    arena_release(&scratch);
    return ok;
}

size_t ranking_admit(Arena *arena, Ranking *ranking, const Entry *entry) {
    for (size_t i = 0; i < ranking->files.count; i++)
        if (ranking->files.items[i].entry == entry)
            return i;
    const Leads *elements = &ranking->elements;
    Lead lead = {entry, NULL, elements->count ? elements->items[elements->count - 1].score : 1, "the model picks it",
                 NULL};
    LIST_PUSH(arena, &ranking->files, lead);
    for (size_t i = entry->element_count > 1; i < MIN(entry->element_count, MOST_ELEMENTS_A_FILE); i++) {
        lead.element = &entry->elements[i];
        LIST_PUSH(arena, &ranking->elements, lead);
    }
    return ranking->files.count - 1;
}

static void promote(Arena *arena, Leads *leads, const Indexes *first) {
    Leads ordered = {0};
    bool *is_taken = ARENA_NEW(arena, bool, leads->count);
    for (size_t i = 0; i < first->count + leads->count; i++) {
        size_t position = i < first->count ? first->items[i] : i - first->count;
        Lead lead = leads->items[position];
        if (is_taken[position])
            continue;
        is_taken[position] = true;
        lead.score = leads->items[ordered.count].score;
        LIST_PUSH(arena, &ordered, lead);
    }
    *leads = ordered;
}

static Lead *lead_of_file(const Leads *files, const Entry *entry) {
    Lead *lead = files->items;
    while (lead->entry != entry)
        lead++;
    return lead;
}

void ranking_promote_files(Arena *arena, Ranking *ranking, const Indexes *first) {
    Leads before = ranking->files;
    promote(arena, &ranking->files, first);
    for (Lead *lead = ranking->elements.items; lead < ranking->elements.items + ranking->elements.count; lead++)
        lead->score *= lead_of_file(&ranking->files, lead->entry)->score / lead_of_file(&before, lead->entry)->score;
    LIST_SORT(&ranking->elements, best_first);
}

void ranking_promote_elements(Arena *arena, Ranking *ranking, const Indexes *first) {
    promote(arena, &ranking->elements, first);
}
