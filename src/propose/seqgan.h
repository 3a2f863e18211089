/* seqgan.h: lines from the writer that `darn train` made. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_seqgan;
