/* room.h: memory that each step of training uses again. An arena's would be fresh each time, and so slow to touch. */
#pragma once

#include "base/arena.h"
#include "nn/matrix.h"

/* A zeroed one is empty. Release its arena at the end. It is for one thread. */
typedef struct {
    Arena arena;
    char *bytes;
    size_t used, capacity;
} Room;

/* What these give is not cleared, and is good until the next room_clear. */
void *room_take(Room *room, size_t count, size_t size);
Matrix room_matrix(Room *room, size_t rows, size_t columns);
Matrix room_zeros(Room *room, size_t rows, size_t columns);
void room_clear(Room *room);
