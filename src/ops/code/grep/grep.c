#include "code/grep/file_types.h"
#include "code/grep/scope.h"
#include "ops/code/common.h"
#include "ops/code/grep/forms.h"
#include "ops/code/list_budget.h"
#include "ops/code/operations.h"
#include "ops/code/paths.h"
#include "ops/code/read/read.h"
#include "ops/hints.h"

/* The default when code round the matches is asked for. */
enum { BUDGET_WITH_CODE = 1200 };
/* A longer line is cut round its match: later, when there are few to pay for. */
enum { LINE_BYTES = 160, FEW_MATCHES = 8, LINE_BYTES_OF_FEW = 300 };

/* What a request asks for, apart from its pattern. */
typedef struct {
    const Request *request;
    Repo *repo;
    SearchScope scope;
    size_t named_files;
    VEC(UnsearchedFile) refused;
} Search;

/* As with ripgrep, the first word is a path once the pattern is given otherwise, or not needed. */
static bool first_word_is_path(const Request *request) {
    return request_has(request, "regexp") || request_flag(request, "files");
}

static StrList paths_given(const Request *request) {
    StrList paths = {0};
    const StrList *rest = request_list(request, "path");
    if (first_word_is_path(request) && request_has(request, "pattern"))
        vec_push(request->arena, &paths, request_text(request, "pattern"));
    for (size_t i = 0; i < rest->count; i++) vec_push(request->arena, &paths, rest->items[i]);
    return paths;
}

static bool is_glob(Str text) { return str_find_char(text, '*') != STR_NONE; }

static StrList files_of_glob(const Search *search, Str given) {
    Repo *repo = search->repo;
    SearchScope scope = {.with_ignored = search->scope.with_ignored, .data_dir = search->scope.data_dir};
    vec_push(repo->arena, &scope.paths, S(""));
    vec_push(repo->arena, &scope.globs, paths_glob_from_root(search->request, repo, given));
    return scope_files(repo, &scope);
}

/* For a path that is not there. It may be a glob that no shell has expanded, or the end of some files' paths. */
static bool add_loose_path(Search *search, Str given) {
    Repo *repo = search->repo;
    StrList files = is_glob(given) ? files_of_glob(search, given) : (StrList){0};
    FileIndexes ending = paths_ending_in(repo, given);
    for (size_t i = 0; i < ending.count; i++) vec_push(repo->arena, &files, repo_path(repo, ending.items[i]));
    for (size_t i = 0; i < files.count; i++) vec_push(repo->arena, &search->scope.paths, files.items[i]);
    return files.count > 0;
}

static bool add_path(Search *search, Str given, Error *err) {
    Repo *repo = search->repo;
    RepoEntry entry;
    if (!paths_resolve(search->request, repo, given, &entry, err))
        return err->kind == ERROR_NOT_FOUND && add_loose_path(search, given);
    if (!entry.is_directory && !request_flag(search->request, "files")) {
        Arena scratch = {0};
        SkipReason skip = content_read_whole(&scratch, repo->root, entry.path).skip;
        arena_free(&scratch);
        if (skip) return error_set(err, ERROR_INPUT, "%.*s is %s", STR_ARG(given), content_why_unread(skip));
    }
    search->named_files += !entry.is_directory;
    vec_push(repo->arena, &search->scope.paths, entry.path);
    return true;
}

/* Fails only when no path is good. */
static bool add_paths(Search *search, Error *err) {
    Arena *arena = search->repo->arena;
    StrList given = paths_given(search->request);
    if (!given.count) vec_push(arena, &search->scope.paths, S(""));
    for (size_t i = 0; i < given.count; i++) {
        if (add_path(search, given.items[i], err)) continue;
        vec_push(arena, &search->refused, (UnsearchedFile){given.items[i], str_c(arena, str_from(err->message))});
    }
    return !given.count || search->refused.count < given.count;
}

static bool add_types(const Request *request, const char *name, StrList *globs, Error *err) {
    const StrList *types = request_list(request, name);
    for (size_t i = 0; i < types->count; i++) {
        if (!file_type_add_globs(request->arena, types->items[i], globs, err)) return false;
    }
    return true;
}

