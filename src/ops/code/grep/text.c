#include "base/text/text.h"
#include "code/pack/excerpt.h"
#include "ops/code/forms.h"
#include "ops/code/grep/forms.h"

/* Fewer matches than COUNTED_FROM are counted at a glance. */
enum { COUNTED_FROM = 5, ALTERNATIVE_BYTES_MAX = 30, LABEL_BYTES_MAX = 80 };

/* One file while it is being written. */
typedef struct {
    const Digest *digest;
    const FoundFile *file;
    Buf *out;
    uint32_t named; /* the definition that the reader last saw named, or 0 */
    Str last_owner; /* of the last label */
} Page;

static const Symbol *symbol_of(const Page *page, uint32_t symbol) {
    return node_symbol((Node){page->file->matched->corpus, page->file->outlined, symbol});
}

static Str label_of(const Page *page, uint32_t symbol) {
    return node_label((Node){page->file->matched->corpus, page->file->outlined, symbol});
}

static bool is_printed(const Page *page, const FoundLine *line) {
    return digest_shows_line(page->digest, line) && !line->was_sent;
}

/* Where a line lies matters in the code that would be changed, or when there is nothing else. */
static bool earns_labels(const Page *page) {
    Role role = page->file->matched->role;
    return role == ROLE_SOURCE || role == page->digest->tally->files.items[0].role;
}

/* "Class.first", then ".second": a name that starts with a dot has the owner of the one before it. */
static void add_place_name(const Page *page, uint32_t symbol, Str *last_owner) {
    Str label = label_of(page, symbol);
    size_t dot = str_find_last(label, '.');
    Str owner = str_slice(label, 0, dot);
    bool repeats_owner = dot != STR_NONE && str_equal(owner, *last_owner);
    excerpt_add_line(page->out, repeats_owner ? str_skip(label, dot) : label, LABEL_BYTES_MAX);
    *last_owner = owner;
}

/* "in Class.method 41-49", before the first of a definition's matches, unless that one declares it. */
static void write_label(Page *page, const FoundLine *line) {
    uint32_t symbol = page->file->places.items[line->place].symbol;
    if (symbol == page->named) return;
    page->named = symbol;
    if (!symbol || symbol == line->declares || !earns_labels(page)) return;
    const Symbol *holder = symbol_of(page, symbol);
    bool is_in_comment_above = line->number < holder->start_line;
    buf_add_c(page->out, "in ");
    add_place_name(page, symbol, &page->last_owner);
    buf_format(page->out, " %u-%u\n", is_in_comment_above ? holder->first_line : holder->start_line, holder->end_line);
}

/* The type of a method, when the file shows several of its name; else "". */
static Str telling_owner(const Page *page, const FoundLine *line) {
    const Symbol *symbol = symbol_of(page, line->declares);
    for (size_t i = 0; i < page->file->lines.count; i++) {
        const FoundLine *other = &page->file->lines.items[i];
        if (other == line || !other->defines || !str_equal(symbol_of(page, other->declares)->name, symbol->name))
            continue;
        return outline_owner_name(corpus_outline(page->file->matched->corpus, page->file->outlined), symbol);
    }
    return S("");
}

/* "12:text" for a match, "12-30:text" for one that opens a definition, and "12-text" for a surrounding line. */
static void write_line(const Page *page, const FoundLine *line, size_t margin) {
    Buf *out = page->out;
    buf_format(out, "%u", line->number);
    uint32_t end = line->declares ? symbol_of(page, line->declares)->end_line : 0;
    if (end > line->number) buf_format(out, "-%u", end);
    buf_add_char(out, line_is_match(line) ? ':' : '-');
    if (line->cut_before) buf_add_c(out, "…");
    text_add_one_line(out, str_trim_end(line->cut_before ? line->text : str_skip(line->text, margin)));
    if (line->cut_after) buf_add_c(out, "…");
    Str owner = line->defines ? telling_owner(page, line) : S("");
    if (owner.len) {
        buf_add_c(out, "  (in ");
        excerpt_add_line(out, owner, LABEL_BYTES_MAX);
        buf_add_char(out, ')');
    }
    buf_add_char(out, '\n');
}

