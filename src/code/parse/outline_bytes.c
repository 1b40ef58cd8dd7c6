/* An outline as it is stored. */
#include "base/hash/map.h"
#include "base/wire.h"
#include "code/parse/outline.h"

enum { LINES_MAX = 1 << 26, PLAIN_BYTES_MAX = 256 << 20 };

/* Lines, offsets and symbols are written as steps from the one before, which repeat and so compress well. */
typedef struct {
    uint32_t line;
    uint32_t offset;
    uint32_t symbol;
} Place;

/* Each distinct string is written once, where it first appears, and by its number after that. */
typedef struct {
    Arena arena;
    Map numbers;
    Buf *out;
    Place last;
} Encoder;

typedef struct {
    Arena *arena;
    Reader in;
    StrList strings;
    Place last;
} Decoder;

static void put_string(Encoder *encoder, Str s) {
    bool added;
    MapEntry *entry = map_entry(&encoder->arena, &encoder->numbers, s, &added);
    wire_put(encoder->out, entry->value);
    if (!added) return;
    entry->value = encoder->numbers.entries.count;
    wire_put_str(encoder->out, s);
}

static Str get_string(Decoder *decoder) {
    size_t number = wire_get_below(&decoder->in, decoder->strings.count + 1);
    if (number) return decoder->strings.items[number - 1];
    Str s = wire_get_str(&decoder->in);
    vec_push(decoder->arena, &decoder->strings, s);
    return s;
}

/* The sign is the lowest bit. */
static void put_step(Buf *out, uint32_t *last, uint32_t value) {
    wire_put(out, value >= *last ? 2 * (uint64_t)(value - *last) : 2 * (uint64_t)(*last - value) - 1);
    *last = value;
}

static uint32_t get_step(Reader *in, uint32_t *last, uint64_t bound) {
    uint64_t step = wire_get(in);
    uint64_t value = step % 2 ? *last - step / 2 - 1 : *last + step / 2;
    return *last = (uint32_t)(value < bound ? value : wire_fail(in));
}

/* An empty span has no place. */
static void put_span(Encoder *encoder, Span span) {
    wire_put(encoder->out, span.end - span.start);
    if (span.end == span.start) return;
    put_step(encoder->out, &encoder->last.offset, span.start);
    encoder->last.offset = span.end;
}

static Span get_span(Decoder *decoder) {
    uint32_t len = wire_get32(&decoder->in);
    if (!len) return (Span){0};
    uint32_t start = get_step(&decoder->in, &decoder->last.offset, UINT32_MAX - len);
    return (Span){start, decoder->last.offset += len};
}

static void put_symbol(Encoder *encoder, const Symbol *symbol) {
    Buf *out = encoder->out;
    put_string(encoder, symbol->name);
    put_string(encoder, symbol->owner);
    put_string(encoder, symbol->value);
    wire_put(out, symbol->kind);
    wire_put(out, symbol->flags);
    wire_put(out, symbol->arity);
    wire_put(out, symbol->takes.least);
    wire_put(out, symbol->takes.most);
    wire_put(out, symbol->shape);
    put_step(out, &encoder->last.symbol, symbol->parent);
    put_step(out, &encoder->last.line, symbol->first_line);
    wire_put(out, symbol->start_line - symbol->first_line);
    wire_put(out, symbol->name_line - symbol->start_line);
    wire_put(out, symbol->body_line - symbol->name_line);
    wire_put(out, symbol->end_line - symbol->body_line);
    put_span(encoder, symbol->signature);
    put_span(encoder, symbol->doc);
}

/* `last` is the last line that the symbol may reach. */
static void get_symbol(Decoder *decoder, size_t index, uint32_t last, Symbol *symbol) {
    Reader *in = &decoder->in;
    symbol->name = get_string(decoder);
    symbol->owner = get_string(decoder);
    symbol->value = get_string(decoder);
    symbol->kind = wire_get_below(in, SYMBOL_KINDS);
    symbol->flags = wire_get32(in);
    symbol->arity = wire_get32(in);
    symbol->takes.least = (uint8_t)wire_get_below(in, ARITY_MAX + 1);
    symbol->takes.most = (uint8_t)wire_get_below(in, ARITY_MAX + 1);
    symbol->shape = (uint16_t)wire_get_below(in, UINT16_MAX + 1);
    symbol->parent = get_step(in, &decoder->last.symbol, MAX(index, 1));
    symbol->first_line = get_step(in, &decoder->last.line, last + 1);
    symbol->start_line = symbol->first_line + wire_get_below(in, last + 1 - symbol->first_line);
    symbol->name_line = symbol->start_line + wire_get_below(in, last + 1 - symbol->start_line);
    symbol->body_line = symbol->name_line + wire_get_below(in, last + 1 - symbol->name_line);
    symbol->end_line = symbol->body_line + wire_get_below(in, last + 1 - symbol->body_line);
    symbol->signature = get_span(decoder);
    symbol->doc = get_span(decoder);
}

static void put_ref(Encoder *encoder, const Ref *ref) {
    put_string(encoder, ref->expression);
    wire_put(encoder->out, ref->arity * REF_KINDS + ref->kind);
    put_step(encoder->out, &encoder->last.symbol, ref->from);
    put_step(encoder->out, &encoder->last.line, ref->line);
}

