/* The signals that need no search: where the query points outright, and what kind of place each is. */
#include "index/signals.h"

#include <math.h>

Signals *signals_of(const Measures *measures, const Entry *entry, const Element *element) {
    if (!element)
        return &measures->files[entry - measures->index->entries.items];
    return &measures->elements[entry->first_number + (size_t)(element - entry->elements)];
}

void signals_scale(Signals *all, size_t count, Signal signal, double least) {
    float highest = (float)least;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, all[i].of[signal]);
    for (size_t i = 0; i < count; i++)
        all[i].of[signal] /= highest;
}

static bool is_aside(const Entry *entry) {
    static const char *const names[] = {
        "vendor", "_vendor",    "vendored", "third_party", "third-party", "thirdparty", "3rdparty",
        "extern", "deps",       "build",    "dist",        "target",      "generated",  "doc",
        "docs",   "example",    "examples", "samples",     "demo",        "demos",      "tutorials",
        "bench",  "benchmarks", "setup.py", "CMakeFiles",
    };
    Str rest = str_from(entry->file);
    size_t java_root = str_find(rest, str_from("java/")); /* below it, com/example is a package */
    for (rest = str_slice(rest, 0, MIN(java_root, rest.len)); rest.len;) {
        Str part = str_cut(&rest, '/');
        for (size_t i = 0; i < COUNT(names); i++)
            if (str_is(part, names[i]))
                return true;
    }
    return entry->is_generated;
}

/* 1 for a thousand lines. */
static float size_of(const Element *element) {
    static const double LARGE = 1000;
    uint32_t first = MIN(MAX(element->body_line, element->head_line), element->last_line);
    return (float)(log1p(element->last_line - first + 1) / log(LARGE));
}

static void add_spot(const Measures *measures, const QuerySpot *spot) {
    static const Signal signals[] = {[SPOT_NAMED] = SIGNAL_NAMED,
                                     [SPOT_FRAME] = SIGNAL_FRAME,
                                     [SPOT_POINTED] = SIGNAL_POINTED,
                                     [SPOT_COVERED] = SIGNAL_COVERED};
    float *of_file = &signals_of(measures, spot->entry, NULL)->of[signals[spot->kind]];
    float *own = &signals_of(measures, spot->entry, spot->element)->of[signals[spot->kind]];
    *of_file = MAX(*of_file, (float)spot->weight);
    *own = MAX(*own, (float)spot->weight);
}

void measure_standing(const Measures *measures) {
    const Entries *entries = &measures->index->entries;
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        signals_of(measures, entry, NULL)->of[SIGNAL_SIZE] = size_of(entry->elements);
        signals_of(measures, entry, NULL)->of[SIGNAL_ASIDE] = is_aside(entry);
        for (const Element *element = entry->elements; element < entry->elements + entry->element_count; element++) {
            float *of = signals_of(measures, entry, element)->of;
            bool is_function = element->kind == ELEMENT_FUNCTION;
            of[SIGNAL_SIZE] = is_function ? size_of(element) : 0;
            of[SIGNAL_ASIDE] = is_function ? 0.0F : 1.0F;
            of[SIGNAL_HAZARD] = element->hazards & measures->query->hazards ? 1.0F : 0.0F;
        }
    }
    for (size_t i = 0; i < measures->query->spots.count; i++)
        add_spot(measures, &measures->query->spots.items[i]);
}
