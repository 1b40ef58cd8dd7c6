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
static Defined how_defined(Repo *repo, Str name) {
    Nodes nodes = nodes_named(repo, S(""), name);
    Defined how = DEFINED_NOWHERE;
    for (size_t i = 0; i < nodes.count; i++) {
        const Symbol *symbol = node_symbol(repo, nodes.items[i]);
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
static Str identifier_literal(Repo *repo, const Query *query, Str chain, bool is_alone) {
    Str name = expression_last_name(chain);
    Defined how = how_defined(repo, name);
    if (how == DEFINED_AS_CODE) return S("");
    bool is_shouted = !has_lower_case(name);
    bool is_qualified = name.len < chain.len;
    if (has_several_words(name)) {
        bool is_marked = has_char(name, '_') || ascii_is_lower(name.data[0]);
        return is_marked || is_alone || asks_for_uses(repo->arena, query) ? name : S("");
    }
    if (is_alone && (how == DEFINED_AS_VALUE || is_shouted)) return name;
    if (is_qualified && is_shouted) return name;
    return is_qualified && is_alone ? chain : S("");
}

static bool is_file(Repo *repo, Str word) {
    Str path = str_slice(word, 0, MIN(str_find_char(word, ':'), str_find_char(word, '#')));
    if (path_is_within(path, repo->root)) return true;
    if (language_may_parse(path) || repo_explain_skip(repo, path).len) return true;
    return repo_files_ending(repo, path_normalize(repo->arena, path)).count > 0;
}

/* The literal that one word of the query is, or "". */
static Str literal_of(Repo *repo, const Query *query, Str written) {
    bool is_alone = written.len == query->text.len;
    Str word = trim_marks(written, S("\"'`({$"), S("\"'`)}.,;:?!"));
    /* The brace of "/items/{id}" is its own. */
    if (str_count(word, '{') > str_count(word, '}') && word.data + word.len < written.data + written.len) word.len++;
    if (word.len < LITERAL_BYTES_MIN) return S("");
    if (str_contains(word, S("://"))) return word;
    if (is_file(repo, word) || str_ends(word, S("("))) return S("");
    if (str_starts(word, S("/"))) return word;

    Str unmarked = trim_marks(word, S(".#"), S(""));
    bool is_marked = unmarked.len < word.len || word.data != written.data || str_starts(word, S("--"));
    if (has_char(word, '-') && is_spelled_with(unmarked, S("-.:")))
        return is_marked || is_alone || asks_for_uses(repo->arena, query) ? unmarked : S("");
    if (!is_spelled_with(unmarked, S(".")) || !unmarked.len || ascii_is_digit(unmarked.data[0])) return S("");
    bool is_selector_or_variable = unmarked.len < word.len || has_char(written, '$');
    if (is_selector_or_variable && how_defined(repo, unmarked) != DEFINED_AS_CODE) return unmarked;
    return identifier_literal(repo, query, unmarked, is_alone);
}

/* Only a file that has the literal's rarest word can hold it. */
static void mark_files(Repo *repo, Str literal, bool *may_hold) {
    Key rarest = 0;
    size_t fewest = SIZE_MAX;
    for (Terms terms = terms_of(repo->stemmer, literal); terms_next(&terms);) {
        size_t count = repo_count_files(repo, key_of_word(terms.term));
        if (count >= fewest) continue;
        rarest = key_of_word(terms.term);
        fewest = count;
    }
    if (fewest == SIZE_MAX) return;
    for (Scan scan = repo_scan(repo, rarest); scan_next(&scan);) may_hold[scan.file] = true;
}

static StrList files_to_search(Repo *repo, const StrList *texts, const RankOptions *options) {
    bool *may_hold = ARENA_NEW(repo->arena, bool, repo->files.count);
    for (size_t i = 0; i < texts->count; i++) mark_files(repo, texts->items[i], may_hold);
    StrList paths = {0};
    for (FileIndex file = 0; file < repo->files.count; file++) {
        if (may_hold[file] && !rank_excludes(options, repo_path(repo, file)))
            vec_push(repo->arena, &paths, repo_path(repo, file));
    }
    for (size_t i = 0; i < repo->view->skipped_files.count; i++) {
        const FileRow *row = &repo->view->skipped_files.items[i];
        bool is_text = row->skip == SKIP_TOO_LARGE || row->skip == SKIP_MINIFIED || row->skip == SKIP_SECRET;
        if (is_text && !rank_excludes(options, row->path)) vec_push(repo->arena, &paths, row->path);
    }
    return paths;
}

/* False, with nothing to release, when none of them is used. */
static bool search_for(Repo *repo, const RankOptions *options, Literals *literals) {
    PatternSpec spec = {literals->texts, .is_fixed = true, .splits_no_word = true};
    StrList paths = files_to_search(repo, &literals->texts, options);
    Error ignored;
    if (pattern_compile(repo->arena, &spec, &literals->pattern, &ignored) &&
        tally_matches(repo, literals->pattern, &paths, SIZE_MAX, &literals->tally, &ignored) && literals->tally.total)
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

static bool is_plain_value(Repo *repo, Str word) {
    return word.len >= LITERAL_BYTES_MIN && is_spelled_with(word, S("")) && how_defined(repo, word) != DEFINED_AS_CODE;
}

static Literals read_literals(Repo *repo, const Query *query) {
    Literals literals = {0};
    Str rest = query->text;
    if (is_quotation(rest)) {
        vec_push(repo->arena, &literals.texts, str_slice(rest, 1, rest.len - 1));
        literals.is_whole_query = true;
        return literals;
    }
    StrList others = {0};
    for (Str word; str_next(&rest, ' ', &word);) {
        Str literal = literal_of(repo, query, word);
        Str bare = trim_marks(word, S(""), S(".,:?!"));
        if (literal.len && !str_list_has(&literals.texts, literal)) vec_push(repo->arena, &literals.texts, literal);
        if (!literal.len && says_something(repo->arena, bare)) vec_push(repo->arena, &others, bare);
    }
    literals.is_whole_query = !others.count;
    /* A column may be one plain word. Alone, that may as well be a topic, so its hits stay. */
    if (!literals.texts.count && others.count == 1 && is_plain_value(repo, others.items[0])) {
        literals.is_whole_query = asks_for_uses(repo->arena, query);
        if (literals.is_whole_query || query->is_name) literals.texts = others;
    }
    return literals;
}

static bool search_in_turn(Repo *repo, const RankOptions *options, Literals *literals) {
    if (search_for(repo, options, literals)) return true;
    if (shorten_urls(literals, without_query) && search_for(repo, options, literals)) return true;
    return shorten_urls(literals, without_host) && search_for(repo, options, literals);
}

static void add_named_files(Repo *repo, const RankOptions *options, Str url, FileIndexes *files) {
    Str as_folder = str_format(repo->arena, "%.*s/", STR_ARG(url));
    for (FileIndex file = 0; file < repo->files.count && files->count < NAMED_FILES_MAX; file++) {
        Str path = repo_path(repo, file);
        bool is_named = str_ends(path_without_extension(path), url) || str_contains(path, as_folder);
        if (is_named && !rank_excludes(options, path)) vec_push(repo->arena, files, file);
    }
}

Literals literals_find(Repo *repo, const Query *query, const Ranking *ranking, const RankOptions *options) {
    if (!query->is_short) return (Literals){0};
    Literals literals = read_literals(repo, query);
    bool is_answered = ranking->has_only_subjects && !literals.is_whole_query &&
                       symbol_is_callable(node_symbol(repo, ranking->hits.items[0].node)->kind);
    if (!literals.texts.count || is_answered || !search_in_turn(repo, options, &literals)) return (Literals){0};
    for (size_t i = 0; i < literals.texts.count; i++) {
        Str text = literals.texts.items[i];
        if (str_starts(text, S("/"))) add_named_files(repo, options, text, &literals.named_files);
    }
    return literals;
}

void literals_free(Literals *literals) {
    pattern_free(literals->pattern);
    literals->pattern = NULL;
}
