/* An encoding turns a document into a sidecar's payload, and that payload back into JSON. docs/reference/formats.md
 * specifies each. A new one is a file in encodings/ and a row in ENCODINGS.
 *
 * An encoder need not be right about every value: what does not decode to its source is never selected. */
#ifndef DATA_ENCODING_H
#define DATA_ENCODING_H

#include "data/encodings/match.h"
#include "data/read/document.h"
#include "tokens/count.h"

typedef enum { TIER_SAFE = 1, TIER_ADVANCED = 2, TIER_EXPERIMENTAL = 4, TIER_BEST = 8 } Tier;

enum {
    FROM_ADVANCED = TIER_ADVANCED | TIER_EXPERIMENTAL | TIER_BEST,
    FROM_SAFE = TIER_SAFE | FROM_ADVANCED,
};

#define TIER_NAMES "safe advanced experimental best"

/* 0 when there is none of that name. */
Tier tier_find(Str name);
const char *tier_name(Tier tier);

typedef struct Encoding Encoding;

typedef struct {
    const Encoding *encoding;
    Tier tier;
    Arena *arena; /* released after the call */
    const Document *document;
    TokenCounter *counter; /* for choices made by cost */
    Buf *out;
    Buf legend; /* for the parts of a legend that depend on the data, each after a space */
    /* When only the cost is wanted, `out` is counted and emptied as it fills. */
    size_t drain_at; /* the length of `out` at which to do so; SIZE_MAX to keep it all */
    size_t drained;  /* tokens */
    size_t limit;    /* the tokens at which it cannot win */
} Encoder;

typedef struct {
    const Encoding *encoding;
    Arena *arena; /* released after the call */
    const Dialect *dialect;
    Str text;
    size_t at;
    Buf *out;
    Match *match;        /* unless NULL, `out` is compared with this and emptied as it fills */
    const char *problem; /* set on failure, with `at` at the place */
} Decoder;

struct Encoding {
    const char *name;
    unsigned tiers;
    unsigned version;       /* of the sidecars that it now writes, unless that is the first */
    const char *legend;     /* what a reader must be told */
    char delimiter;         /* for encodings that differ in nothing else */
    bool looks_across_rows; /* so a sample of the rows does not tell what it costs, and its output is kept whole */
    /* False when the data has a shape that the encoding cannot hold. */
    bool (*encode)(Encoder *encoder);
    bool (*decode)(Decoder *decoder);
};

/* Likeliest winner first, so that the others can be given up early. Ends with NULL. */
extern const Encoding *const ENCODINGS[];

const Encoding *encoding_find(Str name);

/* For encoders. */

enum { DRAIN_BYTES = 64 << 10 };

/* From this many cells in a row, readers lose count of them. */
enum { WIDE_COLUMNS = 32 };

/* Whether rows of that many cells may be written with no names among them. The other tiers choose as they always did.
 */
static inline bool encoder_allows_columns(const Encoder *encoder, size_t count) {
    return encoder->tier != TIER_BEST || count < WIDE_COLUMNS;
}

void encoder_drain(Encoder *encoder);

/* Call it between rows, and stop once it is false. It may empty `out`. */
static inline bool encoder_may_win(Encoder *encoder) {
    if (encoder->out->len >= encoder->drain_at) encoder_drain(encoder);
    return encoder->drained < encoder->limit;
}

/* Appends a value as JSON with no white space, as far as encoder_may_win allows. */
void encoder_add_json(Encoder *encoder, const Json *value);

/* For decoders. */

static inline bool decoder_fail(Decoder *decoder, const char *problem) {
    decoder->problem = problem;
    return false;
}

/* The next byte; 0 at the end. */
static inline char decoder_peek(const Decoder *decoder) {
    return (char)(decoder->at < decoder->text.len ? decoder->text.data[decoder->at] : 0);
}

static inline bool decoder_accept(Decoder *decoder, char c) {
    bool found = decoder->at < decoder->text.len && decoder->text.data[decoder->at] == c;
    decoder->at += found;
    return found;
}

bool decoder_accept_text(Decoder *decoder, Str text);
/* Takes the text up to the first of `stops`, a line end, or the end. */
Str decoder_take_until(Decoder *decoder, const char *stops);
/* Takes a decimal number that is no larger than the text is long, as every count is. */
bool decoder_take_count(Decoder *decoder, size_t *count);
/* Takes one JSON value from within a line. */
bool decoder_take_json(Decoder *decoder, Str *source);
/* Call it after every row or line. It may empty `out`. Fails once the output is too large to be parsed. */
bool decoder_end_value(Decoder *decoder);

#endif
