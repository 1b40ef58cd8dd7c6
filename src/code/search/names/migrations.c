#include "code/search/names/migrations.h"

#include "base/hash/int_map.h"
#include "base/text/path.h"
#include "code/schemas/changes.h"
#include "code/search/priors.h"

enum { RENAMINGS_MAX = 64, NUMBERED_PARTS_MAX = 3 };

static Str take_number(Str *rest) {
    while (rest->len > 1 && rest->data[0] == '0' && ascii_is_digit(rest->data[1])) *rest = str_skip(*rest, 1);
    size_t digits = 0;
    while (digits < rest->len && ascii_is_digit(rest->data[digits])) digits++;
    Str number = str_slice(*rest, 0, digits);
    *rest = str_skip(*rest, digits);
    return number;
}

/* What ends a version comes before what continues it: V1__a, then V1.1__b. */
static int rank_of(char c) {
    if (c == '/') return -2;
    return c == '_' ? -1 : (uint8_t)c;
}

static int compare_paths(Str a, Str b) {
    while (a.len && b.len) {
        if (ascii_is_digit(a.data[0]) && ascii_is_digit(b.data[0])) {
            Str one = take_number(&a);
            Str other = take_number(&b);
            if (one.len != other.len) return COMPARE(one.len, other.len);
            if (!str_equal(one, other)) return str_compare(one, other);
            continue;
        }
        if (a.data[0] != b.data[0]) return COMPARE(rank_of(a.data[0]), rank_of(b.data[0]));
        a = str_skip(a, 1);
        b = str_skip(b, 1);
    }
    return COMPARE(a.len, b.len);
}

int migrations_compare(const void *left, const void *right) {
    const Node *a = left;
    const Node *b = right;
    int by_path = node_shares_file(*a, *b) ? 0 : compare_paths(node_path(*a), node_path(*b));
    return by_path ? by_path : COMPARE(node_key(*a), node_key(*b));
}

static bool is_numbered(Str name) {
    if (name.len && ascii_lower(name.data[0]) == 'v') name = str_skip(name, 1);
    return name.len && ascii_is_digit(name.data[0]);
}

/* The folder that holds the numbered files or folders. A file without a number is a series by itself. */
static Str series_of(Node node) {
    Str series = node_path(node);
    Str path = series;
    for (size_t i = 0; i < NUMBERED_PARTS_MAX; i++) {
        if (is_numbered(path_name(path))) series = path_parent(path);
        path = path_parent(path);
    }
    return series;
}

static bool share_series(Node a, Node b) { return str_equal(series_of(a), series_of(b)); }

/* "" for the schema that needs no name. */
static Str schema_name(Str written) { return str_among(written, "public PUBLIC main dbo") ? S("") : written; }

Str migrations_plain_name(Str name) {
    size_t dot = str_find_char(name, '.');
    bool has_one = dot != STR_NONE && dot > 0 && !schema_name(str_slice(name, 0, dot)).len;
    return has_one ? str_skip(name, dot + 1) : name;
}

static Nodes statements_named(Node like, Str schema, Str name) {
    Corpus *corpus = like.corpus;
    Nodes all = nodes_named(corpus, OVERLAY_OWNER, name);
    Nodes own = {0};
    for (size_t i = 0; i < all.count; i++) {
        Node node = all.items[i];
        const Symbol *symbol = node_symbol(node);
        bool is_sql = str_is(corpus_file(corpus, node.file)->format, "sql");
        if (!is_sql || symbol->kind != SYMBOL_SCHEMA || role_is_product(node) != role_is_product(like)) continue;
        if (str_equal_caseless(schema_name(symbol->owner), schema)) vec_push(corpus->arena, &own, node);
    }
    vec_sort(&own, migrations_compare);
    return own;
}

/* Goes back from a renaming to where the table got its former name. */
static void add_former_life(Node renaming, Str schema, Nodes *statements, IntMap *seen) {
    Arena *arena = renaming.corpus->arena;
    Nodes former = statements_named(renaming, schema, change_former_name(node_symbol(renaming)));
    for (size_t i = former.count; i-- > 0;) {
        Node node = former.items[i];
        bool is_same_statement = node_shares_file(node, renaming) && node.index + 1 == renaming.index;
        if (is_same_statement || migrations_compare(&node, &renaming) > 0) continue;
        const Symbol *symbol = node_symbol(node);
        if (change_ends_name(symbol) || !int_map_add(arena, seen, node_key(node))) return;
        vec_push(arena, statements, node);
        if (!change_of(symbol).len || change_former_name(symbol).len) return;
    }
}

