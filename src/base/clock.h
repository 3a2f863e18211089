/* clock.h: time, in milliseconds. */
#pragma once

#include <stdint.h>

#define CLOCK_NEVER INT64_MAX

/* From an arbitrary start, and never going back: for deadlines. */
int64_t clock_now_ms(void);
/* The same, with fractions. */
double clock_precise_ms(void);
/* Since 1970: for records. */
int64_t clock_wall_ms(void);
/* The time until a deadline, as poll() takes it: 0 once it has passed, and -1 for CLOCK_NEVER. */
int clock_left_ms(int64_t deadline);