/* The position after the lines that are read together with line `start`: only surrounded matches are. */
static size_t block_end(const Page *page, size_t start) {
    const FoundLine *lines = page->file->lines.items;
    size_t end = start + 1;
    if (!page->digest->has_surroundings) return end;
    while (end < page->file->lines.count && is_printed(page, &lines[end]) &&
           lines[end].number == lines[end - 1].number + 1)
        end++;
    return end;
}

/* A block keeps its shape: it loses only the indentation that all its lines have. */
static void write_block(Page *page, const FoundLine *lines, size_t count) {
    size_t margin = SIZE_MAX;
    const FoundLine *first_match = NULL;
    for (size_t i = 0; i < count; i++) {
        Str words = str_trim(lines[i].text);
        if (words.len && !lines[i].cut_before) margin = MIN(margin, (size_t)(words.data - lines[i].text.data));
        if (!first_match && line_is_match(&lines[i])) first_match = &lines[i];
    }
    if (first_match) write_label(page, first_match);
    for (size_t i = 0; i < count; i++) write_line(page, &lines[i], margin);
}

static void write_lines(Page *page) {
    const FoundLine *lines = page->file->lines.items;
    size_t start = page->out->len;
    for (size_t at = 0, end; at < page->file->lines.count; at = end) {
        end = at + 1;
        if (!is_printed(page, &lines[at])) continue;
        end = block_end(page, at);
        if (page->digest->has_surroundings && page->out->len > start) buf_add_c(page->out, "--\n");
        write_block(page, lines + at, end - at);
    }
}

static void write_sent_lines(const Page *page) {
    size_t count = 0;
    for (size_t i = 0; i < page->file->lines.count; i++) {
        const FoundLine *line = &page->file->lines.items[i];
        if (!line->was_sent || !digest_shows_line(page->digest, line)) continue;
        buf_format(page->out, "%s%u", count++ ? ", " : "sent earlier: ", line->number);
    }
    if (count) buf_add_char(page->out, '\n');
}

/* Each definition whose matches are not shown, with the line of the first and the count of the others. */
static void write_folded_places(const Page *page, const char *lead) {
    const FoundFile *file = page->file;
    Arena scratch = {0};
    bool *is_written = ARENA_NEW(&scratch, bool, file->places.count);
    size_t *shown = ARENA_NEW(&scratch, size_t, file->places.count);
    for (size_t i = 0; i < file->lines.count; i++) {
        const FoundLine *line = &file->lines.items[i];
        if (line_is_match(line) && digest_shows_line(page->digest, line)) shown[line->place]++;
    }
    Str last_owner = S("");
    size_t count = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        const FoundLine *line = &file->lines.items[i];
        if (!line_is_match(line) || digest_shows_line(page->digest, line) || is_written[line->place]) continue;
        const Place *place = &file->places.items[line->place];
        if (place->rank >= page->digest->shown.places) continue;
        is_written[line->place] = true;
        buf_add_c(page->out, count++ ? ", " : lead);
        if (place->symbol) add_place_name(page, place->symbol, &last_owner);
        buf_format(page->out, place->symbol ? ":%u" : "%u", line->number);
        size_t more = place->matches - shown[line->place] - 1;
        if (more) buf_format(page->out, " +%zu", more);
    }
    if (count) buf_add_char(page->out, '\n');
    arena_free(&scratch);
}

static void write_heading(const Digest *digest, const FoundFile *file, Buf *out) {
    const GrepStyle *style = digest->style;
    const MatchedFile *matched = file->matched;
    if (style->without_paths && !matched->is_secret) return;
    add_path(out, matched->corpus, matched->path);
    if (matched->is_secret) {
        buf_format(out, " (%zu, not shown: it may hold secrets)", matched->count);
    } else if (digest_shown_matches(digest, file) < matched->count) {
        buf_format(out, " (%zu)", matched->count);
    }
    buf_add_char(out, '\n');
}

