/* minimise.h: taking from a patch the edits that it does not need. */
#pragma once

#include "repair/ledger.h"

/* If a part of a compound patch passes too, that part joins the trials and this one is refused. */
bool minimise(Ledger *ledger, Trial *trial, Error *err);
