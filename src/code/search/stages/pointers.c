#include "code/search/stages/pointers.h"

#include "base/text/path.h"
#include "code/graph/bind.h"
#include "code/search/stages/named.h"
#include "code/search/urls.h"

typedef struct {
    const Search *search;
    IntMap numbers; /* of the hits, by their nodes */
    Pointers found;
} Gathering;

/* Adds the node unless it is there. The result is valid until the next one is added. */
static Hit *hit_for(Gathering *gathering, Node node) {
    Arena *arena = gathering->search->arena;
    Hits *hits = &gathering->found.hits;
    size_t number = int_map_number(arena, &gathering->numbers, node_key(node));
    if (number == hits->count) vec_push(arena, hits, (Hit){.node = node});
    return &hits->items[number];
}

static void note_named_file(const Pointers *found, Node node, const Location *location) {
    FileEvidence *file = pointers_to_file(found, node);
    file->is_named = true;
    file->is_named_fully |= str_find_char(location->path, '/') != STR_NONE;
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
            note_named_file(&gathering->found, node, location);
            continue;
        }

        uint32_t end_line = line ? location_widen(location, &node) : 0;
        Hit *hit = hit_for(gathering, node);
        if (hit->why == WHY_LOCATION) {
            merge_ranges(hit, line, end_line);
            continue;
        }
        frames++;
        FileEvidence *file = pointers_to_file(&gathering->found, node);
        file->is_located = file->is_required = true;
        hit->why = is_whole_query ? WHY_PATH : WHY_LOCATION;
        hit->line = line;
        hit->end_line = end_line;
        hit->evidence.frame = frames;
    }
}

static void add_names(Gathering *gathering) {
    const Search *search = gathering->search;
    NamedNodes all = named_definitions(search->corpora, search->query);
    for (size_t i = 0; i < all.count; i++) {
        const NamedNode *named = &all.items[i];
        Hit *hit = hit_for(gathering, named->node);
        Evidence *evidence = &hit->evidence;
        hit->why = why_stronger(hit->why, named->why);
        evidence->named = MAX(evidence->named, named->sureness);
        if (named->in_prose) evidence->named_in_prose = MAX(evidence->named_in_prose, named->sureness);

        FileEvidence *file = pointers_to_file(&gathering->found, named->node);
        file->named = MAX(file->named, (float)named->sureness);
        file->is_required |= search->query->is_keywords && hit_is_named(hit);
    }
}

static void add_handlers(Gathering *gathering) {
    Nodes handlers = urls_handlers_in_query(gathering->search->corpora, gathering->search->query);
    for (size_t i = 0; i < handlers.count; i++) {
        hit_for(gathering, handlers.items[i])->why = WHY_ROUTE;
        pointers_to_file(&gathering->found, handlers.items[i])->is_required = true;
    }
}

static void note_use(const Pointers *found, FileIndex from, Binding binding) {
    if (binding.kind == BOUND && binding.target.file != from) pointers_to_file(found, binding.target)->is_used = true;
}

/* What the file at hand uses, and what lies beside it, is likelier to be wanted. */
static void note_neighbourhood(const Search *search, const Pointers *found, Corpus *corpus) {
    Str from_path = options_for(search->options, corpus)->from_path;
    if (!from_path.len) return;
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++)
        pointers_to_file(found, file)->is_beside = str_equal(path_parent(node_path(file)), path_parent(from_path));

    FileIndex from = corpus_find(corpus, from_path);
    if (from == NO_FILE) return;
    Binder binder = binder_new(corpus);
    const Outline *outline = corpus_outline(corpus, from);
    for (size_t i = 0; i < outline->imports.count; i++)
        note_use(found, from, bind_import(&binder, from, &outline->imports.items[i]));
    for (size_t i = 0; i < outline->refs.count; i++)
        note_use(found, from, bind_ref(&binder, from, &outline->refs.items[i]));
}

static int by_node(const void *left, const void *right) {
    return COMPARE(node_key(((const Hit *)left)->node), node_key(((const Hit *)right)->node));
}

Pointers pointers_find(const Search *search) {
    const Corpora *corpora = search->corpora;
    Gathering gathering = {search, .found.files = ARENA_NEW(search->arena, FileEvidence *, corpora->count)};
    for (size_t i = 0; i < corpora->count; i++) {
        gathering.found.files[i] = ARENA_NEW(search->arena, FileEvidence, corpora->items[i]->files.count);
        note_neighbourhood(search, &gathering.found, corpora->items[i]);
    }
    add_locations(&gathering);
    add_names(&gathering);
    add_handlers(&gathering);
    vec_sort(&gathering.found.hits, by_node);
    return gathering.found;
}
