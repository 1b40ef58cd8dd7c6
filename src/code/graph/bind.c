#include "code/graph/bind.h"

#include "base/text/path.h"
#include "code/parse/expression.h"

enum { STEPS_MAX = 300, NESTING_MAX = 8, TYPE_PARAMETER_BYTES_MAX = 2 };

typedef enum {
    VALUE_NONE, /* a lookup found nothing */
    VALUE_UNKNOWN,
    VALUE_UNKNOWN_DEFINITION, /* from a module that cannot be found, or one of several */
    VALUE_OUTSIDE,            /* a library's module, or a name in one */
    VALUE_FOREIGN,            /* an instance of a library's type */
    VALUE_FOREIGN_MEMBER,     /* its member, which may hold or return anything */
    VALUE_MODULE,
    VALUE_SYMBOL,
    VALUE_INSTANCE, /* of the type `node` */
    VALUE_LIST,     /* of such instances */
    VALUE_BASE,     /* the bases of the type `node` */
} ValueKind;

typedef struct {
    ValueKind kind;
    Node node;
    Module module;
    const Language *language; /* of a module */
    bool dispatched;
    Node receiver; /* the type whose instance it is a member of; index 0 when there is none */
} Value;

/* One name of an expression. */
typedef struct {
    Str name;
    bool called; /* or the last: a method is meant, where a field has the same name */
    bool scope;  /* followed by ":" */
} Step;

static Value plain(ValueKind kind) { return (Value){.kind = kind, .node = NO_NODE}; }

static Value of_node(ValueKind kind, Node node) {
    return node_exists(node) ? (Value){.kind = kind, .node = node} : plain(VALUE_NONE);
}

static Value or_else(Value value, ValueKind kind) { return value.kind ? value : plain(kind); }

static void start_binding(Binder *binder, FileIndex from) {
    binder->from = from;
    binder->steps = STEPS_MAX;
}

static bool take_step(Binder *binder) { return binder->steps && binder->steps--; }

static Value evaluate(Binder *binder, Node scope, Str expression);
static Value member_of(Binder *binder, Value value, Step step);
static Value symbol_member(Binder *binder, Node node, Step step);

static Nodes named(Binder *binder, Str owner, Str name) {
    Arena *arena = binder->corpus->arena;
    Str key = str_format(arena, "%.*s %.*s", STR_ARG(owner), STR_ARG(name));
    if (map_add(arena, &binder->name_numbers, key, binder->named.count)) {
        Nodes all = nodes_named(binder->corpus, owner, name);
        size_t kept = 0;
        for (size_t i = 0; i < all.count; i++) {
            if (str_equal(node_symbol(all.items[i])->name, name)) all.items[kept++] = all.items[i];
        }
        all.count = kept;
        vec_push(arena, &binder->named, all);
    }
    return binder->named.items[map_get(&binder->name_numbers, key, 0)];
}

/* A declaration, or C's `typedef struct a a`: something else holds the substance. */
static bool is_placeholder(const Symbol *symbol) {
    return symbol->flags & SYMBOL_DECLARATION || str_equal(symbol->name, symbol->value);
}

static uint64_t child_key(Node parent, Str name) { return hash64_seeded(name, node_key(parent)); }

/* Notes each definition of a file under its parent and name: the first with substance, else the first. */
static void index_children(Binder *binder, FileIndex file) {
    Arena *arena = binder->corpus->arena;
    const Outline *outline = corpus_outline(binder->corpus, file);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (symbol->owner.len || symbol->flags & SYMBOL_PROPERTY || !symbol_is_definition(symbol->kind)) continue;
        size_t number = int_map_number(arena, &binder->child_numbers,
                                       child_key((Node){binder->corpus, file, symbol->parent}, symbol->name));
        if (number == binder->children.count) vec_push(arena, &binder->children, (Node){binder->corpus, file, i});
        Node *child = &binder->children.items[number];
        if (is_placeholder(node_symbol(*child)) && !is_placeholder(symbol)) *child = (Node){binder->corpus, file, i};
    }
}

static Node child_named(Binder *binder, Node parent, Str name) {
    if (int_map_add(binder->corpus->arena, &binder->indexed_files, parent.file)) index_children(binder, parent.file);
    size_t number = int_map_find(&binder->child_numbers, child_key(parent, name));
    return number < binder->children.count ? binder->children.items[number] : NO_NODE;
}

