/* consulting.h: the model's part in a search. Its patches are judged and ranked as any others are. */
#pragma once

#include "repair/ledger.h"

/* Its patches and its opinion. Afterwards nothing waits for it. */
bool consulting_mend(Ledger *ledger, Error *err);
/* Where it thinks the fault is, fused into the suspects. It is asked only once, and not at all without a model. */
void consulting_locate(Ledger *ledger);
