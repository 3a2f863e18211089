/* borrowing.h: code from elsewhere in the project, or from the corpus, as an ingredient. */
#pragma once

#include "propose/mutations/spot.h"

/* Adds a file's statements, tests and habits to the pantry, unless they are there. */
void borrowing_stock(Pantry *pantry, const SourceFile *source);
void borrowing_stock_corpus(Pantry *pantry);
