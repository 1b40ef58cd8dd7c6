#include "code/search/literals.h"

#include "base/text/path.h"
#include "code/parse/expression.h"
#include "terms/words.h"

enum { LITERAL_BYTES_MIN = 3, NAMED_FILES_MAX = 3 };

/* In a sentence that has one of these, "btn-primary" is a literal. Elsewhere it may be English, like "null-safe". */
static const char ASKING_FOR_USES[] = "use uses used usage usages references referenced rename remove css class";
/* These only say what kind of thing a literal is, or that all of it is wanted. */
static const char ABOUT_LITERALS[] = "find every everywhere column field setting variable var env environment url";

static bool has_char(Str text, char c) { return str_find_char(text, c) != STR_NONE; }

static Str trim_marks(Str text, Str leading, Str trailing) {
    while (text.len && has_char(leading, text.data[0])) text = str_skip(text, 1);
    while (text.len && has_char(trailing, text.data[text.len - 1])) text.len--;
    return text;
}

static bool has_several_words(Str identifier) {
    size_t count = 0;
    for (Str part; words_next_part(&identifier, &part);) count++;
    return count > 1;
}

/* Whether it is made of name bytes and `others` alone. */
static bool is_spelled_with(Str text, Str others) {
    for (size_t i = 0; i < text.len; i++) {
        if (!is_name_byte(text.data[i]) && !has_char(others, text.data[i])) return false;
    }
    return true;
}

typedef enum { DEFINED_NOWHERE, DEFINED_AS_VALUE, DEFINED_AS_CODE } Defined;

/* A function or a type has callers, which the graph gives. A variable or a field has only uses. */
static Defined how_defined(const Corpora *corpora, Str name) {
    Nodes nodes = nodes_maybe_named(corpora, name);
    Defined how = DEFINED_NOWHERE;
    for (size_t i = 0; i < nodes.count; i++) {
        const Symbol *symbol = node_symbol(nodes.items[i]);
        if (!symbol_is_definition(symbol->kind) || !str_equal(symbol->name, name)) continue;
        bool is_constant_macro = symbol->kind == SYMBOL_MACRO && symbol->start_line == symbol->end_line;
        if (symbol->kind != SYMBOL_VARIABLE && !is_constant_macro) return DEFINED_AS_CODE;
        how = DEFINED_AS_VALUE;
    }
    return how;
}

static bool asks_for_uses(Arena *arena, const Query *query) {
    Str rest = str_lower(arena, query->text);
    for (Str word; words_next_identifier(&rest, &word);) {
        if (str_among(word, ASKING_FOR_USES)) return true;
    }
    return false;
}

static bool has_lower_case(Str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (ascii_is_lower(text.data[i])) return true;
    }
    return false;
}

/* "settings.DEBUG", "users.created_at" and "created_at" all ask for their last name. */
static Str identifier_literal(const Corpora *corpora, const Query *query, Str chain, bool is_alone) {
    Str name = expression_last_name(chain);
    Defined how = how_defined(corpora, name);
    if (how == DEFINED_AS_CODE) return S("");
    bool is_shouted = !has_lower_case(name);
    bool is_qualified = name.len < chain.len;
    if (has_several_words(name)) {
        bool is_marked = has_char(name, '_') || ascii_is_lower(name.data[0]);
        return is_marked || is_alone || asks_for_uses(corpora->arena, query) ? name : S("");
    }
    if (is_alone && (how == DEFINED_AS_VALUE || is_shouted)) return name;
    if (is_qualified && is_shouted) return name;
    return is_qualified && is_alone ? chain : S("");
}

static bool is_file(const Corpora *corpora, Str word) {
    Str path = str_slice(word, 0, MIN(path_find_colon(word), str_find_char(word, '#')));
    for (size_t i = 0; i < corpora->count; i++) {
        if (path_is_within(path, corpora->items[i]->root)) return true;
    }
    Corpora meant = corpora_narrow(corpora, &path);
    if (language_may_parse(path) || corpora_explain_skip(&meant, path).len) return true;
    return corpora_paths_ending(&meant, path_normalize(corpora->arena, path)).count > 0;
}