/* Follows aliases. VALUE_INSTANCE when the value is a type of this repository. */
static Value instance_of(Binder *binder, Value type) {
    while (type.kind == VALUE_SYMBOL) {
        const Symbol *symbol = node_symbol(type.node);
        if (!symbol_is_type(symbol->kind)) break;
        if (!symbol->value.len || is_placeholder(symbol)) return of_node(VALUE_INSTANCE, type.node);
        type = evaluate(binder, node_parent(type.node), symbol->value);
    }
    return type.kind == VALUE_INSTANCE ? type : plain(VALUE_UNKNOWN);
}

static Node type_named(Binder *binder, Node scope, Str expression) {
    return instance_of(binder, evaluate(binder, scope, expression)).node;
}

static Node owner_of(Binder *binder, Node member) {
    const Symbol *symbol = node_symbol(member);
    Node parent = node_parent(member);
    if (symbol->owner.len) return type_named(binder, parent, symbol->owner);
    const Symbol *around = node_symbol(parent);
    if (around->kind == SYMBOL_IMPL) return type_named(binder, node_parent(parent), around->value);
    return member.index && symbol_is_type(around->kind) ? parent : NO_NODE;
}

/* What `self` means in a scope: a type, or the block or object that the method is written in. */
static Node enclosing_type(Binder *binder, Node scope) {
    for (; scope.index; scope = node_parent(scope)) {
        const Symbol *symbol = node_symbol(scope);
        if (symbol_is_type(symbol->kind) || symbol->kind == SYMBOL_VARIABLE) return scope;
        if (symbol->kind != SYMBOL_METHOD) continue;
        Node owner = owner_of(binder, scope);
        return node_exists(owner) || symbol->owner.len ? owner : node_parent(scope);
    }
    return NO_NODE;
}

static void add_written_bases(Binder *binder, Node type, Nodes *bases) {
    const Outline *outline = node_outline(type);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (ref->kind != REF_BASE || ref->from != type.index) continue;
        Node base = type_named(binder, node_parent(type), ref->expression);
        if (node_exists(base) && !node_equal(base, type)) vec_push(binder->corpus->arena, bases, base);
    }
}

/* The bases that are in this repository, with the traits that its impl blocks name. */
static Nodes bases_of(Binder *binder, Node type) {
    Corpus *corpus = binder->corpus;
    size_t number = int_map_number(corpus->arena, &binder->base_numbers, node_key(type));
    if (number < binder->bases.count) return binder->bases.items[number];
    vec_push(corpus->arena, &binder->bases, (Nodes){0}); /* a cycle of bases finds this */
    if (binder->nesting == NESTING_MAX) return (Nodes){0};
    binder->nesting++;
    /* The answer is kept, so it must not depend on who asked first. */
    Binder asker = *binder;
    start_binding(binder, type.file);
    Nodes bases = {0};
    add_written_bases(binder, type, &bases);
    const Language *language = node_language(type);
    Nodes blocks = language && language->has_impl_blocks ? named(binder, S(""), node_symbol(type)->name) : (Nodes){0};
    for (size_t i = 0; i < blocks.count; i++) {
        const Symbol *block = node_symbol(blocks.items[i]);
        start_binding(binder, blocks.items[i].file);
        if (block->kind == SYMBOL_IMPL &&
            node_equal(type_named(binder, node_parent(blocks.items[i]), block->value), type)) {
            add_written_bases(binder, blocks.items[i], &bases);
        }
    }
    binder->nesting--;
    binder->from = asker.from;
    binder->steps = asker.steps;
    return binder->bases.items[number] = bases;
}

/* A member that is written in the type's body, or outside it. */
static Node own_member(Binder *binder, Node type, Str name) {
    Node inside = child_named(binder, type, name);
    if (node_exists(inside) && !is_placeholder(node_symbol(inside))) return inside;
    Nodes candidates = named(binder, node_symbol(type)->name, name);
    for (size_t i = 0; i < candidates.count; i++) {
        Node candidate = candidates.items[i];
        if (!is_placeholder(node_symbol(candidate)) && node_equal(owner_of(binder, candidate), type)) return candidate;
    }
    return inside;
}

