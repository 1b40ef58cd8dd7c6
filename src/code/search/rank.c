#include "code/search/rank.h"

#include <math.h>

#include "base/text/path.h"
#include "code/graph/edges.h"
#include "code/search/lookup.h"
#include "code/search/priors.h"
#include "code/search/subjects.h"
#include "code/search/verdict.h"
#include "code/search/weights.h"
#include "code/tree/ignore.h"

enum {
    FILES_MIN = 40, /* whose outlines are read for the second stage */
    SYMBOLS_PER_FILE = 6,
    NAMESAKES_MAX = 30, /* a name in more files than this points at nothing */
    QUOTE_CHECKS = 30,  /* candidates whose source is read */
    QUOTE_RUN_MIN = 2,  /* threes in a row: four words */
    QUOTE_RUN_FULL = 5,
    FRAMES_PINNED = 3,
};

typedef struct {
    Hit hit;
    double bonus;
    double pin; /* orders the hits that come before all others; or 0 */
} Candidate;

typedef struct {
    Repo *repo;
    const Query *query;
    const RankOptions *options;
    const Scores *scores;
    double best_symbol;
    double best_file;
    double *file_bonus;
    IntMap numbers;
    VEC(Candidate) candidates;
} Ranker;

const char *const SCORE_PART_NAMES[PARTS] = {"words", "file",   "path",  "name_words",
                                             "named", "quoted", "prior", "repeat"};

const char *why_text(Why why) {
    static const char *const TEXTS[] = {"full-text match",      "path match",        "quoted text", "name match",
                                        "qualified-name match", "location match",    "changed",     "uses removed code",
                                        "calls changed code",   "tests changed code"};
    return TEXTS[why];
}

const char *match_text(Match match) {
    static const char *const TEXTS[] = {"none", "weak", "good"};
    return TEXTS[match];
}

static bool is_covered_by(const StrList *paths, Str file) {
    for (size_t i = 0; i < paths->count; i++) {
        Str given = paths->items[i];
        bool any_depth = str_find_char(given, '/') == STR_NONE && str_find_char(given, '*') != STR_NONE;
        if (!given.len) return true;
        for (Str path = file; path.len; path = path_parent(path)) {
            if (str_equal(given, path) || glob_matches(given, any_depth ? path_name(path) : path)) return true;
        }
    }
    return false;
}

bool rank_excludes(const RankOptions *options, Str file) {
    if (options->included_paths.count && !is_covered_by(&options->included_paths, file)) return true;
    return is_covered_by(&options->excluded_paths, file);
}

/* Valid until the next one is added. */
static Candidate *candidate_for(Ranker *ranker, Node node) {
    size_t number = int_map_number(ranker->repo->arena, &ranker->numbers, node_key(node));
    if (number == ranker->candidates.count)
        vec_push(ranker->repo->arena, &ranker->candidates, (Candidate){.hit.node = node});
    return &ranker->candidates.items[number];
}

static void add_evidence(Ranker *ranker, Node node, double bonus, Why why) {
    Candidate *candidate = candidate_for(ranker, node);
    candidate->bonus = MAX(candidate->bonus, bonus);
    candidate->hit.why = MAX(candidate->hit.why, why);
}

static void add_locations(Ranker *ranker) {
    size_t frames = 0;
    for (size_t i = 0; i < ranker->query->locations.count; i++) {
        const Location *location = &ranker->query->locations.items[i];
        uint32_t line = 0;
        Node node = location_find(ranker->repo, location, &line);
        if (!node_exists(node)) continue;
        bool whole_query = location->written.len == ranker->query->text.len;
        if (!location->line && !whole_query) {
            bool with_directory = str_find_char(location->path, '/') != STR_NONE;
            ranker->file_bonus[node.file] = WEIGHTS.named_file * (with_directory ? WEIGHTS.named_path : 1);
            continue;
        }
        uint32_t end_line = line ? location_widen(ranker->repo, location, &node) : 0;
        Hit *known = &candidate_for(ranker, node)->hit;
        if (known->why == WHY_LOCATION) {
            if (!known->end_line || !end_line) continue;
            /* Two ranges of one definition become the range that holds both. */
            known->line = MIN(known->line, line);
            known->end_line = MAX(known->end_line, end_line);
            continue;
        }
        add_evidence(ranker, node, WEIGHTS.named / (double)++frames, whole_query ? WHY_PATH : WHY_LOCATION);
        Candidate *candidate = candidate_for(ranker, node);
        candidate->hit.line = line;
        candidate->hit.end_line = end_line;
        if (frames <= FRAMES_PINNED) candidate->pin = 1 / (double)frames;
    }
}