static void get_ref(Decoder *decoder, size_t symbols, Ref *ref) {
    ref->expression = get_string(decoder);
    uint32_t packed = wire_get32(&decoder->in);
    ref->arity = packed / REF_KINDS;
    ref->kind = packed % REF_KINDS;
    ref->from = get_step(&decoder->in, &decoder->last.symbol, symbols);
    ref->line = get_step(&decoder->in, &decoder->last.line, LINES_MAX);
}

static void put_web_fact(Encoder *encoder, const WebFact *fact) {
    wire_put(encoder->out, fact->kind);
    wire_put(encoder->out, fact->flags);
    put_string(encoder, fact->verb);
    put_string(encoder, fact->path);
    put_string(encoder, fact->router);
    put_string(encoder, fact->target);
    put_step(encoder->out, &encoder->last.symbol, fact->symbol);
    put_step(encoder->out, &encoder->last.line, fact->line);
}

static void get_web_fact(Decoder *decoder, size_t symbols, WebFact *fact) {
    fact->kind = wire_get_below(&decoder->in, WEB_KINDS);
    fact->flags = wire_get32(&decoder->in);
    fact->verb = get_string(decoder);
    fact->path = get_string(decoder);
    fact->router = get_string(decoder);
    fact->target = get_string(decoder);
    fact->symbol = get_step(&decoder->in, &decoder->last.symbol, symbols);
    fact->line = get_step(&decoder->in, &decoder->last.line, LINES_MAX);
}

static void put_outline(const Outline *outline, Buf *out) {
    Encoder encoder = {.out = out};
    wire_put(out, outline->error_line);
    wire_put(out, outline->symbols.count);
    wire_put(out, outline->refs.count);
    wire_put(out, outline->uses.count);
    wire_put(out, outline->imports.count);
    wire_put(out, outline->fields.count);
    wire_put(out, outline->web.count);
    for (size_t i = 0; i < outline->symbols.count; i++) put_symbol(&encoder, &outline->symbols.items[i]);
    for (size_t i = 0; i < outline->refs.count; i++) put_ref(&encoder, &outline->refs.items[i]);
    for (size_t i = 0; i < outline->uses.count; i++) put_ref(&encoder, &outline->uses.items[i]);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        put_string(&encoder, import->module);
        put_string(&encoder, import->name);
        put_string(&encoder, import->alias);
        wire_put(out, import->line);
    }
    for (size_t i = 0; i < outline->fields.count; i++) {
        const Field *field = &outline->fields.items[i];
        put_string(&encoder, field->name);
        put_string(&encoder, field->value);
        put_step(out, &encoder.last.symbol, field->owner);
    }
    for (size_t i = 0; i < outline->web.count; i++) put_web_fact(&encoder, &outline->web.items[i]);
    arena_free(&encoder.arena);
}

Str outline_encode(Compressor *compressor, Arena *arena, const Outline *outline) {
    Buf plain = {0};
    put_outline(outline, &plain);
    Str packed = compressor_pack(compressor, arena, buf_str(&plain));
    buf_free(&plain);
    return packed;
}

#define READ_LIST_SIZE(decoder, list)                                                        \
    do {                                                                                     \
        (list)->count = (list)->room = wire_get_count(&(decoder)->in);                       \
        (list)->items = arena_array((decoder)->arena, (list)->count, sizeof *(list)->items); \
    } while (0)

bool outline_decode(Compressor *compressor, Arena *arena, Str bytes, Outline *out) {
    Decoder decoder = {.arena = arena, .in = {.rest = compressor_unpack(compressor, arena, bytes, PLAIN_BYTES_MAX)}};
    Reader *in = &decoder.in;
    out->error_line = wire_get32(in);
    READ_LIST_SIZE(&decoder, &out->symbols);
    READ_LIST_SIZE(&decoder, &out->refs);
    READ_LIST_SIZE(&decoder, &out->uses);
    READ_LIST_SIZE(&decoder, &out->imports);
    READ_LIST_SIZE(&decoder, &out->fields);
    READ_LIST_SIZE(&decoder, &out->web);
    size_t symbols = out->symbols.count;
    for (size_t i = 0; i < symbols; i++) {
        get_symbol(&decoder, i, i ? out->symbols.items[0].end_line : LINES_MAX, &out->symbols.items[i]);
    }
    for (size_t i = 0; i < out->refs.count; i++) get_ref(&decoder, symbols, &out->refs.items[i]);
    for (size_t i = 0; i < out->uses.count; i++) get_ref(&decoder, symbols, &out->uses.items[i]);
    for (size_t i = 0; i < out->imports.count; i++) {
        Import *import = &out->imports.items[i];
        import->module = get_string(&decoder);
        import->name = get_string(&decoder);
        import->alias = get_string(&decoder);
        import->line = wire_get32(in);
    }
    for (size_t i = 0; i < out->fields.count; i++) {
        Field *field = &out->fields.items[i];
        field->name = get_string(&decoder);
        field->value = get_string(&decoder);
        field->owner = get_step(in, &decoder.last.symbol, symbols);
    }
    for (size_t i = 0; i < out->web.count; i++) get_web_fact(&decoder, symbols, &out->web.items[i]);
    return !in->failed && symbols > 0;
}
