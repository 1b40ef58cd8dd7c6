#include "code/grep/digest.h"

#include "code/pack/fit.h"
#include "code/pack/sent.h"

/* Nothing can be shown for less, which bounds what is read and tried. */
enum { TOKENS_PER_LINE_MIN = 2, TOKENS_PER_FILE_MIN = 4 };
/* Of a flood, a file that shows anything costs more than this, so no more are read than could. */
enum { TOKENS_PER_FOLDED_FILE = 12 };

/* Parts of the budget, when not everything fits. */
#define NOTES_SHARE 0.4   /* up to here, for the closing lines alone */
#define OPENING_SHARE 0.5 /* up to here, with each alternative's first lines */
#define PLACES_SHARE 0.92 /* up to here, with the names of the definitions */
#define OTHERS_SHARE 0.12 /* beyond those, for the paths of tests and documents */

typedef struct {
    Digest digest;
    const DigestOptions *options;
    Fitter fitter;
    Ranks files;
    Ranks places;
    Ranks matches;
} Planner;

static void write_trial(const void *context, Buf *out) {
    const Planner *planner = context;
    planner->options->write(&planner->digest, out);
}

size_t digest_shown_matches(const Digest *digest, const FoundFile *file) {
    size_t count = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        count += line_is_match(&file->lines.items[i]) && digest_shows_line(digest, &file->lines.items[i]);
    }
    return count;
}

static int listing_order(const void *left, const void *right) {
    const FoundFile *a = left;
    const FoundFile *b = right;
    if (a->matched->role != b->matched->role) return COMPARE(a->matched->role, b->matched->role);
    if (a->defines != b->defines) return a->defines ? -1 : 1;
    return matched_compare_paths(a->matched, b->matched);
}

static void expect_outlines(const Digest *digest, size_t count) {
    Corpus *corpus = NULL;
    FileIndexes files = {0};
    for (size_t i = 0; i < digest->files.count; i++) {
        const MatchedFile *matched = digest->files.items[i].matched;
        if (digest->files.items[i].rank >= count || !matched->corpus->kind->expect_outlines) continue;
        /* Those of any further corpus are made one by one. */
        if (!corpus) corpus = matched->corpus;
        FileIndex file = matched->corpus == corpus ? corpus_find(corpus, matched->path) : NO_FILE;
        if (file != NO_FILE) vec_push(digest->arena, &files, file);
    }
    if (corpus) corpus->kind->expect_outlines(corpus, &files);
}

/* Reads the files whose rank is below `count`. */
static void read_files(Digest *digest, const FindingOptions *options, size_t count) {
    if (options->with_places) expect_outlines(digest, count);
    Matcher *matcher = matcher_new(digest->tally->pattern);
    for (size_t i = 0; i < digest->files.count; i++) {
        FoundFile *file = &digest->files.items[i];
        if (file->rank < count) findings_read(digest->tally, matcher, options, file);
    }
    matcher_free(matcher);
    vec_sort(&digest->files, listing_order);
}

/* Nothing is ranked: all have rank 0, and every rank but NEVER_SHOWN is shown. */
static void show_everything(Digest *digest, FindingOptions options) {
    options.most_per_alternative = SIZE_MAX;
    read_files(digest, &options, SIZE_MAX);
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) file->lines.items[j].rank = 0;
    }
    digest->shown = (Shown){.matches = NEVER_SHOWN,
                            .surroundings = NEVER_SHOWN,
                            .files = NEVER_SHOWN,
                            .notes = digest->tally->unsearched.count};
}

static void rank_findings(Planner *planner) {
    Digest *digest = &planner->digest;
    Arena *arena = digest->arena;
    const Tally *tally = digest->tally;
    size_t budget = planner->options->budget;
    FindingOptions options = planner->options->findings;
    options.most_per_alternative = budget / TOKENS_PER_LINE_MIN;
    options.with_places = true;

    planner->files = order_files(arena, tally, &digest->files);
    bool others_may_fit = tally->total <= budget / TOKENS_PER_LINE_MIN;
    if (others_may_fit) {
        read_files(digest, &options, budget / TOKENS_PER_FILE_MIN);
    } else {
        read_files(digest, &options, MIN(planner->files.leading, budget / TOKENS_PER_FOLDED_FILE));
    }
    planner->places = order_places(arena, tally, &digest->files);
    planner->matches = order_matches(arena, &digest->files);
    digest->all_surroundings = order_surroundings(arena, &options, &digest->files);
}

static void raise_to(Planner *planner, size_t *setting, size_t most, double allowance) {
    size_t budget = planner->options->budget;
    most = MIN(most, budget / TOKENS_PER_LINE_MIN);
    if (most > *setting) fitter_raise(&planner->fitter, setting, most, MIN((size_t)allowance, budget));
}

static bool fits(Planner *planner) { return fitter_measure(&planner->fitter) <= planner->options->budget; }

/* Keeps `shown` if it fits. */
static bool try_showing(Planner *planner, Shown shown) {
    Shown before = planner->digest.shown;
    if (shown.matches > planner->options->budget / TOKENS_PER_LINE_MIN) return false;
    planner->digest.shown = shown;
    if (fits(planner)) return true;
    planner->digest.shown = before;
    return false;
}

