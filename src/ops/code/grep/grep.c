#include "ops/code/common.h"
#include "ops/code/grep/files.h"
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
    const Corpora *corpora;
    GrepFiles files;
} Search;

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
    GrepStyle style = {.advice = advise(request, spec, tally), .has_asked_remotes = request->has_asked_remotes};
    style.without_paths = search->files.is_one_named_file && !request_flag(request, "with_filename");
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
    if (wants_code && options.budget != NO_BUDGET && !request_has(request, "budget"))
        options.budget = BUDGET_WITH_CODE - request->reserved_tokens;
    if (!wants_functions) {
        digest_write(request->arena, tally, &options, out);
        return;
    }
    options.findings.before = options.findings.after = 0;
    grep_write_functions(request, search->corpora, tally, options, out);
}

static void add_refused(const Search *search, Tally *tally) {
    for (size_t i = 0; i < search->files.refused.count; i++) {
        vec_push(search->request->arena, &tally->unsearched, search->files.refused.items[i]);
    }
}

static bool search_files(const Search *search, Reply *reply, Error *err) {
    Buf *out = &reply->body;
    const Request *request = search->request;
    PatternSpec spec = read_pattern(request);
    size_t most = request_has(request, "max_count") ? code_count(request, "max_count", 0) : SIZE_MAX;
    Pattern *pattern;
    Tally tally;
    bool ok = pattern_compile(request->arena, &spec, &pattern, err) &&
              tally_matches(request->arena, pattern, &search->files.paths, most, &tally, err);
    if (ok) {
        add_refused(search, &tally);
        reply->failed |= tally.runaway != NULL;
        if (request_flag(request, "count")) {
            grep_write_list(request, &tally, LIST_COUNTS, list_budget(request), out);
        } else if (request_flag(request, "files_with_matches")) {
            grep_write_list(request, &tally, LIST_PATHS, list_budget(request), out);
        } else {
            write_matches(search, &spec, &tally, out);
        }
    }
    pattern_free(pattern);
    return ok;
}

static bool find_and_write(const Request *request, const Corpora *corpora, Reply *reply, Error *err) {
    Search search = {.request = request, .corpora = corpora};
    if (!grep_files_read(request, corpora, &search.files, err)) return false;
    reply->failed = search.files.refused.count > 0;
    if (!request_flag(request, "files")) return search_files(&search, reply, err);
    Tally tally = tally_of_paths(request->arena, &search.files.paths);
    add_refused(&search, &tally);
    grep_write_list(request, &tally, LIST_PATHS, list_budget(request), &reply->body);
    return true;
}

/* A list of files shows which were taken, and may be piped on, so it gets no note. */
static bool answer(const Request *request, const Corpora *corpora, Reply *reply, Error *err) {
    bool is_list =
        request_flag(request, "files") || request_flag(request, "files_with_matches") || request_flag(request, "count");
    StrList paths = grep_paths_given(request);
    Str note = is_list ? S("") : paths_note_on_namesake(request, corpora, &paths);
    return code_answer_with_line(request, corpora, find_and_write, note, reply, err);
}

/* A pattern that does not compile is sent nowhere. */
static bool wish_for_grep(const Request *request, const Corpora *local, RemoteWish *wish, Error *err) {
    if (request_flag(request, "files")) return grep_files_wish(request, local, NULL, wish, err);
    PatternSpec spec = read_pattern(request);
    Pattern *pattern;
    bool compiles = pattern_compile(request->arena, &spec, &pattern, err);
    pattern_free(pattern);
    return compiles && grep_files_wish(request, local, &spec, wish, err);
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
           code_run_wide(request, NULL, wish_for_grep, answer, reply, err);
}

#define HABIT "Accepted from habit: "

static const Param PARAMS[] = {
    {"pattern", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL, "PATTERN", .help = "A regular expression, in PCRE2"},
    {"path", PARAM_PATH, PARAM_POSITIONAL | PARAM_REPEATED | PARAM_IN_REPO, "PATH",
     .help = "Files and folders to search (default: the whole repository)"},
    REPOS_PARAM,
    REMOTE_PARAM,
    IN_PARAM,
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
