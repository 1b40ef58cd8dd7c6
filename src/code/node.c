#include "code/node.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum { ID_REPO_DIGITS = 6, ID_PATH_DIGITS = 8, ID_DIGITS = 24, SIGNATURE_BYTES_MAX = 400 };

static const char *const KIND_NAMES[SYMBOL_KINDS] = {
    [SYMBOL_FILE] = "File",          [SYMBOL_MODULE] = "Module", [SYMBOL_CLASS] = "Class",
    [SYMBOL_INTERFACE] = "Class",    [SYMBOL_TYPE] = "Class",    [SYMBOL_IMPL] = "Impl",
    [SYMBOL_FUNCTION] = "Function",  [SYMBOL_METHOD] = "Method", [SYMBOL_MACRO] = "Function",
    [SYMBOL_VARIABLE] = "Variable",  [SYMBOL_TEST] = "Function", [SYMBOL_ROUTE] = "Route",
    [SYMBOL_SECTION] = "DocSection", [SYMBOL_WINDOW] = "Window",
};

static const char CONFIG_EXTENSIONS[] = "json jsonc yaml yml toml ini cfg conf properties";

Node node_for_import(Repo *repo, FileIndex file, size_t import) {
    return (Node){file, (uint32_t)(repo_outline(repo, file)->symbols.count + import)};
}

Node node_for_ref(Repo *repo, FileIndex file, size_t ref) {
    return node_for_import(repo, file, repo_outline(repo, file)->imports.count + ref);
}

bool node_is_external(Repo *repo, Node node) { return node.index >= repo_outline(repo, node.file)->symbols.count; }

static Str as_written(Arena *arena, Str expression) {
    Buf out = {0};
    for (Str part; str_next(&expression, ':', &part);) buf_format(&out, "%s%.*s", out.len ? "::" : "", STR_ARG(part));
    return buf_finish(&out, arena);
}

static Symbol stub_symbol(Arena *arena, const Outline *outline, size_t number) {
    Symbol stub = {.kind = SYMBOL_MODULE, .first_line = 1};
    if (number < outline->imports.count) {
        const Import *import = &outline->imports.items[number];
        bool whole = !import->name.len || str_among(import->name, "* default");
        stub.name =
            whole ? import->module : str_format(arena, "%.*s.%.*s", STR_ARG(import->module), STR_ARG(import->name));
        stub.first_line = import->line;
    } else if (number - outline->imports.count < outline->refs.count) {
        const Ref *ref = &outline->refs.items[number - outline->imports.count];
        bool readable = ref->expression.len && !strchr("?!@^", ref->expression.data[0]);
        stub.name = readable && !str_contains(ref->expression, S("()")) ? as_written(arena, ref->expression)
                                                                        : expression_last_name(ref->expression);
        stub.kind = SYMBOL_FUNCTION;
        stub.first_line = ref->line;
    }
    stub.start_line = stub.name_line = stub.body_line = stub.end_line = stub.first_line;
    return stub;
}

const Symbol *node_symbol(Repo *repo, Node node) {
    const Outline *outline = repo_outline(repo, node.file);
    if (node.index < outline->symbols.count) return &outline->symbols.items[node.index];
    Symbol *stub = ARENA_NEW(repo->arena, Symbol, 1);
    *stub = stub_symbol(repo->arena, outline, node.index - outline->symbols.count);
    return stub;
}

Nodes nodes_named(Repo *repo, Str owner, Str name) {
    Nodes nodes = {0};
    PostingList list = repo_postings(repo, key_of_definition(owner, name));
    for (size_t i = 0; i < list.count; i++) {
        Reader in = {.rest = list.items[i].postings};
        for (Posting posting = {0}; posting_next(&in, &posting);) {
            Node node = {list.items[i].file, posting.symbol};
            if (str_equal_caseless(node_symbol(repo, node)->name, name)) vec_push(repo->arena, &nodes, node);
        }
    }
    return nodes;
}

const char *node_kind(Repo *repo, Node node) {
    SymbolKind kind = node_symbol(repo, node)->kind;
    if (node_is_external(repo, node)) return kind == SYMBOL_MODULE ? "ExternalDependency" : "ExternalSymbol";
    bool plain = kind == SYMBOL_FILE || kind == SYMBOL_WINDOW;
    return plain && str_among(path_extension(repo_path(repo, node.file)), CONFIG_EXTENSIONS) ? "ConfigFile"
                                                                                             : KIND_NAMES[kind];
}

const char *node_kind_name(SymbolKind kind) { return KIND_NAMES[kind]; }

Str node_name(Repo *repo, Node node) {
    Str name = node_symbol(repo, node)->name;
    return name.len ? name : path_name(repo_path(repo, node.file));
}

