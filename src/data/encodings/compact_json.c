/* compact-json: the value with no white space. */
#include "data/encodings/encoding.h"

static bool encode(Encoder *encoder) {
    encoder_add_json(encoder, document_root(encoder->document));
    return true;
}

static bool decode(Decoder *decoder) {
    Str source;
    if (!decoder_take_json(decoder, &source)) return false;
    buf_add(decoder->out, source);
    return true;
}

const Encoding ENCODING_COMPACT_JSON = {
    .name = "compact-json",
    .tiers = FROM_SAFE,
    .legend = "JSON follows.",
    .encode = encode,
    .decode = decode,
};
