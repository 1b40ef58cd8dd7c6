/* Which lines of a passage are only comment. */
#include "code/pack/passage.h"

/* One line costs little more than the mark that would stand for it. */
enum { FOLDED_LINES_MIN = 2 };

static size_t offset_of(const Passage *passage, Str text) { return (size_t)(text.data - passage->file.text.data); }

/* The position of the first line that ends after a byte of the file; the count of lines if none does. */
static size_t position_of(const Passage *passage, size_t offset) {
    size_t low = 0;
    for (size_t high = range_length(passage->range); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (offset_of(passage, passage->lines[middle]) + passage->lines[middle].len <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A line that has code beside the doc stays. */
static void mark_doc(Passage *passage, Span doc) {
    for (size_t at = position_of(passage, doc.start); at < range_length(passage->range); at++) {
        Str words = str_trim(passage->lines[at]);
        size_t start = offset_of(passage, words);
        if (start >= doc.end) return;
        if (start >= doc.start && start + words.len <= doc.end) passage->is_folded[at] = true;
    }
}

/* Whether the line opens a string of several lines, or closes one. */
static bool toggles_string(Str line, const Language *language) {
    Str quotes = language->line_comment ? S("\"\"\"") : S("`");
    bool toggles = false;
    for (size_t at; (at = str_find(line, quotes)) != STR_NONE; line = str_skip(line, at + quotes.len))
        toggles = !toggles;
    return toggles;
}

/* Goes by the look of each line, since an outline does not keep where comments are. */
static void mark_comments(Passage *passage, const Language *language) {
    Str opener = str_from(language->line_comment ? language->line_comment : "//");
    bool in_block = false;
    bool in_string = false;
    for (size_t at = 0; at < range_length(passage->range); at++) {
        Str words = str_trim(passage->lines[at]);
        if (in_string) {
            in_string = !toggles_string(words, language);
            continue;
        }
        in_block |= !language->line_comment && str_starts(words, S("/*"));
        size_t close = in_block ? str_find(words, S("*/")) : STR_NONE;
        bool code_follows = close != STR_NONE && close + strlen("*/") < words.len;
        if (in_block ? !code_follows : str_starts(words, opener)) passage->is_folded[at] = true;
        if (close != STR_NONE) in_block = false;
        in_string = !passage->is_folded[at] && toggles_string(words, language);
    }
}

static void keep_short_runs(Passage *passage) {
    size_t count = range_length(passage->range);
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && passage->is_folded[end];) end++;
        if (end - start < FOLDED_LINES_MIN) memset(passage->is_folded + start, false, end - start);
    }
}

void passage_fold_comments(Passage *passage) {
    Corpus *corpus = passage->file.corpus;
    FileIndex file = passage->file.indexed;
    if (file == NO_FILE || !corpus_language(corpus, file)) return;
    if (node_exists(passage->node)) {
        uint32_t start = node_symbol(passage->node)->start_line;
        passage->lines += start - passage->range.first;
        passage->range.first = start;
        passage->focus = MAX(passage->focus, start);
    }
    passage->is_folded = ARENA_NEW(corpus->arena, bool, range_length(passage->range));
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 0; i < outline->symbols.count; i++) mark_doc(passage, outline->symbols.items[i].doc);
    mark_comments(passage, corpus_language(corpus, file));
    keep_short_runs(passage);
}
