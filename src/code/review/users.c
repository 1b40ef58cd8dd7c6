#include "code/review/users.h"

#include "code/graph/impact.h"

enum { CALLERS_EACH = 3, TESTS_EACH = 1, LISTED_MAX = 10, TEST_DEPTH = 3, REACHED_MAX = 200, FOLLOWED_MAX = 40 };

typedef struct {
    Binder *binder;
    const PathFilter *filter;
    const ChangedFile **changed; /* by FileIndex, or NULL */
    IntMap seen;
    Users users;
} Finder;

static bool is_added_line(const Finder *finder, FileIndex file, uint32_t line) {
    const ChangedFile *changed = finder->changed[file];
    return changed && line <= changed->after.lines.count && changed->after.lines.is_changed[line];
}

static void add_users(Finder *finder, Node changed) {
    Corpus *corpus = finder->binder->corpus;
    Radius radius = impact_radius(finder->binder, changed, UPSTREAM, TEST_DEPTH, REACHED_MAX);
    size_t callers = 0;
    size_t tests = 0;
    finder->users.partial |= radius.truncated;
    for (size_t i = 0; i < radius.list.count; i++) {
        const Edge *edge = &radius.list.items[i].edge;
        if (edge->kind == EDGE_IMPORTS || edge->certainty != EDGE_CERTAIN) continue;
        bool is_test = prior_is_test(edge->node);
        if (!is_test && radius.list.items[i].distance > 1) continue;
        if (filter_excludes(finder->filter, node_path(edge->node))) continue;
        if (is_added_line(finder, edge->file, edge->line)) continue;
        if (!int_map_add(corpus->arena, &finder->seen, node_key(edge->node))) continue;
        finder->users.total++;
        Site site = {edge->node, edge->line, role_of_path(corpus, node_path(edge->node))};
        if (is_test && tests < TESTS_EACH) {
            vec_push(corpus->arena, &finder->users.list, (User){site, WHY_TESTS_CHANGED, changed, tests++});
        } else if (!is_test && callers < CALLERS_EACH) {
            vec_push(corpus->arena, &finder->users.list, (User){site, WHY_CALLS_CHANGED, changed, callers++});
        }
    }
}

static int callers_first(const void *left, const void *right) {
    const User *a = left;
    const User *b = right;
    return a->why != b->why ? COMPARE(a->why, b->why) : COMPARE(node_key(a->site.node), node_key(b->site.node));
}

/* Each changed definition gets one before any gets a second. */
static int by_turn(const void *left, const void *right) {
    const User *a = left;
    const User *b = right;
    return a->turn != b->turn ? COMPARE(a->turn, b->turn) : callers_first(left, right);
}

/* The callers of a new definition are in the change itself. */
static bool is_worth_following(Node node, const Section *section) {
    bool is_new = section->added == section->rows.count;
    return !is_new && symbol_is_definition(node_symbol(node)->kind) && !prior_is_test(node);
}

static Nodes mark_changed(Finder *finder, const ChangedFiles *files) {
    Corpus *corpus = finder->binder->corpus;
    Nodes followed = {0};
    for (size_t i = 0; i < files->count; i++) {
        const ChangedFile *file = &files->items[i];
        if (file->indexed == NO_FILE) continue;
        finder->changed[file->indexed] = file;
        for (size_t j = 0; j < file->sections.count; j++) {
            const Section *section = &file->sections.items[j];
            Node node = {corpus, file->indexed, section->symbol};
            if (section_is_gone(file, section) || !node.index) continue;
            if (int_map_add(corpus->arena, &finder->seen, node_key(node)) && is_worth_following(node, section))
                vec_push(corpus->arena, &followed, node);
        }
    }
    return followed;
}

Users users_find(Binder *binder, const ChangedFiles *files, const Sites *orphans, const PathFilter *filter) {
    Corpus *corpus = binder->corpus;
    Finder finder = {binder, filter, .changed = ARENA_NEW(corpus->arena, const ChangedFile *, corpus->files.count)};
    Nodes followed = mark_changed(&finder, files);
    for (size_t i = 0; i < orphans->count; i++)
        int_map_add(corpus->arena, &finder.seen, node_key(orphans->items[i].node));
    for (size_t i = 0; i < MIN(followed.count, FOLLOWED_MAX); i++) add_users(&finder, followed.items[i]);
    finder.users.partial |= followed.count > FOLLOWED_MAX;
    vec_sort(&finder.users.list, by_turn);
    finder.users.list.count = MIN(finder.users.list.count, LISTED_MAX);
    vec_sort(&finder.users.list, callers_first);
    return finder.users;
}
