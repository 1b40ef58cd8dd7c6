#include "data/encodings/encoding.h"

#include <stdlib.h>

#include "data/read/spelling.h"

extern const Encoding ENCODING_TABLE, ENCODING_TYPED_CSV, ENCODING_TYPED_TSV, ENCODING_CTAB, ENCODING_CODEBOOK_JSON,
    ENCODING_COLUMN_JSON, ENCODING_CSV, ENCODING_TSV, ENCODING_COMPACT_JSON;

const Encoding *const ENCODINGS[] = {
    &ENCODING_TABLE,       &ENCODING_TYPED_CSV, &ENCODING_TYPED_TSV, &ENCODING_CTAB,         &ENCODING_CODEBOOK_JSON,
    &ENCODING_COLUMN_JSON, &ENCODING_CSV,       &ENCODING_TSV,       &ENCODING_COMPACT_JSON, NULL,
};

/* In the order of their bits. */
static const char *const TIERS[] = {"safe", "advanced", "experimental", "best"};

Tier tier_find(Str name) {
    for (unsigned i = 0; i < COUNT_OF(TIERS); i++) {
        if (str_is(name, TIERS[i])) return (Tier)(1U << i);
    }
    return 0;
}

const char *tier_name(Tier tier) { return TIERS[__builtin_ctz(tier)]; }

const Encoding *encoding_find(Str name) {
    for (const Encoding *const *encoding = ENCODINGS; *encoding; encoding++) {
        if (str_is(name, (*encoding)->name)) return *encoding;
    }
    return NULL;
}

void encoder_drain(Encoder *encoder) {
    Buf *out = encoder->out;
    size_t counted;
    encoder->drained += token_counter_count_start(encoder->counter, buf_str(out), &counted);
    out->len -= counted;
    memmove(out->data, out->data + counted, out->len);
    encoder->drain_at = 2 * out->len + DRAIN_BYTES;
}

void encoder_add_json(Encoder *encoder, const Json *value) {
    enum { SMALL_SPAN = 1000 };
    Buf *out = encoder->out;
    if (value->span < SMALL_SPAN) {
        spelling_add_value(out, value);
        return;
    }
    buf_add_char(out, has_keys(value) ? '{' : '[');
    MEMBER_EACH (member, value) {
        if (!encoder_may_win(encoder)) break;
        spelling_add_key(out, member);
        encoder_add_json(encoder, member.value);
    }
    buf_add_char(out, has_keys(value) ? '}' : ']');
}

bool decoder_accept_text(Decoder *decoder, Str text) {
    if (!str_starts(str_skip(decoder->text, decoder->at), text)) return false;
    decoder->at += text.len;
    return true;
}

static inline bool is_stop(char c, const char *stops) {
    while (*stops && *stops != c) stops++;
    return *stops || c == '\n';
}

Str decoder_take_until(Decoder *decoder, const char *stops) {
    Str rest = str_skip(decoder->text, decoder->at);
    size_t len = 0;
    if (!stops[0] || !stops[1]) {
        char stop = (char)(stops[0] ? stops[0] : '\n');
        while (len < rest.len && rest.data[len] != stop && rest.data[len] != '\n') len++;
    }
    while (len < rest.len && !is_stop(rest.data[len], stops)) len++;
    decoder->at += len;
    return (Str){rest.data, len};
}

bool decoder_take_count(Decoder *decoder, size_t *count) {
    if (!ascii_is_digit(decoder_peek(decoder))) return decoder_fail(decoder, "expected a count");
    for (*count = 0; ascii_is_digit(decoder_peek(decoder)); decoder->at++) {
        *count = *count * 10 + (size_t)(decoder_peek(decoder) - '0');
        if (*count > decoder->text.len) return decoder_fail(decoder, "the count is larger than the file can hold");
    }
    return true;
}

bool decoder_take_json(Decoder *decoder, Str *source) {
    JsonTape tape = {0};
    decoder->problem = json_scan(&tape, decoder->text, &decoder->at);
    if (!decoder->problem) {
        *source = json_source(tape.nodes);
        decoder->at = (size_t)(source->data - decoder->text.data) + source->len;
    }
    free(tape.nodes);
    return !decoder->problem;
}

bool decoder_end_value(Decoder *decoder) {
    if (decoder->match && decoder->out->len >= DRAIN_BYTES) {
        if (!match_next(decoder->match, buf_str(decoder->out))) return decoder_fail(decoder, "the data differs");
        decoder->out->len = 0;
    }
    return decoder->out->len <= LIMIT_JSON_BYTES || decoder_fail(decoder, "the data is too large to restore");
}
