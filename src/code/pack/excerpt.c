#include "code/pack/excerpt.h"

#include <stdlib.h>

#include "base/text/text.h"
#include "base/text/utf8.h"

enum {
    LINE_BYTES_MAX = 400,
    SIGNATURE_LINES_MAX = 6,
    FOCUS_REACH = 2,
    DOC_LINES_FIRST = 3,
    COMMENT_LINES_MAX = 10, /* of a comment above the definition */
    TERMS_PER_LINE_MAX = 32
};

/* A line's heat, next to the best matching line's 1. */
#define SIGNATURE_HEAT 100.0
#define FOCUS_HEAT 10.0
#define POINTED_HEAT 2.0 /* the line that the query points at, before heat spreads from it */
#define OPENING_HEAT 0.6 /* the first line of the body, or of the doc */
#define MEMBER_HEAT 0.45 /* the line that names a member */
#define FALLOFF 0.8      /* for each line away from a hotter one */
#define DOC_FACTOR 0.3   /* the rest of a doc */
#define INNER_FACTOR 0.4 /* inside a member of a class or file */

typedef struct {
    uint32_t line;
    double heat;
} Line;

typedef struct {
    Corpus *corpus;
    const Outline *outline;
    const Source *source;
    const Symbol *symbol;
    Node node;
    Line *lines; /* from the symbol's first line */
    size_t count;
} Heat;

static Line *line_at(const Heat *heat, uint32_t line) { return &heat->lines[line - heat->symbol->first_line]; }

static bool has_term(const Term *terms, size_t count, Term term) {
    for (size_t i = 0; i < count; i++) {
        if (terms[i] == term) return true;
    }
    return false;
}

/* Each of the query's words counts once. */
static double worth_of_line(Corpus *corpus, const WordScores *words, Str line) {
    Term seen[TERMS_PER_LINE_MAX];
    size_t count = 0;
    double worth = 0;
    Terms terms = terms_of(corpus->stemmer, utf8_truncate(line, 4 * LINE_BYTES_MAX));
    while (count < COUNT_OF(seen) && terms_next(&terms)) {
        double own = words_worth(words, terms.term);
        if (own <= 0 || has_term(seen, count, terms.term)) continue;
        seen[count++] = terms.term;
        worth += own;
    }
    return worth;
}

static bool in_doc(const Heat *heat, uint32_t line) {
    Str text = heat->source->lines[line];
    size_t end = text.data ? (size_t)(text.data - heat->source->text.data) + text.len : 0;
    return end > heat->symbol->doc.start && end - text.len < heat->symbol->doc.end;
}

/* Returns the line of code that matches best, or 0. */
static uint32_t heat_by_words(Heat *heat, const WordScores *words) {
    const Symbol *symbol = heat->symbol;
    const uint32_t *owners = corpus_line_owners(heat->node.corpus, heat->node.file);
    double most = 0;
    double most_in_code = 0;
    uint32_t best = 0;
    for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) {
        bool heading = line >= symbol->name_line && line <= symbol->body_line && symbol->name.len;
        double worth = heading ? 0 : worth_of_line(heat->corpus, words, heat->source->lines[line]);
        if (owners[line] != heat->node.index && !symbol_is_callable(symbol->kind)) worth *= INNER_FACTOR;
        if (in_doc(heat, line)) worth *= OPENING_HEAT;
        *line_at(heat, line) = (Line){line, worth};
        if (worth > most_in_code && (!in_doc(heat, line) || !heat->node.index)) {
            best = line;
            most_in_code = worth;
        }
        most = MAX(most, worth);
    }
    for (size_t i = 0; most > 0 && i < heat->count; i++) heat->lines[i].heat /= most;
    return best;
}

static void raise_heat(Heat *heat, uint32_t line, double to) {
    if (line < heat->symbol->first_line || line > heat->symbol->end_line) return;
    line_at(heat, line)->heat = MAX(line_at(heat, line)->heat, to);
}

