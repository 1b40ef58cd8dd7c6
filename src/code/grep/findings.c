#include "code/grep/findings.h"

#include "base/text/utf8.h"
#include "code/pack/whole_file.h"

/* A cut line keeps one part in this many for what comes before its match. */
enum { LEAD_SHARE = 4 };

typedef struct {
    Corpus *corpus;
    const FindingOptions *options;
    FoundFile *file;
    Str rest;      /* the lines not yet passed */
    uint32_t next; /* the number of the first of them */
    uint32_t last_match;
    IntMap place_numbers; /* by symbol */
    size_t kept[ALTERNATIVES_MAX];
} Reading;

/* `focus` is the part of `text` that must survive a cut. Indentation does not count towards the length. */
static FoundLine keep_line(const Reading *reading, Str text, size_t focus_start, size_t focus_end) {
    FoundLine line = {.number = reading->next, .rank = NEVER_SHOWN};
    size_t limit = reading->options->line_bytes;
    Str words = str_trim(text);
    if (words.len > limit) {
        size_t start = (size_t)(words.data - text.data);
        size_t end = start + words.len;
        line.cut_before = focus_end > start + limit && focus_start > start + limit / LEAD_SHARE;
        if (line.cut_before) start = utf8_truncate(text, MIN(focus_start - limit / LEAD_SHARE, end - limit)).len;
        size_t cut = utf8_truncate(text, start + limit).len;
        line.cut_after = cut < end;
        text = str_slice(text, line.cut_before ? start : 0, cut);
    }
    line.text = str_copy(reading->corpus->arena, text);
    return line;
}

/* Passes the lines before `stop`, keeping those that follow the last match or lead up to line `coming`. */
static void pass_lines(Reading *reading, uint32_t stop, uint32_t coming) {
    const FindingOptions *options = reading->options;
    for (Str text; reading->next < stop && str_next(&reading->rest, '\n', &text); reading->next++) {
        bool follows = reading->last_match && reading->next - reading->last_match <= options->after;
        bool leads = coming && coming - reading->next <= options->before;
        if (follows || leads) vec_push(reading->corpus->arena, &reading->file->lines, keep_line(reading, text, 0, 0));
    }
}

/* Whether a symbol tells a reader where a line is. A field says less than its class, and a module less than its path.
 */
static bool is_landmark(const Outline *outline, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_VARIABLE) return !symbol_has_members(outline->symbols.items[symbol->parent].kind);
    return symbol->kind != SYMBOL_MODULE && symbol->kind != SYMBOL_SECTION && symbol->kind != SYMBOL_WINDOW;
}

static bool overlaps_name(const MatchedLine *match, Str name) {
    size_t start = str_find(match->line, name);
    return start != STR_NONE && match->start < start + name.len && match->end > start;
}

/* Notes what the line declares, and returns the landmark that it lies in, or 0. */
static uint32_t locate(const Reading *reading, const MatchedLine *match, FoundLine *line) {
    FileIndex file = reading->file->outlined;
    if (file == NO_FILE) return 0;
    const Outline *outline = corpus_outline(reading->corpus, file);
    if (line->number > outline->symbols.items[0].end_line) return 0;
    uint32_t owner = corpus_line_owners(reading->corpus, file)[line->number];
    const Symbol *symbol = &outline->symbols.items[owner];
    if (symbol->name.len && symbol->name_line == line->number) {
        line->declares = owner;
        line->defines = symbol->kind != SYMBOL_SECTION && overlaps_name(match, symbol->name);
    }
    while (owner && !is_landmark(outline, &outline->symbols.items[owner])) owner = outline->symbols.items[owner].parent;
    return owner;
}

static void add_to_place(Reading *reading, uint32_t symbol, FoundLine *line) {
    Arena *arena = reading->corpus->arena;
    FoundFile *file = reading->file;
    /* Outside any definition, each line is a place of its own. */
    uint64_t key = symbol ? symbol : (uint64_t)line->number << 32;
    line->place = int_map_number(arena, &reading->place_numbers, key);
    if (line->place == file->places.count) {
        bool is_test = symbol && prior_is_test((Node){reading->corpus, file->outlined, symbol});
        vec_push(arena, &file->places, (Place){symbol, .is_test = is_test, .rank = NEVER_SHOWN});
    }
    Place *place = &file->places.items[line->place];
    place->matches++;
    place->alternatives |= line->alternatives;
    place->defines |= line->defines;
    file->defines |= line->defines;
}

/* A match that is not kept still counts for its definition. */
static void add_match(Reading *reading, const MatchedLine *match, bool is_kept) {
    Str passed = {reading->rest.data, (size_t)(match->line.data - reading->rest.data)};
    uint32_t number = reading->next + (uint32_t)str_count(passed, '\n');
    if (reading->options->before || reading->options->after) pass_lines(reading, number, is_kept ? number : 0);
    reading->next = number;
    FoundLine line =
        is_kept ? keep_line(reading, match->line, match->start, match->end) : (FoundLine){.number = number};
    line.alternatives = match->alternatives;
    uint32_t symbol = reading->options->with_places ? locate(reading, match, &line) : 0;
    if (is_kept) {
        if (reading->options->with_places) add_to_place(reading, symbol, &line);
        vec_push(reading->corpus->arena, &reading->file->lines, line);
    } else if (symbol) {
        size_t place = int_map_find(&reading->place_numbers, symbol);
        if (place != INT_MAP_NONE) reading->file->places.items[place].matches++;
    }

    reading->rest = str_skip(reading->rest, (size_t)(match->line.data - reading->rest.data) + match->line.len + 1);
    reading->last_match = is_kept ? number : 0;
    reading->next++;
}

/* A flood of one alternative must not hide another that comes late in the file. */
static bool has_room_for(Reading *reading, Alternatives alternatives) {
    bool has_room = false;
    for (size_t i = 0; i < ALTERNATIVES_MAX && alternatives >> i; i++) {
        if (alternatives_have(alternatives, i)) has_room |= reading->kept[i]++ < reading->options->most_per_alternative;
    }
    return has_room;
}

void findings_read(const Tally *tally, Matcher *matcher, const FindingOptions *options, FoundFile *file) {
    Corpus *corpus = file->matched->corpus;
    Arena scratch = {0};
    WholeFile whole = whole_file_read(corpus, &scratch, file->matched->path);
    file->outlined = whole.outlined;
    file->indexed = whole.indexed;
    Reading reading = {corpus, options, file, .rest = whole.text, .next = 1};
    size_t count = 0;
    bool is_cut_short = false;
    matcher_begin(matcher, whole.text, whole.is_plain);
    for (MatchedLine match; !is_cut_short && count < tally->most_per_file && matcher_next(matcher, &match); count++) {
        bool is_kept = has_room_for(&reading, match.alternatives);
        add_match(&reading, &match, is_kept);
        /* With no outline, a match that is not kept counts for nothing. */
        is_cut_short = !is_kept && match.alternatives == file->matched->alternatives && file->outlined == NO_FILE;
    }
    pass_lines(&reading, (uint32_t)MIN(reading.next + options->after, UINT32_MAX), 0);
    /* The file was written to between the two passes. */
    Error ignored;
    bool differs = !whole.skip && !is_cut_short && count != file->matched->count;
    if (differs && matcher_check(matcher, S(""), &ignored)) corpus->stale = true;
    arena_free(&scratch);
}
