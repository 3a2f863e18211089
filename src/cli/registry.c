#include "cli/registry.h"

#include "lang/c/c.h"
#include "lang/java/java.h"
#include "lang/prolog/prolog.h"
#include "lang/python/python.h"
#include "locate/diagnostics.h"
#include "locate/mutation.h"
#include "locate/reasoning.h"
#include "locate/report.h"
#include "locate/sources.h"
#include "locate/spectrum.h"
#include "locate/stack.h"
#include "propose/agent.h"
#include "propose/baselines.h"
#include "propose/genetic.h"
#include "propose/given.h"
#include "propose/seqgan.h"
#include "propose/templates.h"
#include "propose/thought.h"

static const Language *languages[] = {&lang_python, &lang_c, &lang_java, &lang_prolog};
static const Locator *locators[] = {&locator_patches,   &locator_metallaxis, &locator_muse,  &locator_ochiai,
                                    &locator_tarantula, &locator_dstar,      &locator_stack, &locator_diagnostics,
                                    &locator_sources,   &locator_report,     &locator_model};
static const Generator *generators[] = {&generator_given,  &generator_templates, &generator_genetic,
                                        &generator_seqgan, &generator_disabling, &generator_conditions,
                                        &generator_model,  &generator_agent};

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

const Language *registry_live_language(void) {
    const Language **language = registry_parts()->languages.items;
    while (!(*language)->live)
        language++;
    return *language;
}
