#include "table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 14 };

static TableRow *row_for(const Table *table, const void *address) {
    size_t at = ((uintptr_t)address * 0x9E3779B97F4A7C15U >> 32) & table->mask;
    while (table->rows[at].address && table->rows[at].address != address)
        at = (at + 1) & table->mask;
    return &table->rows[at];
}

static void grow(Table *table) {
    size_t old_capacity = table->rows ? table->mask + 1 : 0;
    size_t capacity = old_capacity ? old_capacity * 2 : FIRST_CAPACITY;
    Table larger = {.rows = calloc(capacity, sizeof(TableRow)), .count = table->count, .mask = capacity - 1};
    if (!larger.rows)
        abort();
    for (size_t i = 0; i < old_capacity; i++)
        if (table->rows[i].address)
            *row_for(&larger, table->rows[i].address) = table->rows[i];
    free(table->rows);
    *table = larger;
}

uint32_t *table_slot(Table *table, const void *address) {
    if (!table->rows || table->count * 2 > table->mask)
        grow(table);
    TableRow *row = row_for(table, address);
    table->count += !row->address;
    row->address = address;
    return &row->value;
}
