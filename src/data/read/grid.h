/* CSV and TSV files as documents, and back. data/read/document.h gives the form of the value. */
#ifndef DATA_GRID_H
#define DATA_GRID_H

#include "data/read/document.h"

/* Fills the document's tape, dialect and notes from its text. */
bool grid_read(Arena *arena, Str name, Document *document, Error *err);
bool grid_write(const Document *document, Buf *out);

#endif