/* How well a definition answers to a name, from 0 to 1. */
static double name_fit(const Ranker *ranker, const Name *name, Node node, bool some_in_same_case) {
    Repo *repo = ranker->repo;
    const Symbol *symbol = node_symbol(repo, node);
    if (!symbol_is_definition(symbol->kind)) return 0;
    double other_case = some_in_same_case ? WEIGHTS.outranked_case : WEIGHTS.other_case;
    double fit = str_equal(symbol->name, name->name) ? 1 : ranker->query->is_name ? other_case : 0;
    if (name->qualifier.len && !lookup_qualifies(repo, node, name->qualifier))
        fit *= symbol->parent || symbol->owner.len ? WEIGHTS.other_owner : WEIGHTS.other_module;
    return fit;
}

static bool file_is_named_after(Repo *repo, Node node) {
    Str stem = keys_file_title(repo_path(repo, node.file));
    return stemmer_term(repo->stemmer, stem) == stemmer_term(repo->stemmer, node_symbol(repo, node)->name);
}

static void add_name(Ranker *ranker, const Name *name) {
    Repo *repo = ranker->repo;
    Nodes nodes =
        name->qualifier.len ? nodes_named(repo, expression_last_name(name->qualifier), name->name) : (Nodes){0};
    bool qualified = nodes.count > 0;
    size_t files = repo_count_files(repo, key_of_definition(S(""), name->name));
    if (!qualified && (files <= NAMESAKES_MAX || ranker->query->is_name)) nodes = nodes_named(repo, S(""), name->name);
    double strength = qualified ? sqrt(name->strength) : name->strength;
    if (!qualified && !ranker->query->is_name) strength /= 1 + log((double)MAX(files, 1));
    if (!ranker->query->is_name) {
        double users = (double)repo_count_files(repo, key_of_reference(name->name));
        strength /= 1 + WEIGHTS.name_popularity * log(1 + users) +
                    WEIGHTS.name_crowding * log((double)ranker->query->names.count);
    }
    bool same_case = false;
    for (size_t i = 0; i < nodes.count; i++)
        same_case |= str_equal(node_symbol(repo, nodes.items[i])->name, name->name);
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        double fit = name_fit(ranker, name, node, same_case);
        if (fit <= 0) continue;
        Why why = fit < 0.5 || name->strength <= WEIGHTS.capitalised_word ? WHY_TEXT
                  : qualified                                             ? WHY_QUALIFIED_NAME
                                                                          : WHY_NAME;
        add_evidence(ranker, node,
                     WEIGHTS.named * strength * fit * (file_is_named_after(repo, node) ? WEIGHTS.named_in_own_file : 1),
                     why);
    }
    /* In "Config.debug" the class is named too, whatever its member is. */
    Str outer = expression_last_name(name->qualifier);
    if (!qualified && outer.len && ascii_is_upper(outer.data[0]))
        add_name(ranker, &(Name){S(""), outer, name->strength * WEIGHTS.name_in_prose});
}

static void add_named_members(Ranker *ranker) {
    Nodes members = subjects_named_members(ranker->repo, ranker->query);
    for (size_t i = 0; i < members.count; i++)
        add_evidence(ranker, members.items[i], WEIGHTS.named * WEIGHTS.name_in_prose, WHY_QUALIFIED_NAME);
}

