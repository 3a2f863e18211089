/* scene.h: the frames and the choices of a held record, to and from their rows. Failures are left in the Database. */
#pragma once

#include "store/database.h"
#include "store/record.h"

/* Both go by the record's id. */
void scene_write(Database *database, const Record *record);
void scene_read(Arena *arena, Database *database, Record *record);
