/* What a series of SQL migrations says of one table or column. Migrations run in the order of their paths, with numbers
 * compared by value. */
#ifndef CODE_MIGRATIONS_H
#define CODE_MIGRATIONS_H

#include "code/corpus/node.h"

/* For vec_sort, of Nodes. */
int migrations_compare(const void *left, const void *right);

/* Without a schema that goes without saying: "users.email" for "public.users.email". */
Str migrations_plain_name(Str name);

/* All the statements that define or change the same table, view or routine as this one, in order. Those under a former
 * name are among them. The product's are kept apart from those of tests and examples. */
Nodes migrations_of_table(Node statement);

/* The same for one column of that table. A statement is there as a whole when it ends the column without naming it: it
 * drops the table, or creates it again without the column. */
Nodes migrations_of_column(Arena *arena, const Nodes *table, Str name);

/* For each of `statements`, whether a later one of the same series defines it again. */
bool *migrations_superseded(Arena *arena, const Nodes *statements);

#endif
