/* Finds the columns whose value is better said once: for the whole table, or for each run of rows that share it. */
#ifndef DATA_ENCODINGS_TABLE_SHARING_H
#define DATA_ENCODINGS_TABLE_SHARING_H

#include "data/encodings/records.h"
#include "tokens/count.h"

typedef enum { ROLE_CELL, ROLE_ALL_ROWS, ROLE_RUN } Role;

typedef struct {
    Role *roles;      /* for each column; at least one is ROLE_CELL */
    bool *starts_run; /* for each row; NULL when no column is ROLE_RUN */
} Sharing;

/* Also gives each row that is no record the cells of a neighbour, so that it breaks no run. */
Sharing sharing_plan(Arena *arena, Records *records, TokenCounter *counter);

#endif
