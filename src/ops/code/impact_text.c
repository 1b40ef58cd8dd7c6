#include "base/text.h"
#include "ops/code/edge_lists.h"
#include "ops/code/impact.h"

enum { FARTHER_LISTED_MAX = 12, MENTIONS_LISTED_MAX = 20 };

static void write_mentions(Buf *out, const Impact *impact) {
    const Mentions *mentions = &impact->mentions;
    size_t shown = MIN(mentions->count, MIN(impact->neighbor_limit, MENTIONS_LISTED_MAX));
    if (mentions->count) buf_format(out, "also mentioned in (%zu):\n", mentions->count);
    for (size_t i = 0; i < shown; i++) {
        buf_add_c(out, "  ");
        add_site(out, impact->repo, mentions->items[i].in, mentions->items[i].line);
        buf_add_char(out, '\n');
    }
    if (shown < mentions->count) buf_format(out, "  and %zu more\n", mentions->count - shown);
}

/* What lies past the edges that are listed one by one. */
static void write_farther(Buf *out, const Impact *impact, Direction side) {
    const Radius *radius = &impact->radius[side];
    IntMap files = {0};
    Buf listed = {0};
    size_t count = 0;
    for (size_t i = 0; i < radius->list.count; i++) {
        const Reached *reached = &radius->list.items[i];
        if (node_equal(reached->via, impact->target)) continue;
        int_map_add(impact->repo->arena, &files, reached->edge.node.file);
        if (++count > FARTHER_LISTED_MAX) continue;
        buf_add_c(&listed, "  ");
        add_target(&listed, impact->repo, reached->edge.node);
        buf_add_c(&listed, "  via ");
        text_add_one_line(&listed, node_name(impact->repo, reached->via));
        buf_add_char(&listed, '\n');
    }
    if (count)
        buf_format(out, "farther %s (%zu%s in %zu file%s):\n", side == UPSTREAM ? "upstream" : "downstream", count,
                   radius->truncated ? "+" : "", files.count, plural(files.count));
    buf_add(out, buf_str(&listed));
    if (count > FARTHER_LISTED_MAX) buf_format(out, "  and %zu more (--json lists them)\n", count - FARTHER_LISTED_MAX);
    buf_free(&listed);
}

static void write_reaching(Buf *out, Repo *repo, const char *what, const Radius *radius) {
    size_t count = radius->list.count;
    if (count) buf_format(out, "%s that reach it (%zu):\n", what, count);
    for (size_t i = 0; i < MIN(count, FARTHER_LISTED_MAX); i++) {
        buf_add_c(out, "  ");
        add_target(out, repo, radius->list.items[i].edge.node);
        buf_add_c(out, radius->list.items[i].edge.certainty == EDGE_CERTAIN ? "\n" : "  (by name only)\n");
    }
    if (count > FARTHER_LISTED_MAX) buf_format(out, "  and %zu more (--json lists them)\n", count - FARTHER_LISTED_MAX);
}

void impact_write_text(Buf *out, const Impact *impact) {
    buf_add_c(out, "## ");
    add_node(out, impact->repo, impact->target);
    buf_add_char(out, '\n');
    uint32_t error_line = repo_outline(impact->repo, impact->target.file)->error_line;
    if (error_line)
        buf_format(out, "note: the grammar rejects line %u of this file, so this may be incomplete\n", error_line);
    if (!str_is(impact->direction, "down")) {
        size_t before = out->len;
        write_edges(out, impact->repo, &impact->incoming, true, false, impact->neighbor_limit);
        if (out->len == before)
            buf_add_c(out, repo_language(impact->repo, impact->target.file)
                               ? "no calls found\n"
                               : "callers unknown: this kind of file is searched as text only\n");
        write_mentions(out, impact);
        write_farther(out, impact, UPSTREAM);
        write_reaching(out, impact->repo, "routes", &impact->routes);
        write_reaching(out, impact->repo, "tests", &impact->tests);
    }
    if (!str_is(impact->direction, "up")) {
        write_edges(out, impact->repo, &impact->outgoing, false, false, impact->neighbor_limit);
        write_farther(out, impact, DOWNSTREAM);
    }
}
