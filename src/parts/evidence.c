#include "parts/evidence.h"

#include <string.h>

bool evidence_has(const Evidence *evidence, unsigned needs) {
    unsigned present = 0;
    if (evidence->exception)
        present |= EVIDENCE_EXCEPTION;
    if (evidence->frames.count)
        present |= EVIDENCE_FRAMES;
    if (evidence->sources.count)
        present |= EVIDENCE_SOURCES;
    if (evidence->spectrum.lines.count)
        present |= EVIDENCE_SPECTRUM;
    if (evidence->diagnostics.count)
        present |= EVIDENCE_DIAGNOSTICS;
    if (evidence->exception || evidence->failures.count)
        present |= EVIDENCE_FAILURE;
    return (needs & ~present) == 0;
}

bool exception_is(const Exception *exception, const char *type) {
    return strcmp(exception->type, type) == 0 || strings_contain(&exception->bases, type);
}
