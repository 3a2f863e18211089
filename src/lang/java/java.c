#include "lang/java/java.h"

const Language lang_java = {
    .name = "java",
    .tools = {(const char *const[]){"javac", "-version", NULL}, "11", "a JDK", "default-jdk-headless"},
    .extensions = (const char *const[]){".java", NULL},
    .grammar = &java_grammar,
    .spelling = &java_spelling,
    .idioms = &java_idioms,
    .furnish = java_furnish_for_gradle,
    .runner = &java_runner,
    .example = java_example,
    .example_form = "a Java class that has a main method and uses assert",
};
