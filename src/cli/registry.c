#include "cli/registry.h"

#include "lang/python/python.h"
#include "locate/stack.h"
#include "propose/given.h"
#include "propose/templates.h"

static const Language *languages[] = {&lang_python};
static const Locator *locators[] = {&locator_stack};
static const Generator *generators[] = {&generator_given, &generator_templates};

const Parts *registry_parts(void) {
    static const Parts parts = {
        .languages = {.items = languages, .count = COUNT(languages)},
        .locators = {.items = locators, .count = COUNT(locators)},
        .generators = {.items = generators, .count = COUNT(generators)},
    };
    return &parts;
}

const char *registry_given_generator(void) {
    return generator_given.name;
}
