/* The rest of what the code job reads: ignore rules, notebooks, queries, patterns, diffs, tsconfig.json, manifests, and
 * an index's stored bytes. */
#include <math.h>

#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "base/toml.h"
#include "code/graph/manifest.h"
#include "code/graph/package_json.h"
#include "code/graph/tsconfig.h"
#include "code/grep/pattern.h"
#include "code/grep/regex.h"
#include "code/index/segments.h"
#include "code/review/differences.h"
#include "code/review/line_diff.h"
#include "code/search/query/query.h"
#include "code/tree/ignore.h"
#include "code/tree/listing.h"
#include "code/tree/notebook.h"
#include "fuzz.h"
#include "os/charsets.h"

static bool is_listable(Arena *arena, Str path) {
    return path.len && path.len < NAME_MAX && path.data[0] != '/' && str_equal(path_normalize(arena, path), path) &&
           str_find_char(path, '\0') == STR_NONE && str_find_char(path, '\n') == STR_NONE;
}

/* The input is a path, a form feed, and the rules. */
static void ignore_rules(Arena *arena, Str rules) {
    Str path = fuzz_take(arena, &rules);
    const IgnoreRules *alone = ignore_push(arena, NULL, S(""), rules);
    const IgnoreRules *twice = ignore_push(arena, alone, S(""), rules);
    require(ignore_matches(alone, path, false) == ignore_matches(twice, path, false));
    require(!ignore_matches(ignore_push(arena, alone, S(""), S("!*")), path, true));
    if (!is_listable(arena, path)) return;
    Buf literal = {0};
    for (size_t i = 0; i < path.len; i++) {
        buf_add_char(&literal, '\\');
        buf_add_char(&literal, path.data[i]);
    }
    buf_add(&literal, S("  "));
    const IgnoreRules *exact = ignore_push(arena, NULL, S(""), fuzz_exact(arena, buf_finish(&literal, arena)));
    require_of(ignore_matches(exact, path, false), path);
    require_of(!ignore_matches(exact, str_format(arena, "%.*sx", STR_ARG(path)), false), path);
}

/* The input is read as a notebook, and then made the one cell of another, whose lines must stay where they are. */
static void notebook(Arena *arena, Str bytes) {
    Str text = fuzz_exact(arena, text_unix_lines(arena, text_decode(arena, bytes).text));
    require_of(fuzz_is_utf8(notebook_source(arena, text)), text);
    Str line = str_slice(text, 0, str_find_char(text, '\n'));
    Buf file = {0};
    buf_add(&file, S("{\"cells\": [\n{\"cell_type\": \"code\", \"source\": [\n"));
    json_add_quoted(&file, str_format(arena, "x%.*s;\n", STR_ARG(line)));
    buf_add(&file, S(",\n\"last\"]}]}"));
    require_equal(notebook_source(arena, buf_finish(&file, arena)),
                  str_format(arena, "\n\nx%.*s;\nlast\n", STR_ARG(line)));
}

static void query(Arena *arena, Str text) {
    static Stemmer *stemmer;
    if (!stemmer) stemmer = stemmer_new(STEMMER_FOR_QUERY);
    Query read = query_read(arena, stemmer, text);
    require(read.brevity >= 0 && read.brevity <= 1);
    for (size_t i = 0; i < read.terms.count; i++) {
        const QueryTerm *term = &read.terms.items[i];
        require_of(isfinite(term->weight) && term->weight > 0 && term->term <= TERM_MASK, term->word);
    }
    for (size_t i = 0; i < read.names.count; i++) {
        const Name *name = &read.names.items[i];
        require_of(name->strength >= 0 && name->strength <= 1 && str_contains(read.text, name->name), name->name);
    }
    for (size_t i = 0; i < read.locations.count; i++) {
        const Location *location = &read.locations.items[i];
        require_of(location->path.len && str_contains(read.text, location->written), location->written);
    }
}

static uint32_t next_kept(const DiffLines *lines, uint32_t line) {
    while (lines->is_changed[line]) line++;
    return line;
}

