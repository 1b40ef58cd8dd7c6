#include "code/search/stages/candidates.h"

#include "base/text/path.h"
#include "code/graph/bind.h"
#include "code/search/stages/named.h"
#include "code/search/stages/score.h"
#include "code/search/stages/shortlist.h"

enum {
    FILES_MIN = 40, /* that are shortlisted, and have their outlines read */
    SYMBOLS_PER_FILE = 6,
};

typedef struct {
    Search *search;
    IntMap numbers; /* of the hits, by their nodes */
    Hits hits;
} Gathering;

/* Adds the node unless it is there. The result is valid until the next one is added. */
static Hit *hit_for(Gathering *gathering, Node node) {
    Arena *arena = gathering->search->arena;
    size_t number = int_map_number(arena, &gathering->numbers, node_key(node));
    if (number == gathering->hits.count) vec_push(arena, &gathering->hits, (Hit){.node = node, .variety = 1});
    return &gathering->hits.items[number];
}

static Hit *add_evidence(Gathering *gathering, Node node, double named, Why why) {
    Hit *hit = hit_for(gathering, node);
    hit->evidence.named = MAX(hit->evidence.named, named);
    hit->why = why_stronger(hit->why, why);
    return hit;
}

static void note_named_file(const Search *search, Node node, const Location *location) {
    FileEvidence *file = search_file_evidence(search, node);
    file->is_named = true;
    file->is_named_fully = str_find_char(location->path, '/') != STR_NONE;
}

/* Two ranges of one definition become the range that holds both. */
static void merge_ranges(Hit *known, uint32_t line, uint32_t end_line) {
    if (!known->end_line || !end_line) return;
    known->line = MIN(known->line, line);
    known->end_line = MAX(known->end_line, end_line);
}

static void add_locations(Gathering *gathering) {
    const Search *search = gathering->search;
    size_t frames = 0;
    for (size_t i = 0; i < search->query->locations.count; i++) {
        const Location *location = &search->query->locations.items[i];
        uint32_t line = 0;
        Node node = location_find(search->corpora, location, &line);
        if (!node_exists(node)) continue;
        bool is_whole_query = location->written.len == search->query->text.len;
        if (!location->line && !is_whole_query) {
            note_named_file(search, node, location);
            continue;
        }

        uint32_t end_line = line ? location_widen(location, &node) : 0;
        Hit *hit = hit_for(gathering, node);
        if (hit->why == WHY_LOCATION) {
            merge_ranges(hit, line, end_line);
            continue;
        }
        frames++;
        hit = add_evidence(gathering, node, 1 / (double)frames, is_whole_query ? WHY_PATH : WHY_LOCATION);
        hit->line = line;
        hit->end_line = end_line;
        hit->evidence.frame = frames;
    }
}

static void add_names(Gathering *gathering) {
    NamedNodes named = named_definitions(gathering->search->corpora, gathering->search->query);
    for (size_t i = 0; i < named.count; i++)
        add_evidence(gathering, named.items[i].node, named.items[i].sureness, named.items[i].why);
}

static void note_use(const Search *search, FileIndex from, Binding binding) {
    if (binding.kind == BOUND && binding.target.file != from)
        search_file_evidence(search, binding.target)->is_used = true;
}

/* What the file at hand uses, and what lies beside it, is likelier to be wanted. */
static void note_neighbourhood(const Search *search, Corpus *corpus) {
    Str from_path = options_for(search->options, corpus)->from_path;
    if (!from_path.len) return;
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++)
        search_file_evidence(search, file)->is_beside = str_equal(path_parent(node_path(file)), path_parent(from_path));

    FileIndex from = corpus_find(corpus, from_path);
    if (from == NO_FILE) return;
    Binder binder = binder_new(corpus);
    const Outline *outline = corpus_outline(corpus, from);
    for (size_t i = 0; i < outline->imports.count; i++)
        note_use(search, from, bind_import(&binder, from, &outline->imports.items[i]));
    for (size_t i = 0; i < outline->refs.count; i++)
        note_use(search, from, bind_ref(&binder, from, &outline->refs.items[i]));
}

static void offer_files(const Search *search, Corpus *corpus, Shortlist *best) {
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        const FileMatch *match = words_of_file(&search->words, file);
        if (match->best_symbol <= 0 && match->path <= 0) continue;
        /* A prior is never above 1, so it is worked out only for a file that might be kept. */
        double most = score_of_unread_file(search, file);
        if (most > best->bar) shortlist_offer(best, file, search_prior_if_allowed(search, file) * most);
    }
}

static void add_best_symbols(Gathering *gathering, Node file, size_t limit) {
    const SymbolMatch *symbols = words_of_symbols(&gathering->search->words, file);
    Shortlist best = {.limit = limit};
    for (Node node = file; symbols && node.index < corpus_symbol_count(file.corpus, file.file); node.index++)
        shortlist_offer(&best, node, symbols[node.index].score);
    shortlist_finish(&best);
    for (size_t i = 0; i < best.list.count; i++) hit_for(gathering, best.list.items[i].node);
    if (!best.list.count) add_evidence(gathering, file, 0, WHY_PATH);
}

static void add_word_matches(Gathering *gathering) {
    const Search *search = gathering->search;
    size_t limit = search->options->limit;
    Shortlist files = {.limit = MAX(limit, FILES_MIN)};
    for (size_t i = 0; i < search->corpora->count; i++) offer_files(search, search->corpora->items[i], &files);
    shortlist_finish(&files);
    for (size_t i = 0; i < files.list.count; i++) {
        Node file = files.list.items[i].node;
        search_file_evidence(search, file)->is_shortlisted = true;
        add_best_symbols(gathering, file, MAX(SYMBOLS_PER_FILE, limit / files.list.count + 1));
    }
}

static void drop_excluded(const RankOptions *options, Hits *hits) {
    size_t kept = 0;
    for (size_t i = 0; i < hits->count; i++) {
        Node node = hits->items[i].node;
        if (!options_exclude(options, node.corpus, node_path(node))) hits->items[kept++] = hits->items[i];
    }
    hits->count = kept;
}

Hits candidates_gather(Search *search) {
    Gathering gathering = {.search = search};
    add_locations(&gathering);
    add_names(&gathering);
    for (size_t i = 0; i < search->corpora->count; i++) note_neighbourhood(search, search->corpora->items[i]);
    /* Last, since what is known of a file helps it onto the shortlist. */
    add_word_matches(&gathering);
    drop_excluded(search->options, &gathering.hits);
    return gathering.hits;
}