static Value own_field(Binder *binder, Node type, Str name) {
    const Outline *outline = node_outline(type);
    Str value = S("");
    for (size_t i = 0; i < outline->fields.count; i++) {
        const Field *field = &outline->fields.items[i];
        if (field->owner != type.index || !str_equal(field->name, name) || str_is(field->value, "None")) continue;
        if (value.len && !str_equal(value, field->value)) return plain(VALUE_UNKNOWN);
        value = field->value;
    }
    if (!value.len) return plain(VALUE_NONE);
    /* A subclass may give a field another class or function, so only its instances are trusted. */
    Value held = evaluate(binder, type, value);
    return held.kind == VALUE_INSTANCE || held.kind == VALUE_LIST || held.kind == VALUE_FOREIGN ? held
                                                                                                : plain(VALUE_UNKNOWN);
}

static Value type_member(Binder *binder, Node type, Step step, bool bases_only) {
    if (!take_step(binder)) return plain(VALUE_UNKNOWN);
    Value value = plain(VALUE_NONE);
    if (!bases_only && !step.called) value = own_field(binder, type, step.name);
    if (!bases_only && !value.kind) value = of_node(VALUE_SYMBOL, own_member(binder, type, step.name));
    Nodes bases = value.kind ? (Nodes){0} : bases_of(binder, type);
    for (size_t i = 0; i < bases.count && !value.kind; i++) value = type_member(binder, bases.items[i], step, false);
    return value;
}

static Value of_module(Module module, const Language *language) {
    if (module.kind == MODULE_OUTSIDE) return plain(VALUE_OUTSIDE);
    if (module.kind == MODULE_UNKNOWN) return plain(VALUE_UNKNOWN_DEFINITION);
    return (Value){.kind = VALUE_MODULE, .node = NO_NODE, .module = module, .language = language};
}

static Value imported(Binder *binder, FileIndex file, const Import *import) {
    Value module =
        of_module(modules_resolve(&binder->modules, file, import->module), corpus_language(binder->corpus, file));
    if (!import->name.len || str_is(import->name, "*")) return module;
    Value value = member_of(binder, module, (Step){.name = import->name});
    /* `export default { a, b }` names no one thing, and its members are the file's. */
    return str_is(import->name, "default") && value.kind == VALUE_UNKNOWN_DEFINITION ? module : value;
}

static Value module_member(Binder *binder, Value value, Step step);

/* A name at the top of a file: defined there, or imported. */
static Value file_member(Binder *binder, FileIndex file, Step step) {
    if (!take_step(binder)) return plain(VALUE_NONE);
    Node own = child_named(binder, (Node){binder->corpus, file, 0}, step.name);
    if (node_exists(own)) return of_node(VALUE_SYMBOL, own);
    const Outline *outline = corpus_outline(binder->corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->alias, step.name)) continue;
        /* `from . import b` in a package's own file names its submodule. */
        bool circular =
            modules_resolve(&binder->modules, file, import->module).file == file && str_equal(import->name, step.name);
        if (!circular) return imported(binder, file, import);
        Value package = imported(binder, file, &(Import){.module = import->module});
        return of_module(modules_child(&binder->modules, package.language, package.module, step.name),
                         package.language);
    }
    for (size_t i = 0; i < outline->imports.count; i++) {
        if (!str_is(outline->imports.items[i].name, "*")) continue;
        Value module = imported(binder, file, &outline->imports.items[i]);
        Value value = module.kind == VALUE_MODULE ? module_member(binder, module, step) : plain(VALUE_NONE);
        if (value.kind) return value;
    }
    return plain(VALUE_NONE);
}

static bool is_top_level(Node node, const Language *language) {
    const Symbol *symbol = node_symbol(node);
    const Language *own = node_language(node);
    bool visible = !symbol->parent || (language->nested_types_visible && symbol_is_type(symbol->kind));
    return visible && !symbol->owner.len && symbol_is_definition(symbol->kind) && own &&
           strcmp(own->family, language->family) == 0;
}

/* The directories that two files' paths have in common, as a length. */
static size_t nearness(const Corpus *corpus, FileIndex a, FileIndex b) {
    if (b == NO_FILE) return 0;
    Str path = corpus_path(corpus, a);
    return path_parent(str_slice(path, 0, str_shared_prefix(path, corpus_path(corpus, b)))).len;
}

