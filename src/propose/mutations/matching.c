#include "propose/mutations/matching.h"

#include <ctype.h>
#include <string.h>

#include "propose/mutations/scope.h"
#include "propose/mutations/types.h"
#include "propose/mutations/writing.h"

typedef struct {
    const Spot *spot;
    const Node *whole;
    const Node *holes[MOST_HOLES];
} Match;

static bool match_from(Match *match, const char *pattern, size_t at);

/* A hole takes any one node that begins here, the largest first. */
static bool match_hole(Match *match, const char *pattern, size_t at) {
    const Node **hole = &match->holes[pattern[1] - '1'];
    const Node *earlier = *hole;
    for (const Node *node = match->whole + 1; node < node_end(match->whole) && node->span.start <= at; node++) {
        if (node->span.start != at || node->role == ROLE_OPERATOR || node->role == ROLE_ARGUMENTS ||
            node->kind == NODE_SLICE || node->kind == NODE_KEYWORD ||
            (earlier && !str_equal(earlier->text, node->text)))
            continue;
        *hole = node;
        if (match_from(match, pattern + 2, node->span.end))
            return true;
    }
    *hole = earlier;
    return false;
}

static bool match_from(Match *match, const char *pattern, size_t at) {
    const char *text = match->spot->source->text.data;
    size_t end = match->whole->span.end;
    for (;; pattern++, at++) {
        pattern += strspn(pattern, " ");
        while (at < end && isspace((unsigned char)text[at]))
            at++;
        if (!*pattern || at == end)
            return !*pattern && at == end;
        if (*pattern == '$')
            return match_hole(match, pattern, at);
        if (*pattern != text[at])
            return false;
    }
}

double match_pattern(const Spot *spot, const Node *node, const char *pattern, const char *letters,
                     Term holes[MOST_HOLES]) {
    Match match = {.spot = spot, .whole = node};
    bool wraps = strcmp(pattern, "$1") == 0;
    if (wraps)
        match.holes[0] = node;
    if (wraps ? !scope_is_value(node) || is_literal(node) || node->kind == NODE_GROUP
              : !match_from(&match, pattern, node->span.start))
        return 0;
    double fit = 1;
    for (size_t i = 0; i < MOST_HOLES; i++) {
        if (!match.holes[i])
            continue;
        holes[i] = term_of(spot, match.holes[i]);
        fit *= match.holes[i]->kind == NODE_TYPE ? letters[i] == 'y'
                                                 : type_fit_hole(spot, letters[i], holes[0].type, &holes[i]);
    }
    return fit;
}
