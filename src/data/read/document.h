/* A data file as one JSON value, spelled as data/read/spelling.h says, with what it takes to write the file again.
 *
 * JSON Lines is an array. CSV and TSV are an array of objects whose values are strings, in which:
 *   - each object is a JSON_ROW, which halves the tape: see data/read/members.h;
 *   - a row that is not as wide as the header, such as a blank line, is an array of its cells;
 *   - a bare empty cell is null in a file that also has quoted empty cells, and "" in any other;
 *   - the keys are "1", "2", "3" in a file that has no header;
 *   - rows above the header make the value {"above_header": [ROWS], "rows": [ROWS]}. */
#ifndef DATA_DOCUMENT_H
#define DATA_DOCUMENT_H

#include "base/json/json.h"
#include "data/read/dialect.h"

#define GRID_ABOVE "above_header"
#define GRID_ROWS "rows"

/* A delimited file can make several nodes of each byte. */
enum { DOCUMENT_BYTES_MAX = LIMIT_JSON_BYTES / 8 };

typedef struct {
    Dialect dialect;
    Str text; /* the file as UTF-8, without a byte order mark */
    JsonTape tape;
    StrList notes; /* what is unusual about the file */
    bool declined; /* the file is sound, but the value does not hold all of it; a note says why */
} Document;

static inline const Json *document_root(const Document *document) { return document->tape.nodes; }
/* The array that holds a delimited file's rows; the root for any other. */
const Json *document_rows(const Document *document);

/* Releases `holder`, the arena of a parsed document's text, if the tape does not point into that text. */
void document_drop_text(Document *document, Arena *holder);
void document_free(Document *document);

/* Fills `err` with "NAME:LINE:COLUMN: problem" for a byte of `text`, and yields false. */
bool document_error(Str name, Str text, size_t at, const char *problem, Error *err);

#endif
