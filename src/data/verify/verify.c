#include "data/verify/verify.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/hash/map.h"
#include "base/text/text.h"
#include "data/select/report.h"
#include "data/verify/verifier.h"

enum { PROBLEMS_SHOWN = 8 };

static const double RATIO_TOLERANCE = 1e-12;
/* Far above any true count, and low enough that sums cannot overflow. */
static const int64_t COUNT_MAX = INT64_C(1) << 36;

void verifier_fault(Verifier *verifier, const char *key, const char *format, ...) {
    char problem[ERROR_MESSAGE_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    vec_push(verifier->arena, &verifier->problems,
             str_format(verifier->arena, "%.*s.%s %s", STR_ARG(verifier->place), key, problem));
}

void verifier_expect(Verifier *verifier, const Json *object, const char *key, int64_t expected, const char *because) {
    int64_t value;
    if (json_integer(json_get(object, key), &value) && value == expected) return;
    verifier_fault(verifier, key, "must be %" PRId64 ": %s", expected, because);
}

static bool is_text(const Json *value) { return json_is(value, JSON_STRING); }
static bool is_name(const Json *value) { return is_text(value) && value->len > 2; }
static bool is_flag(const Json *value) { return json_is(value, JSON_TRUE) || json_is(value, JSON_FALSE); }
static bool is_object(const Json *value) { return json_is(value, JSON_OBJECT); }
static bool is_list(const Json *value) { return json_is(value, JSON_ARRAY); }

static bool is_amount(const Json *value) {
    double number;
    return json_real(value, &number) && number >= 0;
}

static bool is_limit(const Json *value) {
    int64_t number;
    return json_integer(value, &number) && number >= 0;
}

static bool is_count(const Json *value) {
    int64_t number;
    return json_integer(value, &number) && number >= 0 && number <= COUNT_MAX;
}

static bool is_texts(const Json *value) {
    JSON_EACH (item, value) {
        if (!is_text(item)) return false;
    }
    return is_list(value);
}

/* Some keys that an object must have, and what their values must be. Lists of these end with a zeroed entry. */
typedef struct {
    const char *keys;
    bool (*fits)(const Json *value);
    const char *description;
} Rule;

static const Rule REPORT_RULES[] = {
    {"schema_version adapter cwd out_dir", is_text, "a string"},
    {"model_profile policy summary", is_object, "an object"},
    {"results", is_list, "a list"},
    {0},
};

static const Rule POLICY_RULES[] = {
    {"supported_extensions", is_texts, "a list of strings"},
    {"max_bytes min_saved_tokens", is_limit, "a non-negative integer"},
    {"min_savings_ratio", is_amount, "a non-negative number"},
    {"include_candidates", is_flag, "true or false"},
    {0},
};

static const Rule RESULT_RULES[] = {
    {"source decision read_path", is_name, "a non-empty string"},
    {"source_name", is_text, "a string"},
    {"selected", is_flag, "true or false"},
    {0},
};

static const Rule COUNTED_RULES[] = {
    {"kind sha256 selected_format token_counter_label", is_name, "a non-empty string"},
    {"bytes raw_tokens selected_tokens payload_tokens instruction_tokens", is_count, "a non-negative integer"},
    {"notes", is_texts, "a list of strings"},
    {0},
};

static const Rule SELECTED_RULES[] = {{"output_path output_sha256", is_name, "a non-empty string"}, {0}};

static bool follows(Verifier *verifier, const Json *object, const Rule *rules) {
    size_t before = verifier->problems.count;
    for (const Rule *rule = rules; rule->keys; rule++) {
        Str rest = str_from(rule->keys);
        for (Str word; str_next(&rest, ' ', &word);) {
            const char *key = str_c(verifier->arena, word);
            const Json *value = json_get(object, key);
            if (!value) {
                verifier_fault(verifier, key, "is required");
            } else if (!rule->fits(value)) {
                verifier_fault(verifier, key, "must be %s", rule->description);
            }
        }
    }
    return verifier->problems.count == before;
}

static size_t count_of(const Json *object, const char *key) {
    int64_t value = 0;
    if (is_count(json_get(object, key))) json_integer(json_get(object, key), &value);
    return (size_t)value;
}

static void check_savings(Verifier *verifier, const Json *object, size_t raw, size_t selected) {
    double ratio;
    verifier_expect(verifier, object, "saved_tokens", (int64_t)raw - (int64_t)selected, "raw_tokens - selected_tokens");
    if (!json_real(json_get(object, "savings_ratio"), &ratio) ||
        !(fabs(ratio - savings_ratio(raw, selected)) <= RATIO_TOLERANCE)) {
        verifier_fault(verifier, "savings_ratio", "does not match the token counts");
    }
}

static void check_counts(Verifier *verifier, const Json *result) {
    if (!follows(verifier, result, COUNTED_RULES)) return;
    size_t raw = count_of(result, "raw_tokens");
    size_t selected = count_of(result, "selected_tokens");
    check_savings(verifier, result, raw, selected);
    if (selected > raw) verifier_fault(verifier, "selected_tokens", "must not exceed raw_tokens");
    if (!str_among(verifier_text(verifier, result, "token_counter_label"), "exact estimated")) {
        verifier_fault(verifier, "token_counter_label", "must be exact or estimated");
    }
}

static void check_paths(Verifier *verifier, const Json *result, bool selected) {
    const char *expected = selected ? "output_path" : "source";
    const Json *output = json_get(result, "output_path");
    if (selected && !follows(verifier, result, SELECTED_RULES)) return;
    if (!str_equal(verifier_text(verifier, result, "read_path"), verifier_text(verifier, result, expected))) {
        verifier_fault(verifier, "read_path", "must equal %s when%s selected", expected, selected ? "" : " not");
    }
    if (!selected && output && output->type != JSON_NULL) {
        verifier_fault(verifier, "output_path", "must be null or absent when not selected");
    }
}

static void check_result(Verifier *verifier, const Json *result, Totals *totals) {
    bool selected = json_is(json_get(result, "selected"), JSON_TRUE);
    totals->files++;
    totals->selected_files += selected;
    totals->raw_tokens += count_of(result, "raw_tokens");
    totals->selected_tokens += count_of(result, selected ? "selected_tokens" : "raw_tokens");
    if (!follows(verifier, result, RESULT_RULES)) return;
    Str name = verifier_text(verifier, result, "decision");
    Decision decision = 0;
    while (decision < DECISION_COUNT && !str_is(name, DECISION_NAMES[decision])) decision++;
    if (decision == DECISION_COUNT) {
        verifier_fault(verifier, "decision", "is invalid: '%.*s'", STR_ARG(name));
        return;
    }
    if (selected != (decision == DECISION_SELECTED)) {
        verifier_fault(verifier, "selected", "must be true exactly when the decision is selected");
    }
    check_paths(verifier, result, selected);
    if (decision >= DECISION_RAW_BEST) check_counts(verifier, result);
}

static void check_summary(Verifier *verifier, const Json *summary, Totals totals) {
    const char *because = "the results add up to that";
    verifier->place = S("summary");
    verifier_expect(verifier, summary, "files", (int64_t)totals.files, because);
    verifier_expect(verifier, summary, "selected_files", (int64_t)totals.selected_files, because);
    verifier_expect(verifier, summary, "raw_tokens", (int64_t)totals.raw_tokens, because);
    verifier_expect(verifier, summary, "selected_tokens", (int64_t)totals.selected_tokens, because);
    check_savings(verifier, summary, totals.raw_tokens, totals.selected_tokens);
}

/* Readers differ on which of two equal keys counts, so a report with any could be checked one way and used another. */
static void check_unique_keys(Verifier *verifier, const Json *object) {
    Map seen = {0};
    if (!is_object(object)) return;
    JSON_EACH (key, object) {
        Str text = json_text(verifier->arena, key);
        if (!map_add(verifier->arena, &seen, text, 0))
            verifier_fault(verifier, str_c(verifier->arena, text), "is given twice");
    }
}

static void check_report(Verifier *verifier, const Json *report) {
    verifier->place = S("report");
    check_unique_keys(verifier, report);
    if (!follows(verifier, report, REPORT_RULES)) return;
    if (!str_is(verifier_text(verifier, report, "schema_version"), REPORT_SCHEMA)) {
        verifier_fault(verifier, "schema_version", "must be " REPORT_SCHEMA);
    }
    const Json *policy = json_get(report, "policy");
    verifier->place = S("policy");
    follows(verifier, policy, POLICY_RULES);
    if (!tier_find(verifier_text(verifier, policy, "candidate_tier"))) {
        verifier_fault(verifier, "candidate_tier", "must be one of: " TIER_NAMES);
    }
    Totals totals = {0};
    const Json *results = json_get(report, "results");
    JSON_EACH (result, results) {
        verifier->place = str_format(verifier->arena, "results[%zu]", totals.files);
        check_unique_keys(verifier, result);
        check_result(verifier, result, &totals);
    }
    check_summary(verifier, json_get(report, "summary"), totals);
}

static bool describe(Str name, const StrList *problems, Error *err) {
    Buf lines = {0};
    for (size_t i = 0; i < MIN(problems->count, PROBLEMS_SHOWN); i++) {
        buf_add(&lines, S("\n  "));
        text_add_one_line(&lines, problems->items[i]);
    }
    error_format(err, ERROR_INPUT, "%.*s failed verification, with %zu problem%s:%.*s", STR_ARG(name), problems->count,
                 plural(problems->count), STR_ARG(buf_str(&lines)));
    buf_free(&lines);
    return false;
}

bool verify_report(Str name, Str report, bool check_files, Error *err) {
    Arena arena = {0};
    Verifier verifier = {.arena = &arena};
    const Json *root;
    bool ok = json_parse(&arena, name, report, &root, err);
    if (ok) check_report(&verifier, root);
    if (ok && check_files && !verifier.problems.count) verify_files(&verifier, root);
    if (verifier.problems.count) ok = describe(name, &verifier.problems, err);
    arena_free(&arena);
    return ok;
}
