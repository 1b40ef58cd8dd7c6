#include "base/text/text.h"
#include "ops/code/forms.h"
#include "ops/code/grep/forms.h"
#include "ops/code/pack_forms.h"

enum { LEFT_OUT_NAMED_MAX = 3, LITERAL_BYTES_MAX = 60 };

/* For a hit that is a range of lines, "path:140-185  Class.method". */
static void add_hit(Buf *out, const Hit *hit) {
    if (!hit->end_line) {
        add_node(out, hit->node);
        return;
    }
    Str label = node_label(hit->node);
    add_path(out, hit->node.corpus, node_path(hit->node));
    buf_format(out, ":%u-%u%s", hit->line, hit->end_line, label.len ? "  " : "");
    text_add_one_line(out, label);
}

void pack_write_item(const Pack *pack, const PackItem *item, Buf *out) {
    buf_add_c(out, "## ");
    add_hit(out, item->hit);
    if (item->hit->why != WHY_TEXT) buf_format(out, "  (%s)", why_text(item->hit->why));
    if (item->sent)
        buf_add_c(out, item->sent == SENT_ALL ? "  (sent earlier, unchanged)" : "  (more; part sent earlier)");
    buf_add_char(out, '\n');
    excerpt_write(&item->excerpt, item->lines, out);
    if (item->wants_whole && item->lines < item->wanted_lines)
        buf_format(out, "cut by the budget: %zu lines (%s gives it whole)\n", item->wanted_lines - item->lines,
                   pack->read_call);
}

static void write_link(const Link *link, Buf *out) {
    const Edge *edge = &link->edge;
    buf_format(out, "%s%s  ", edge->certainty == EDGE_NAME_ONLY ? "maybe " : "",
               edge_phrase(edge->kind, link->incoming));
    if (link->incoming) {
        add_site(out, edge->node, edge->line);
    } else {
        add_target(out, edge->node);
    }
    buf_add_char(out, '\n');
}

/* Says how many callers are not listed, so that a short list is never taken for the whole. */
static void write_unlisted(const Links *links, const size_t *listed, Buf *out) {
    size_t certain = links->certain_users - listed[EDGE_CERTAIN];
    size_t name_only = links->name_only_users - listed[EDGE_NAME_ONLY];
    const char *more = links->partial ? "+" : "";
    if (!certain && !name_only && !links->partial) return;
    buf_add_c(out, "callers not shown: ");
    if (certain) buf_format(out, "%zu%s%s", certain, more, name_only ? ", and " : "");
    if (name_only) buf_format(out, "%zu%s by name only", name_only, more);
    buf_add_c(out, certain || name_only ? "\n" : "any in files farther off\n");
}

void pack_write_links(const Pack *pack, const Links *links, Buf *out) {
    size_t listed[2] = {0, 0};
    size_t at = 0;
    for (; at < links->list.count && links->list.items[at].incoming; at++) {
        const Link *link = &links->list.items[at];
        if (!pack_shows_link(pack, link)) continue;
        write_link(link, out);
        listed[link->edge.certainty]++;
    }
    write_unlisted(links, listed, out);
    for (; at < links->list.count; at++) {
        if (pack_shows_link(pack, &links->list.items[at])) write_link(&links->list.items[at], out);
    }
}

/* When the query has its answer, only a hit of the same name might be wanted instead. */
static bool is_left_out(const Pack *pack, const PackItem *item) {
    if (item->included || item->is_covered) return false;
    if (item->deserves_room) return true;
    if (pack->literals && pack->literals->is_whole_query) return false;
    return !pack->ranking->has_only_subjects || item->hit->standing != STANDING_OPEN;
}

static void write_left_out(const Pack *pack, Buf *out) {
    size_t named = 0;
    size_t unnamed = 0;
    for (size_t i = 0; i < pack->items.count; i++) {
        const PackItem *item = &pack->items.items[i];
        if (!is_left_out(pack, item)) continue;
        if (!named && !unnamed) buf_add_c(out, "left out: ");
        if (i >= pack->listed_hits || named == LEFT_OUT_NAMED_MAX) {
            unnamed++;
            continue;
        }
        Str label = node_label(item->hit->node);
        if (named++) buf_add_c(out, ", ");
        text_add_one_line(out, label);
        if (label.len) buf_add_c(out, " (");
        add_range(out, item->hit->node);
        if (label.len) buf_add_char(out, ')');
    }
    if (unnamed) buf_format(out, "%s%zu weaker match%s", named ? ", " : "", unnamed, unnamed == 1 ? "" : "es");
    if (named || unnamed) buf_add_char(out, '\n');
}

static void write_pack(const Pack *pack, Buf *out) {
    add_verdict(out, pack->ranking, pack->with_advice);
    for (size_t i = 0; i < pack->items.count; i++) {
        const PackItem *item = &pack->items.items[i];
        if (!item->included) continue;
        pack_write_item(pack, item, out);
        pack_write_links(pack, &item->links, out);
        buf_add_char(out, '\n');
    }
    buf_add(out, pack->uses);
    if (str_ends(buf_str(out), S("\n\n"))) out->len--;
    write_left_out(pack, out);
}

static void write_uses(const Digest *digest, Buf *out) {
    const Pack *pack = digest->style;
    for (size_t i = 0; i < pack->literals->texts.count; i++) {
        buf_add_c(out, i ? ", " : "## uses of ");
        excerpt_add_line(out, pack->literals->texts.items[i], LITERAL_BYTES_MAX);
    }
    buf_add_char(out, '\n');
    for (size_t i = 0; digest->shown.matches && i < pack->literals->named_files.count; i++) {
        CorpusPath file = pack->literals->named_files.items[i];
        buf_add_c(out, "in the path of ");
        add_path(out, file.corpus, file.path);
        buf_add_char(out, '\n');
    }
    Digest as_grep = *digest;
    as_grep.style = &(GrepStyle){.advice = pack->advice_on_uses, .always_counts = true};
    grep_write_text(&as_grep, out);
}

const PackFormat PACK_AS_TEXT = {write_pack, .lists_before_links = false, .write_uses = write_uses};
