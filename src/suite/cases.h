/* cases.h: a folder of inputs with the outputs that they should give. */
#pragma once

#include "base/map.h"
#include "parts/runner.h"

#include <regex.h>

typedef struct {
    const char *name, *input_path, *expected_path;
    Str input, expected;
} Case;

/* What --compare may say: "exact", "blanks", "match:" and a pattern, or else a command. */
typedef enum { COMPARE_EXACT, COMPARE_BLANKS, COMPARE_MATCHES, COMPARE_COMMAND } Comparison;

typedef struct {
    Case *items;
    size_t count, capacity;
    Comparison comparison;
    regex_t pattern;
    const char *command;
} Cases;

/* `compare` may be NULL. */
bool cases_read(Arena *arena, const char *folder, const char *compare, Cases *out, Error *err);
void cases_close(Cases *cases);

/* The part of an output that is compared. */
Str cases_essence(Arena *arena, const Cases *cases, Str output);

typedef struct {
    const Cases *cases;
    const Lane *lane;
    Arena *arena; /* for `answers` */
    Map *answers; /* of the user's command */
} Grader;
bool cases_grade(const Grader *grader, const Case *own, const Fed *fed, TestResult *out, Error *err);
/* Whether the output must be exact, and ends its last line where the expected one does not. Editors often drop that. */
bool cases_lacks_line_end(const Cases *cases, const Case *own, const Fed *fed);
/* How a case that failed did so. */
const char *cases_difference(Arena *arena, const Cases *cases, const Case *own, const Fed *fed);
