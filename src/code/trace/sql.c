#include "code/trace/sql.h"

#include "terms/words.h"

#define QUOTES S("\"'`")

/* So many lines after its first may name a statement's table. */
enum { STATEMENT_LINES_MAX = 20 };

typedef enum { NO_STATEMENT, READS, WRITES } Statement;

static bool is_shouted(Str word) { return ascii_is_upper(word.data[word.len - 1]); }

/* The first word may be English, and needs the one that goes with it. In capitals that may be on a later line. */
static Statement statement_at(Str word, Str rest) {
    static const struct {
        const char *first;
        const char *second;
        size_t words_between; /* at most, as in "insert or replace into" and "update main.users u set" */
        Statement statement;
    } STARTS[] = {
        {"insert", "into", 2, WRITES},
        {"delete", "from", 0, WRITES},
        {"update", "set", 3, WRITES},
        {"select", "from", SIZE_MAX, READS},
    };
    if (rest.len && rest.data[0] != ' ') return NO_STATEMENT;
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        if (!str_equal_caseless(word, str_from(STARTS[i].first)) || str_starts(rest, S(" /"))) continue;
        /* "Select a file from the list" is a sentence. */
        if (ascii_is_upper(word.data[0]) && !is_shouted(word)) continue;
        size_t between = 0;
        for (Str next; words_next_identifier(&rest, &next); between++) {
            if (between > STARTS[i].words_between) return NO_STATEMENT;
            if (str_equal_caseless(next, str_from(STARTS[i].second))) return STARTS[i].statement;
        }
        return is_shouted(word) ? STARTS[i].statement : NO_STATEMENT;
    }
    return NO_STATEMENT;
}

/* It starts a string, or in capitals a line. */
static Statement statement_on(Str line) {
    line = str_trim(line);
    if (str_starts(line, S("//")) || str_starts(line, S("#")) || str_starts(line, S("* "))) return NO_STATEMENT;
    for (Str word, rest = line; words_next_identifier(&rest, &word);) {
        Str before = str_trim_end(str_slice(line, 0, (size_t)(word.data - line.data)));
        bool starts = before.len ? str_find_char(QUOTES, before.data[before.len - 1]) != STR_NONE : is_shouted(word);
        Statement statement = starts ? statement_at(word, rest) : NO_STATEMENT;
        if (statement != NO_STATEMENT) return statement;
    }
    return NO_STATEMENT;
}

bool sql_line_writes(Str line) { return statement_on(line) == WRITES; }

/* The name follows a word such as INTO, on the statement's first line or a later one. */
static bool names_table(Node node, uint32_t first, Str table) {
    uint32_t last = MIN(first + STATEMENT_LINES_MAX, node_symbol(node)->end_line);
    bool is_expected = false;
    for (uint32_t line = first; line <= last; line++) {
        Str rest = corpus_line(node.corpus, node.file, line);
        if (line > first && statement_on(rest) != NO_STATEMENT) break;
        for (Str word; words_next_identifier(&rest, &word);) {
            if (is_expected && str_equal_caseless(word, table)) return true;
            bool is_schema = is_expected && str_starts(rest, S("."));
            is_expected = is_schema || str_among(word, "INTO FROM UPDATE JOIN into from update join");
        }
    }
    return false;
}

uint32_t sql_line_in(Node node, Str table) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_callable(symbol->kind) && symbol->kind != SYMBOL_ROUTE) return 0;
    const uint32_t *owners = corpus_line_owners(node.corpus, node.file);
    uint32_t first_read = 0;
    for (uint32_t line = symbol->name_line; line <= symbol->end_line; line++) {
        Statement statement =
            owners[line] == node.index ? statement_on(corpus_line(node.corpus, node.file, line)) : NO_STATEMENT;
        if (statement == NO_STATEMENT || (table.len && !names_table(node, line, table))) continue;
        if (statement == WRITES) return line;
        if (!first_read) first_read = line;
    }
    return first_read;
}
