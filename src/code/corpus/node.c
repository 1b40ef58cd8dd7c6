#include "code/corpus/node.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum { ID_REPO_DIGITS = 6, ID_PATH_DIGITS = 8, ID_DIGITS = 24, SIGNATURE_BYTES_MAX = 400 };

/* Part of a stub's id, so it never changes. */
enum { STUB_SEED = 14 };

static const char *const KIND_NAMES[SYMBOL_KINDS] = {
    [SYMBOL_FILE] = "File",          [SYMBOL_MODULE] = "Module", [SYMBOL_CLASS] = "Class",
    [SYMBOL_INTERFACE] = "Class",    [SYMBOL_TYPE] = "Class",    [SYMBOL_IMPL] = "Impl",
    [SYMBOL_FUNCTION] = "Function",  [SYMBOL_METHOD] = "Method", [SYMBOL_MACRO] = "Function",
    [SYMBOL_VARIABLE] = "Variable",  [SYMBOL_TEST] = "Function", [SYMBOL_ROUTE] = "Route",
    [SYMBOL_SECTION] = "DocSection", [SYMBOL_WINDOW] = "Window", [SYMBOL_SCHEMA] = "Schema",
    [SYMBOL_FIELD] = "Field",        [SYMBOL_STYLE] = "Style",   [SYMBOL_KEY] = "ConfigFile",
};

static const char CONFIG_EXTENSIONS[] = "json jsonc yaml yml toml ini cfg conf properties";

Node node_for_import(Corpus *corpus, FileIndex file, size_t import) {
    return (Node){corpus, file, (uint32_t)(corpus_outline(corpus, file)->symbols.count + import)};
}

Node node_for_ref(Corpus *corpus, FileIndex file, size_t ref) {
    return node_for_import(corpus, file, corpus_outline(corpus, file)->imports.count + ref);
}

bool node_is_external(Node node) { return node.index >= node_outline(node)->symbols.count; }

static Symbol stub_symbol(Arena *arena, const Outline *outline, size_t number) {
    Symbol stub = {.kind = SYMBOL_MODULE, .first_line = 1};
    if (number < outline->imports.count) {
        const Import *import = &outline->imports.items[number];
        stub.name = import->module;
        if (import_names_member(import))
            stub.name = str_format(arena, "%.*s.%.*s", STR_ARG(import->module), STR_ARG(import->name));
        stub.first_line = import->line;
    } else if (number - outline->imports.count < outline->refs.count) {
        const Ref *ref = &outline->refs.items[number - outline->imports.count];
        stub.name = expression_last_name(ref->expression);
        if (expression_is_path(ref->expression)) stub.name = expression_as_written(arena, ref->expression);
        stub.kind = SYMBOL_FUNCTION;
        stub.first_line = ref->line;
    }
    stub.start_line = stub.name_line = stub.body_line = stub.end_line = stub.first_line;
    return stub;
}

const Symbol *node_symbol(Node node) {
    const Outline *outline = node_outline(node);
    if (node.index < outline->symbols.count) return &outline->symbols.items[node.index];
    Symbol *stub = ARENA_NEW(node.corpus->arena, Symbol, 1);
    *stub = stub_symbol(node.corpus->arena, outline, node.index - outline->symbols.count);
    return stub;
}

Nodes nodes_named(Corpus *corpus, Str owner, Str name) {
    Nodes nodes = {0};
    SymbolPlaces places = corpus->kind->find_definitions(corpus, owner, name);
    for (size_t i = 0; i < places.count; i++) {
        Node node = {corpus, places.items[i].file, places.items[i].symbol};
        if (str_equal_caseless(node_symbol(node)->name, name)) vec_push(corpus->arena, &nodes, node);
    }
    return nodes;
}

Nodes nodes_named_anywhere(const Corpora *corpora, Str owner, Str name) {
    Nodes all = {0};
    for (size_t i = 0; i < corpora->count; i++) {
        Nodes nodes = nodes_named(corpora->items[i], owner, name);
        for (size_t j = 0; j < nodes.count; j++) vec_push(corpora->arena, &all, nodes.items[j]);
    }
    return all;
}