/* False when the file gets no room at all. */
static bool write_file(const Digest *digest, const FoundFile *file, Buf *out) {
    /* Of a flood, nearly all files have not even been read. */
    if (!file->lines.count && file->rank >= digest->shown.files) return false;
    const GrepStyle *style = digest->style;
    Buf body = {0};
    Page page = {digest, file, .out = &body};
    write_lines(&page);
    if (!style->follows_functions) write_sent_lines(&page);
    write_folded_places(&page, body.len ? "also at " : "at ");
    bool stands_above = !body.len && digest_shown_matches(digest, file) == file->matched->count;
    bool is_listed = body.len || stands_above || file->rank < digest->shown.files;
    if (is_listed && !stands_above) write_heading(digest, file, out);
    buf_add(out, buf_str(&body));
    buf_free(&body);
    return is_listed;
}

static void add_alternative_counts(const Tally *tally, Buf *out) {
    const StrList *alternatives = pattern_alternatives(tally->pattern);
    if (alternatives->count < 2) return;
    for (size_t i = 0; i < alternatives->count; i++) {
        buf_add_c(out, i ? ", " : " (");
        excerpt_add_line(out, alternatives->items[i], ALTERNATIVE_BYTES_MAX);
        buf_format(out, " %zu", tally->by_alternative[i]);
    }
    buf_add_char(out, ')');
}

/* What the files' lines add up to. */
typedef struct {
    size_t shown;
    size_t secret;
    size_t unlisted_files;
    size_t unlisted_matches;
    FolderCounts unlisted_by_folder;
} Totals;

static void write_totals(const Digest *digest, Totals *totals, Buf *out) {
    const GrepStyle *style = digest->style;
    const Tally *tally = digest->tally;
    bool is_folded = totals->shown + totals->secret < tally->total || totals->unlisted_files;
    bool lacks_surroundings = digest->shown.surroundings < digest->all_surroundings;
    if (!is_folded && !lacks_surroundings && tally->total < COUNTED_FROM && !style->always_counts) return;
    buf_format(out, "%zu match%s", tally->total, tally->total == 1 ? "" : "es");
    if (!style->without_paths) buf_format(out, " in %zu file%s", tally->files.count, plural(tally->files.count));
    if (is_folded && digest->shown.details) add_alternative_counts(tally, out);
    if (is_folded) buf_format(out, ", %zu shown", totals->shown);
    if (lacks_surroundings) buf_add_c(out, "; some surrounding lines are left out");
    if (totals->unlisted_files && !style->without_paths) {
        buf_format(out, "; not listed: %zu in %zu file%s", totals->unlisted_matches, totals->unlisted_files,
                   plural(totals->unlisted_files));
        if (digest->shown.details) folder_counts_write(&totals->unlisted_by_folder, out);
    }
    if (is_folded || lacks_surroundings) buf_format(out, ". %s", style->advice);
    buf_add_char(out, '\n');
}

void grep_write_text(const Digest *digest, Buf *out) {
    Arena scratch = {0};
    const GrepStyle *style = digest->style;
    Totals totals = {0};
    size_t start = out->len;
    if (style->follows_functions) buf_add_c(out, "## other matches\n");
    size_t after_heading = out->len;
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        totals.shown += digest_shown_matches(digest, file);
        if (file->matched->is_secret) totals.secret += file->matched->count;
        if (write_file(digest, file, out)) continue;
        totals.unlisted_files++;
        totals.unlisted_matches += file->matched->count;
        folder_counts_add(&scratch, &totals.unlisted_by_folder, file->matched, file->matched->count);
    }
    if (out->len == after_heading) out->len = start;
    if (digest->tally->total) {
        write_totals(digest, &totals, out);
    } else if (style->has_asked_remotes) {
        buf_format(out, "No match, remote repositories included.%s\n", style->advice);
    } else {
        size_t searched = digest->tally->searched;
        buf_format(out, "No match in %zu file%s.%s\n", searched, plural(searched), style->advice);
    }
    grep_write_unsearched(digest->tally, digest->shown.notes, out);
    arena_free(&scratch);
}
