#include "code/search/stages/ties.h"

#include "code/parse/titles.h"

enum { LEADERS = 6, CALLERS_PER_FILE = 3, TITLE_BYTES_MIN = 3 };

/* A weight for each name. One voter counts once for it. */
typedef struct {
    double weight;
    uint64_t last_voter;
} Tally;

typedef struct {
    IntMap numbers;
    VEC(Tally) tallies;
} Votes;

static void vote(Arena *arena, Votes *votes, Str name, Node voter, double weight) {
    size_t number = int_map_number(arena, &votes->numbers, hash64(name));
    if (number == votes->tallies.count) vec_push(arena, &votes->tallies, (Tally){0, UINT64_MAX});
    Tally *tally = &votes->tallies.items[number];
    if (tally->last_voter != node_key(voter)) tally->weight += weight;
    tally->last_voter = node_key(voter);
}

static double votes_for(const Votes *votes, Str name) {
    size_t number = int_map_find(&votes->numbers, hash64(name));
    return name.len && number < votes->tallies.count ? votes->tallies.items[number].weight : 0;
}

static void add_calls(Arena *arena, Votes *calls, Node caller, double weight) {
    const Outline *outline = node_outline(caller);
    for (size_t i = 0; i < outline->refs.count; i++) {
        if (outline->refs.items[i].from != caller.index) continue;
        Str name = outline_target_name(outline, &outline->refs.items[i]);
        if (!str_equal(name, node_symbol(caller)->name)) vote(arena, calls, name, caller, weight);
    }
}

static double weight_of(const Candidates *files, size_t position) {
    return files->items[position].rough / files->items[0].rough;
}

static Votes calls_of_leaders(const Search *search) {
    Votes calls = {0};
    for (size_t i = 0; i < MIN(search->candidates.count, LEADERS); i++) {
        const Candidate *file = &search->candidates.items[i];
        double best = words_of_file(&search->words, file->node)->best_symbol;
        for (size_t j = 0; best > 0 && j < MIN(file->hits.count, CALLERS_PER_FILE); j++) {
            const Hit *hit = &file->hits.items[j];
            add_calls(search->arena, &calls, hit->node, weight_of(&search->candidates, i) * hit->words.score / best);
        }
    }
    return calls;
}

static Votes imports_of(Arena *arena, const Candidates *files) {
    Votes imports = {0};
    for (size_t i = 0; i < MIN(files->count, LEADERS); i++) {
        Node file = files->items[i].node;
        const Outline *outline = node_outline(file);
        for (size_t j = 0; j < outline->imports.count; j++) {
            const Import *import = &outline->imports.items[j];
            vote(arena, &imports, title_of_module(import->module), file, weight_of(files, i));
            vote(arena, &imports, import->name, file, weight_of(files, i));
        }
    }
    return imports;
}

/* How much the best tests are named after the file: wholly, or in a part of their name. */
static double tested_by_name(const Search *search, Str title) {
    double sum = 0;
    title = str_lower(search->arena, title);
    for (size_t i = 0; i < search->tests.count; i++) {
        const Candidate *test = &search->tests.items[i];
        Str tested = str_lower(search->arena, traits_tested_title(node_path(test->node)));
        if (str_equal(tested, title)) {
            sum += weight_of(&search->tests, i);
        } else if (title.len >= TITLE_BYTES_MIN && str_contains(tested, title)) {
            sum += weight_of(&search->tests, i) / 2;
        }
    }
    return sum;
}

void ties_find(Search *search) {
    Candidates *files = &search->candidates;
    Votes calls = calls_of_leaders(search);
    Votes imports = imports_of(search->arena, files);
    Votes imports_of_tests = imports_of(search->arena, &search->tests);
    for (size_t i = 0; i < files->count; i++) {
        Candidate *file = &files->items[i];
        Str title = title_of_file(node_path(file->node));
        file->ties = (FileTies){.imported_by_leaders = votes_for(&imports, title),
                                .imported_by_tests = votes_for(&imports_of_tests, title),
                                .tested_by_name = tested_by_name(search, title)};
        for (size_t j = 0; j < file->hits.count; j++) {
            Hit *hit = &file->hits.items[j];
            hit->evidence.called_by_leaders = votes_for(&calls, node_symbol(hit->node)->name);
        }
    }
}