/* The top-level definition among the files of `module`, or of the whole repository when that is NULL. Of several, as
 * for each platform, it is the one nearest to the reference. */
static Value sole_definition(Binder *binder, const Language *language, const Module *module, Str name) {
    Corpus *corpus = binder->corpus;
    Nodes candidates = named(binder, S(""), name);
    Node best = NO_NODE;
    Node placeholder = NO_NODE;
    bool tied = false;
    for (size_t i = 0; i < candidates.count; i++) {
        Node node = candidates.items[i];
        const Symbol *symbol = node_symbol(node);
        Str path = node_path(node);
        bool hidden = symbol->flags & SYMBOL_FILE_LOCAL && !str_starts(path_extension(path), S("h"));
        if (hidden || !is_top_level(node, language) || (module && !module_holds(&binder->modules, *module, node.file)))
            continue;
        if (is_placeholder(symbol)) {
            placeholder = node;
        } else if (!node_exists(best) ||
                   nearness(corpus, node.file, binder->from) > nearness(corpus, best.file, binder->from)) {
            best = node;
            tied = false;
        } else if (nearness(corpus, node.file, binder->from) == nearness(corpus, best.file, binder->from)) {
            tied |= !str_equal(path_without_extension(path), path_without_extension(corpus_path(corpus, best.file)));
        }
    }
    /* In C, the definitions for each platform are all the one function that a header declares. */
    if (tied && node_exists(placeholder) && !language->overloads) return of_node(VALUE_SYMBOL, placeholder);
    return tied ? plain(VALUE_UNKNOWN_DEFINITION) : of_node(VALUE_SYMBOL, node_exists(best) ? best : placeholder);
}

static Value module_member(Binder *binder, Value value, Step step) {
    if (!take_step(binder)) return plain(VALUE_UNKNOWN_DEFINITION);
    Module module = value.module;
    Value member = plain(VALUE_NONE);
    if (module.kind == MODULE_FILE) {
        member = file_member(binder, module.file, step);
        Value exported = member.kind || str_is(step.name, "default")
                             ? plain(VALUE_NONE)
                             : file_member(binder, module.file, (Step){.name = S("default")});
        if (exported.kind == VALUE_SYMBOL) member = symbol_member(binder, exported.node, step);
    } else if (module.kind == MODULE_PACKAGE || value.language->reach == NAMES_FROM_DIRECTORY) {
        member = sole_definition(binder, value.language, &module, step.name);
    }
    if (member.kind) return member;
    Str last = path_name(module.path);
    if (module.kind == MODULE_PACKAGE && last.len && ascii_is_upper(last.data[0])) {
        /* A static import: the "package" is a class. */
        value.module.path = path_parent(module.path);
        Value type = module_member(binder, value, (Step){.name = last});
        return type.kind == VALUE_SYMBOL ? type_member(binder, type.node, step, false) : plain(VALUE_NONE);
    }
    Module child = modules_child(&binder->modules, value.language, module, step.name);
    return child.kind == MODULE_UNKNOWN ? plain(VALUE_NONE) : of_module(child, value.language);
}

static Value symbol_member(Binder *binder, Node node, Step step) {
    const Symbol *symbol = node_symbol(node);
    if (symbol_is_type(symbol->kind)) {
        Value instance = instance_of(binder, of_node(VALUE_SYMBOL, node));
        return instance.kind == VALUE_INSTANCE ? type_member(binder, instance.node, step, false) : instance;
    }
    /* A namespace, an object literal, or a function that serves as a class. */
    Value own = of_node(VALUE_SYMBOL, symbol_is_callable(symbol->kind) ? NO_NODE : own_member(binder, node, step.name));
    if (own.kind || symbol->kind != SYMBOL_VARIABLE || !symbol->value.len) return own;
    return member_of(binder, evaluate(binder, node_parent(node), symbol->value), step);
}

static bool can_extend_types(const Language *language) {
    return language && (language->has_impl_blocks || language->unresolved == UNRESOLVED_MAY_BE_MEMBER);
}

