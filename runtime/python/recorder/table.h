/* table.h: numbers by address. A zeroed Table is empty, and every address has 0 at first. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *address;
    uint32_t value;
} TableRow;

typedef struct {
    TableRow *rows;
    size_t count, mask;
} Table;

/* Good until the next address is added. */
uint32_t *table_slot(Table *table, const void *address);
