/* Goes before each file that darn has changed. It includes nothing, since the file may yet define feature macros. */
#ifndef DARN_PRELUDE
#define DARN_PRELUDE

/* Null where darn's library is not loaded; the code then runs as the original. */
extern long *darn_attach(void) __attribute__((weak));
static long *darn_state;

__attribute__((constructor(101))) static void darn_start(void) {
    if (darn_attach)
        darn_state = darn_attach();
}

#define DARN_IS(variant) (darn_state && darn_state[0] == (variant))
#define DARN_TICK (darn_state && --darn_state[1] < 0 ? __builtin_trap() : (void)0)
#define DARN_HIT(probe)                                                                                                \
    (darn_state ? (void)(darn_state[2] = (probe) + 1, ((char *)(darn_state + 8))[probe] = 1) : (void)0)

/* An endless loop runs out of fuel long before a clock could tell. */
/* clang-format off */
#define while(...) while (DARN_TICK, (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (DARN_TICK, 0) {} else
/* clang-format on */

#endif
