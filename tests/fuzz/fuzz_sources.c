/* Source files in every language: the outline is sound, survives being stored, and gives sound postings. */
#include "base/text/text.h"
#include "code/index/keys.h"
#include "code/languages/c_bodies.h"
#include "code/languages/c_macros.h"
#include "code/parse/parser.h"
#include "fuzz.h"
#include "os/charsets.h"

static void check_places(const Outline *outline, Str text) {
    size_t lines, column;
    text_position(text, text.len, &lines, &column);
    require(outline->symbols.count && outline->symbols.items[0].end_line <= lines);
    for (size_t i = 0; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        require_of(symbol->parent < MAX(i, 1), symbol->name);
        require_of(symbol->first_line >= 1 && symbol->first_line <= symbol->end_line, symbol->name);
        require_of(symbol->signature.start <= symbol->signature.end && symbol->signature.end <= text.len, symbol->name);
        require_of(symbol->doc.start <= symbol->doc.end && symbol->doc.end <= text.len, symbol->name);
    }
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        require_of(ref->from < outline->symbols.count && ref->line >= 1 && ref->line <= lines, ref->expression);
    }
}

static void check_postings(FileKeys keys, const Outline *outline) {
    size_t symbols = outline->symbols.count;
    require(keys.sizes.len == outline_own_count(outline));
    for (Reader in = {.rest = keys.keys}; in.rest.len;) {
        require(wire_get(&in) <= TERM_MASK);
        Reader postings = {.rest = wire_get_str(&in)};
        size_t left = postings_count(postings.rest);
        for (Posting posting = {0}; posting_next(&postings, &posting); left--) require(posting.symbol < symbols);
        require(!in.failed && !postings.failed && !left);
    }
}

/* The input is a file's name, a form feed, and its bytes. */
static void source_file(Arena *arena, Str input) {
    static Parser *parser;
    static Stemmer *stemmer;
    static Compressor compressor;
    if (!parser) {
        parser = parser_new();
        stemmer = stemmer_new(STEMMER_FOR_CORPUS);
    }
    Str path = fuzz_take(arena, &input);
    Str text = fuzz_exact(arena, text_unix_lines(arena, text_decode(arena, input).text));
    Outline outline = parser_outline(parser, arena, str_from(parser_format_of(path, text)), text);
    Outline stored;
    check_places(&outline, text);
    Str bytes = outline_encode(&compressor, arena, &outline);
    require_of(outline_decode(&compressor, arena, bytes, &stored), text);
    require(str_equal(outline_encode(&compressor, arena, &stored), bytes));
    check_postings(keys_collect(arena, stemmer, path, text, &outline), &outline);
}

/* Without the grammar, so that many more inputs are tried. */
static void c_passes(Arena *arena, Str text) {
    char *copy = (char *)fuzz_exact(arena, text).data;
    c_mask_macros(copy, text.len);
    for (size_t i = 0; i < text.len; i++) require_of((copy[i] == '\n') == (text.data[i] == '\n'), text);
    c_hollow_bodies(copy, text.len);
    for (size_t i = 0; i < text.len; i++) require_of((copy[i] == '\n') == (text.data[i] == '\n'), text);
}

const FuzzPart FUZZ_PARTS[] = {{'f', source_file}, {'c', c_passes}, {0}};
