/* grep --function-context: the functions that hold the matches, as `read` gives them. It spares the second call. */
#include "code/pack/excerpt.h"
#include "code/pack/sent.h"
#include "ops/code/grep/forms.h"
#include "ops/code/read/read.h"

/* Past a few, the pattern was a search for uses, and their lines say enough. */
enum { FUNCTIONS_MAX = 3, PLACES_TRIED_MAX = 40 };
/* Of a longer function, only the lines round its matches are shown. */
enum { WHOLE_LINES_MAX = 40, REACH = 8, LABEL_BYTES_MAX = 80 };

/* Of the budget. The rest is for the list of the other matches, which is never less than its own count. */
#define FUNCTIONS_SHARE 0.8
enum { LIST_TOKENS_MIN = 100 };

static bool overlaps_shown(const Reading *reading, const Passage *passage) {
    for (size_t i = 0; i < reading->items.count; i++) {
        const Passage *shown = &reading->items.items[i].passage;
        bool overlaps = shown->range.first <= passage->range.last && passage->range.first <= shown->range.last;
        if (overlaps && passages_share_file(shown, passage)) return true;
    }
    return false;
}

/* A function that is itself what matched comes whole at any length. */
static ReadItem item_for(Reading *reading, const MatchPlace *place, WholeFile file) {
    Arena *arena = reading->corpora->arena;
    ReadItem item = {.form = READ_WHOLE, .passage = passage_of_node(file, place->node)};
    LineRange whole = item.passage.range;
    bool was_named = place->defines && symbol_is_callable(node_symbol(place->node)->kind);
    if (range_length(whole) > WHOLE_LINES_MAX && !was_named) {
        uint32_t last_near = MIN(place->lines.last, place->lines.first + WHOLE_LINES_MAX - 2 * REACH);
        LineRange near = {MAX(place->lines.first, whole.first + REACH) - REACH, MIN(last_near + REACH, whole.last)};
        item.passage = passage_of_range(file, near);
        Buf note = {0};
        buf_add_c(&note, "in ");
        excerpt_add_line(&note, node_label(place->node), LABEL_BYTES_MAX);
        buf_format(&note, " %u-%u", whole.first, whole.last);
        item.note = buf_finish(&note, arena).data;
    }
    read_prepare(reading, &item);
    return item;
}

/* Adds each place's definition, best first, if it fits. Returns the cost of them all. */
static size_t add_functions(Reading *reading, const MatchPlaces *places, size_t allowance) {
    Arena *arena = reading->corpora->arena;
    Fitter fitter = fitter_new(arena, read_write_text, reading);
    for (size_t i = 0; i < MIN(places->count, PLACES_TRIED_MAX) && reading->items.count < FUNCTIONS_MAX; i++) {
        const MatchPlace *place = &places->items[i];
        if (!node_exists(place->node)) continue;
        WholeFile file = whole_file_read(place->node.corpus, arena, node_path(place->node));
        if (file.outlined == NO_FILE) continue;
        ReadItem item = item_for(reading, place, file);
        if (overlaps_shown(reading, &item.passage)) continue;
        vec_push(arena, &reading->items, item);
        reading->listed = reading->items.count;
        if (fitter_measure(&fitter) > allowance) reading->listed = --reading->items.count;
    }
    return fitter_measure(&fitter);
}

/* So that the list gives only the numbers of the lines that stand above it. */
static Ledger ledger_of_shown(const Reading *reading) {
    Ledger ledger = {0};
    SentLines sent = {reading->corpora->arena, .ledger = &ledger};
    for (size_t i = 0; i < reading->items.count; i++) {
        const Passage *passage = &reading->items.items[i].passage;
        for (uint32_t line = passage->range.first; line <= passage->range.last; line++) {
            if (!passage_hides(passage, line))
                sent_add(&sent, passage->file.corpus, passage->file.indexed, line, SENT_AS_MATCH);
        }
    }
    for (size_t i = 0; i < ledger.added.count; i++)
        int_map_add(reading->corpora->arena, &ledger.known, ledger.added.items[i]);
    return ledger;
}

void grep_write_functions(const Request *request, const Corpora *corpora, const Tally *tally, DigestOptions list,
                          Buf *out) {
    Reading reading = read_begin(request, corpora, false);
    MatchPlaces places = digest_leading_places(corpora->arena, tally, list.budget);
    size_t allowance = MIN((size_t)(FUNCTIONS_SHARE * (double)list.budget), list.budget - LIST_TOKENS_MIN);
    list.budget -= add_functions(&reading, &places, allowance);
    read_write_text(&reading, out);
    read_record(&reading);

    GrepStyle style = *(const GrepStyle *)list.style;
    style.follows_functions = reading.items.count > 0;
    Ledger shown = ledger_of_shown(&reading);
    list.style = &style;
    list.ledger = &shown;
    digest_write(corpora->arena, tally, &list, out);
}
