/* A data file's bytes as a Document, and back, whatever its kind. */
#ifndef DATA_DOCUMENT_IO_H
#define DATA_DOCUMENT_IO_H

#include "data/read/document.h"

/* The choices of --format where a file is read whole. */
#define DOCUMENT_FORMATS "csv tsv json jsonl"

/* What bytes should be read as: by `format` unless that is empty, else by `name`, else by how they start. NULL for all
 * that is not JSON or a table in plain text. `is_whole` says that no more bytes follow. */
const Kind *document_kind(Str format, Str name, Str bytes, bool is_whole);

/* Decodes a file's bytes. Takes UTF-8, UTF-16, and a delimited file that looks like Windows-1252. Any other
 * guess would not be lossless, and fails. */
bool document_decode(Arena *arena, const Kind *kind, Str name, Str bytes, Document *out, Error *err);
/* Whether bytes that are not UTF-8 are taken to be Windows-1252. */
bool document_looks_western(Str bytes);
/* Parses a decoded document. Errors read "NAME:LINE:COLUMN: cause". Call document_free after it, even if it fails. */
bool document_parse(Arena *arena, Str name, Document *document, Error *err);
/* The same, and it also takes JSON values that follow one another but are not a value to a line. */
bool document_parse_any(Arena *arena, Str name, Document *document, Error *err);
/* Parses the value itself from JSON, whatever the dialect. The same rules hold. */
bool document_parse_value(Arena *arena, Str name, Document *document, Error *err);

/* Appends the data in its own kind of file, as UTF-8 with LF line ends. False when the value does not fit the kind. */
bool document_write(const Document *document, Buf *out);

#endif
