/* java.h: Java 11 and later, with JUnit 4 or 5. */
#pragma once

#include "parts/language.h"

extern const Language lang_java;

/* The rest is for the files of this folder. */
extern const Grammar java_grammar;
extern const Spelling java_spelling;
extern const Idioms java_idioms;
extern const Runner java_runner;
bool java_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out);

/* Gives a tree the shape that the other languages' have. */
const Node *java_reshape(Arena *arena, Node *root);
/* As Runner's. */
long java_count_tests(const TestPlan *plan, Str output);
/* Whether the command is `java` itself, and no script or build tool. */
bool java_is_direct(const TestPlan *plan);
Strings java_furnish_for_gradle(Arena *arena, const Lane *lane);