/* What the file at hand uses, and what lies beside it, is likelier to be wanted. */
static void add_neighbourhood(Ranker *ranker) {
    Repo *repo = ranker->repo;
    Str from_path = ranker->options->from_path;
    for (FileIndex file = 0; file < repo->files.count; file++) {
        if (str_equal(path_parent(repo_path(repo, file)), path_parent(from_path)))
            ranker->file_bonus[file] += WEIGHTS.beside_file;
    }
    FileIndex from = repo_find(repo, from_path);
    if (from == NO_FILE) return;
    Binder binder = binder_new(repo);
    IntMap used = {0};
    const Outline *outline = repo_outline(repo, from);
    for (size_t i = 0; i < outline->imports.count + outline->refs.count; i++) {
        bool imported = i < outline->imports.count;
        Binding binding = imported ? bind_import(&binder, from, &outline->imports.items[i])
                                   : bind_ref(&binder, from, &outline->refs.items[i - outline->imports.count]);
        if (binding.kind != BOUND || binding.target.file == from) continue;
        if (int_map_add(repo->arena, &used, binding.target.file))
            ranker->file_bonus[binding.target.file] += WEIGHTS.used_by_file;
    }
}

static double file_part(const Ranker *ranker, FileIndex file) {
    const FileScore *score = &ranker->scores->files[file];
    return WEIGHTS.file_score * score->score / ranker->best_file + WEIGHTS.path_score * score->path +
           ranker->file_bonus[file] + WEIGHTS.file_size * log(repo_symbol_count(ranker->repo, file));
}

static int best_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->pin != b->pin) return COMPARE(b->pin, a->pin);
    if (a->hit.score != b->hit.score) return COMPARE(b->hit.score, a->hit.score);
    return COMPARE(node_key(a->hit.node), node_key(b->hit.node));
}

/* A file, or one file's symbol. */
typedef struct {
    uint32_t number;
    double score;
} Contender;

/* The best `limit` of the contenders that it is offered in rising order. */
typedef struct {
    size_t limit;
    double bar; /* a score must pass it */
    VEC(Contender) list;
} Shortlist;

static int best_contender_first(const void *left, const void *right) {
    const Contender *a = left;
    const Contender *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->number, b->number);
}

static void shortlist_cut(Shortlist *best) {
    vec_sort(&best->list, best_contender_first);
    if (best->list.count < best->limit) return;
    best->list.count = best->limit;
    best->bar = vec_last(&best->list)->score;
}

static void shortlist_offer(Arena *arena, Shortlist *best, uint32_t number, double score) {
    if (score <= best->bar) return;
    vec_push(arena, &best->list, (Contender){number, score});
    if (best->list.count >= 2 * best->limit) shortlist_cut(best);
}

static void add_best_symbols(Ranker *ranker, FileIndex file, size_t limit) {
    const SymbolScore *scores = scores_of_symbols(ranker->scores, file);
    Shortlist best = {.limit = limit};
    for (uint32_t i = 0; scores && i < repo_symbol_count(ranker->repo, file); i++)
        shortlist_offer(ranker->repo->arena, &best, i, scores[i].score);
    shortlist_cut(&best);
    for (size_t i = 0; i < best.list.count; i++) candidate_for(ranker, (Node){file, best.list.items[i].number});
    if (!best.list.count) add_evidence(ranker, (Node){file, 0}, 0, WHY_PATH);
}

/* 0 for a file that is excluded. A prior is never above 1, so it is worked out only for a file that might lead. */
static double prior_if_allowed(const Ranker *ranker, FileIndex file) {
    if (rank_excludes(ranker->options, repo_path(ranker->repo, file))) return 0;
    return prior_of_file(ranker->repo, file, ranker->query->about_tests);
}

static void find_best_scores(Ranker *ranker) {
    for (FileIndex file = 0; file < ranker->repo->files.count; file++) {
        const FileScore *score = &ranker->scores->files[file];
        if (score->best_symbol <= ranker->best_symbol && score->score <= ranker->best_file) continue;
        double prior = prior_if_allowed(ranker, file);
        ranker->best_symbol = MAX(ranker->best_symbol, score->best_symbol * prior);
        ranker->best_file = MAX(ranker->best_file, score->score * prior);
    }
}