/* The literal that one word of the query is, or "". */
static Str literal_of(const Corpora *corpora, const Query *query, Str written) {
    bool is_alone = written.len == query->text.len;
    Str word = trim_marks(written, S("\"'`({$"), S("\"'`)}.,;:?!"));
    /* The brace of "/items/{id}" is its own. */
    if (str_count(word, '{') > str_count(word, '}') && word.data + word.len < written.data + written.len) word.len++;
    if (word.len < LITERAL_BYTES_MIN) return S("");
    if (str_contains(word, S("://"))) return word;
    if (is_file(corpora, word) || str_ends(word, S("("))) return S("");
    if (str_starts(word, S("/"))) return word;

    Str unmarked = trim_marks(word, S(".#"), S(""));
    bool is_marked = unmarked.len < word.len || word.data != written.data || str_starts(word, S("--"));
    if (has_char(word, '-') && is_spelled_with(unmarked, S("-.:")))
        return is_marked || is_alone || asks_for_uses(corpora->arena, query) ? unmarked : S("");
    if (!is_spelled_with(unmarked, S(".")) || !unmarked.len || ascii_is_digit(unmarked.data[0])) return S("");
    bool is_selector_or_variable = unmarked.len < word.len || has_char(written, '$');
    if (is_selector_or_variable && how_defined(corpora, unmarked) != DEFINED_AS_CODE) return unmarked;
    return identifier_literal(corpora, query, unmarked, is_alone);
}

/* Only a file that has the literal's rarest word can hold it. */
static void mark_files(Corpus *corpus, Str literal, bool *may_hold) {
    Str rarest = S("");
    size_t fewest = SIZE_MAX;
    for (Terms terms = terms_of(corpus->stemmer, literal); terms_next(&terms);) {
        size_t count = corpus_count_files(corpus, clue_word(terms.word));
        if (count >= fewest) continue;
        rarest = terms.word;
        fewest = count;
    }
    if (!rarest.len) return;
    FileIndexes files = corpus_files_with(corpus, clue_word(rarest));
    for (size_t i = 0; i < files.count; i++) may_hold[files.items[i]] = true;
}

static bool is_skipped_text(const FileRow *row) {
    return row->skip == SKIP_TOO_LARGE || row->skip == SKIP_MINIFIED || row->skip == SKIP_SECRET;
}

static void add_files_to_search(Corpus *corpus, const StrList *texts, const RankOptions *options, CorpusPaths *paths) {
    bool *may_hold = ARENA_NEW(corpus->arena, bool, corpus->files.count);
    for (size_t i = 0; i < texts->count; i++) mark_files(corpus, texts->items[i], may_hold);
    for (FileIndex file = 0; file < corpus->files.count; file++) {
        Str path = corpus_path(corpus, file);
        if (may_hold[file] && !options_exclude(options, corpus, path))
            vec_push(corpus->arena, paths, (CorpusPath){corpus, path});
    }
    for (size_t i = 0; i < corpus->skipped_files.count; i++) {
        const FileRow *row = &corpus->skipped_files.items[i];
        if (is_skipped_text(row) && !options_exclude(options, corpus, row->path))
            vec_push(corpus->arena, paths, (CorpusPath){corpus, row->path});
    }
}

/* False, with nothing to release, when none of them is used. */
static bool search_for(const Corpora *corpora, const RankOptions *options, Literals *literals) {
    PatternSpec spec = {literals->texts, .is_fixed = true, .splits_no_word = true};
    CorpusPaths paths = {0};
    for (size_t i = 0; i < corpora->count; i++)
        add_files_to_search(corpora->items[i], &literals->texts, options, &paths);
    Error ignored;
    if (pattern_compile(corpora->arena, &spec, &literals->pattern, &ignored) &&
        tally_matches(corpora->arena, literals->pattern, &paths, SIZE_MAX, &literals->tally, &ignored) &&
        literals->tally.total)
        return true;
    literals_free(literals);
    return false;
}

/* Code seldom spells out a whole address: its host is a setting. So these are tried in turn, as far as they differ. */
static Str without_query(Str url) { return str_slice(url, 0, MIN(str_find_char(url, '?'), str_find_char(url, '#'))); }

static Str without_host(Str url) {
    size_t scheme = str_find(url, S("://"));
    if (scheme == STR_NONE) return url;
    Str rest = str_skip(url, scheme + strlen("://"));
    Str path = str_skip(rest, str_find_char(rest, '/'));
    return path.len >= LITERAL_BYTES_MIN ? path : url;
}

