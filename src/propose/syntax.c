/* A compiler names the place where it gave up, which is at the fault or after it. So every small edit near there is
 * made, and the parser, which is far quicker than a build, says which of them leave fewer errors. */
#include "propose/syntax.h"

#include "base/near.h"
#include "propose/clauses.h"
#include "source/lines.h"
#include "source/tokens.h"
#include "source/units.h"

#include <ctype.h>
#include <string.h>

enum { LINES_BEFORE = 2, MOST_LINE_BYTES = 400, MOST_PARSED_BYTES = 12 << 20, MOST_PARSER_ERRORS = 3 };

static const double PRIOR_MISSING = 0.3; /* for the likeliest token, at the end of a line */
static const double PRIOR_STRAY = 0.1;
static const double PRIOR_MISTAKEN = 0.15;
static const double PRIOR_MISSPELT = 0.4;
static const double PRIOR_INDENTED = 0.2;
/* What is left of a prior: within a line, for each line further back, and if the parser finds as many errors. */
static const double WITHIN_LINE = 0.3;
static const double A_LINE_BACK = 0.6;
static const double NO_BETTER = 0.003;

typedef struct {
    Edit edit;
    double prior;
    const char *summary;
} Attempt;

typedef struct {
    Arena *arena;
    const Task *task;
    const SourceFile *source;
    StrList words; /* the language's, and the file's */
    size_t blamed; /* the offset that the diagnostic names */
    double weight; /* of the line in hand */
    LIST(Attempt) attempts;
} Mender;

static void attempt(Mender *mender, Span span, Str text, double prior, const char *summary) {
    bool is_blamed = span.start <= mender->blamed && mender->blamed <= span.end + 1;
    LIST_PUSH(mender->arena, &mender->attempts,
              (Attempt){{span, text}, prior * mender->weight * (is_blamed ? 1.5 : 1), summary});
}

static void insert_tokens(Mender *mender, size_t at, double share) {
    const char *const *tokens = mender->task->language->idioms->tokens;
    for (size_t i = 0; tokens[i]; i++)
        attempt(mender, (Span){at, at}, str_from(tokens[i]), PRIOR_MISSING * share / (1 + (double)i / 2),
                "insert a missing token");
}

static void respell(Mender *mender, Span span, Str word) {
    for (size_t i = 0; i < mender->words.count && word.len > 2; i++) {
        int distance = near_distance(word, mender->words.items[i]);
        if (distance >= 0 && !str_equal(word, mender->words.items[i]))
            attempt(mender, span, mender->words.items[i], PRIOR_MISSPELT / (1 + distance), "mend a misspelt word");
    }
}

static bool has_clauses(const Mender *mender) {
    return mender->task->language->idioms->clauses != NULL;
}

static bool has_braces(const Mender *mender) {
    return !has_clauses(mender) && mender->task->language->spelling->forms[FORM_BLOCK].pattern;
}

static void change_token(Mender *mender, Span span, Str token) {
    static const char *const confused[] = {"=", "==", ",", ";",  ";", ",", ";", ":",  ":",  ";",
                                           ".", ",",  ".", "->", ")", "]", "]", ")",  ")",  "}",
                                           "}", ")",  "(", "[",  "[", "(", "'", "\"", "\"", "'"};
    const char *message = mender->task->evidence->diagnostics.items[0].message;
    if (is_word_byte(token.data[0])) {
        bool is_keyword = spelling_lists(mender->task->language->idioms->keywords, token);
        bool is_lone = str_find(str_skip(mender->source->text, span.end), token) == SIZE_MAX &&
                       str_find(mender->source->text, token) == span.start;
        if (!is_keyword && (is_lone || str_contains(str_from(message), token)))
            respell(mender, span, token);
        return;
    }
    attempt(mender, span, str_from(""), PRIOR_STRAY, "drop a stray token");
    for (size_t i = 0; i < COUNT(confused); i += 2)
        if (str_is(token, confused[i]))
            attempt(mender, span, str_from(confused[i + 1]), PRIOR_MISTAKEN, "replace a token");
}

