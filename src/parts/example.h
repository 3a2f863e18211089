/* example.h: code from a bug report or from a model, made into a program that can be run. */
#pragma once

#include "source/project.h"

typedef struct {
    Str label; /* the language that its fence names; may be empty */
    Str text;
} CodeBlock;
typedef LIST(CodeBlock) CodeBlocks;

/* It is run in the root of a copy of the project. */
typedef struct {
    Str code;          /* for a person */
    SourceTexts files; /* to add to the copy */
    const char *build; /* a shell command, or NULL */
    Strings command;
} Example;

/* Named as a test is, so that it is never patched. */
#define EXAMPLE_STEM "test_darn_example"

/* Whether its label is empty, says that it is plain text, or is one of `labels`, which end with NULL. */
bool block_may_be(const CodeBlock *block, const char *const *labels);