static void add_text_matches(Ranker *ranker) {
    Repo *repo = ranker->repo;
    size_t limit = ranker->options->limit;
    Shortlist best = {.limit = MAX(limit, FILES_MIN)};
    find_best_scores(ranker);
    for (FileIndex file = 0; file < repo->files.count; file++) {
        const FileScore *score = &ranker->scores->files[file];
        if (!score->first_found && score->path <= 0) continue;
        double most = score->best_symbol / ranker->best_symbol + file_part(ranker, file);
        if (most > best.bar) shortlist_offer(repo->arena, &best, file, prior_if_allowed(ranker, file) * most);
    }
    shortlist_cut(&best);
    for (size_t i = 0; i < best.list.count; i++) {
        FileIndex file = best.list.items[i].number;
        size_t *users = &repo->view->notes[file].users;
        if (!*users) *users = 1 + repo_count_files(repo, key_of_reference(keys_file_title(repo_path(repo, file))));
        ranker->file_bonus[file] += WEIGHTS.file_users * ranker->query->brevity * log((double)*users);
        add_best_symbols(ranker, file, MAX(SYMBOLS_PER_FILE, limit / best.list.count + 1));
    }
}

/* The share of a name's words that the query has. */
static double covered(const Ranker *ranker, Str name) {
    size_t words = 0;
    size_t found = 0;
    for (Terms terms = terms_of(ranker->repo->stemmer, name); terms_next(&terms);) {
        bool has = scores_worth(ranker->scores, terms.term) > 0;
        if (terms.compound && has) return 1;
        words += !terms.compound;
        found += !terms.compound && has;
    }
    return words ? (double)found / (double)words : 0;
}

static void add_up(Hit *hit) {
    hit->score = 0;
    for (Part part = 0; part < PART_PRIOR; part++) hit->score += hit->parts[part];
    hit->score *= hit->parts[PART_PRIOR] * hit->parts[PART_REPEAT];
}

static void score_candidate(const Ranker *ranker, Candidate *candidate) {
    Repo *repo = ranker->repo;
    Node node = candidate->hit.node;
    const FileScore *file = &ranker->scores->files[node.file];
    double *parts = candidate->hit.parts;
    double path = WEIGHTS.path_score * file->path;
    const SymbolScore *symbols = scores_of_symbols(ranker->scores, node.file);
    parts[PART_WORDS] = symbols ? symbols[node.index].score / ranker->best_symbol : 0;
    parts[PART_FILE] = file_part(ranker, node.file) - path;
    parts[PART_PATH] = path + WEIGHTS.file_name_covered * covered(ranker, keys_file_title(repo_path(repo, node.file)));
    parts[PART_NAME_WORDS] =
        WEIGHTS.name_covered * ranker->query->brevity * covered(ranker, node_symbol(repo, node)->name);
    parts[PART_NAMED] = candidate->bonus;
    parts[PART_PRIOR] = prior_of_file(repo, node.file, ranker->query->about_tests) *
                        prior_of_symbol(repo, node, ranker->query->about_tests);
    parts[PART_REPEAT] = 1;
    add_up(&candidate->hit);
}

/* The longest run of the query's words in the symbol's own lines, and the line that it starts on. */
static size_t longest_quote(const Ranker *ranker, Node node, uint32_t *line) {
    Repo *repo = ranker->repo;
    const Symbol *symbol = node_symbol(repo, node);
    const Source *source = repo_source(repo, node.file);
    const uint32_t *owners = repo_line_owners(repo, node.file);
    Phrases phrases = {0};
    size_t run = 0;
    size_t longest = 0;
    uint32_t run_line = 0;
    for (uint32_t at = symbol->first_line; at <= symbol->end_line; at++) {
        if (owners[at] != node.index) continue;
        phrases.rest = source->lines[at];
        for (uint64_t key; phrases_next(&phrases, &key);) {
            run = int_map_find(&ranker->query->phrases, key) == INT_MAP_NONE ? 0 : run + 1;
            if (run == 1) run_line = at;
            if (run <= longest) continue;
            longest = run;
            *line = run_line;
        }
    }
    return longest;
}