static void reindent(Mender *mender, long line) {
    enum { NEIGHBOURS = 6 };
    Str text = mender->source->text;
    size_t start = source_line_span(mender->source, line).start;
    Span indent = {start - line_indent(text, start).len, start};
    for (long other = MAX(line - NEIGHBOURS, 1); other <= line + 1; other++) {
        Str like = line_indent(text, source_line_span(mender->source, other).start);
        double prior = PRIOR_INDENTED / (double)MAX(line - other, 1);
        attempt(mender, indent, like, prior, "change a line's indentation");
        if (other == line - 1)
            attempt(
                mender, indent,
                str_from(str_format(mender->arena, "%.*s%s", STR_ARGS(like), str_starts(like, "\t") ? "\t" : "    ")),
                prior, "change a line's indentation");
    }
}

static bool starts_comment(const Mender *mender, Str rest) {
    if (has_clauses(mender))
        return str_starts(rest, "%") || str_starts(rest, "/*");
    return str_starts(rest, "//") || str_starts(rest, "/*") || str_starts(rest, "# ");
}

static void mend_line(Mender *mender, long line) {
    Str text = mender->source->text;
    Span span = source_line_span(mender->source, line);
    StrList tokens = tokens_of(mender->arena, str_slice(text, span.start, MIN(span.end, span.start + MOST_LINE_BYTES)));
    size_t end = span.start;
    for (const Str *token = tokens.items; token < tokens.items + tokens.count; token++) {
        size_t at = (size_t)(token->data - text.data);
        if (starts_comment(mender, str_skip(text, at)))
            break;
        if (isspace((unsigned char)token->data[0]))
            continue;
        insert_tokens(mender, end, WITHIN_LINE);
        if (at > end)
            insert_tokens(mender, at, WITHIN_LINE / 2);
        end = at + token->len;
        change_token(mender, (Span){at, end}, *token);
    }
    insert_tokens(mender, end, 1);
    if (!has_clauses(mender) && !has_braces(mender))
        reindent(mender, line);
}

static void mend_lines_up_to(Mender *mender, long line, double weight) {
    mender->weight = weight;
    for (int done = 0; line > 0 && done <= LINES_BEFORE; line--) {
        Span span = source_line_span(mender->source, line);
        if (span.start == span.end)
            continue;
        mend_line(mender, line);
        mender->weight *= A_LINE_BACK;
        done++;
    }
}

/* A brace that is missing shows only at the end of the file. The indentation says where it belongs. */
static void close_blocks(Mender *mender) {
    const SourceFile *source = mender->source;
    LIST(Str) open = {0};
    for (long line = 1; line <= (long)source->line_starts.count + 1; line++) {
        Span span = source_line_span(source, line);
        Str code = str_trim(str_slice(source->text, span.start, span.end));
        bool is_past_end = line > (long)source->line_starts.count;
        Str indent = is_past_end ? str_from("") : line_indent(source->text, span.start);
        if ((!code.len && !is_past_end) || str_starts(code, "#"))
            continue;
        while (open.count && indent.len <= open.items[open.count - 1].len) {
            Str outer = open.items[--open.count];
            size_t at = span.start - indent.len;
            if (str_starts(code, "}") && indent.len == outer.len)
                break;
            attempt(mender, (Span){at, at},
                    str_from(str_format(mender->arena, "%.*s}%s", STR_ARGS(outer), line_end_near(source->text, 0))),
                    PRIOR_MISSING, "close a block");
        }
        if (str_ends(code, "{"))
            LIST_PUSH(mender->arena, &open, indent);
    }
}