static void spread_heat(Heat *heat) {
    for (size_t i = 1; i < heat->count; i++)
        heat->lines[i].heat = MAX(heat->lines[i].heat, heat->lines[i - 1].heat * FALLOFF);
    for (size_t i = heat->count; i-- > 1;)
        heat->lines[i - 1].heat = MAX(heat->lines[i - 1].heat, heat->lines[i].heat * FALLOFF * FALLOFF);
}

/* Code comes before all of a doc but its opening. */
static void heat_by_shape(Heat *heat) {
    const Symbol *symbol = heat->symbol;
    uint32_t code = symbol->body_line + (symbol->name.len > 0);
    while (code <= symbol->end_line && in_doc(heat, code)) code++;
    raise_heat(heat, code, OPENING_HEAT);
    spread_heat(heat);
    size_t doc_lines = 0;
    for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) {
        if (!in_doc(heat, line)) continue;
        if (++doc_lines <= DOC_LINES_FIRST) {
            raise_heat(heat, line, OPENING_HEAT);
        } else {
            line_at(heat, line)->heat *= DOC_FACTOR;
        }
    }
    for (uint32_t line = symbol->start_line; line < symbol->name_line; line++) raise_heat(heat, line, OPENING_HEAT);
    for (size_t i = heat->node.index + 1; i < heat->outline->symbols.count; i++) {
        const Symbol *member = &heat->outline->symbols.items[i];
        if (member->parent == heat->node.index && member->name.len) raise_heat(heat, member->name_line, MEMBER_HEAT);
    }
}

static int hottest_first(const void *left, const void *right) {
    const Line *a = left;
    const Line *b = right;
    return a->heat != b->heat ? COMPARE(b->heat, a->heat) : COMPARE(a->line, b->line);
}

static bool is_apart(const Nodes *apart, uint32_t line) {
    for (size_t i = 0; i < apart->count; i++) {
        const Symbol *symbol = node_symbol(apart->items[i]);
        if (line >= symbol->first_line && line <= symbol->end_line) return true;
    }
    return false;
}

static Excerpt excerpt_of_range(const Hit *hit) {
    Excerpt excerpt = {.node = hit->node, .is_range = true};
    for (uint32_t line = hit->line; line <= hit->end_line; line++)
        vec_push(hit->node.corpus->arena, &excerpt.order, line);
    excerpt.least_lines = 1;
    return excerpt;
}

/* The line to show first. A hit that was asked for is read from its start, wherever the query's words are. */
static uint32_t focus_of(const Hit *hit, uint32_t best_line) {
    if (hit->line) return hit->line;
    if (best_line && !hit_is_asked_for(hit)) return best_line;
    return node_symbol(hit->node)->body_line + FOCUS_REACH;
}

/* The lines round the focus, moved inwards where it lies near an end. */
static void heat_focus(Heat *heat, const Hit *hit, uint32_t focus) {
    const Symbol *symbol = heat->symbol;
    uint32_t last = MIN(focus + FOCUS_REACH, symbol->end_line);
    last = MAX(last, symbol->first_line + 2 * FOCUS_REACH);
    for (uint32_t line = last - 2 * FOCUS_REACH; line <= last; line++)
        raise_heat(heat, line, line == hit->line ? 2 * FOCUS_HEAT : FOCUS_HEAT);
}

static void heat_signature(Heat *heat) {
    const Symbol *symbol = heat->symbol;
    if (!symbol->name.len) return;
    uint32_t end = MIN(symbol->body_line + 1, symbol->name_line + SIGNATURE_LINES_MAX);
    for (uint32_t line = symbol->name_line; line < end; line++) raise_heat(heat, line, SIGNATURE_HEAT);
}

