#include "store/record.h"

const char *const outcome_names[OUTCOME_COUNT] = {"declined", "suggested", "healed"};
