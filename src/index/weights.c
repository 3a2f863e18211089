#include "index/weights.h"

enum { MOST_REASONS = 3 };
static const double WEIGHT_OF_THE_BEST_ELEMENT = 0.60;

static const struct {
    double of_element, of_file;
    const char *phrase; /* NULL for a signal that does not depend on the query */
} worth[SIGNAL_COUNT] = {
    [SIGNAL_WORDS] = {1.6, 0.4, "it has the report's words"},
    [SIGNAL_TITLE] = {2, 2, "it has the report's words"},
    [SIGNAL_CODE_WORDS] = {1, 0.1, "it has the report's words"},
    [SIGNAL_PAIRS] = {0.5, 1.2, "it has the report's words"},
    [SIGNAL_MESSAGE] = {1.2, 0, "one of its messages is like the report"},
    [SIGNAL_IDENTIFIERS] = {1.3, 0, "it uses names that are in the report"},
    [SIGNAL_QUOTED] = {1.2, 0, "the report quotes its code"},
    [SIGNAL_NAME_WORDS] = {2.5, 1.9, "its name is made of the report's words"},
    [SIGNAL_NAME_TITLE] = {0, 0.5, "its name is made of the report's words"},
    [SIGNAL_NAMED] = {1.2, 1.8, "the report names it"},
    [SIGNAL_OWNER_NAMED] = {3.2, 0, "the report names what it is part of"},
    [SIGNAL_OWNER_WORDS] = {0.5, 0, "the report names what it is part of"},
    [SIGNAL_HAZARD] = {3.2, 0, "it can fail in the way that is reported"},
    [SIGNAL_FRAME] = {1.8, 0.5, "it is on the stack"},
    [SIGNAL_POINTED] = {5, 3, "the report or its example points at a line of it"},
    [SIGNAL_COVERED] = {3, 2, "the example runs it"},
    [SIGNAL_CALLED] = {1, 0.5, "other suspects use it"},
    [SIGNAL_REACHED] = {3.5, 0, "what the report names uses it"},
    [SIGNAL_IMPORTED] = {0, 3.6, NULL},
    [SIGNAL_SIZE] = {4.2, 0.4, NULL},
    [SIGNAL_ASIDE] = {-2.6, -3.1, NULL},
};

double weigh_element(const Signals *signals) {
    double sum = 0;
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sum += signals->of[i] * worth[i].of_element;
    return sum;
}

double weigh_file(const Signals *signals, double best_element) {
    double sum = best_element * WEIGHT_OF_THE_BEST_ELEMENT;
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sum += signals->of[i] * worth[i].of_file;
    return sum;
}

bool signals_bear(const Signals *signals) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        if (worth[i].phrase && signals->of[i] > 0)
            return true;
    return false;
}

const char *signals_phrase(Arena *arena, const Signals *file, const Signals *element) {
    static const double LEAST_TOLD = 0.4;
    double shares[SIGNAL_COUNT];
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        double of_file = file ? file->of[i] * worth[i].of_file : 0;
        shares[i] = worth[i].phrase ? of_file + element->of[i] * worth[i].of_element : 0;
    }
    Strings told = {0};
    Buf text = {.arena = arena};
    while (told.count < MOST_REASONS) {
        size_t best = 0;
        for (size_t i = 1; i < SIGNAL_COUNT; i++)
            best = shares[i] > shares[best] ? i : best;
        if (shares[best] <= (told.count ? LEAST_TOLD : 0))
            break;
        shares[best] = 0;
        if (strings_contain(&told, worth[best].phrase))
            continue;
        buf_format(&text, "%s%s", told.count ? "; " : "", worth[best].phrase);
        LIST_PUSH(arena, &told, worth[best].phrase);
    }
    return buf_str(&text).data;
}