static bool shorten_urls(Literals *literals, Str (*shorten)(Str url)) {
    bool any_shorter = false;
    for (size_t i = 0; i < literals->texts.count; i++) {
        Str *text = &literals->texts.items[i];
        if (!has_char(*text, '/') || shorten(*text).len == text->len) continue;
        *text = shorten(*text);
        any_shorter = true;
    }
    return any_shorter;
}

static bool is_quotation(Str text) {
    if (text.len < LITERAL_BYTES_MIN + 2 || !has_char(S("\"'`"), text.data[0]) || !has_char(text, ' ')) return false;
    return str_find_char(str_skip(text, 1), text.data[0]) == text.len - 2;
}

static bool says_something(Arena *arena, Str word) {
    Str lower = str_lower(arena, word);
    return word.len && !words_is_filler(lower) && !str_among(lower, ASKING_FOR_USES) &&
           !str_among(lower, ABOUT_LITERALS);
}

static bool is_plain_value(const Corpora *corpora, Str word) {
    return word.len >= LITERAL_BYTES_MIN && is_spelled_with(word, S("")) &&
           how_defined(corpora, word) != DEFINED_AS_CODE;
}

static Literals read_literals(const Corpora *corpora, const Query *query) {
    Literals literals = {0};
    Str rest = query->text;
    if (is_quotation(rest)) {
        vec_push(corpora->arena, &literals.texts, str_slice(rest, 1, rest.len - 1));
        literals.is_whole_query = true;
        return literals;
    }
    StrList others = {0};
    for (Str word; str_next(&rest, ' ', &word);) {
        Str literal = literal_of(corpora, query, word);
        Str bare = trim_marks(word, S(""), S(".,:?!"));
        if (literal.len && !str_list_has(&literals.texts, literal)) vec_push(corpora->arena, &literals.texts, literal);
        if (!literal.len && says_something(corpora->arena, bare)) vec_push(corpora->arena, &others, bare);
    }
    literals.is_whole_query = !others.count;
    /* A column may be one plain word. Alone, that may as well be a topic, so its hits stay. */
    if (!literals.texts.count && others.count == 1 && is_plain_value(corpora, others.items[0])) {
        literals.is_whole_query = asks_for_uses(corpora->arena, query);
        if (literals.is_whole_query || query->is_name) literals.texts = others;
    }
    return literals;
}

static bool search_in_turn(const Corpora *corpora, const RankOptions *options, Literals *literals) {
    if (search_for(corpora, options, literals)) return true;
    if (shorten_urls(literals, without_query) && search_for(corpora, options, literals)) return true;
    return shorten_urls(literals, without_host) && search_for(corpora, options, literals);
}

static void add_named_files(Corpus *corpus, const RankOptions *options, Str url, CorpusPaths *files) {
    Str as_folder = str_format(corpus->arena, "%.*s/", STR_ARG(url));
    for (FileIndex file = 0; file < corpus->files.count && files->count < NAMED_FILES_MAX; file++) {
        Str path = corpus_path(corpus, file);
        bool is_named = str_ends(path_without_extension(path), url) || str_contains(path, as_folder);
        if (is_named && !options_exclude(options, corpus, path))
            vec_push(corpus->arena, files, (CorpusPath){corpus, path});
    }
}

Literals literals_find(const Corpora *corpora, const Query *query, const Ranking *ranking, const RankOptions *options) {
    if (!query->is_short) return (Literals){0};
    Literals literals = read_literals(corpora, query);
    bool is_answered = ranking->has_only_subjects && !literals.is_whole_query &&
                       symbol_is_callable(node_symbol(ranking->hits.items[0].node)->kind);
    if (!literals.texts.count || is_answered || !search_in_turn(corpora, options, &literals)) return (Literals){0};
    for (size_t i = 0; i < literals.texts.count; i++) {
        Str text = literals.texts.items[i];
        if (!str_starts(text, S("/"))) continue;
        for (size_t j = 0; j < corpora->count; j++)
            add_named_files(corpora->items[j], options, text, &literals.named_files);
    }
    return literals;
}

void literals_free(Literals *literals) {
    pattern_free(literals->pattern);
    literals->pattern = NULL;
}
