#include "code/parse/outline.h"

#include "base/map.h"
#include "base/wire.h"

/* Of one function's imports and inner definitions: this is done for each of its references. */
enum { SEARCHED_MAX = 64 };

/* Each distinct string is written once, where it first appears, and by its number after that. */
typedef struct {
    Arena arena;
    Map numbers;
    Buf *out;
} Encoder;

typedef struct {
    Arena *arena;
    Reader in;
    StrList strings;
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

static void put_span(Buf *out, Span span) {
    wire_put(out, span.start);
    wire_put(out, span.end - span.start);
}

static Span get_span(Reader *in) {
    uint32_t start = wire_get32(in);
    return (Span){start, start + wire_get32(in)};
}

static void put_symbol(Encoder *encoder, const Symbol *symbol) {
    Buf *out = encoder->out;
    put_string(encoder, symbol->name);
    put_string(encoder, symbol->owner);
    put_string(encoder, symbol->value);
    wire_put(out, symbol->kind);
    wire_put(out, symbol->flags);
    wire_put(out, symbol->arity);
    wire_put(out, symbol->parent);
    wire_put(out, symbol->first_line);
    wire_put(out, symbol->start_line - symbol->first_line);
    wire_put(out, symbol->name_line - symbol->start_line);
    wire_put(out, symbol->body_line - symbol->name_line);
    wire_put(out, symbol->end_line - symbol->body_line);
    put_span(out, symbol->signature);
    put_span(out, symbol->doc);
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
    symbol->parent = wire_get_below(in, MAX(index, 1));
    symbol->first_line = wire_get_below(in, last + 1);
    symbol->start_line = symbol->first_line + wire_get_below(in, last + 1 - symbol->first_line);
    symbol->name_line = symbol->start_line + wire_get_below(in, last + 1 - symbol->start_line);
    symbol->body_line = symbol->name_line + wire_get_below(in, last + 1 - symbol->name_line);
    symbol->end_line = symbol->body_line + wire_get_below(in, last + 1 - symbol->body_line);
    symbol->signature = get_span(in);
    symbol->doc = get_span(in);
}

void outline_encode(const Outline *outline, Buf *out) {
    Encoder encoder = {.out = out};
    wire_put(out, outline->error_line);
    wire_put(out, outline->symbols.count);
    wire_put(out, outline->refs.count);
    wire_put(out, outline->imports.count);
    wire_put(out, outline->fields.count);
    for (size_t i = 0; i < outline->symbols.count; i++) put_symbol(&encoder, &outline->symbols.items[i]);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        put_string(&encoder, ref->expression);
        wire_put(out, ref->arity * REF_KINDS + ref->kind);
        wire_put(out, ref->from);
        wire_put(out, ref->line);
    }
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
        wire_put(out, field->owner);
    }
    arena_free(&encoder.arena);
}

#define READ_LIST_SIZE(decoder, list)                                                        \
    do {                                                                                     \
        (list)->count = (list)->room = wire_get_count(&(decoder)->in);                       \
        (list)->items = arena_array((decoder)->arena, (list)->count, sizeof *(list)->items); \
    } while (0)

bool outline_decode(Arena *arena, Str bytes, Outline *out) {
    enum { LINES_MAX = 1 << 26 };
    Decoder decoder = {.arena = arena, .in = {.rest = bytes}};
    Reader *in = &decoder.in;
    out->error_line = wire_get32(in);
    READ_LIST_SIZE(&decoder, &out->symbols);
    READ_LIST_SIZE(&decoder, &out->refs);
    READ_LIST_SIZE(&decoder, &out->imports);
    READ_LIST_SIZE(&decoder, &out->fields);
    size_t symbols = out->symbols.count;
    for (size_t i = 0; i < symbols; i++) {
        get_symbol(&decoder, i, i ? out->symbols.items[0].end_line : LINES_MAX, &out->symbols.items[i]);
    }
    for (size_t i = 0; i < out->refs.count; i++) {
        Ref *ref = &out->refs.items[i];
        ref->expression = get_string(&decoder);
        uint32_t packed = wire_get32(in);
        ref->arity = packed / REF_KINDS;
        ref->kind = packed % REF_KINDS;
        ref->from = wire_get_below(in, symbols);
        ref->line = wire_get32(in);
    }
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
        field->owner = wire_get_below(in, symbols);
    }
    return !in->failed && symbols > 0;
}

uint32_t *outline_line_owners(Arena *arena, const Outline *outline) {
    uint32_t *owners = ARENA_NEW(arena, uint32_t, outline->symbols.items[0].end_line + 1);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) owners[line] = i;
    }
    return owners;
}

uint32_t outline_symbol_at(const Outline *outline, uint32_t line) {
    for (size_t i = outline->symbols.count; i-- > 1;) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (symbol->first_line <= line && line <= symbol->end_line) return (uint32_t)i;
    }
    return 0;
}

Str outline_owner_name(const Outline *outline, const Symbol *symbol) {
    if (symbol->owner.len) return expression_last_name(symbol->owner);
    const Symbol *parent = &outline->symbols.items[symbol->parent];
    return symbol_has_members(parent->kind) ? parent->name : S("");
}

/* Imports are in source order. */
static size_t first_import_after(const Outline *outline, uint32_t line) {
    size_t low = 0;
    for (size_t high = outline->imports.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (outline->imports.items[middle].line <= line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* False when a line of the function is in a definition inside it, or comes after too many to tell. */
static bool is_own_line(const Outline *outline, uint32_t function, uint32_t line) {
    for (size_t i = function + 1; i < outline->symbols.count && outline->symbols.items[i].start_line <= line; i++) {
        const Symbol *inner = &outline->symbols.items[i];
        if (i - function > SEARCHED_MAX || (inner->parent == function && line <= inner->end_line)) return false;
    }
    return true;
}

const Import *outline_local_import(const Outline *outline, uint32_t function, Str alias) {
    const Symbol *symbol = &outline->symbols.items[function];
    if (!symbol_is_callable(symbol->kind)) return NULL;
    size_t first = first_import_after(outline, symbol->name_line);
    for (size_t i = first; i < MIN(outline->imports.count, first + SEARCHED_MAX); i++) {
        const Import *import = &outline->imports.items[i];
        if (import->line > symbol->end_line) break;
        if (str_equal(import->alias, alias)) return is_own_line(outline, function, import->line) ? import : NULL;
    }
    return NULL;
}

Str outline_target_name(const Outline *outline, const Ref *ref) {
    Str name = expression_last_name(ref->expression);
    if (name.len < ref->expression.len) return name;
    const Import *local = outline_local_import(outline, ref->from, name);
    if (local) return local->name.len && !str_is(local->name, "default") ? local->name : name;
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (import->name.len && !str_is(import->name, "default") && str_equal(import->alias, name)) return import->name;
    }
    return name;
}

Str expression_last_name(Str expression) {
    while (str_ends(expression, S("()"))) expression.len -= 2;
    size_t start = expression.len;
    while (start && expression.data[start - 1] != '.' && expression.data[start - 1] != ':') start--;
    return str_skip(expression, start);
}