static void reward_quotes(Ranker *ranker) {
    size_t phrases = ranker->query->phrases.count;
    for (size_t i = 0; phrases && i < MIN(ranker->candidates.count, QUOTE_CHECKS); i++) {
        Candidate *candidate = &ranker->candidates.items[i];
        uint32_t line = 0;
        size_t run = longest_quote(ranker, candidate->hit.node, &line);
        if (run < MIN(phrases, QUOTE_RUN_MIN)) continue;
        /* A long run is a quotation; so is a short one that is most of the query. */
        double strength = MIN(1, (double)run / (double)MIN(phrases + 1, QUOTE_RUN_FULL));
        candidate->hit.parts[PART_QUOTED] = WEIGHTS.quoted * strength * strength;
        add_up(&candidate->hit);
        if (strength >= 0.5) candidate->hit.why = MAX(candidate->hit.why, WHY_QUOTE);
        if (!candidate->hit.line) candidate->hit.line = line;
    }
}

/* Lowers each further hit of a file, so that one file cannot fill the list; and an overload or repeat far more. */
static void spread_over_files(Ranker *ranker) {
    Repo *repo = ranker->repo;
    size_t *earlier = ARENA_NEW(repo->arena, size_t, repo->files.count);
    IntMap labels = {0};
    for (size_t i = 0; i < ranker->candidates.count; i++) {
        Hit *hit = &ranker->candidates.items[i].hit;
        Str label = node_label(repo, hit->node);
        bool repeat = label.len && !int_map_add(repo->arena, &labels, hash64_seeded(label, hit->node.file));
        if (repeat || hit->why < WHY_NAME)
            hit->parts[PART_REPEAT] = pow(WEIGHTS.same_file, (double)(earlier[hit->node.file] + repeat));
        add_up(hit);
        earlier[hit->node.file]++;
    }
}

/* Scores also share out a pack's room. A pinned hit is as good as what follows it; and in a question, a hit that is
 * named or pointed at leads without dwarfing the hits that answer the rest of it. */
static void even_out(const Query *query, Ranking *ranking) {
    Hit *hits = ranking->hits.items;
    for (size_t i = ranking->hits.count; i-- > 1;) {
        hits[i - 1].score = MAX(hits[i - 1].score, hits[i].score);
        if (!query->is_name && hits[i - 1].why >= WHY_NAME)
            hits[i - 1].score = MIN(hits[i - 1].score, hits[i].score * WEIGHTS.named_lead);
    }
}

Ranking rank_query(Repo *repo, const Query *query, const RankOptions *options) {
    Ranking ranking = {.scores = scores_compute(repo, query)};
    Ranker ranker = {repo, query, options, &ranking.scores, .best_symbol = 1e-9, .best_file = 1e-9};
    ranker.file_bonus = ARENA_NEW(repo->arena, double, repo->files.count);
    add_locations(&ranker);
    for (size_t i = 0; i < query->names.count; i++) add_name(&ranker, &query->names.items[i]);
    add_named_members(&ranker);
    if (options->from_path.len) add_neighbourhood(&ranker);
    add_text_matches(&ranker);

    size_t kept = 0;
    for (size_t i = 0; i < ranker.candidates.count; i++) {
        Candidate candidate = ranker.candidates.items[i];
        if (rank_excludes(options, repo_path(repo, candidate.hit.node.file))) continue;
        score_candidate(&ranker, &candidate);
        ranker.candidates.items[kept++] = candidate;
    }
    ranker.candidates.count = kept;
    vec_sort(&ranker.candidates, best_first);
    reward_quotes(&ranker);
    vec_sort(&ranker.candidates, best_first);
    spread_over_files(&ranker);
    vec_sort(&ranker.candidates, best_first);

    for (size_t i = 0; i < ranker.candidates.count; i++)
        vec_push(repo->arena, &ranking.hits, ranker.candidates.items[i].hit);
    subjects_mark(repo, query, &ranking);
    ranking.hits.count = MIN(ranking.hits.count, options->limit);
    even_out(query, &ranking);
    verdict_judge(repo, query, &ranking);
    return ranking;
}
