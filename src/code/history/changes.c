#include "code/history/changes.h"

#include "code/graph/impact.h"
#include "code/history/patch.h"
#include "code/search/priors.h"
#include "code/tree/git.h"
#include "terms/words.h"

enum {
    USERS_PER_CHANGE = 3,
    TEST_DEPTH = 3,
    REACHED_MAX = 200,
    CHANGES_FOLLOWED_MAX = 40,
    REMOVED_MAX = 200,
    ORPHAN_FILES_MAX = 10,
    MEMBER_INDENT_MAX = 4,
    DELETED_NAMED_MAX = 5
};

/* Scores share out the pack's room. */
#define CHANGED_CODE 1.0
#define ORPHAN 0.9
#define CHANGED_OTHER 0.8 /* a test, a document or loose lines */
#define CALLER 0.65
#define TEST 0.6

typedef struct {
    Repo *repo;
    const RankOptions *options;
    Ranking *ranking;
    IntMap seen;
    Map removed; /* names that deleted lines defined, and deleted files' titles */
    StrList deleted_files;
    bool differs;
} Review;

static bool add_hit(Review *review, Node node, uint32_t line, double score, Why why) {
    if (rank_excludes(review->options, repo_path(review->repo, node.file))) return false;
    if (!int_map_add(review->repo->arena, &review->seen, node_key(node))) return false;
    vec_push(review->repo->arena, &review->ranking->hits,
             (Hit){.node = node, .score = score, .why = why, .line = line});
    return true;
}

static void add_lines(Review *review, FileIndex file, uint32_t first, uint32_t count) {
    Repo *repo = review->repo;
    if (file == NO_FILE) return;
    const Outline *outline = repo_outline(repo, file);
    uint32_t end = outline->symbols.items[0].end_line;
    const uint32_t *owners = repo_line_owners(repo, file);
    /* Lines that were only deleted count as the line before them, if they were inside the same definition. */
    if (!first || (!count && (first >= end || owners[first] != owners[first + 1]))) return;
    for (uint32_t line = first; line <= end && line - first < MAX(count, 1); line++) {
        Node node = {file, owners[line]};
        if (count && !str_trim(repo_line(repo, file, line)).len) continue;
        bool is_code = symbol_is_definition(node_symbol(repo, node)->kind) && !prior_is_test(repo, node);
        add_hit(review, node, line, is_code ? CHANGED_CODE : CHANGED_OTHER, WHY_CHANGED);
    }
}

/* The old file is not parsed, so a definition is told by the word before it, or by opening a function near the margin.
 */
static void note_removed(Review *review, Str line) {
    static const char DEFINERS[] =
        "def defp class function func fn fun struct interface trait enum type module object define";
    Str code = str_trim(line);
    bool opens =
        code.data - line.data <= MEMBER_INDENT_MAX && !str_ends(code, S(";")) && str_find_char(code, '=') == STR_NONE;
    Str before = S("");
    for (Str name; words_next_identifier(&code, &name); before = name) {
        bool is_call = str_starts(code, S("("));
        if (str_among(before, DEFINERS) ||
            (opens && is_call && before.len && name.data[-1] != '.' && !str_among(before, "return new await if in"))) {
            if (review->removed.entries.count < REMOVED_MAX) map_add(review->repo->arena, &review->removed, name, 0);
        }
        if (is_call) break;
    }
}

static void note_deleted_file(Review *review, Str path) {
    vec_push(review->repo->arena, &review->deleted_files, path);
    map_add(review->repo->arena, &review->removed, keys_file_title(path), 0);
}

/* The places that still use a removed name, and now find nothing by it. */
static void add_orphans(Review *review, Binder *binder, Str name) {
    Repo *repo = review->repo;
    bool defined_elsewhere = repo_count_files(repo, key_of_definition(S(""), name)) > 0;
    PostingList files = repo_postings(repo, key_of_reference(name));
    for (size_t i = 0; i < MIN(files.count, ORPHAN_FILES_MAX); i++) {
        FileIndex file = files.items[i].file;
        const Outline *outline = repo_outline(repo, file);
        for (size_t j = 0; !defined_elsewhere && j < outline->refs.count; j++) {
            const Ref *ref = &outline->refs.items[j];
            if (str_equal(outline_target_name(outline, ref), name))
                add_hit(review, (Node){file, ref->from}, ref->line, ORPHAN, WHY_USES_REMOVED);
        }
        for (size_t j = 0; j < outline->imports.count; j++) {
            const Import *import = &outline->imports.items[j];
            bool names_it = str_equal(import->name, name) || str_equal(keys_module_name(import->module), name);
            if (names_it && bind_import(binder, file, import).kind != BOUND)
                add_hit(
                    review,
                    (Node){file, repo_line_owners(repo, file)[MIN(import->line, outline->symbols.items[0].end_line)]},
                    import->line, ORPHAN, WHY_USES_REMOVED);
        }
    }
}