Nodes nodes_maybe_named(const Corpora *corpora, Str name) {
    Nodes all = {0};
    for (size_t i = 0; i < corpora->count; i++) {
        Corpus *corpus = corpora->items[i];
        SymbolPlaces places = corpus->kind->find_definitions(corpus, S(""), name);
        for (size_t j = 0; j < places.count; j++)
            vec_push(corpora->arena, &all, (Node){corpus, places.items[j].file, places.items[j].symbol});
    }
    return all;
}

const char *node_kind(Node node) {
    SymbolKind kind = node_symbol(node)->kind;
    if (node_is_external(node)) return kind == SYMBOL_MODULE ? "ExternalDependency" : "ExternalSymbol";
    bool plain = kind == SYMBOL_FILE || kind == SYMBOL_WINDOW;
    return plain && str_among(path_extension(node_path(node)), CONFIG_EXTENSIONS) ? "ConfigFile" : KIND_NAMES[kind];
}

const char *node_kind_name(SymbolKind kind) { return KIND_NAMES[kind]; }

Str node_name(Node node) {
    if (node_symbol(node)->kind == SYMBOL_ROUTE && node.corpus->name_route)
        return node.corpus->name_route(node.corpus, node.file, node.index);
    Str name = node_symbol(node)->name;
    return name.len ? name : path_name(node_path(node));
}

Str node_label(Node node) {
    const Symbol *symbol = node_symbol(node);
    if (symbol->kind == SYMBOL_ROUTE) return node_name(node);
    if (symbol->kind == SYMBOL_STYLE)
        return str_format(node.corpus->arena, "%.*s%.*s", STR_ARG(symbol->value), STR_ARG(symbol->name));
    Str outer = symbol->owner;
    if (outer.len && !(symbol->flags & SYMBOL_OVERLAY)) outer = expression_last_name(outer);
    if (!outer.len && symbol->parent) outer = node_label(node_parent(node));
    if (!outer.len) return symbol->name;
    return str_format(node.corpus->arena, "%.*s%s%.*s", STR_ARG(outer), symbol->kind == SYMBOL_TEST ? " > " : ".",
                      STR_ARG(symbol->name));
}

static void add_slug(Buf *out, Str title) {
    size_t start = out->len;
    for (size_t i = 0; i < title.len; i++) {
        char c = title.data[i];
        if (ascii_is_alnum(c) || (uint8_t)c >= 0x80) {
            buf_add_char(out, ascii_lower(c));
        } else if (out->len > start && out->data[out->len - 1] != '-') {
            buf_add_char(out, '-');
        }
    }
    if (out->len > start && out->data[out->len - 1] == '-') out->len--;
}

Str node_qname(Node node) {
    const Symbol *symbol = node_symbol(node);
    Str path = node_path(node);
    if (node_is_external(node)) return str_format(node.corpus->arena, "external:%.*s", STR_ARG(symbol->name));
    if (symbol->kind == SYMBOL_FILE) return path;
    if (symbol->kind == SYMBOL_ROUTE) return str_format(node.corpus->arena, "route:%.*s", STR_ARG(node_name(node)));
    if (symbol->kind == SYMBOL_WINDOW)
        return str_format(node.corpus->arena, "%.*s#L%u", STR_ARG(path), symbol->start_line);
    Buf out = {0};
    if (symbol->kind == SYMBOL_SECTION) {
        buf_format(&out, "%.*s#", STR_ARG(path));
        add_slug(&out, symbol->name);
    } else {
        Str module = path_without_extension(path);
        for (Str part; str_next(&module, '/', &part);) buf_format(&out, "%.*s.", STR_ARG(part));
        buf_add(&out, node_label(node));
    }
    return buf_finish(&out, node.corpus->arena);
}

Str node_signature(Node node) {
    Span span = node_symbol(node)->signature;
    if (span.start == span.end) return S("");
    Str text = utf8_truncate(span_text(node_source(node)->text, span), 4 * SIGNATURE_BYTES_MAX);
    text = utf8_truncate(text_squeeze(node.corpus->arena, text), SIGNATURE_BYTES_MAX);
    while (text.len && strchr(":{; ", text.data[text.len - 1])) text.len--;
    return text;
}