static Value member_of(Binder *binder, Value value, Step step) {
    switch (value.kind) {
    case VALUE_OUTSIDE: return value;
    case VALUE_FOREIGN:
        return plain(can_extend_types(corpus_language(binder->corpus, binder->from)) ? VALUE_UNKNOWN
                                                                                     : VALUE_FOREIGN_MEMBER);
    case VALUE_UNKNOWN_DEFINITION: return value;
    case VALUE_MODULE:
        return or_else(module_member(binder, value, step),
                       value.module.kind == MODULE_PACKAGE && value.language->unresolved != UNRESOLVED_MAY_BE_DEFINITION
                           ? VALUE_OUTSIDE
                           : VALUE_UNKNOWN_DEFINITION);
    case VALUE_SYMBOL: return or_else(symbol_member(binder, value.node, step), VALUE_UNKNOWN);
    case VALUE_BASE: return or_else(type_member(binder, value.node, step, true), VALUE_FOREIGN_MEMBER);
    case VALUE_INSTANCE: {
        Value member = or_else(type_member(binder, value.node, step, false), VALUE_UNKNOWN);
        member.dispatched = true;
        member.receiver = value.node;
        return member;
    }
    default: return plain(VALUE_UNKNOWN);
    }
}

static bool names_a_foreign_type(Str name) {
    return str_among(name, "dict list set str tuple bytes string vector map error") ||
           (name.len > TYPE_PARAMETER_BYTES_MAX && ascii_is_upper(name.data[0]));
}

static Value result_of_call(Binder *binder, Value value, Str name) {
    if (value.kind == VALUE_BASE || str_is(name, "@")) return value;
    if (value.kind == VALUE_OUTSIDE) return plain(names_a_foreign_type(name) ? VALUE_FOREIGN : VALUE_UNKNOWN);
    if (value.kind != VALUE_SYMBOL) return plain(VALUE_UNKNOWN);
    const Symbol *symbol = node_symbol(value.node);
    if (symbol_is_type(symbol->kind)) return instance_of(binder, value);
    if (!symbol_is_callable(symbol->kind) || !symbol->value.len) return plain(VALUE_UNKNOWN);
    /* An inherited method that returns Self returns the heir. */
    if (value.receiver.index && str_is(symbol->value, "@")) return of_node(VALUE_INSTANCE, value.receiver);
    return evaluate(binder, value.node, symbol->value);
}

/* A name in the file's own package, or in one around it. */
static Value package_member(Binder *binder, FileIndex file, const Language *language, Step step) {
    Str package = corpus_outline(binder->corpus, file)->symbols.items[0].value;
    Module module = modules_resolve(&binder->modules, file, package.len ? package : ROOT_PACKAGE);
    for (;; module.path = path_parent(module.path)) {
        Value value = sole_definition(binder, language, &module, step.name);
        if (value.kind || !module.path.len || !language->outer_packages_visible) return value;
    }
}

static Value lexical_lookup(Binder *binder, Node scope, const Language *language, Step step) {
    for (Node at = scope; at.index; at = node_parent(at)) {
        const Symbol *symbol = node_symbol(at);
        bool is_type = symbol_has_members(symbol->kind);
        Value value = plain(VALUE_NONE);
        if (language->implicit_self && (is_type || symbol->owner.len)) {
            Node type = is_type ? at : owner_of(binder, at);
            if (symbol->kind == SYMBOL_IMPL) type = type_named(binder, node_parent(at), symbol->value);
            if (node_exists(type) && str_equal(node_symbol(type)->name, step.name)) return of_node(VALUE_SYMBOL, type);
            if (node_exists(type) || is_type) value = type_member(binder, node_exists(type) ? type : at, step, false);
            value.dispatched = true;
        } else if (!is_type && symbol->kind != SYMBOL_VARIABLE) {
            value = of_node(VALUE_SYMBOL, child_named(binder, at, step.name));
            const Import *import = outline_local_import(corpus_outline(binder->corpus, at.file), at.index, step.name);
            if (!value.kind && import) value = imported(binder, at.file, import);
        }
        if (value.kind) return value;
    }
    Value value = file_member(binder, scope.file, step);
    return value.kind || language->modules != MODULES_PACKAGE ? value
                                                              : package_member(binder, scope.file, language, step);
}

