#include "data/query/functions.h"

#include <math.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buf.h"
#include "base/limits.h"
#include "data/stream/cells.h"

enum { REGEX_MESSAGE_BYTES = 200, REGEX_STEPS_MAX = 1000000, REGEX_HEAP_KIB_MAX = 64 << 10 };

static Str text_of(sqlite3_value *value) {
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? (Str){text, (size_t)sqlite3_value_bytes(value)} : S("");
}

/* number(TEXT[, DECIMAL_MARK]) */
static void read_number(sqlite3_context *call, int count, sqlite3_value **arguments) {
    if (sqlite3_value_type(arguments[0]) != SQLITE_TEXT) {
        sqlite3_result_value(call, arguments[0]);
        return;
    }
    Arena scratch = {0};
    Str number;
    bool decimal_comma = count > 1 && str_is(text_of(arguments[1]), ",");
    if (cell_read_amount(&scratch, text_of(arguments[0]), decimal_comma, &number))
        sqlite3_result_double(call, number_value(number));
    arena_free(&scratch);
}

typedef struct {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
} Pattern;

static void free_pattern(void *context) {
    Pattern *pattern = context;
    pcre2_code_free(pattern->code);
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->limits);
    free(pattern);
}

static void fail_in_regex(sqlite3_context *call, int code) {
    PCRE2_UCHAR cause[REGEX_MESSAGE_BYTES];
    pcre2_get_error_message(code, cause, sizeof cause);
    char *message = memory_checked(sqlite3_mprintf("REGEXP: %s", cause));
    sqlite3_result_error(call, message, -1);
    sqlite3_free(message);
}

/* NULL after a failure. */
static Pattern *compile(sqlite3_context *call, Str expression) {
    int problem;
    size_t offset;
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression.data, expression.len, options, &problem, &offset, NULL);
    if (!code) {
        fail_in_regex(call, problem);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    Pattern *pattern = memory_zeroed(1, sizeof *pattern);
    *pattern = (Pattern){code, memory_checked(pcre2_match_data_create(1, NULL)),
                         memory_checked(pcre2_match_context_create(NULL))};
    pcre2_set_match_limit(pattern->limits, REGEX_STEPS_MAX);
    pcre2_set_heap_limit(pattern->limits, REGEX_HEAP_KIB_MAX);
    return pattern;
}

/* TEXT REGEXP PATTERN is regexp(PATTERN, TEXT). */
static void match_regex(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL || sqlite3_value_type(arguments[1]) == SQLITE_NULL) return;
    Pattern *kept = sqlite3_get_auxdata(call, 0);
    Pattern *pattern = kept ? kept : compile(call, text_of(arguments[0]));
    if (!pattern) return;
    Str text = text_of(arguments[1]);
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text.data, text.len, 0, 0, pattern->match, pattern->limits);
    if (result < PCRE2_ERROR_NOMATCH) {
        fail_in_regex(call, result);
    } else {
        sqlite3_result_int(call, result >= 0);
    }
    if (!kept) sqlite3_set_auxdata(call, 0, pattern, free_pattern);
}

static bool is_number(sqlite3_value *value) {
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

typedef struct {
    Buf values; /* doubles */
    double share;
} Quantile;

static void add_to_quantile(sqlite3_context *call, int count, sqlite3_value **arguments) {
    Quantile *quantile = memory_checked(sqlite3_aggregate_context(call, sizeof *quantile));
    quantile->share = count > 1 ? sqlite3_value_double(arguments[1]) : 0.5;
    if (!(quantile->share >= 0 && quantile->share <= 1)) {
        quantile->share = 0;
        sqlite3_result_error(call, "quantile takes a share from 0 to 1, such as 0.95", -1);
    } else if (quantile->values.len >= LIMIT_SHARED_TEXT_BYTES) {
        sqlite3_result_error(call, "the numbers for a median or a quantile are over the limit of 256 MiB", -1);
    } else if (is_number(arguments[0])) {
        double value = sqlite3_value_double(arguments[0]);
        buf_add(&quantile->values, (Str){(const char *)&value, sizeof value});
    }
}

static int compare_doubles(const void *a, const void *b) { return COMPARE(*(const double *)a, *(const double *)b); }

/* Between two values, it is in proportion. */
static void finish_quantile(sqlite3_context *call) {
    Quantile *quantile = sqlite3_aggregate_context(call, 0);
    if (!quantile || !quantile->values.len) return;
    double *values = (void *)quantile->values.data;
    size_t count = quantile->values.len / sizeof *values;
    sort_items(values, count, sizeof *values, compare_doubles);
    double position = quantile->share * (double)(count - 1);
    double below = values[(size_t)floor(position)];
    double above = values[(size_t)ceil(position)];
    sqlite3_result_double(call, below + (above - below) * (position - floor(position)));
    buf_free(&quantile->values);
}

/* Welford's running sums, which do not cancel as a sum of squares does. */
typedef struct {
    double count;
    double mean;
    double squares;
} Spread;

static void add_to_spread(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    Spread *spread = memory_checked(sqlite3_aggregate_context(call, sizeof *spread));
    if (!is_number(arguments[0])) return;
    double value = sqlite3_value_double(arguments[0]);
    double step = value - spread->mean;
    spread->count++;
    spread->mean += step / spread->count;
    spread->squares += step * (value - spread->mean);
}

static void finish_deviation(sqlite3_context *call) {
    const Spread *spread = sqlite3_aggregate_context(call, 0);
    if (spread && spread->count > 1) sqlite3_result_double(call, sqrt(spread->squares / (spread->count - 1)));
}

bool functions_register(sqlite3 *handle) {
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *call, int count, sqlite3_value **arguments);
        void (*add)(sqlite3_context *call, int count, sqlite3_value **arguments);
        void (*finish)(sqlite3_context *call);
    } FUNCTIONS[] = {
        {"number", 1, .call = read_number},
        {"number", 2, .call = read_number},
        {"regexp", 2, .call = match_regex},
        {"median", 1, .add = add_to_quantile, .finish = finish_quantile},
        {"quantile", 2, .add = add_to_quantile, .finish = finish_quantile},
        {"stddev", 1, .add = add_to_spread, .finish = finish_deviation},
    };
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        int status = sqlite3_create_function(handle, FUNCTIONS[i].name, FUNCTIONS[i].arguments,
                                             SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, FUNCTIONS[i].call,
                                             FUNCTIONS[i].add, FUNCTIONS[i].finish);
        if (status != SQLITE_OK) return false;
    }
    return true;
}
