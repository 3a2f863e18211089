/* language.h: what darn needs to know about a programming language. */
#pragma once

#include "parts/example.h"
#include "parts/idioms.h"
#include "parts/runner.h"
#include "parts/spelling.h"
#include "source/project.h"
#include "source/tree.h"

/* How a language's runtime gets into a program. `runtimes` is the folder that holds them all. */
typedef struct {
    /* Why this command would run without the runtime, or NULL. */
    const char *(*obstacle)(Arena *arena, const Project *project, const char *const *command);
    /* Sets the environment so that programs started from now on load the runtime. */
    bool (*attach)(Arena *arena, const char *runtimes, Error *err);
    /* What a change adds that could reach beyond the program, or hide its errors, as "a use of os.system"; or NULL. */
    const char *(*alarm)(Arena *arena, const SourceFile *before, const SourceFile *after);
    /* The same for `darn trace`, as variables for one command. `setting` is the value of RECORDING_VARIABLE. */
    bool (*trace)(Arena *arena, const char *runtimes, const char *setting, Strings *out, Error *err);
    const char *interpreter; /* the usual command */
    const char *selftest;    /* a program under `runtimes` that prints what works */
} LiveSupport;

/* What must be installed to repair a language. */
typedef struct {
    const char *const *version_command; /* the first number that it prints is the version */
    const char *least_version;
    const char *name, *package; /* the second is Debian's */
} Toolchain;

typedef struct {
    const char *name;
    Toolchain tools;
    const char *const *extensions; /* with their dots, then NULL */
    const char *test_extension;    /* one that only its tests have; or NULL */
    bool (*recognises)(Str text);  /* where another language has the same extension; or NULL */
    const Grammar *grammar;
    /* For a grammar that depends on the project, in place of that one; or NULL. It must start nothing until it reads.
     */
    const Grammar *(*open_grammar)(Arena *arena, const TestPlan *plan);
    /* What a unit is part of, where that is not a dotted path; or NULL. */
    const char *(*element)(Arena *arena, const Node *unit);
    const Spelling *spelling;
    const Idioms *idioms;
    const Runner *runner;
    const char
        *compiled_copies; /* a glob, beside a source whose stem is %s, for what must go when it changes; or NULL */
    /* Makes in a lane what a build tool must write outside the project, and gives the variables that say so; or NULL.
     */
    Strings (*furnish)(Arena *arena, const Lane *lane);
    /* Makes a program of the blocks that are in this language; false if none is. One that `is_test` fails unless all
     * that it asks is true. */
    bool (*example)(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out);
    const char *example_form; /* of such a test, for a model */
    const LiveSupport *live;  /* NULL if its programs cannot be repaired as they run */
} Language;
typedef LIST(const Language *) Languages;

bool language_has_file(const Language *language, const char *file);
/* Whether what such a file holds could be its source. */
bool language_has_text(const Language *language, Str text);
/* It borrows the plan, and is closed with grammar_close. */
const Grammar *language_grammar(Arena *arena, const Language *language, const TestPlan *plan);
/* The name of the class, function, global or predicate that a unit is part of; empty if there is none. */
const char *language_element(Arena *arena, const Language *language, const Node *unit);