static Value unresolved_name(Binder *binder, Node scope, const Language *language, Step step) {
    if (step.scope && language->modules == MODULES_CARGO)
        return of_module(modules_resolve(&binder->modules, scope.file, step.name), language);
    if (language->open_namespaces && !step.called && !str_is(step.name, "std")) {
        /* A namespace, which is passed through; else a variable declared somewhere. */
        return step.scope ? (Value){.kind = VALUE_MODULE, .node = NO_NODE, .language = language} : plain(VALUE_UNKNOWN);
    }
    /* A variable that the outline did not catch is likelier than a global of the language. */
    bool variable = !step.called && !step.scope && ascii_is_lower(step.name.data[0]) &&
                    !str_among(step.name, "console window document process java dict str");
    if (variable) return plain(VALUE_UNKNOWN);
    if (step.called && language->unresolved && !ascii_is_upper(step.name.data[0]))
        return plain(language->unresolved == UNRESOLVED_MAY_BE_MEMBER ? VALUE_UNKNOWN : VALUE_UNKNOWN_DEFINITION);
    /* Scripts that import nothing share one global scope. */
    bool script = language->modules == MODULES_NODE && !corpus_outline(binder->corpus, scope.file)->imports.count;
    return plain(script && step.called ? VALUE_UNKNOWN_DEFINITION : VALUE_OUTSIDE);
}

static Value first_value(Binder *binder, Node scope, Step step) {
    const Language *language = corpus_language(binder->corpus, scope.file);
    if (!language || !step.name.len || str_is(step.name, "?")) return plain(VALUE_UNKNOWN);
    if (str_is(step.name, "!")) return plain(VALUE_FOREIGN);
    if (str_among(step.name, "@ ^")) {
        return or_else(of_node(step.name.data[0] == '@' ? VALUE_INSTANCE : VALUE_BASE, enclosing_type(binder, scope)),
                       VALUE_UNKNOWN);
    }
    Value value = lexical_lookup(binder, scope, language, step);
    bool settled = value.kind && (value.kind != VALUE_SYMBOL || !is_placeholder(node_symbol(value.node)) ||
                                  node_symbol(value.node)->parent);
    if (settled || language->reach == NAMES_FROM_NOWHERE)
        return value.kind ? value : unresolved_name(binder, scope, language, step);
    Module directory = {MODULE_DIRECTORY, NO_FILE, path_parent(corpus_path(binder->corpus, scope.file))};
    Value farther =
        sole_definition(binder, language, language->reach == NAMES_FROM_DIRECTORY ? &directory : NULL, step.name);
    if (farther.kind) return farther;
    return value.kind ? value : unresolved_name(binder, scope, language, step);
}

/* Takes a name off an expression, leaving its calls and the separator after it. */
static Step next_step(Str *rest) {
    Step step = {.name = expression_first_name(*rest)};
    *rest = str_skip(*rest, step.name.len);
    step.called = !rest->len || rest->data[0] == '(';
    step.scope = str_starts(*rest, S(":"));
    return step;
}

static Value namespace_member(Binder *binder, Value namespace, Step step) {
    /* The namespace, which is not recorded, decides between definitions; how near they are does not. */
    FileIndex from = binder->from;
    binder->from = NO_FILE;
    Value value = sole_definition(binder, namespace.language, NULL, step.name);
    binder->from = from;
    return value.kind ? value : step.scope ? namespace : plain(VALUE_OUTSIDE);
}

static Value evaluate(Binder *binder, Node scope, Str expression) {
    if (!take_step(binder)) return plain(VALUE_UNKNOWN);
    Step step = next_step(&expression);
    Value value = first_value(binder, scope, step);
    while (expression.len) {
        if (str_starts(expression, S("()"))) {
            expression = str_skip(expression, 2);
            value = result_of_call(binder, value, step.name);
            continue;
        }
        if (str_starts(expression, S("["))) {
            bool wraps = str_starts(expression, S("[]"));
            expression = str_skip(expression, strlen(wraps ? "[]" : "[*]"));
            bool fits = value.kind == (wraps ? VALUE_INSTANCE : VALUE_LIST);
            value = fits ? of_node(wraps ? VALUE_LIST : VALUE_INSTANCE, value.node) : plain(VALUE_UNKNOWN);
            continue;
        }
        expression = str_skip(expression, 1);
        step = next_step(&expression);
        bool in_namespace = value.kind == VALUE_MODULE && value.module.kind == MODULE_OUTSIDE;
        value = in_namespace ? namespace_member(binder, value, step) : member_of(binder, value, step);
    }
    return value;
}

