/* A column's or a table's name as SQL takes it. */
#ifndef DATA_STREAM_SQL_NAME_H
#define DATA_STREAM_SQL_NAME_H

#include "base/buf.h"

/* In double quotes, whatever it is. */
void sql_add_quoted_name(Buf *out, Str name);
/* The same, but bare if `query` reads it so: for showing. */
void sql_add_name(Buf *out, Str name);

#endif