Str node_label(Repo *repo, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    Str outer = symbol->owner.len ? expression_last_name(symbol->owner) : S("");
    if (!outer.len && symbol->parent && symbol->kind != SYMBOL_ROUTE) outer = node_label(repo, node_parent(repo, node));
    if (!outer.len) return symbol->name;
    return str_format(repo->arena, "%.*s%s%.*s", STR_ARG(outer), symbol->kind == SYMBOL_TEST ? " > " : ".",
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

Str node_qname(Repo *repo, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    Str path = repo_path(repo, node.file);
    if (node_is_external(repo, node)) return str_format(repo->arena, "external:%.*s", STR_ARG(symbol->name));
    if (symbol->kind == SYMBOL_FILE) return path;
    if (symbol->kind == SYMBOL_ROUTE) return str_format(repo->arena, "route:%.*s", STR_ARG(symbol->name));
    if (symbol->kind == SYMBOL_WINDOW) return str_format(repo->arena, "%.*s#L%u", STR_ARG(path), symbol->start_line);
    Buf out = {0};
    if (symbol->kind == SYMBOL_SECTION) {
        buf_format(&out, "%.*s#", STR_ARG(path));
        add_slug(&out, symbol->name);
    } else {
        Str module = path_without_extension(path);
        for (Str part; str_next(&module, '/', &part);) buf_format(&out, "%.*s.", STR_ARG(part));
        buf_add(&out, node_label(repo, node));
    }
    return buf_finish(&out, repo->arena);
}

Str node_signature(Repo *repo, Node node) {
    Span span = node_symbol(repo, node)->signature;
    if (span.start == span.end) return S("");
    Str text = utf8_truncate(span_text(repo_source(repo, node.file)->text, span), 4 * SIGNATURE_BYTES_MAX);
    text = utf8_truncate(text_squeeze(repo->arena, text), SIGNATURE_BYTES_MAX);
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

Str node_doc(Repo *repo, Node node, size_t limit) {
    Span span = node_symbol(repo, node)->doc;
    if (span.start == span.end) return S("");
    Str rest = span_text(repo_source(repo, node.file)->text, span);
    Buf out = {0};
    for (Str line; out.len <= limit && str_next_line(&rest, &line);)
        buf_format(&out, "%.*s\n", STR_ARG(strip_markers(line)));
    return str_trim(utf8_truncate(str_trim(buf_finish(&out, repo->arena)), limit));
}

const char *node_confidence(Repo *repo, Node node) {
    if (node_is_external(repo, node)) return "heuristic";
    SymbolKind kind = node_symbol(repo, node)->kind;
    return kind == SYMBOL_FILE || kind == SYMBOL_WINDOW ? "strong" : "exact";
}

static Str id_start(Repo *repo, FileIndex file) {
    return str_format(repo->arena, "%.*s%08x", ID_REPO_DIGITS, repo->id.data, (unsigned)hash64(repo_path(repo, file)));
}

/* What each of a file's symbols is, apart from where it is. An overload is also its signature and a window its first
 * line, so that an id never passes to a neighbour; only exact repeats are told apart by their order. */
static const uint64_t *identities(Repo *repo, FileIndex file) {
    bool is_new;
    uint64_t *all = repo_identities(repo, file, &is_new);
    if (!is_new) return all;
    const Outline *outline = repo_outline(repo, file);
    IntMap numbers = {0};
    uint32_t *repeats = ARENA_NEW(repo->arena, uint32_t, outline->symbols.count);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        Str text = symbol->arity ? node_signature(repo, (Node){file, i}) : symbol->name;
        if (symbol->kind == SYMBOL_WINDOW) text = repo_line(repo, file, symbol->start_line);
        uint64_t hash = hash64_seeded(text, hash64_seeded(symbol->owner, all[symbol->parent]));
        all[i] = hash64_seeded(symbol->name, hash + repeats[int_map_number(repo->arena, &numbers, hash)]++);
    }
    return all;
}

static uint64_t identity(Repo *repo, Node node) {
    if (!node_is_external(repo, node)) return identities(repo, node.file)[node.index];
    const Symbol *stub = node_symbol(repo, node);
    return hash64_seeded(stub->name, SYMBOL_KINDS + stub->kind);
}

Str node_id(Repo *repo, Node node) {
    return str_format(repo->arena, "%.*s%010llx", STR_ARG(id_start(repo, node.file)),
                      (unsigned long long)(identity(repo, node) >> 24));
}

Str node_id_repository(Str id) { return str_slice(id, 0, id.len == ID_DIGITS && str_is_hex(id) ? ID_REPO_DIGITS : 0); }

Node node_from_id(Repo *repo, Str id) {
    if (!node_id_repository(id).len) return NO_NODE;
    for (FileIndex file = 0; file < repo->files.count; file++) {
        if (!str_equal(id_start(repo, file), str_slice(id, 0, ID_REPO_DIGITS + ID_PATH_DIGITS))) continue;
        uint32_t end = node_for_ref(repo, file, repo_outline(repo, file)->refs.count).index;
        for (Node node = {file, 0}; node.index < end; node.index++) {
            if (str_equal(node_id(repo, node), id)) return node;
        }
    }
    return NO_NODE;
}