static Binding to_binding(Binder *binder, Value value) {
    /* Calling a module calls what it exports. */
    if (value.kind == VALUE_MODULE && value.module.kind == MODULE_FILE) {
        Value exported = file_member(binder, value.module.file, (Step){.name = S("default")});
        if (exported.kind == VALUE_SYMBOL) value = exported;
    }
    switch (value.kind) {
    case VALUE_SYMBOL:
    case VALUE_INSTANCE: return (Binding){BOUND, value.node, .dispatched = value.dispatched};
    case VALUE_BASE: {
        Nodes bases = bases_of(binder, value.node);
        return bases.count ? (Binding){BOUND, .target = bases.items[0]} : (Binding){BOUND_OUTSIDE, .target = NO_NODE};
    }
    case VALUE_UNKNOWN: return (Binding){ANY_MEMBER, NO_NODE, .dispatched = true};
    case VALUE_MODULE:
    case VALUE_UNKNOWN_DEFINITION: return (Binding){ANY_DEFINITION, .target = NO_NODE};
    default: return (Binding){BOUND_OUTSIDE, .target = NO_NODE};
    }
}

/* Lower is better: the same count, else more (defaults), else fewer (a variable list); then one with a body. */
static size_t arity_misfit(const Symbol *symbol, uint32_t arity) {
    size_t misfit = symbol->arity >= arity ? symbol->arity - arity : ARITY_MAX + arity - symbol->arity;
    return 2 * misfit + is_placeholder(symbol);
}

static void choose_overload(Binder *binder, Binding *binding, uint32_t arity) {
    Corpus *corpus = binder->corpus;
    Node first = binding->target;
    const Symbol *symbol = node_symbol(first);
    if (!arity || !symbol->arity) return;
    Nodes overloads = named(binder, outline_owner_name(corpus_outline(corpus, first.file), symbol), symbol->name);
    Str stem = path_without_extension(corpus_path(corpus, first.file));
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < overloads.count; i++) {
        Node other = overloads.items[i];
        const Symbol *candidate = node_symbol(other);
        bool beside = str_equal(path_without_extension(node_path(other)), stem);
        if (!beside || !candidate->arity || candidate->kind != symbol->kind || arity_misfit(candidate, arity) > best)
            continue;
        binding->ambiguous = arity_misfit(candidate, arity) == best;
        if (!binding->ambiguous) binding->target = other;
        best = arity_misfit(candidate, arity);
    }
}

Binding bind_ref(Binder *binder, FileIndex file, const Ref *ref) {
    start_binding(binder, file);
    Node scope = {binder->corpus, file, ref->from};
    /* In `class A(A)`, the base is not the class itself. */
    if (ref->kind == REF_BASE) scope = node_parent(scope);
    Binding binding = to_binding(binder, evaluate(binder, scope, ref->expression));
    if (binding.kind == BOUND) choose_overload(binder, &binding, ref->arity);
    return binding;
}

Binding bind_import(Binder *binder, FileIndex file, const Import *import) {
    start_binding(binder, file);
    Value value = imported(binder, file, import);
    if (value.kind != VALUE_MODULE) return to_binding(binder, value);
    if (value.module.kind == MODULE_FILE) return (Binding){BOUND, .target = {binder->corpus, value.module.file, 0}};
    return (Binding){ANY_DEFINITION, .target = NO_NODE};
}

Node bind_owner(Binder *binder, Node member) {
    start_binding(binder, member.file);
    return owner_of(binder, member);
}

static bool inherits(Binder *binder, Node type, Node ancestor) {
    if (node_equal(type, ancestor)) return true;
    Nodes bases = take_step(binder) ? bases_of(binder, type) : (Nodes){0};
    for (size_t i = 0; i < bases.count; i++) {
        if (inherits(binder, bases.items[i], ancestor)) return true;
    }
    return false;
}

bool bind_inherits(Binder *binder, Node type, Node ancestor) {
    if (!node_exists(type) || !node_exists(ancestor)) return false;
    start_binding(binder, type.file);
    return inherits(binder, type, ancestor);
}
