#include "code/graph/impact.h"

#include "terms/words.h"

typedef struct {
    Binder *binder;
    Corpus *corpus;
    Direction direction;
    size_t node_limit;
    IntMap seen;
    Radius radius;
} Spread;

static const char *weaker(const char *a, const char *b) {
    static const char ORDER[] = "exact strong resolved heuristic";
    return strstr(ORDER, a) > strstr(ORDER, b) ? a : b;
}

static void expand(Spread *spread, Node from, size_t distance, const char *confidence, bool with_guesses) {
    Edges edges = spread->direction == UPSTREAM ? edges_incoming(spread->binder, from, EDGES_ALL_FILES)
                                                : edges_outgoing(spread->binder, from);
    for (size_t i = 0; i < edges.list.count; i++) {
        Edge edge = edges.list.items[i];
        if (edge_is_structure(&edge) || edge.certainty > (with_guesses ? EDGE_NAME_ONLY : EDGE_CERTAIN)) continue;
        if (!int_map_add(spread->corpus->arena, &spread->seen, node_key(edge.node))) continue;
        spread->radius.truncated = spread->radius.list.count == spread->node_limit;
        if (spread->radius.truncated) return;
        vec_push(spread->corpus->arena, &spread->radius.list,
                 (Reached){edge, from, distance, weaker(confidence, edge_confidence(&edge, from))});
    }
}

/* A file may have many types of one name, each inside another. */
static bool is_member_of(Node member, Node type) {
    Node parent = node_parent(member);
    Str owner = outline_owner_name(node_outline(member), node_symbol(member));
    if (!str_equal(owner, node_symbol(type)->name)) return false;
    return !symbol_is_type(node_symbol(parent)->kind) || !symbol_is_type(node_symbol(type)->kind) ||
           node_symbol(member)->owner.len || edges_same_thing(parent, type);
}

static Nodes members_of(Node node) {
    Nodes members = {0};
    if (node.index && !symbol_has_members(node_symbol(node)->kind)) return members;
    for (Node member = {node.corpus, node.file, 1}; member.index < corpus_symbol_count(node.corpus, node.file);
         member.index++) {
        if (symbol_is_definition(node_symbol(member)->kind) && (!node.index || is_member_of(member, node)))
            vec_push(node.corpus->arena, &members, member);
    }
    return members;
}

Radius impact_radius(Binder *binder, Node node, Direction direction, size_t depth, size_t node_limit) {
    Spread spread = {.binder = binder, .corpus = binder->corpus, .direction = direction, .node_limit = node_limit};
    Nodes members = members_of(node);
    int_map_add(spread.corpus->arena, &spread.seen, node_key(node));
    for (size_t i = 0; i < members.count; i++)
        int_map_add(spread.corpus->arena, &spread.seen, node_key(members.items[i]));
    expand(&spread, node, 1, "exact", true);
    for (size_t i = 0; i < members.count && !spread.radius.truncated; i++)
        expand(&spread, members.items[i], 1, "exact", false);
    for (size_t i = 0; i < spread.radius.list.count && !spread.radius.truncated; i++) {
        Reached reached = spread.radius.list.items[i];
        if (depth && reached.distance >= depth) break;
        /* Importing one symbol does not pass its change on to all who import the file. */
        bool passes_on = reached.edge.certainty == EDGE_CERTAIN && (reached.edge.node.index || !node.index);
        if (passes_on) expand(&spread, reached.edge.node, reached.distance + 1, reached.confidence, false);
    }
    return spread.radius;
}

static bool is_comment(Str line) {
    line = str_trim(line);
    return str_starts(line, S("//")) || str_starts(line, S("/*")) || str_starts(line, S("* ")) ||
           str_starts(line, S("# "));
}

/* A member is used after its receiver; anywhere else its name is some other thing's, or just a word. */
static bool mentions_symbol(Str line, const Symbol *symbol) {
    if (!str_contains(line, symbol->name) || is_comment(line)) return false;
    for (Str identifier, rest = line; words_next_identifier(&rest, &identifier);) {
        bool has_receiver = identifier.data > line.data && strchr(".>:", identifier.data[-1]);
        if (str_equal(identifier, symbol->name) && (symbol->kind != SYMBOL_METHOD || has_receiver)) return true;
    }
    return false;
}

static uint64_t place_key(FileIndex file, uint32_t line) { return (uint64_t)file << 32 | line; }

/* Marks the lines that define the name. False when something else has it too. */
static bool mark_definitions(Node node, IntMap *known) {
    const Symbol *symbol = node_symbol(node);
    Nodes namesakes = nodes_named(node.corpus, S(""), symbol->name);
    for (size_t i = 0; i < namesakes.count; i++) {
        Node other = namesakes.items[i];
        const Symbol *namesake = node_symbol(other);
        if (!str_equal(namesake->name, symbol->name) || !symbol_is_definition(namesake->kind)) continue;
        bool declared = namesake->flags & SYMBOL_DECLARATION || str_equal(namesake->value, namesake->name);
        int_map_add(node.corpus->arena, known, place_key(other.file, namesake->name_line));
        if (!declared && !edges_same_thing(node, other)) return false;
    }
    return true;
}

Mentions impact_mentions(Node node, const Edges *incoming) {
    Mentions mentions = {0};
    IntMap known = {0};
    const Symbol *symbol = node_symbol(node);
    if (node_is_external(node) || !symbol_is_definition(symbol->kind) || !mark_definitions(node, &known))
        return mentions;
    for (size_t i = 0; i < incoming->list.count; i++) {
        int_map_add(node.corpus->arena, &known, place_key(incoming->list.items[i].file, incoming->list.items[i].line));
    }
    FileIndexes files = corpus_files_with(node.corpus, clue_word(symbol->name));
    for (size_t i = 0; i < files.count; i++) {
        FileIndex file = files.items[i];
        if (!corpus_language(node.corpus, file) || (symbol->flags & SYMBOL_FILE_LOCAL && file != node.file)) continue;
        const Source *source = corpus_source(node.corpus, file);
        for (uint32_t line = 1; line <= source->line_count; line++) {
            if (!mentions_symbol(source->lines[line], symbol) ||
                int_map_find(&known, place_key(file, line)) != INT_MAP_NONE)
                continue;
            vec_push(node.corpus->arena, &mentions,
                     (Mention){{node.corpus, file, corpus_line_owners(node.corpus, file)[line]}, line});
        }
    }
    return mentions;
}
