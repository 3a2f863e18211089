/* exchanges.h: a record's transcript, to and from its rows. Failures are left in the Database. */
#pragma once

#include "store/database.h"
#include "store/record.h"

/* It takes the place of the one from the last time that the crash was seen. */
void exchanges_write(Database *database, const Record *record);
Transcript exchanges_read(Arena *arena, Database *database, int64_t id);
