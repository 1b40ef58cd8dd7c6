/* Shares out a review's budget: the files' names, then uses of removed code, the lines, callers, and generated lines.
 */
#include "ops/code/review/review.h"

#include "ops/code/operations.h"
#include "ops/code/rank_options.h"
#include "ops/code/review/forms.h"

enum {
    URGENT_ROWS_MAX = 40,
    FOLDER_DEPTH_MAX = 6,
    LINKED_NODES_MAX = 5,
    LINKS_EACH = 3,
    ROWS_MEASURED_MAX = 50000,
    BUDGET_STEP = 100,
};

/* The parts of a budget that these may take ahead of the changed lines, as divisors. */
enum { FOLDERS_PART = 4, NAMES_PART = 2, ORPHANS_PART = 4, USERS_PART = 10, TOP_HITS_PART = 10 };
/* The notes are cut short unless they leave this part of it. */
enum { SPARE_PART = 4 };

typedef struct {
    const ChangedFile *file;
    Section *section;
} Claim;

typedef VEC(Claim) Claims;

/* The most that each setting may reach. */
typedef struct {
    Claims claims; /* in the order in which they get room */
    size_t source_rows;
    size_t own_rows; /* those before the first generated file */
    size_t rows;
    size_t orphans;
    size_t users;
} Wants;

/* What is taken out of a file that stays is what a reader of that file cannot find. */
static bool is_urgent(const Claim *claim) {
    const Section *section = claim->section;
    return claim->file->after.exists && claim->file->role != ROLE_GENERATED && section->removed > section->added &&
           section->rows.count <= URGENT_ROWS_MAX;
}

/* Within a role the small files come first, so that as many as can be are whole. */
static int by_need(const void *left, const void *right) {
    const Claim *a = left;
    const Claim *b = right;
    size_t a_lines = a->file->added + a->file->removed;
    size_t b_lines = b->file->added + b->file->removed;
    if (a->file->role != b->file->role) return COMPARE(a->file->role, b->file->role);
    if (is_urgent(a) != is_urgent(b)) return COMPARE(is_urgent(b), is_urgent(a));
    if (a_lines != b_lines) return COMPARE(a_lines, b_lines);
    return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->section, b->section);
}

/* Also gives each section its place. `limit` counts sections, uses and callers alike. */
static Wants list_wants(Review *review, size_t limit) {
    const Changes *changes = &review->changes;
    Wants wants = {0};
    for (size_t i = 0; i < changes->files.count; i++) {
        const ChangedFile *file = &changes->files.items[i];
        for (size_t j = 0; j < file->sections.count; j++)
            vec_push(review->corpus->arena, &wants.claims, (Claim){file, &file->sections.items[j]});
    }
    vec_sort(&wants.claims, by_need);
    for (size_t i = 0; i < wants.claims.count; i++) {
        const Claim *claim = &wants.claims.items[i];
        claim->section->place = review->all_rows;
        review->all_rows += claim->section->rows.count;
        if (i >= limit) continue;
        wants.rows = review->all_rows;
        if (claim->file->role == ROLE_SOURCE) wants.source_rows = review->all_rows;
        if (claim->file->role != ROLE_GENERATED) wants.own_rows = review->all_rows;
    }
    /* Generated files give way to others, but when they are all there is they are the change. */
    if (!wants.own_rows) wants.own_rows = wants.rows;
    limit -= MIN(limit, wants.claims.count);
    wants.orphans = MIN(changes->orphans.sites.count, limit);
    wants.users = MIN(changes->users.list.count, limit - wants.orphans);
    review->is_limited = wants.rows < review->all_rows || wants.orphans < changes->orphans.sites.count;
    return wants;
}

static void list_nodes(Review *review, bool with_links) {
    Corpus *corpus = review->corpus;
    Binder binder = binder_new(corpus);
    IntMap seen = {0};
    for (size_t i = 0; i < review->changes.files.count; i++) {
        const ChangedFile *file = &review->changes.files.items[i];
        for (size_t j = 0; file->indexed != NO_FILE && j < file->sections.count; j++) {
            const Section *section = &file->sections.items[j];
            ChangedNode changed = {.node = {corpus, file->indexed, section->symbol}};
            if (section_is_gone(file, section) || !int_map_add(corpus->arena, &seen, node_key(changed.node))) continue;
            if (with_links && review->nodes.count < LINKED_NODES_MAX)
                changed.links = links_gather(&binder, changed.node, true, LINKS_EACH);
            vec_push(corpus->arena, &review->nodes, changed);
        }
    }
}

/* A budget that holds all but the generated files; if only those are left out, one that holds them too. */
static size_t find_enough_budget(Review *review, Fitter *fitter, const Wants *wants) {
    Review before = *review;
    size_t trials[] = {wants->own_rows, wants->rows};
    size_t enough = 0;
    review->named_files = review->changes.files.count;
    review->orphans = wants->orphans;
    review->users = wants->users;
    for (size_t i = 0; i < COUNT_OF(trials) && !enough && trials[i] <= ROWS_MEASURED_MAX; i++) {
        review->rows = trials[i];
        size_t cost = fitter_measure(fitter);
        /* A step more, since the hint itself and the order of fitting may cost a few tokens. */
        if (cost > review->budget) enough = (cost / BUDGET_STEP + 2) * BUDGET_STEP;
    }
    *review = before;
    return enough;
}