/* The input is read as git's list of changes. Then its halves are compared: the lines that are kept must be equal. */
static void git_diff(Arena *arena, Str input) {
    Differences differences = differences_read(arena, input);
    for (size_t i = 0; i < differences.count; i++) require(differences.items[i].path.len);
    DiffLines before = line_diff_split(arena, str_slice(input, 0, input.len / 2));
    DiffLines after = line_diff_split(arena, str_skip(input, input.len / 2));
    line_diff(&before, &after);
    uint32_t old = next_kept(&before, 1);
    uint32_t now = next_kept(&after, 1);
    for (; old <= before.count && now <= after.count;
         old = next_kept(&before, old + 1), now = next_kept(&after, now + 1))
        require_equal(before.text[old], after.text[now]);
    require(old > before.count && now > after.count);
}

static Str expanded(Arena *arena, Str import, Str own, Str shared) {
    Tsconfig config = {.directory = S("app")};
    StrList extended = {0};
    tsconfig_add(arena, &config, S("app/tsconfig.json"), own, &extended);
    tsconfig_add(arena, &config, S("base.json"), shared, &extended);
    StrList paths = tsconfig_expand(arena, &config, import);
    for (size_t i = 0; i < extended.count; i++) require_of(str_ends(extended.items[i], S(".json")), extended.items[i]);
    for (size_t i = 0; i < paths.count; i++) require_equal(path_normalize(arena, paths.items[i]), paths.items[i]);
    return str_join(arena, &paths, "\n");
}

/* The input is an import, a config and the config that it extends, between form feeds. A comment changes nothing. */
static void tsconfig(Arena *arena, Str input) {
    enum { BYTES_MAX = 60000 };
    if (input.len > BYTES_MAX) return;
    Str import = fuzz_take(arena, &input);
    Str own = fuzz_exact(arena, text_decode(arena, fuzz_take(arena, &input)).text);
    Str commented = str_splice(arena, own, own.len, own.len, S(" // \",]"));
    require_equal(expanded(arena, import, own, input), expanded(arena, import, commented, input));
}

/* The input is read as each kind of manifest, and then made to follow a name, which it must not change. */
static void manifests(Arena *arena, Str bytes) {
    Str text = fuzz_exact(arena, text_decode(arena, bytes).text);
    Str module = go_mod_name(arena, text), crate = cargo_toml_name(arena, text);
    require_of(fuzz_is_utf8(module) && (!module.len || str_contains(text, module)), module);
    require_of(fuzz_is_utf8(crate) && str_find_char(crate, '-') == STR_NONE, crate);
    go_mod_renamings(arena, text);
    cargo_toml_renamings(arena, text);
    const Json *package;
    Error ignored;
    if (json_parse(arena, S("package.json"), text, &package, &ignored)) {
        StrList targets = package_json_targets(arena, package, S("./a/b"));
        StrList subpaths = package_json_subpaths_to(arena, package, S("src/a/index.ts"));
        require_of(fuzz_is_utf8(str_join(arena, &targets, " ")) && fuzz_is_utf8(str_join(arena, &subpaths, " ")), text);
    }
    require_equal(go_mod_name(arena, str_splice(arena, text, 0, 0, S("module a/b\n"))), S("a/b"));
    Str library = str_splice(arena, text, 0, 0, S("[lib]\nname = 'a'\n"));
    Toml toml;
    Error err;
    if (toml_parse(arena, S("Cargo.toml"), library, &toml, &err))
        require_equal(cargo_toml_name(arena, library), S("a"));
}

/* Packed first, or the checksum would refuse every input. What decodes must be safe to use. */
static void stored_outline(Arena *arena, Str plain) {
    enum { LINES_TRIED_MAX = 10000 };
    static Compressor compressor;
    Outline outline;
    if (!outline_decode(&compressor, arena, compressor_pack(&compressor, arena, plain), &outline)) return;
    for (size_t i = 0; i < outline.refs.count; i++) outline_target_name(&outline, &outline.refs.items[i]);
    for (size_t i = 0; i < outline.symbols.count; i++) outline_owner_name(&outline, &outline.symbols.items[i]);
    uint32_t end = outline.symbols.items[0].end_line;
    if (end > LINES_TRIED_MAX) return;
    const uint32_t *owners = outline_line_owners(arena, &outline);
    for (uint32_t line = 1; line <= end; line++) require(owners[line] < outline.symbols.count);
    Outline again;
    require(outline_decode(&compressor, arena, outline_encode(&compressor, arena, &outline), &again));
    require(again.symbols.count == outline.symbols.count && again.refs.count == outline.refs.count);
}

