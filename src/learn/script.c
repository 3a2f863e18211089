#include "learn/script.h"

#include <string.h>

/* The cues: where the writer is, what it last wrote, and the next few tokens. Each has its own embeddings. */
enum { CUE_STAGE, CUE_LAST, FIRST_CUE_AHEAD, AHEAD = 4, CUES = FIRST_CUE_AHEAD + AHEAD };
enum { LEAD_AFTER = TOKENS_AFTER / AHEAD, LEAD = LEAD_AFTER + TOKENS_BEFORE / AHEAD };
enum { MOST_CHANGES_TOLD = 2 };

typedef enum { MOVE_KEEP, MOVE_DROP, MOVE_ADD, MOVE_COUNT } Move;

/* How far a script has come. */
typedef struct {
    size_t cursor;  /* past the line's end once it is complete */
    size_t changes; /* runs of moves other than keeping */
    Move move;
    Symbol token; /* that the move was about */
} Progress;

static Symbol token_at(const Subject *subject, size_t position) {
    return position < subject->count ? subject->line[position] : SYMBOL_NOTHING;
}

static void take(const Subject *subject, Symbol symbol, Progress *progress) {
    Move move = MOVE_ADD;
    if (symbol == SYMBOL_KEEP || symbol == SYMBOL_DROP)
        move = symbol == SYMBOL_KEEP ? MOVE_KEEP : MOVE_DROP;
    progress->changes += move != MOVE_KEEP && progress->move == MOVE_KEEP;
    progress->move = move;
    progress->token = move == MOVE_ADD ? symbol : token_at(subject, progress->cursor++);
}

static Progress progress_after(SequenceDraft draft) {
    Progress progress = {.token = SYMBOL_NOTHING};
    for (size_t i = 0; i < draft.count; i++)
        take(draft.subject, draft.symbols[i], &progress);
    return progress;
}

static void number_apart(Symbol *cues) {
    for (Symbol i = 0; i < CUES; i++)
        cues[i] += i * MOST_SYMBOLS;
}

/* What follows the line is read first, so that what leads up to it is freshest. */
static void introduce(const void *of, size_t step, Symbol *cues) {
    const Subject *subject = of;
    const Symbol *tokens =
        step < LEAD_AFTER ? subject->after + step * AHEAD : subject->before + (step - LEAD_AFTER) * AHEAD;
    cues[CUE_STAGE] = (Symbol)step;
    cues[CUE_LAST] = SYMBOL_KEEP;
    memcpy(cues + FIRST_CUE_AHEAD, tokens, AHEAD * sizeof *cues);
    number_apart(cues);
}

static bool cue(SequenceDraft draft, Symbol *cues) {
    const Subject *subject = draft.subject;
    Progress progress = progress_after(draft);
    if (progress.cursor > subject->count)
        return false;
    cues[CUE_STAGE] = (Symbol)(LEAD + MIN(progress.changes, MOST_CHANGES_TOLD) * MOVE_COUNT + progress.move);
    cues[CUE_LAST] = progress.token;
    for (size_t i = 0; i < AHEAD; i++)
        cues[FIRST_CUE_AHEAD + i] = token_at(subject, progress.cursor + i);
    number_apart(cues);
    return true;
}

static bool allows(SequenceDraft draft, Symbol symbol) {
    const Subject *subject = draft.subject;
    if (symbol == SYMBOL_DROP) {
        Progress progress = progress_after(draft);
        return progress.cursor < subject->count && progress.move != MOVE_ADD;
    }
    return symbol == SYMBOL_KEEP || symbol == SYMBOL_BREAK || subject_text(subject, symbol).len;
}

static void show(SequenceDraft draft, Symbol *shown) {
    const Subject *subject = draft.subject;
    memcpy(shown, subject->before + TOKENS_BEFORE - LEAD, LEAD * sizeof *shown);
    Progress progress = {0};
    for (size_t i = 0; i < draft.count; i++) {
        bool is_padding = progress.cursor > subject->count;
        take(subject, is_padding ? SYMBOL_KEEP : draft.symbols[i], &progress);
        shown[LEAD + i] = progress.move * MOST_SYMBOLS + progress.token;
    }
}

const Conditioning script_conditioning = {CUES, CUES *MOST_SYMBOLS, LEAD, introduce, cue, allows, show};

static bool are_same(const Word *wrong, const Word *right) {
    return right && words_equal(wrong, right);
}

/* By the longest common subsequence. Where there is a choice it keeps first, and drops before it adds. */
size_t script_for(const Subject *subject, const Slip *slip, Symbol script[MOST_SCRIPT_SYMBOLS]) {
    const Words *wrong = &slip->wrong;
    const Words *right = &slip->right;
    if (right->count >= MOST_SCRIPT_SYMBOLS)
        return 0;
    uint8_t common[MOST_LINE_TOKENS + 1][MOST_SCRIPT_SYMBOLS] = {0}; /* of what is left from each pair of places */
    for (size_t i = wrong->count; i-- > 0;)
        for (size_t j = right->count; j-- > 0;)
            common[i][j] = are_same(wrong->items[i], right->items[j]) ? common[i + 1][j + 1] + 1
                                                                      : MAX(common[i + 1][j], common[i][j + 1]);
    if (wrong->count + right->count - common[0][0] >= MOST_SCRIPT_SYMBOLS)
        return 0;
    size_t length = 0;
    for (size_t i = 0, j = 0; i < wrong->count || j < right->count; length++) {
        if (i < wrong->count && j < right->count && are_same(wrong->items[i], right->items[j])) {
            script[length] = SYMBOL_KEEP;
            i++;
            j++;
        } else if (i < wrong->count && (j == right->count || common[i + 1][j] >= common[i][j + 1])) {
            script[length] = SYMBOL_DROP;
            i++;
        } else {
            script[length] = right->items[j] ? subject_symbol(subject, right->items[j]) : SYMBOL_BREAK;
            j++;
        }
        if (script[length] == SYMBOL_UNKNOWN)
            return 0;
    }
    script[length] = SYMBOL_KEEP;
    return length + 1;
}
