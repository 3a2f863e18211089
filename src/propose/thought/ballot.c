/* For a bug report, where nothing may be able to tell a right patch: many samples, and a vote. Too narrow a view can
 * hide the fix and too wide a one can bury it, so the model is shown three. */
#include "model/consult.h"
#include "propose/thought/thinking.h"
#include "source/nodes.h"

#include <ctype.h>

typedef struct {
    Candidate candidate;
    Str shape;
    size_t votes;
} Nominee;
typedef LIST(Nominee) Nominees;

/* What stands between a node's children: keywords and punctuation, without blanks and comments. */
static void add_gap(Buf *shape, Str gap) {
    static const char *const comments[] = {"#", "//", "/*", "%"};
    while (gap.len) {
        Str line = str_cut(&gap, '\n');
        for (size_t i = 0; i < COUNT(comments); i++)
            line.len = MIN(line.len, str_find(line, str_from(comments[i])));
        for (size_t i = 0; i < line.len; i++)
            if (!isspace((unsigned char)line.data[i]))
                buf_add_char(shape, line.data[i]);
    }
}

static void add_node(Buf *shape, Str text, const Node *node) {
    size_t depth = 0;
    for (const Node *above = node->parent; above; above = above->parent)
        depth += above->kind != NODE_GROUP;
    buf_format(shape, "\n%zu %d ", depth, node->kind);
    if ((node->size == 1 && node->kind != NODE_ARGUMENTS) || node->kind == NODE_STRING) {
        buf_add(shape, node->text);
        return;
    }
    size_t start = node->span.start;
    for (const Node *child = node_first(node); child; child = node_next(child)) {
        add_gap(shape, str_slice(text, start, child->span.start));
        buf_add_text(shape, is_docstring(child) ? "" : "_");
        start = child->span.end;
    }
    add_gap(shape, str_slice(text, start, node->span.end));
}

/* Equal for texts that differ only in layout, comments, docstrings and needless parentheses. */
static void add_shape(Buf *shape, const Grammar *grammar, Str text) {
    const Node *root = tree_parse(shape->arena, grammar, text);
    for (const Node *node = root; node < node_end(root); node = is_docstring(node) ? node_end(node) : node + 1)
        if (node->kind != NODE_GROUP && !is_docstring(node))
            add_node(shape, text, node);
}

static Str shape_of(const Thinking *thinking, const Patch *patch) {
    Arena scratch = {0};
    Buf shape = {.arena = &scratch};
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        buf_format(&shape, "%s\n", part->file);
        add_shape(&shape, thinking->task->shelf->grammar, patch_after(&scratch, part));
    }
    Str kept = str_copy(thinking->arena, buf_str(&shape));
    arena_release(&scratch);
    return kept;
}

static void vote_for(const Thinking *thinking, const Candidate *candidate, Nominees *nominees) {
    Str shape = shape_of(thinking, &candidate->patch);
    for (Nominee *known = nominees->items; known < nominees->items + nominees->count; known++) {
        if (!str_equal(known->shape, shape))
            continue;
        known->votes++;
        if (patch_size(&candidate->patch) < patch_size(&known->candidate.patch))
            known->candidate = *candidate;
        return;
    }
    LIST_PUSH(thinking->arena, nominees, (Nominee){*candidate, shape, 1});
}

static Candidates hold_ballot(Thinking *thinking) {
    static const Width widths[] = {WIDTH_USUAL, WIDTH_LINES, WIDTH_FILE};
    Nominees nominees = {0};
    size_t cast = 0;
    for (size_t i = 0; i < COUNT(widths); i++) {
        Question question = {
            .prompt = "direct", .samples = (size_t)thinking->task->model->settings->samples, .width = widths[i]};
        Answers answers = consult(thinking->task, thinking->suspects, &question);
        cast += answers.texts.count;
        Candidate candidate;
        for (size_t j = 0; j < answers.texts.count; j++)
            if (candidate_from_reply(thinking, &answers, j, &candidate))
                vote_for(thinking, &candidate, &nominees);
    }
    size_t most = 1;
    for (size_t i = 0; i < nominees.count; i++)
        most = MAX(most, nominees.items[i].votes);
    Candidates candidates = {0};
    for (Nominee *each = nominees.items; each < nominees.items + nominees.count; each++) {
        each->candidate.prior *= (double)each->votes / (double)most;
        each->candidate.family = "model vote";
        each->candidate.summary =
            str_format(thinking->arena, "the model's patch, in %zu of its %zu samples", each->votes, cast);
        LIST_PUSH(thinking->arena, &candidates, each->candidate);
    }
    return candidates;
}

void think_widely(Thinking *thinking, Candidates *out) {
    BugReport *report = thinking->task->report;
    if (!report->has_ballot)
        report->ballot = hold_ballot(thinking);
    report->has_ballot = true;
    for (size_t i = 0; i < report->ballot.count; i++)
        LIST_PUSH(thinking->arena, out, report->ballot.items[i]);
}