static void add_globs(const Request *request, const char *name, const char *prefix, StrList *globs) {
    const StrList *given = request_list(request, name);
    for (size_t i = 0; i < given->count; i++) {
        vec_push(request->arena, globs, str_format(request->arena, "%s%.*s", prefix, STR_ARG(given->items[i])));
    }
}

static bool read_scope(Search *search, Error *err) {
    const Request *request = search->request;
    SearchScope *scope = &search->scope;
    scope->with_ignored = request_flag(request, "no_ignore");
    scope->without_hidden = request_flag(request, "no_hidden");
    scope->most_depth = code_count(request, "max_depth", 0);
    scope->data_dir = request->data_dir;
    add_globs(request, "include", "", &scope->globs);
    add_globs(request, "glob", "", &scope->globs);
    add_globs(request, "exclude", "!", &scope->globs);
    add_globs(request, "exclude_dir", "!", &scope->globs);
    return add_types(request, "type", &scope->type_globs, err) &&
           add_types(request, "type_not", &scope->refused_globs, err) && add_paths(search, err);
}

static CaseRule read_case_rule(const Request *request) {
    if (request_flag(request, "case_sensitive")) return CASE_EXACT;
    if (request_flag(request, "ignore_case")) return CASE_IGNORED;
    return request_flag(request, "smart_case") ? CASE_SMART : CASE_EXACT;
}

static PatternSpec read_pattern(const Request *request) {
    return (PatternSpec){
        .texts = *request_list(request, request_has(request, "regexp") ? "regexp" : "pattern"),
        .case_rule = read_case_rule(request),
        .is_fixed = request_flag(request, "fixed_strings"),
        .whole_words = request_flag(request, "word_regexp"),
        .whole_lines = request_flag(request, "line_regexp"),
        .spans_lines = request_flag(request, "multiline"),
        .is_inverted = request_flag(request, "invert_match"),
    };
}

static size_t read_surroundings(const Request *request, const char *side) {
    return code_count(request, request_has(request, side) ? side : "context", 0);
}

/* The two habits of other tools that make a pattern find nothing. */
static const char *advise_on_no_match(const Request *request, const PatternSpec *spec) {
    Str text = str_join(request->arena, &spec->texts, " ");
    if (!spec->is_fixed && str_contains(text, S("\\|"))) return " \\| is a literal bar: write a|b for either.";
    bool has_line_end = str_contains(text, S("\n")) || (!spec->is_fixed && str_contains(text, S("\\n")));
    if (!has_line_end || spec->spans_lines) return "";
    return str_format(request->arena, " A match can cross lines only with %s.", hint_parameter(request, "multiline"))
        .data;
}

static const char *advise(const Request *request, const PatternSpec *spec, const Tally *tally) {
    if (!tally->total) return advise_on_no_match(request, spec);
    return str_format(request->arena, "Narrow it, or raise %s.", hint_parameter(request, "budget")).data;
}

static void write_matches(const Search *search, const PatternSpec *spec, const Tally *tally, Buf *out) {
    const Request *request = search->request;
    GrepStyle style = {.advice = advise(request, spec, tally)};
    style.without_paths =
        search->named_files == 1 && paths_given(request).count == 1 && !request_flag(request, "with_filename");
    DigestOptions options = {
        .findings = {read_surroundings(request, "before_context"), read_surroundings(request, "after_context"),
                     .line_bytes = tally->total <= FEW_MATCHES ? LINE_BYTES_OF_FEW : LINE_BYTES},
        .budget = list_budget(request),
        .ledger = request->ledger,
        .write = grep_write_text,
        .style = &style,
    };
    if (request->json) {
        options.write = grep_write_json;
        options.findings.line_bytes = options.budget == NO_BUDGET ? SIZE_MAX : LINE_BYTES_OF_FEW;
    }
    bool wants_functions = request_flag(request, "function_context");
    bool wants_code = wants_functions || options.findings.before || options.findings.after;
    if (wants_code && options.budget != NO_BUDGET && !request_has(request, "budget")) options.budget = BUDGET_WITH_CODE;
    if (!wants_functions) {
        digest_write(search->repo, tally, &options, out);
        return;
    }
    options.findings.before = options.findings.after = 0;
    grep_write_functions(request, search->repo, tally, options, out);
}

static void add_refused(const Search *search, Tally *tally) {
    for (size_t i = 0; i < search->refused.count; i++) {
        vec_push(search->repo->arena, &tally->unsearched, search->refused.items[i]);
    }
}