static void order_by_heat(Heat *heat, const Nodes *apart, Excerpt *excerpt) {
    sort_items(heat->lines, heat->count, sizeof *heat->lines, hottest_first);
    size_t comment_lines = 0;
    for (size_t i = 0; i < heat->count; i++) {
        Line line = heat->lines[i];
        bool is_comment_above = line.line < heat->symbol->start_line;
        if (is_comment_above && ++comment_lines > COMMENT_LINES_MAX) continue;
        bool is_signature = line.heat >= SIGNATURE_HEAT;
        if (!is_signature && is_apart(apart, line.line)) continue;
        vec_push(heat->corpus->arena, &excerpt->order, line.line);
        excerpt->signature_lines += is_signature;
        excerpt->least_lines += line.heat >= FOCUS_HEAT;
    }
}

Excerpt excerpt_plan(const WordScores *words, const Hit *hit, const Nodes *apart) {
    Node node = hit->node;
    Excerpt excerpt = {.node = node};
    if (!node_source(node)->text.len) return excerpt;
    if (hit->end_line) return excerpt_of_range(hit);

    Heat heat = {node.corpus, node_outline(node), node_source(node), node_symbol(node), .node = node};
    heat.count = heat.symbol->end_line - heat.symbol->first_line + 1;
    heat.lines = ARENA_NEW(node.corpus->arena, Line, heat.count);
    excerpt.best_line = heat_by_words(&heat, words);
    raise_heat(&heat, hit->line, POINTED_HEAT);
    heat_by_shape(&heat);
    heat_focus(&heat, hit, focus_of(hit, excerpt.best_line));
    heat_signature(&heat);
    order_by_heat(&heat, apart, &excerpt);
    return excerpt;
}

void excerpt_add_line(Buf *out, Str line, size_t limit) {
    line = str_trim_end(line);
    text_add_one_line(out, utf8_truncate(line, limit));
    if (line.len > limit) buf_add_c(out, "…");
}

bool excerpt_keeps_line(Str line) {
    Buf shown = {0};
    excerpt_add_line(&shown, line, LINE_BYTES_MAX);
    bool is_same = str_equal(buf_str(&shown), line);
    buf_free(&shown);
    return is_same;
}

/* The excerpt's first `count` lines, in the order of the source. Release with free(). */
static uint32_t *lines_in_order(const Excerpt *excerpt, const Symbol *symbol, size_t count) {
    size_t span = symbol->end_line - symbol->first_line + 1;
    uint32_t *lines = memory_zeroed(span, sizeof *lines);
    for (size_t i = 0; i < count; i++) lines[excerpt->order.items[i] - symbol->first_line] = excerpt->order.items[i];
    for (size_t i = 0, kept = 0; kept < count; i++) {
        if (lines[i]) lines[kept++] = lines[i];
    }
    return lines;
}

static void write_line(Node node, uint32_t number, Buf *out) {
    Str line = str_trim_end(corpus_line(node.corpus, node.file, number));
    buf_format(out, line.len ? "%u " : "%u", number);
    excerpt_add_line(out, line, LINE_BYTES_MAX);
    buf_add_char(out, '\n');
}

Detail excerpt_write(const Excerpt *excerpt, size_t count, Buf *out) {
    if (!count) return DETAIL_NAME;
    const Symbol *symbol = node_symbol(excerpt->node);
    uint32_t *lines = lines_in_order(excerpt, symbol, count);
    size_t own = 0; /* lines shown of the definition itself, without the comment above it */
    uint32_t next = MIN(lines[0], symbol->start_line);
    for (size_t i = 0; i < count; i++) {
        /* One line says more than the mark that would stand for it. */
        if (lines[i] == next + 1 && i) {
            write_line(excerpt->node, next, out);
            own += next >= symbol->start_line;
        } else if (lines[i] > next && i) {
            buf_add_c(out, "...\n");
        }
        write_line(excerpt->node, lines[i], out);
        own += lines[i] >= symbol->start_line;
        next = lines[i] + 1;
    }
    free(lines);
    if (excerpt->is_range ? count < excerpt->order.count : next <= symbol->end_line) buf_add_c(out, "...\n");
    if (own == symbol->end_line - symbol->start_line + 1) return DETAIL_FULL;
    return count <= excerpt->signature_lines ? DETAIL_SIGNATURE : DETAIL_EXCERPT;
}
