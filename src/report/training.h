/* training.h: how a training ended, as text and as JSON. */
#pragma once

#include "learn/training.h"

#include <jansson.h>

void report_training(Buf *page, const Training *training);
json_t *report_json_training(Arena *arena, const Training *training);
