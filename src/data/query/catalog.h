/* The files of a query, and which table a name in its SQL means. A table is opened only when it is named.
 *
 * A file goes by its own name, by that name without its extension and with _ for any mark, and as `data` when it is the
 * only one. A sheet or a path inside a file goes by its own name, alone or after the file's and a dot. */
#ifndef DATA_QUERY_CATALOG_H
#define DATA_QUERY_CATALOG_H

#include "data/query/table.h"

typedef struct {
    DataFile file;
    Str stem;
} NamedFile;

/* Fill in the first four. */
typedef struct {
    Arena *arena;
    const Statement *statement;
    const Corrections *corrections;
    Str part; /* the path or sheet that the user gave, or empty */
    VEC(NamedFile *) files;
    Tables tables;
} TableCatalog;

/* `path` is empty for standard input. */
bool table_catalog_add_file(TableCatalog *catalog, Str path, Str format, Onlooker onlooker, Error *err);
/* Adds it to `tables`, with its start surveyed. */
bool table_catalog_open(TableCatalog *catalog, Str name, Table **out, Error *err);
void table_catalog_close(TableCatalog *catalog);

#endif