static bool search_files(const Search *search, const StrList *files, Reply *reply, Error *err) {
    Buf *out = &reply->body;
    const Request *request = search->request;
    Repo *repo = search->repo;
    PatternSpec spec = read_pattern(request);
    size_t most = request_has(request, "max_count") ? code_count(request, "max_count", 0) : SIZE_MAX;
    Pattern *pattern;
    Tally tally;
    bool ok =
        pattern_compile(repo->arena, &spec, &pattern, err) && tally_matches(repo, pattern, files, most, &tally, err);
    if (ok) {
        add_refused(search, &tally);
        reply->failed |= tally.runaway != NULL;
        if (request_flag(request, "count")) {
            grep_write_list(request, repo, &tally, LIST_COUNTS, list_budget(request), out);
        } else if (request_flag(request, "files_with_matches")) {
            grep_write_list(request, repo, &tally, LIST_PATHS, list_budget(request), out);
        } else {
            write_matches(search, &spec, &tally, out);
        }
    }
    pattern_free(pattern);
    return ok;
}

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    Search search = {.request = request, .repo = repo};
    if (!read_scope(&search, err)) return false;
    StrList files = scope_files(repo, &search.scope);
    reply->failed = search.refused.count > 0;
    if (!request_flag(request, "files")) return search_files(&search, &files, reply, err);
    Tally tally = tally_of_paths(repo, &files);
    add_refused(&search, &tally);
    grep_write_list(request, repo, &tally, LIST_PATHS, list_budget(request), &reply->body);
    return true;
}

static bool check_counts(const Request *request, Error *err) {
    static const char *const NAMES[] = {"after_context", "before_context", "context", "max_count"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (request_integer(request, NAMES[i]) < 0)
            return error_set(err, ERROR_USAGE, "%s must not be negative", hint_parameter(request, NAMES[i]));
    }
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    if (request->json && request_flag(request, "function_context"))
        return error_set(err, ERROR_USAGE, "--function-context has no JSON form: give read the matches as path:line");
    return code_check_budget(request, err) && check_counts(request, err) &&
           code_run_in(request, request_text(request, "repo"), answer, reply, err);
}

#define HABIT "Accepted from habit: "