static Str strip_markers(Str line) {
    static const char *const OPENERS[] = {"r\"\"\"", "\"\"\"", "'''", "/**", "/*!", "/*", "///", "//!", "//", "#"};
    static const char *const CLOSERS[] = {"\"\"\"", "'''", "*/"};
    line = str_trim(line);
    for (size_t i = 0; i < COUNT_OF(CLOSERS); i++) {
        if (str_ends(line, str_from(CLOSERS[i]))) line.len -= strlen(CLOSERS[i]);
    }
    for (size_t i = 0; i < COUNT_OF(OPENERS); i++) {
        if (str_starts(line, str_from(OPENERS[i]))) return str_trim(str_skip(line, strlen(OPENERS[i])));
    }
    return str_trim(str_skip(line, str_is(line, "*") || str_starts(line, S("* "))));
}

Str node_doc(Node node, size_t limit) {
    Span span = node_symbol(node)->doc;
    if (span.start == span.end) return S("");
    Str rest = span_text(node_source(node)->text, span);
    Buf out = {0};
    for (Str line; out.len <= limit && str_next_line(&rest, &line);)
        buf_format(&out, "%.*s\n", STR_ARG(strip_markers(line)));
    return str_trim(utf8_truncate(str_trim(buf_finish(&out, node.corpus->arena)), limit));
}

const char *node_confidence(Node node) {
    if (node_is_external(node)) return "heuristic";
    SymbolKind kind = node_symbol(node)->kind;
    return kind == SYMBOL_FILE || kind == SYMBOL_WINDOW ? "strong" : "exact";
}

static Str id_start(Corpus *corpus, FileIndex file) {
    return str_format(corpus->arena, "%.*s%08x", ID_REPO_DIGITS, corpus->id.data,
                      (unsigned)hash64(corpus_path(corpus, file)));
}

/* What each of a file's symbols is, apart from where it is. An overload is also its signature and a window its first
 * line, so that an id never passes to a neighbour; only exact repeats are told apart by their order. */
static const uint64_t *identities(Corpus *corpus, FileIndex file) {
    LoadedFile *loaded = corpus_loaded(corpus, file);
    if (loaded->identities) return loaded->identities;
    const Outline *outline = corpus_outline(corpus, file);
    uint64_t *all = loaded->identities = ARENA_NEW(&corpus->cache.lasting, uint64_t, outline->symbols.count);
    IntMap numbers = {0};
    uint32_t *repeats = ARENA_NEW(corpus->arena, uint32_t, outline->symbols.count);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        Str text = symbol->arity ? node_signature((Node){corpus, file, i}) : symbol->name;
        if (symbol->kind == SYMBOL_WINDOW) text = corpus_line(corpus, file, symbol->start_line);
        uint64_t hash = hash64_seeded(text, hash64_seeded(symbol->owner, all[symbol->parent]));
        all[i] = hash64_seeded(symbol->name, hash + repeats[int_map_number(corpus->arena, &numbers, hash)]++);
    }
    return all;
}

static uint64_t identity(Node node) {
    if (!node_is_external(node)) return identities(node.corpus, node.file)[node.index];
    const Symbol *stub = node_symbol(node);
    return hash64_seeded(stub->name, STUB_SEED + stub->kind);
}

Str node_id(Node node) {
    return str_format(node.corpus->arena, "%.*s%010llx", STR_ARG(id_start(node.corpus, node.file)),
                      (unsigned long long)(identity(node) >> 24));
}

Str node_id_repository(Str id) { return str_slice(id, 0, id.len == ID_DIGITS && str_is_hex(id) ? ID_REPO_DIGITS : 0); }

static Node find_id(Corpus *corpus, Str id) {
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        if (!str_equal(id_start(corpus, file), str_slice(id, 0, ID_REPO_DIGITS + ID_PATH_DIGITS))) continue;
        uint32_t end = node_for_ref(corpus, file, corpus_outline(corpus, file)->refs.count).index;
        for (Node node = {corpus, file, 0}; node.index < end; node.index++) {
            if (str_equal(node_id(node), id)) return node;
        }
    }
    return NO_NODE;
}

Node node_from_id(const Corpora *corpora, Str id) {
    Str owner = node_id_repository(id);
    Node node = NO_NODE;
    for (size_t i = 0; owner.len && i < corpora->count && !node_exists(node); i++) {
        if (str_starts(corpora->items[i]->id, owner)) node = find_id(corpora->items[i], id);
    }
    return node;
}