static void stored_watches(Arena *arena, Str bytes) {
    Watches watches, again;
    Buf out = {0};
    if (!watches_decode(arena, bytes, &watches)) return;
    watches_encode(&watches, &out);
    require(watches_decode(arena, buf_finish(&out, arena), &again) && again.count == watches.count);
    for (size_t i = 0; i < watches.count; i++) {
        require(watches.items[i].kind < WATCH_KINDS);
        require_equal(again.items[i].path, watches.items[i].path);
    }
}

static void read_postings(Str list) {
    Reader files = {.rest = list};
    for (FilePostings entry = {0}; segment_list_next(&files, &entry);) {
        Reader in = {.rest = entry.postings};
        size_t count = 0;
        for (Posting posting = {0}; posting_next(&in, &posting);) count++;
        require(in.failed || count == postings_count(entry.postings));
    }
}

/* A block in a real store is searched. It is either read, or reported as damage. */
static void stored_block(Arena *arena, Str block) {
    static Store *store;
    Error err;
    if (!store) require_ok(store_open(S("index.sqlite"), &store, &err), err);
    store_begin(store, STORE_WRITE);
    Segment segment = {.id = store_new_segment(store)};
    store_put_block(store, segment.id, TERM_MASK, block);
    for (Key key = 0; key < 4; key++) {
        StrList lists = segments_find(store, arena, &(Segments){&segment, 1, 1}, key);
        if (lists.count) read_postings(fuzz_exact(arena, lists.items[0]));
    }
    require_ok(!block.len || store_check(store, &err) || err.kind == ERROR_DAMAGED, err);
    /* So that the block is rolled back. */
    store_report_damage(store, "block");
    require(!store_end(store, &err));
}

/* The input is a pattern, a form feed, and a text. Searching it whole finds the lines that match by themselves. */
static void search_pattern(Arena *arena, Str text) {
    PatternSpec spec = {0};
    vec_push(arena, &spec.texts, fuzz_take(arena, &text));
    Pattern *pattern;
    Error err;
    if (!fuzz_is_utf8(text)) return;
    if (!pattern_compile(arena, &spec, &pattern, &err)) {
        require_named(err, S("bad pattern"));
        return;
    }
    Matcher *whole = matcher_new(pattern);
    RegexRunner *runner = regex_runner_new();
    Regex *regex;
    require_ok(regex_compile(spec.texts.items[0], false, &regex, &err), err);
    MatchedLine found;
    matcher_begin(whole, text, utf8_is_ascii(text));
    regex_runner_begin(runner, text);
    bool has_more = matcher_next(whole, &found);
    for (Str line, rest = text; str_next(&rest, '\n', &line);) {
        RegexSpan span;
        RegexResult alone = regex_find(runner, regex, line, 0, &span);
        if (alone == REGEX_RAN_AWAY || !matcher_check(whole, S(""), &err)) break;
        bool was_found = has_more && found.line.data == line.data;
        require_of(was_found == (alone == REGEX_FOUND), line);
        if (was_found) has_more = matcher_next(whole, &found);
    }
    regex_free(regex);
    regex_runner_free(runner);
    matcher_free(whole);
    pattern_free(pattern);
}

const FuzzPart FUZZ_PARTS[] = {
    {'i', ignore_rules},
    {'n', notebook},
    {'q', query},
    {'o', stored_outline},
    {'w', stored_watches},
    {'b', stored_block},
    {'d', git_diff},
    {'t', tsconfig},
    {'m', manifests},
    {'p', search_pattern},
    {0},
};
