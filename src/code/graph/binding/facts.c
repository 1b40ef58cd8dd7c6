#include "code/graph/binding/facts.h"

#include "base/hash/hash.h"

/* Grouping a file's references costs about as much as reading through them so many times. */
enum { READS_BEFORE_GROUPING = 8 };

typedef enum { BY_PARENT, BY_NAME, FIELDS, IMPORTS, BASES, REFERENCES_FROM, REFERENCES_TO, WEB, TABLES } Table;

typedef struct {
    Groups *tables[TABLES]; /* each is made when it is first needed */
    size_t reads;
} Facts;

/* C's constants of an enum are names in the scope round it too. */
static void group_constants(Arena *arena, const Outline *outline, Groups *groups) {
    for (size_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        const Symbol *around = &outline->symbols.items[symbol->parent];
        if (around->kind == SYMBOL_TYPE) groups_add(arena, groups, hash64_seeded(symbol->name, around->parent), i);
    }
}

static void group_symbols(Arena *arena, const Outline *outline, Table table, Groups *groups) {
    for (size_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        groups_add(arena, groups, table == BY_NAME ? hash64_seeded(symbol->name, symbol->parent) : symbol->parent, i);
    }
}

static void group_references(Arena *arena, const Outline *outline, Table table, Groups *groups) {
    size_t count = table == BASES ? outline->refs.count : outline_reference_count(outline);
    for (size_t i = 0; i < count; i++) {
        const Ref *ref = outline_reference(outline, i);
        if (table == REFERENCES_TO) {
            groups_add(arena, groups, hash64(expression_last_name(ref->expression)), i);
        } else if (table == REFERENCES_FROM || ref->kind == REF_BASE) {
            groups_add(arena, groups, ref->from, i);
        }
    }
}

static void fill(Arena *arena, const Outline *outline, Table table, Groups *groups) {
    switch (table) {
    case BY_PARENT:
    case BY_NAME: group_symbols(arena, outline, table, groups); break;
    case FIELDS:
        for (size_t i = 0; i < outline->fields.count; i++)
            groups_add(arena, groups, hash64_seeded(outline->fields.items[i].name, outline->fields.items[i].owner), i);
        break;
    case IMPORTS:
        for (size_t i = 0; i < outline->imports.count; i++) {
            const Import *import = &outline->imports.items[i];
            groups_add(arena, groups, hash64(import_takes_all(import) ? ALL_MEMBERS : import->alias), i);
        }
        break;
    case WEB:
        for (size_t i = 0; i < outline->web.count; i++) groups_add(arena, groups, outline->web.items[i].symbol, i);
        break;
    default: group_references(arena, outline, table, groups);
    }
}

static Facts *facts_of(Binder *binder, FileIndex file) {
    bool is_new;
    return binder_memo(binder, MEMO_FACTS, file, sizeof(Facts), &is_new);
}

static Group look_up(Binder *binder, FileIndex file, Table table, uint64_t key) {
    Groups **groups = &facts_of(binder, file)->tables[table];
    if (!*groups) {
        *groups = ARENA_NEW(binder->corpus->arena, Groups, 1);
        const Outline *outline = corpus_outline(binder->corpus, file);
        const Language *language = corpus_language(binder->corpus, file);
        fill(binder->corpus->arena, outline, table, *groups);
        if (table == BY_NAME && language && language->open_namespaces)
            group_constants(binder->corpus->arena, outline, *groups);
    }
    return groups_get(*groups, key);
}

Group facts_children(Binder *binder, Node parent) { return look_up(binder, parent.file, BY_PARENT, parent.index); }

Group facts_children_named(Binder *binder, Node parent, Str name) {
    return look_up(binder, parent.file, BY_NAME, hash64_seeded(name, parent.index));
}

Group facts_fields(Binder *binder, Node type, Str name) {
    return look_up(binder, type.file, FIELDS, hash64_seeded(name, type.index));
}

Group facts_imports_as(Binder *binder, FileIndex file, Str alias) {
    return look_up(binder, file, IMPORTS, hash64(alias));
}

Group facts_web(Binder *binder, Node symbol) { return look_up(binder, symbol.file, WEB, symbol.index); }

Group facts_bases(Binder *binder, Node type) { return look_up(binder, type.file, BASES, type.index); }

Group facts_references_from(Binder *binder, Node symbol) {
    return look_up(binder, symbol.file, REFERENCES_FROM, symbol.index);
}

Group facts_references_to(Binder *binder, FileIndex file, Str name) {
    if (++facts_of(binder, file)->reads > READS_BEFORE_GROUPING)
        return look_up(binder, file, REFERENCES_TO, hash64(name));
    const Outline *outline = corpus_outline(binder->corpus, file);
    Group found = {0};
    for (size_t i = 0; name.len && i < outline_reference_count(outline); i++) {
        Str expression = outline_reference(outline, i)->expression;
        bool may_end_in_it = expression.len >= name.len && expression.data[expression.len - name.len] == name.data[0];
        if (may_end_in_it && str_equal(expression_last_name(expression), name))
            vec_push(binder->corpus->arena, &found, (uint32_t)i);
    }
    return found;
}
