/* script.h: what the writer writes. A *script* goes along a line: each symbol keeps its next token, drops it, or adds
 * one, and a last KEEP ends it. So copying is free, and all that is learnt goes into the change. */
#pragma once

#include "learn/subject.h"
#include "nn/conditioning.h"

enum { MOST_SCRIPT_SYMBOLS = MOST_LINE_TOKENS + 16 };

/* Its subjects are Subjects. The critic has three symbols for each of the writer's: kept, dropped and added. */
extern const Conditioning script_conditioning;
enum { SHOWN_SYMBOLS = 3 * MOST_SYMBOLS };

/* The shortest that makes the right words of the wrong. 0 if it needs a word that cannot be written, or is too long. */
size_t script_for(const Subject *subject, const Slip *slip, Symbol script[MOST_SCRIPT_SYMBOLS]);