static void add_clause_slips(Mender *mender, long line) {
    Slips slips = clauses_syntax_slips(mender->arena, mender->task->language->idioms, mender->source, line);
    mender->weight = 1;
    for (const ClauseSlip *slip = slips.items; slip < slips.items + slips.count; slip++)
        attempt(mender, slip->edit.span, slip->edit.text, slip->prior, slip->summary);
}

static void gather_words(Mender *mender) {
    Map seen = {0};
    for (const char *const *keyword = mender->task->language->idioms->keywords; *keyword; keyword++)
        LIST_PUSH(mender->arena, &mender->words, str_from(*keyword));
    for (const Node *node = mender->source->root; node < node_end(mender->source->root); node++) {
        void **slot = node->kind == NODE_NAME ? map_slot(mender->arena, &seen, node->text) : NULL;
        if (slot && !*slot)
            LIST_PUSH(mender->arena, &mender->words, node->text);
        if (slot)
            *slot = mender;
    }
}

static int likeliest_first(const void *left, const void *right) {
    const Attempt *a = left;
    const Attempt *b = right;
    return a->prior != b->prior ? ORDER(b->prior, a->prior) : ORDER(b->edit.span.start, a->edit.span.start);
}

/* An edit that only keeps the parser as content as it was is as good as any, if the parser saw nothing amiss. */
static double parser_verdict(const Mender *mender, const Patch *patch, size_t errors_before) {
    Arena scratch = {0};
    size_t errors = tree_count_errors(mender->task->shelf->grammar, patch_after(&scratch, patch->items));
    arena_release(&scratch);
    return errors < errors_before || errors == 0 ? 1 : NO_BETTER;
}

static void offer_attempts(Mender *mender, Arena *keep, Candidates *out) {
    const SourceFile *source = mender->source;
    size_t errors = tree_count_errors(mender->task->shelf->grammar, source->text);
    LIST_SORT(&mender->attempts, likeliest_first);
    for (size_t i = 0; i < mender->attempts.count; i++) {
        Attempt *each = &mender->attempts.items[i];
        if (str_equal(each->edit.text, str_slice(source->text, each->edit.span.start, each->edit.span.end)))
            continue;
        FilePatch part = {.file = source->name, .before = source->text};
        LIST_PUSH(keep, &part.edits, (Edit){each->edit.span, str_copy(keep, each->edit.text)});
        Candidate candidate = {.family = "syntax", .summary = each->summary, .prior = each->prior};
        candidate.mistake = "the code is not well formed: something is missing, stray or misspelt";
        LIST_PUSH(keep, &candidate.patch, part);
        candidate.prior *=
            i * source->text.len < MOST_PARSED_BYTES ? parser_verdict(mender, &candidate.patch, errors) : NO_BETTER;
        LIST_PUSH(keep, out, candidate);
    }
}

void syntax_propose(Arena *arena, const Task *task, Candidates *out) {
    const Diagnostic *first = &task->evidence->diagnostics.items[0];
    const SourceFile *source = shelf_get(task->shelf, first->file);
    if (!source)
        return;
    Arena scratch = {0};
    Mender mender = {.arena = &scratch, .task = task, .source = source};
    long line = MIN(first->line, (long)source->line_starts.count);
    mender.blamed = line_start(source->text, source_line_span(source, line).start) + (size_t)MAX(first->column - 1, 0);
    gather_words(&mender);
    if (has_clauses(&mender))
        add_clause_slips(&mender, line);
    mend_lines_up_to(&mender, line, 1);
    size_t seen = 0;
    for (const Node *node = source->root; node < node_end(source->root) && seen < MOST_PARSER_ERRORS; node++) {
        long own = node->kind == NODE_ERROR ? source_line_at(source, node->span.end) : line;
        if (own < line - LINES_BEFORE || own > line) {
            mend_lines_up_to(&mender, own, A_LINE_BACK / 2);
            seen++;
        }
    }
    mender.weight = 1;
    if (has_braces(&mender))
        close_blocks(&mender);
    offer_attempts(&mender, arena, out);
    arena_release(&scratch);
}