static void add_file(Review *review, const PatchFile *changed) {
    FileIndex file = repo_find(review->repo, changed->path);
    review->differs = true;
    if (changed->is_deleted) note_deleted_file(review, changed->path);
    for (size_t i = 0; i < changed->hunks.count; i++)
        add_lines(review, file, changed->hunks.items[i].first, changed->hunks.items[i].count);
    if (!language_may_parse(changed->path)) return;
    for (size_t i = 0; i < changed->removed_lines.count; i++) note_removed(review, changed->removed_lines.items[i]);
}

static bool add_changes(Review *review, Str revision, Error *err) {
    /* Left to itself, git diff rewrites git's index, even where optional locks are off. */
    static const char DIFF[] = "-c diff.autoRefreshIndex=false diff " PATCH_OPTIONS " --relative --merge-base";
    Repo *repo = review->repo;
    StrList words;
    StrList list_untracked = git_words(repo->arena, "ls-files -z --others --exclude-standard");
    Str commit;
    Str diff;
    Str untracked;
    if (!git_commit(repo->arena, repo->root, revision, &commit, err) ||
        !git_without_filters(repo->arena, repo->root, DIFF, &words, err))
        return false;
    vec_push(repo->arena, &words, commit);
    if (!git_run(repo->arena, repo->root, &words, NULL, &diff, err) ||
        !git_run(repo->arena, repo->root, &list_untracked, NULL, &untracked, err))
        return false;
    Patch patch = patch_read(repo->arena, diff);
    for (size_t i = 0; i < patch.count; i++) add_file(review, &patch.items[i]);
    for (Str path; str_next(&untracked, '\0', &path);) add_lines(review, repo_find(repo, path), 1, UINT32_MAX);
    return true;
}

static void add_users(Review *review, Binder *binder, Node changed) {
    Radius radius = impact_radius(binder, changed, UPSTREAM, TEST_DEPTH, REACHED_MAX);
    size_t callers = 0;
    size_t tests = 0;
    for (size_t i = 0; i < radius.list.count; i++) {
        const Edge *edge = &radius.list.items[i].edge;
        if (edge->kind == EDGE_IMPORTS || edge->certainty != EDGE_CERTAIN) continue;
        if (prior_is_test(review->repo, edge->node)) {
            if (tests < USERS_PER_CHANGE) tests += add_hit(review, edge->node, edge->line, TEST, WHY_TESTS_CHANGED);
        } else if (radius.list.items[i].distance == 1 && callers < USERS_PER_CHANGE) {
            callers += add_hit(review, edge->node, edge->line, CALLER, WHY_CALLS_CHANGED);
        }
    }
}

static int best_first(const void *left, const void *right) {
    const Hit *a = left;
    const Hit *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(node_key(a->node), node_key(b->node));
}

static Str advise(const Review *review, size_t changed) {
    const StrList *deleted = &review->deleted_files;
    Buf out = {0};
    for (size_t i = 0; i < MIN(deleted->count, DELETED_NAMED_MAX); i++)
        buf_format(&out, "%s%.*s", i ? ", " : "Deleted: ", STR_ARG(deleted->items[i]));
    if (deleted->count > DELETED_NAMED_MAX) buf_format(&out, " and %zu more", deleted->count - DELETED_NAMED_MAX);
    if (deleted->count) buf_add_c(&out, ". ");
    if (changed > review->options->limit)
        buf_format(&out, "%zu more changed places are past --limit.", changed - review->options->limit);
    if (!review->ranking->hits.count)
        buf_add_c(&out, review->differs ? "The changes are only deletions, or in files that are not indexed."
                                        : "No indexed file has changed.");
    return str_trim(buf_finish(&out, review->repo->arena));
}

bool changes_rank(Repo *repo, Str revision, const RankOptions *options, Ranking *out, Error *err) {
    *out = (Ranking){.match = MATCH_GOOD};
    Review review = {.repo = repo, .options = options, .ranking = out};
    if (!add_changes(&review, revision, err)) return false;
    vec_sort(&out->hits, best_first);
    size_t changed = out->hits.count;
    Binder binder = binder_new(repo);
    for (size_t i = 0; i < review.removed.entries.count; i++)
        add_orphans(&review, &binder, review.removed.entries.items[i].key);
    for (size_t i = 0; i < MIN(changed, CHANGES_FOLLOWED_MAX) && out->hits.items[i].score == CHANGED_CODE; i++)
        add_users(&review, &binder, out->hits.items[i].node);
    vec_sort(&out->hits, best_first);
    out->hits.count = MIN(out->hits.count, options->limit);
    out->advice = advise(&review, changed);
    if (!out->hits.count) out->match = MATCH_NONE;
    return true;
}