Nodes migrations_of_table(Node statement) {
    Str schema = schema_name(node_symbol(statement)->owner);
    Nodes statements = statements_named(statement, schema, node_symbol(statement)->name);
    IntMap seen = {0};
    for (size_t i = 0; i < statements.count; i++)
        int_map_add(statement.corpus->arena, &seen, node_key(statements.items[i]));
    size_t renamings = 0;
    for (size_t i = 0; i < statements.count && renamings < RENAMINGS_MAX; i++) {
        if (!change_former_name(node_symbol(statements.items[i])).len) continue;
        add_former_life(statements.items[i], schema, &statements, &seen);
        renamings++;
    }
    vec_sort(&statements, migrations_compare);
    return statements;
}

static bool has_name(const StrList *names, Str name) {
    for (size_t i = 0; i < names->count; i++) {
        if (str_equal_caseless(names->items[i], name)) return true;
    }
    return false;
}

/* A statement's columns follow it in its outline. */
static uint32_t end_of_columns(Node statement) {
    const Outline *outline = node_outline(statement);
    uint32_t end = statement.index + 1;
    while (end < outline->symbols.count && outline->symbols.items[end].parent == statement.index) end++;
    return end;
}

/* The latest first, since a former name counts only before its renaming. */
static Nodes clauses_backwards(Arena *arena, const Nodes *table, Str name) {
    Nodes clauses = {0};
    StrList names = {0};
    vec_push(arena, &names, name);
    for (size_t i = table->count; i-- > 0;) {
        Node statement = table->items[i];
        if (i + 1 < table->count && !share_series(statement, table->items[i + 1])) names.count = 1;
        for (Node column = {statement.corpus, statement.file, end_of_columns(statement) - 1};
             column.index > statement.index; column.index--) {
            if (!has_name(&names, node_symbol(column)->name)) continue;
            vec_push(arena, &clauses, column);
            Str former = change_former_name(node_symbol(column));
            if (!former.len) continue;
            if (names.count < RENAMINGS_MAX) vec_push(arena, &names, former);
            /* The entry before it is the same clause, under the former name. */
            column.index--;
        }
    }
    return clauses;
}

static bool is_definition(Node node) { return !change_of(node_symbol(node)).len; }

/* CREATE ... IF NOT EXISTS is marked as a declaration, and replaces nothing. */
static bool defines_anew(Node node) {
    Node statement = node_symbol(node)->kind == SYMBOL_FIELD ? node_parent(node) : node;
    return is_definition(node) && !(node_symbol(statement)->flags & SYMBOL_DECLARATION);
}

static bool is_last_of_series(const Nodes *statements, size_t at) {
    return at + 1 == statements->count || !share_series(statements->items[at], statements->items[at + 1]);
}

Nodes migrations_of_column(Arena *arena, const Nodes *table, Str name) {
    Nodes waiting = clauses_backwards(arena, table, name);
    Nodes story = {0};
    bool exists = false;
    for (size_t i = 0; i < table->count; i++) {
        Node statement = table->items[i];
        size_t before = story.count;
        while (waiting.count && node_equal(node_parent(*vec_last(&waiting)), statement)) {
            Node clause = waiting.items[--waiting.count];
            vec_push(arena, &story, clause);
            exists = !change_ends_name(node_symbol(clause));
        }
        bool is_last = is_last_of_series(table, i);
        bool leaves_it_out = defines_anew(statement) && end_of_columns(statement) > statement.index + 1;
        bool ends_table = is_last && change_ends_name(node_symbol(statement));
        if (exists && story.count == before && (leaves_it_out || ends_table)) {
            vec_push(arena, &story, statement);
            exists = false;
        }
        if (is_last) exists = false;
    }
    return story;
}

bool *migrations_superseded(Arena *arena, const Nodes *statements) {
    bool *superseded = ARENA_NEW(arena, bool, statements->count);
    bool is_defined_later = false;
    for (size_t i = statements->count; i-- > 0;) {
        if (is_last_of_series(statements, i)) is_defined_later = false;
        superseded[i] = is_defined_later;
        is_defined_later |= defines_anew(statements->items[i]);
    }
    return superseded;
}
