#include "nn/sequences.h"

Sequences sequences_new(Arena *arena, size_t count, size_t length) {
    return (Sequences){count, length, ARENA_NEW(arena, Symbol, count * length), NULL};
}

Sequences sequences_part(Sequences all, size_t first, size_t count) {
    return (Sequences){count, all.length, sequence_at(all, first), all.subjects ? all.subjects + first : NULL};
}

Symbol *sequence_at(Sequences all, size_t index) {
    return all.symbols + index * all.length;
}