/* Raises a setting with at most a part of the budget, on top of what is spent. */
static void raise_by_part(const Review *review, Fitter *fitter, size_t *setting, size_t most, size_t part) {
    size_t ceiling = fitter_measure(fitter) + review->budget / part;
    fitter_raise(fitter, setting, MIN(most, review->budget), MIN(ceiling, review->budget));
}

/* Whether the reply fits with the setting at `value`. If not, the setting stays as it was. */
static bool try_setting(const Review *review, Fitter *fitter, size_t *setting, size_t value) {
    size_t before = *setting;
    /* Whatever a setting counts costs a token at least. */
    if (value > review->budget) return false;
    *setting = value;
    if (fitter_measure(fitter) <= review->budget) return true;
    *setting = before;
    return false;
}

static void name_files(Review *review, Fitter *fitter) {
    size_t count = review->changes.files.count;
    if (try_setting(review, fitter, &review->named_files, count)) return;
    raise_by_part(review, fitter, &review->folder_depth, FOLDER_DEPTH_MAX, FOLDERS_PART);
    fitter_raise(fitter, &review->named_files, MIN(count, review->budget), review->budget / NAMES_PART);
}

/* A part of a lock file tells a reader nothing, so each comes whole or not at all. */
static void add_generated_files(Review *review, Fitter *fitter, const Wants *wants) {
    for (size_t i = 0; i < wants->claims.count; i++) {
        const Claim *claim = &wants->claims.items[i];
        size_t end = claim->section->place + claim->section->rows.count;
        if (end <= review->rows || claim->section != vec_last(&claim->file->sections)) continue;
        if (end > wants->rows || !try_setting(review, fitter, &review->rows, end)) return;
    }
}

/* When the lines do not all fit, those of other files must not crowd out the callers of changed source. */
static void add_some_rows(Review *review, Fitter *fitter, const Wants *wants) {
    raise_by_part(review, fitter, &review->listed_nodes, review->nodes.count, TOP_HITS_PART);
    if (try_setting(review, fitter, &review->rows, wants->source_rows))
        raise_by_part(review, fitter, &review->users, wants->users, USERS_PART);
    fitter_raise(fitter, &review->rows, MIN(wants->own_rows, review->budget), review->budget);
}

static void share_budget(Review *review, Fitter *fitter, const Wants *wants) {
    size_t budget = review->budget;
    review->enough_budget = find_enough_budget(review, fitter, wants);
    review->with_notes = fitter_measure(fitter) <= budget - budget / SPARE_PART;
    name_files(review, fitter);
    raise_by_part(review, fitter, &review->orphans, wants->orphans, ORPHANS_PART);
    if (!try_setting(review, fitter, &review->rows, wants->own_rows)) add_some_rows(review, fitter, wants);
    fitter_raise(fitter, &review->orphans, MIN(wants->orphans, budget), budget);
    fitter_raise(fitter, &review->users, wants->users, budget);
    if (review->rows == wants->own_rows) add_generated_files(review, fitter, wants);
    fitter_raise(fitter, &review->listed_nodes, MIN(review->nodes.count, budget), budget);
    fitter_raise(fitter, &review->linked_nodes, MIN(review->nodes.count, LINKED_NODES_MAX), budget);
}

bool review_answer(const Request *request, const Corpora *corpora, Reply *reply, Error *err) {
    Corpus *corpus = corpora->items[0];
    size_t budget = code_budget(request);
    Str revision = str_trim(request_text(request, "query"));
    RankOptions options = rank_options_read(request, corpora);
    bool with_users = !request_flag(request, "no_related");
    /* While planning, `tokens` has its longest value. */
    Review review = {request, corpus, .budget = budget, .with_notes = true, .tokens = budget};
    if (!changes_read(corpus, revision.len ? revision : S("HEAD"), &options.by_corpus[0].filter, with_users,
                      &review.changes, err))
        return false;
    Wants wants = list_wants(&review, request_has(request, "limit") ? options.limit : SIZE_MAX);
    bool in_parts = request->operation == &OP_PACK_PARTS;
    bool as_json = request->json && !in_parts;
    if (as_json) list_nodes(&review, with_users);
    Fitter fitter = fitter_new(corpus->arena, as_json ? review_write_json : review_write_text, &review);
    share_budget(&review, &fitter, &wants);
    /* A reply that states its own cost: a shorter number can only lower it. */
    for (size_t cost; (cost = fitter_measure(&fitter)) < review.tokens;) review.tokens = cost;
    fitter.write(&review, &reply->body);
    if (in_parts) review_take_apart(&review, reply);
    return true;
}
