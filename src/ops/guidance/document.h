/* A report as sections of notes and tables, written once and then laid out as text, Markdown or HTML. All that is in
 * it is plain text: each layout does its own escaping. Everything lives in the arena. */
#ifndef OPS_GUIDANCE_DOCUMENT_H
#define OPS_GUIDANCE_DOCUMENT_H

#include "base/buf.h"
#include "guidance/bench/statistics.h"

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD } Tone;

typedef struct {
    Str title;
    Tone tone;
    StrList notes;
    StrList head;
    VEC(StrList) rows; /* a cell may have several lines; the first then names the rest */
    size_t hidden;     /* rows that were left out */
} Section;

typedef struct {
    Arena *arena;
    bool whole; /* no row is left out */
    VEC(Section) sections;
    size_t row_limit; /* of the last section */
} Document;

/* Starts a section. `head` has the columns' names with '|' between them. Unless the document is whole, it keeps only
 * its first `row_limit` rows. */
void document_section(Document *document, Str title, Tone tone, const char *head, size_t row_limit);
void document_note(Document *document, Str note);
/* One cell for each column. */
void document_row(Document *document, const Str *cells);
/* Takes the last section back if it got no row. */
void document_drop_if_empty(Document *document);

Str document_count(const Document *document, size_t count);
/* "0.62", "0.48 to 0.75", "0.62 (0.48 to 0.75)" and "+0.12 (+0.02 to +0.25)"; "-" without evidence. */
Str document_number(const Document *document, double number);
Str document_interval(const Document *document, const Estimate *estimate);
Str document_estimate(const Document *document, const Estimate *estimate);
Str document_change(const Document *document, const Estimate *change);

/* In columns, with long cells wrapped. */
void document_add_text(Buf *out, const Document *document);

#endif
