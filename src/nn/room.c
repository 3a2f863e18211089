#include "nn/room.h"

#include <string.h>

enum { ALIGNMENT = 64 };

/* A larger block takes over, so that after a step or two one holds all. */
void *room_take(Room *room, size_t count, size_t size) {
    size_t needed = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!room->bytes || room->used + needed > room->capacity) {
        room->capacity = 2 * (room->capacity + needed);
        room->bytes = arena_alloc(&room->arena, room->capacity, 1);
        room->used = 0;
    }
    room->used += needed;
    return room->bytes + room->used - needed;
}

Matrix room_matrix(Room *room, size_t rows, size_t columns) {
    return matrix_of(room_take(room, rows * columns, sizeof(float)), rows, columns);
}

Matrix room_zeros(Room *room, size_t rows, size_t columns) {
    Matrix matrix = room_matrix(room, rows, columns);
    memset(matrix.values, 0, rows * columns * sizeof(float));
    return matrix;
}

void room_clear(Room *room) {
    room->used = 0;
}