static const Param PARAMS[] = {
    {"pattern", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL, "PATTERN", .help = "A regular expression, in PCRE2"},
    {"path", PARAM_PATH, PARAM_POSITIONAL | PARAM_REPEATED | PARAM_IN_REPO, "PATH",
     .help = "Files and folders to search (default: the whole repository)"},
    REPO_PARAM,
    BUDGET_PARAM("700"),
    {"regexp", PARAM_TEXT, PARAM_REPEATED | PARAM_WAIVES, "PATTERN",
     .help = "A pattern, which may start with a dash; every other word is then a PATH"},
    {"fixed_strings", PARAM_FLAG, .help = "Take patterns as plain text"},
    {"ignore_case", PARAM_FLAG, .help = "Match in either case"},
    {"smart_case", PARAM_FLAG, .help = "Match in either case, unless the pattern has a capital"},
    {"case_sensitive", PARAM_FLAG, .help = "Match in the same case, whatever else is given"},
    {"word_regexp", PARAM_FLAG, .help = "Match only whole words"},
    {"line_regexp", PARAM_FLAG, .help = "Match only whole lines"},
    {"invert_match", PARAM_FLAG, .help = "Give the lines that do not match"},
    {"multiline", PARAM_FLAG, .help = "Let a match cross line ends"},
    {"max_count", PARAM_INTEGER, 0, "N", .help = "Stop after this many matches in each file"},
    {"after_context", PARAM_INTEGER, 0, "N", .help = "Show this many lines after each match"},
    {"before_context", PARAM_INTEGER, 0, "N", .help = "Show this many lines before each match"},
    {"context", PARAM_INTEGER, 0, "N", .help = "Show this many lines on both sides"},
    {"function_context", PARAM_FLAG,
     .help = "Show the code of the best three functions that match; of a long one, the lines round the match"},
    BRIEF_PARAM,
    {"files_with_matches", PARAM_FLAG, .help = "List only the files that match"},
    {"count", PARAM_FLAG, .help = "List them with their numbers of matching lines"},
    {"files", PARAM_FLAG, PARAM_WAIVES, .help = "List the files that would be searched; every word is then a PATH"},
    {"glob", PARAM_TEXT, PARAM_REPEATED, "GLOB",
     .help = "Search only files that match, as in .gitignore; with a leading !, leave them out"},
    {"type", PARAM_TEXT, PARAM_REPEATED, "TYPE", .help = "Search only files of a type: py, ts, go..."},
    {"type_not", PARAM_TEXT, PARAM_REPEATED, "TYPE", .help = "Leave out files of a type"},
    {"max_depth", PARAM_INTEGER, 0, "N", .help = "Go at most this many folders down; 1 is a folder's own files"},
    {"no_ignore", PARAM_FLAG, .help = "Search ignored files too"},
    {"no_hidden", PARAM_FLAG, .help = "Leave out files and folders whose names start with a dot"},
    {"include", PARAM_TEXT, PARAM_REPEATED, "GLOB", .help = "As --glob"},
    {"exclude", PARAM_TEXT, PARAM_REPEATED, "GLOB", .help = "As --glob with a leading !"},
    {"exclude_dir", PARAM_TEXT, PARAM_REPEATED, "GLOB", .help = "As --exclude"},
    {"hidden", PARAM_FLAG, .help = HABIT "hidden files are searched anyway"},
    {"line_number", PARAM_FLAG, .help = HABIT "lines are always numbered"},
    {"no_line_number", PARAM_FLAG, .help = HABIT "the same"},
    {"heading", PARAM_FLAG, .help = HABIT "matches are always grouped by file"},
    {"no_heading", PARAM_FLAG, .help = HABIT "the same"},
    {"color", PARAM_TEXT, 0, "WHEN", .help = HABIT "matches are never coloured"},
    {"sort", PARAM_TEXT, 0, "KEY", .help = HABIT "files are always in the same order"},
    {"max_columns", PARAM_INTEGER, 0, "N", .help = HABIT "long lines are always cut"},
    {"with_filename", PARAM_FLAG, .help = "Name the file even when only one was given"},
    {"recursive", PARAM_FLAG, .help = HABIT "folders are always searched whole"},
    {"extended_regexp", PARAM_FLAG, .help = HABIT "patterns are always PCRE2's"},
    {"pcre2", PARAM_FLAG, .help = HABIT "the same"},
    {0},
};

static const ShortFlag SHORT_FLAGS[] = {
    {'e', "regexp"},
    {'F', "fixed_strings"},
    {'i', "ignore_case"},
    {'S', "smart_case"},
    {'s', "case_sensitive"},
    {'w', "word_regexp"},
    {'x', "line_regexp"},
    {'v', "invert_match"},
    {'U', "multiline"},
    {'m', "max_count"},
    {'A', "after_context"},
    {'B', "before_context"},
    {'C', "context"},
    {'W', "function_context"},
    {'b', "brief"},
    {'N', "no_line_number"},
    {'M', "max_columns"},
    {'l', "files_with_matches"},
    {'c', "count"},
    {'g', "glob"},
    {'t', "type"},
    {'T', "type_not"},
    {'u', "no_ignore"},
    {'n', "line_number"},
    {'H', "with_filename"},
    {'r', "recursive"},
    {'E', "extended_regexp"},
    {'P', "pcre2"},
    {0},
};

const Operation OP_GREP = {
    .name = "grep",
    .summary = "Every match of a pattern, counted, with the definitions that they lie in",
    .details = "Takes ripgrep's common flags. Matches are grouped by file: source first, then tests, documents and "
               "generated files. \"41-49:\" marks a line that opens a definition, with its range.\n"
               "Past the budget, matches fold to their definitions and then to files with counts, and the last line "
               "gives the true total. With -W, -A, -B or -C the default budget is 1200. JSON is complete unless "
               "--budget is given. Matches in files of secrets are "
               "counted, and not shown.",
    .examples = "winnow grep 'retry|backoff'\n"
                "winnow grep -w -t py send\n"
                "winnow grep -F -C 2 'send(blob)'\n"
                "winnow grep --files -g '*.md'",
    .params = PARAMS,
    .is_taken_for_a_filter = true,
    .short_flags = SHORT_FLAGS,
    .run = run,
};