static void fit_closing_lines(Planner *planner) {
    Shown *shown = &planner->digest.shown;
    double allowance = NOTES_SHARE * (double)planner->options->budget;
    shown->details = true;
    if ((double)fitter_measure(&planner->fitter) > allowance) shown->details = false;
    raise_to(planner, &shown->notes, planner->digest.tally->unsearched.count, allowance);
}

/* The leading matches get all the room that they can use, but for a little that names the other files. */
static void fold(Planner *planner) {
    Shown *shown = &planner->digest.shown;
    double budget = (double)planner->options->budget;
    raise_to(planner, &shown->matches, planner->matches.opening, OPENING_SHARE * budget);
    raise_to(planner, &shown->places, planner->places.leading, PLACES_SHARE * budget);
    raise_to(planner, &shown->files, planner->files.leading, budget);
    double spent = (double)fitter_measure(&planner->fitter);
    raise_to(planner, &shown->files, planner->files.all, spent + OTHERS_SHARE * budget);
    raise_to(planner, &shown->matches, planner->matches.leading, budget);
    if (shown->matches < planner->matches.leading) return;

    /* The others unfold a whole step at a time, so a reply that must leave some out does not fill up with them. */
    Shown more = *shown;
    more.files = planner->files.all;
    if (!try_showing(planner, more)) return;
    more.places = planner->places.all;
    if (!try_showing(planner, more)) return;
    more.matches = planner->matches.all;
    try_showing(planner, more);
}

/* The surroundings of the matches that are shown have the lowest ranks. */
static size_t count_surroundings_of_shown(const Planner *planner) {
    const Digest *digest = &planner->digest;
    if (digest->shown.matches == planner->matches.all) return digest->all_surroundings;
    size_t count = 0;
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) {
            const FoundLine *line = &file->lines.items[j];
            count += !line_is_match(line) && line->match_rank < digest->shown.matches;
        }
    }
    return count;
}

static void plan(Planner *planner) {
    Shown *shown = &planner->digest.shown;
    fit_closing_lines(planner);
    Shown whole = *shown;
    whole.matches = planner->matches.all;
    whole.files = planner->files.all;
    if (!try_showing(planner, whole)) fold(planner);
    raise_to(planner, &shown->surroundings, count_surroundings_of_shown(planner), (double)planner->options->budget);
}

/* Surrounding lines are asked for to be read together, so with them nothing is held back. */
static void mark_sent(Digest *digest, SentLines *sent) {
    for (size_t i = 0; !digest->has_surroundings && i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) {
            FoundLine *line = &file->lines.items[j];
            line->was_sent =
                !line_is_cut(line) && sent_has(sent, file->matched->corpus, file->indexed, line->number, SENT_AS_MATCH);
        }
    }
}

static void record_shown(const Digest *digest, SentLines *sent) {
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) {
            const FoundLine *line = &file->lines.items[j];
            if (digest_shows_line(digest, line) && !line_is_cut(line))
                sent_add(sent, file->matched->corpus, file->indexed, line->number, SENT_AS_MATCH);
        }
    }
}

static Planner planner_new(Arena *arena, const Tally *tally, const DigestOptions *options) {
    Planner planner = {.digest = {arena, tally, .style = options->style}, .options = options};
    planner.digest.has_surroundings = options->findings.before || options->findings.after;
    for (size_t i = 0; i < tally->files.count; i++) {
        vec_push(arena, &planner.digest.files, (FoundFile){&tally->files.items[i], NO_FILE, .indexed = NO_FILE});
    }
    return planner;
}

MatchPlaces digest_leading_places(Arena *arena, const Tally *tally, size_t budget) {
    DigestOptions options = {.budget = budget};
    Planner planner = planner_new(arena, tally, &options);
    rank_findings(&planner);
    size_t count = planner.places.leading;
    MatchPlaces places = {ARENA_NEW(arena, MatchPlace, count), count, count};
    for (size_t i = 0; i < planner.digest.files.count; i++) {
        const FoundFile *file = &planner.digest.files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) {
            const FoundLine *line = &file->lines.items[j];
            const Place *place = &file->places.items[line->place];
            if (place->rank >= count) continue;
            MatchPlace *out = &places.items[place->rank];
            Node node = place->symbol ? (Node){file->matched->corpus, file->outlined, place->symbol} : NO_NODE;
            uint32_t first = out->lines.first ? out->lines.first : line->number;
            *out = (MatchPlace){node, {first, line->number}, place->defines};
        }
    }
    return places;
}

void digest_write(Arena *arena, const Tally *tally, const DigestOptions *options, Buf *out) {
    Planner planner = planner_new(arena, tally, options);
    Digest *digest = &planner.digest;
    if (options->budget == NO_BUDGET) {
        show_everything(digest, options->findings);
    } else {
        SentLines sent = {arena, .ledger = options->ledger};
        planner.fitter = fitter_new(arena, write_trial, &planner);
        rank_findings(&planner);
        mark_sent(digest, &sent);
        plan(&planner);
        record_shown(digest, &sent);
    }
    options->write(digest, out);
}
