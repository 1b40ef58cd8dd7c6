/* The steps that add to an outline. */
#include "code/parse/extractor.h"

#include <limits.h>

#include "base/text/text.h"
#include "base/text/utf8.h"
#include "code/parse/expression.h"
#include "terms/words.h"

enum {
    NAME_BYTES_MAX = 200,
    MODULE_BYTES_MAX = 500,
    SIGNATURE_LINES_MAX = 30,
    WRAPPERS_MAX = 4,
    LOCALS_SEARCHED_MAX = 256, /* keeps a function with thousands of variables linear */
};

bool extract_in_code(const Extractor *extractor) { return vec_last(&extractor->scopes)->is_code; }

Symbol *extract_enclosing(const Extractor *extractor) {
    return &extractor->outline->symbols.items[vec_last(&extractor->scopes)->symbol];
}

void extract_claim(Extractor *extractor, Str code) {
    uintptr_t start = (uintptr_t)code.data - (uintptr_t)extractor->text.data;
    if (start > extractor->text.len) return;
    for (size_t end = start + 1; end <= start + code.len; end++)
        extractor->claimed[end / CHAR_BIT] |= (uint8_t)(1U << end % CHAR_BIT);
}

bool extract_is_claimed(const Extractor *extractor, TSNode name) {
    if (ts_node_is_null(name)) return false;
    uint32_t end = ts_node_end_byte(name);
    return extractor->claimed[end / CHAR_BIT] >> end % CHAR_BIT & 1;
}

/* The signature runs from the start of the definition, but no earlier than its name's line, up to its body. */
static void place_signature(const Extractor *extractor, const Definition *definition, Symbol *symbol) {
    uint32_t start = ts_node_start_byte(definition->node);
    uint32_t line = node_line(definition->node);
    bool attributed = strchr("@#[", extractor->text.data[MIN(start, extractor->text.len - 1)]) != NULL;
    if (attributed && line < symbol->name_line) {
        start = ts_node_start_byte(definition->name_node) - ts_node_start_point(definition->name_node).column;
        line = symbol->name_line;
    }
    bool has_body = !ts_node_is_null(definition->body);
    Str text = str_slice(extractor->text, start,
                         has_body ? ts_node_start_byte(definition->body) : ts_node_end_byte(definition->node));
    bool first_line_only = !has_body && !(symbol->flags & SYMBOL_DECLARATION);
    if (first_line_only || str_count(text, '\n') > SIGNATURE_LINES_MAX)
        text = str_slice(text, 0, str_find_char(text, '\n'));
    text = str_trim_end(text);
    symbol->signature = (Span){start, start + (uint32_t)text.len};
    symbol->body_line = MIN(MAX(line + (uint32_t)str_count(text, '\n'), symbol->name_line), symbol->end_line);
}

static void take_lead(Extractor *extractor, Symbol *symbol, uint32_t index) {
    Lead lead = extractor->lead;
    uint32_t line = symbol->start_line;
    if (!lead.first_line || lead.last_line + 1 < line || lead.first_line > line) return;
    extractor->lead = (Lead){0};
    symbol->first_line = lead.first_line;
    symbol->doc = lead.comment;
    if (!lead.attribute_line) return;
    symbol->start_line = MIN(lead.attribute_line, line);
    /* The calls in its decorators are its own. */
    Outline *outline = extractor->outline;
    for (size_t i = outline->refs.count; i-- > 0 && outline->refs.items[i].line >= symbol->start_line;) {
        if (outline->refs.items[i].kind == REF_CALL) outline->refs.items[i].from = index;
    }
    for (size_t i = outline->uses.count; i-- > 0 && outline->uses.items[i].line >= symbol->start_line;)
        outline->uses.items[i].from = index;
}

static uint32_t arity_of(Extractor *extractor, TSNode list) {
    if (!extractor->language->overloads || ts_node_is_null(list)) return 0;
    size_t count = node_children(extractor, list, NULL).count;
    return (uint32_t)MIN(count + 1, ARITY_MAX);
}

static bool is_sealed(const Extractor *extractor, const Definition *method) {
    const Language *language = extractor->language;
    uint32_t start = ts_node_start_byte(method->node);
    Str modifiers = str_slice(extractor->text, start, ts_node_start_byte(method->name_node));
    if (words_has_identifier(modifiers, language->sealed_words)) return true;
    if (!language->virtual_words || extract_enclosing(extractor)->kind == SYMBOL_INTERFACE) return false;
    uint32_t end = ts_node_is_null(method->body) ? ts_node_end_byte(method->node) : ts_node_start_byte(method->body);
    return !words_has_identifier(str_slice(extractor->text, start, end), language->virtual_words);
}

void extract_close_scopes(Extractor *extractor, TSNode node) {
    for (; extractor->scopes.count > 1; extractor->scopes.count--) {
        Symbol *open = extract_enclosing(extractor);
        uint32_t before = extractor->lead.last_line + 1 == node_line(node) && extractor->lead.first_line
                              ? extractor->lead.first_line
                              : node_line(node);
        if (vec_last(&extractor->scopes)->symbol)
            open->end_line = MAX(MIN(open->end_line, before - 1), open->body_line);
    }
    extractor->locals.count = 0;
}

Symbol *extract_define(Extractor *extractor, Definition definition) {
    if (!definition.name.len || extractor->scopes.count >= SCOPES_MAX) return NULL;
    if (ts_node_is_null(definition.name_node)) definition.name_node = definition.node;
    Outline *outline = extractor->outline;
    uint32_t index = (uint32_t)outline->symbols.count;
    bool member =
        definition.owner.len || (symbol_has_members(extract_enclosing(extractor)->kind) && !extract_in_code(extractor));
    uint32_t file_end = outline->symbols.items[0].end_line;
    Symbol symbol = {
        .name = text_squeeze(extractor->arena, utf8_truncate(definition.name, NAME_BYTES_MAX)),
        .owner = definition.owner,
        .value = definition.value,
        .kind = definition.kind == SYMBOL_FUNCTION && member ? SYMBOL_METHOD : definition.kind,
        .flags = definition.flags,
        .arity = arity_of(extractor, definition.parameters),
        .takes = extract_arity_range(extractor, definition.parameters),
        .parent = vec_last(&extractor->scopes)->symbol,
        .end_line = MIN(node_last_line(definition.node), file_end),
    };
    if (extractor->language->overloads) symbol.shape = extract_shape(extractor, definition.parameters, 0);
    if (symbol.kind == SYMBOL_METHOD && is_sealed(extractor, &definition)) symbol.flags |= SYMBOL_NOT_INHERITED;
    if (extract_enclosing(extractor)->kind == SYMBOL_VARIABLE && extract_in_code(extractor))
        symbol.flags |= SYMBOL_IN_CLOSURE;
    extract_claim(extractor, definition.name);
    symbol.first_line = symbol.start_line = MIN(node_line(definition.node), symbol.end_line);
    symbol.name_line = MIN(MAX(node_line(definition.name_node), symbol.start_line), symbol.end_line);
    place_signature(extractor, &definition, &symbol);
    take_lead(extractor, &symbol, index);
    vec_push(extractor->arena, &outline->symbols, symbol);
    bool is_code = symbol_is_callable(symbol.kind) || symbol.kind == SYMBOL_TEST || symbol.kind == SYMBOL_ROUTE;
    vec_push(extractor->arena, &extractor->scopes,
             (Scope){index, ts_node_end_byte(definition.node), extractor->locals.count, is_code});
    return vec_last(&outline->symbols);
}

bool extract_anonymous_class(Extractor *extractor, TSNode body) {
    if (ts_node_is_null(body)) return false;
    extractor->lead = (Lead){0};
    return extract_define(extractor, (Definition){SYMBOL_CLASS, ANONYMOUS_CLASS, .node = body, .body = body});
}

static const Local *find_local(const Extractor *extractor, Str name, uint32_t at_byte) {
    size_t count = extractor->locals.count;
    for (size_t i = count; i-- > 0 && count - i <= LOCALS_SEARCHED_MAX;) {
        const Local *local = &extractor->locals.items[i];
        if (local->from_byte <= at_byte && str_equal(local->name, name)) return local;
    }
    return NULL;
}

bool extract_is_local(const Extractor *extractor, Str name) { return find_local(extractor, name, UINT32_MAX); }

static uint32_t current_byte(const Extractor *extractor) {
    return extractor->ancestors.count ? ts_node_start_byte(*vec_last(&extractor->ancestors)) : UINT32_MAX;
}

/* Replaces an expression's first name with what it stands for here. */
static Str substitute(Extractor *extractor, Str expression) {
    Str first = expression_first_name(expression);
    Str rest = str_skip(expression, first.len);
    Str value;
    const Local *local = find_local(extractor, first, current_byte(extractor));
    if (local && !local->is_type && str_starts(rest, S(":"))) local = NULL;
    /* Where `cls` or `self` is only a convention, it can be assigned something else. */
    if (str_among(first, extractor->language->self_names) && !(local && local->from_byte)) {
        value = EXPRESSION_SELF;
    } else if (str_among(first, extractor->language->base_names)) {
        value = EXPRESSION_SUPER;
    } else if (local) {
        value = local->value;
    } else {
        return expression;
    }
    if (!rest.len && value.len <= EXPRESSION_BYTES_MAX) return value;
    if (value.len + rest.len <= EXPRESSION_BYTES_MAX)
        return str_splice(extractor->arena, expression, 0, first.len, value);
    Str name = expression_last_name(expression);
    return str_format(extractor->arena, "%s.%.*s", EXPRESSION_UNKNOWN.data,
                      STR_ARG(str_skip(expression, (size_t)(name.data - expression.data))));
}

Ref *extract_ref(Extractor *extractor, RefKind kind, Str expression, uint32_t line) {
    if (!expression.len || str_ends(expression, S("()"))) return NULL;
    Str written = expression;
    bool plain = expression_last_name(expression).len == expression.len;
    if (!plain || kind == REF_USE || !extractor->language->methods_apart)
        expression = substitute(extractor, expression);
    /* What a variable holds was used where it was assigned. */
    if (kind == REF_USE && plain && !str_equal(expression, written)) return NULL;
    Str name = expression_last_name(expression);
    if (expression_is_nameless(name) || expression_ends_in_result(expression) || name.len > NAME_BYTES_MAX) return NULL;
    Ref ref = {expression, kind, .from = vec_last(&extractor->scopes)->symbol, .line = line};
    Outline *outline = extractor->outline;
    if (kind == REF_USE) {
        vec_push(extractor->arena, &outline->uses, ref);
        return vec_last(&outline->uses);
    }
    if (kind == REF_CALL) ref.arity = extract_arity(extractor, node_ancestor(extractor, 0));
    vec_push(extractor->arena, &outline->refs, ref);
    return vec_last(&outline->refs);
}

void extract_call(Extractor *extractor, Str code, uint32_t line) {
    size_t start;
    extract_ref(extractor, REF_CALL, expression_from_code(extractor->arena, code, &start), line);
    extract_claim(extractor, str_skip(code, code.len - 1));
}

void extract_import(Extractor *extractor, Str module, Str name, Str alias, TSNode node) {
    if (module.len && module.len <= MODULE_BYTES_MAX)
        vec_push(extractor->arena, &extractor->outline->imports, (Import){module, name, alias, node_line(node)});
}

void extract_import_path(Extractor *extractor, Str path, Str alias, TSNode node) {
    Str name = expression_last_name(path);
    Str package = name.len < path.len ? str_slice(path, 0, path.len - name.len - 1) : ROOT_PACKAGE;
    extract_import(extractor, package.len ? package : ROOT_PACKAGE, name, alias.len ? alias : name, node);
}

void extract_default_export(Extractor *extractor, Str name, TSNode node) {
    extract_import(extractor, THIS_MODULE, name, DEFAULT_EXPORT, node);
}

bool extract_continue(Extractor *extractor, Str name, TSNode node) {
    Outline *outline = extractor->outline;
    uint32_t parent = vec_last(&extractor->scopes)->symbol;
    uint32_t index = (uint32_t)outline->symbols.count - 1;
    while (index > parent && outline->symbols.items[index].parent != parent)
        index = outline->symbols.items[index].parent;
    Symbol *earlier = &outline->symbols.items[index];
    if (index <= parent || !symbol_is_callable(earlier->kind) || !str_equal(earlier->name, name)) return false;
    earlier->end_line = MAX(earlier->end_line, MIN(node_last_line(node), outline->symbols.items[0].end_line));
    earlier->flags &= ~(unsigned)SYMBOL_DECLARATION;
    extractor->lead = (Lead){0};
    extract_claim(extractor, name);
    vec_push(extractor->arena, &extractor->scopes,
             (Scope){index, ts_node_end_byte(node), extractor->locals.count, true});
    return true;
}

void extract_local(Extractor *extractor, Str name, Str value, uint32_t from_byte) {
    extract_claim(extractor, name);
    /* A variable that gets two different values may hold either at any later point. */
    const Local *earlier = find_local(extractor, name, UINT32_MAX);
    bool same_scope =
        earlier && (size_t)(earlier - extractor->locals.items) >= vec_last(&extractor->scopes)->first_local;
    bool may_be_either = same_scope && !extractor->language->typed_variables && !str_equal(earlier->value, value);
    if (!value.len || may_be_either) value = EXPRESSION_UNKNOWN;
    vec_push(extractor->arena, &extractor->locals, (Local){name, value, .from_byte = from_byte});
}

void extract_field(Extractor *extractor, Str name, Str value) {
    Outline *outline = extractor->outline;
    uint32_t owner = vec_last(&extractor->scopes)->symbol;
    while (owner && !symbol_has_members(outline->symbols.items[owner].kind))
        owner = outline->symbols.items[owner].parent;
    /* In `self.x = 1`, x may be a setter. */
    if (!extract_in_code(extractor)) extract_claim(extractor, name);
    if (owner && name.len)
        vec_push(extractor->arena, &outline->fields, (Field){name, value.len ? value : EXPRESSION_UNKNOWN, owner});
}

static bool is_constant_name(Str name) {
    for (size_t i = 0; i < name.len; i++) {
        if (ascii_is_lower(name.data[i])) return false;
    }
    return name.len > 1;
}

/* Returns whether it became a symbol. */
static bool place_variable(Extractor *extractor, TSNode node, TSNode name_node, Str value) {
    Str name = node_text(extractor, name_node);
    SymbolKind around = extract_enclosing(extractor)->kind;
    if (extract_in_code(extractor)) {
        extract_local(extractor, name, value, ts_node_end_byte(node));
    } else if (symbol_has_members(around) && !is_constant_name(name)) {
        extract_field(extractor, str_skip(name, str_starts(name, S("$"))), value);
    } else if (around != SYMBOL_VARIABLE && !str_is(name, "_")) {
        return extract_define(
            extractor, (Definition){SYMBOL_VARIABLE, name, .value = value, .node = node, .name_node = name_node});
    }
    return false;
}

/* The b of `int a, b` or of `a = b = 1`. */
static bool continues_declaration(const Extractor *extractor, TSNode node) {
    return extract_enclosing(extractor)->kind == SYMBOL_VARIABLE &&
           (ts_node_eq(extractor->declaration, node) ||
            ts_node_eq(extractor->declaration, node_ancestor(extractor, 1)));
}

void extract_variable(Extractor *extractor, TSNode node, TSNode name, Str value) {
    if (!continues_declaration(extractor, node)) {
        if (place_variable(extractor, node, name, value)) extractor->declaration = node;
        return;
    }
    /* It stands beside the first, which keeps the declaration's other lines and its calls. */
    size_t count = extractor->scopes.count;
    Scope first = extractor->scopes.items[--extractor->scopes.count];
    place_variable(extractor, node_line(node) == node_last_line(node) ? node : name, name, value);
    extractor->scopes.count = count;
    *vec_last(&extractor->scopes) = first;
    extractor->declaration = node;
}

/* The first argument of `Name<T, U>`, past any lifetime; or "" when `Name` is not among `names`. */
static Str type_argument(Arena *arena, Str type, const char *names) {
    size_t open = names ? str_find_char(type, '<') : STR_NONE;
    if (open == STR_NONE) return S("");
    if (!str_among(expression_last_name(expression_from_type(arena, str_slice(type, 0, open), NULL)), names))
        return S("");
    Str argument = str_skip(type, open + 1);
    return str_starts(argument, S("'")) ? str_skip(argument, MIN(str_find_char(argument, ','), argument.len) + 1)
                                        : argument;
}

static Str without_wrappers(Extractor *extractor, Str type) {
    for (size_t depth = 0; depth < WRAPPERS_MAX; depth++) {
        Str inner = type_argument(extractor->arena, type, extractor->language->transparent_types);
        if (!inner.len) break;
        type = inner;
    }
    return type;
}

static Str type_from_text(Extractor *extractor, Str type) {
    Str name =
        expression_from_type(extractor->arena, without_wrappers(extractor, type), extractor->language->wrapper_types);
    if (str_among(name, extractor->language->self_names)) return EXPRESSION_SELF;
    const Local *parameter = find_local(extractor, name, UINT32_MAX);
    return parameter && parameter->is_type ? parameter->value : name;
}

Str extract_type(Extractor *extractor, TSNode type) {
    return ts_node_is_null(type) ? S("") : type_from_text(extractor, node_text(extractor, type));
}

Str extract_instance_of(Extractor *extractor, Str type) {
    Str item = type_argument(extractor->arena, without_wrappers(extractor, type), extractor->language->container_types);
    Str name = type_from_text(extractor, item.len ? item : type);
    if (!name.len || expression_is_nameless(name)) return item.len ? EXPRESSION_UNKNOWN : name;
    Str instance = expression_is_self(name) ? name : expression_then(extractor->arena, name, STEP_CALL);
    return item.len ? expression_then(extractor->arena, instance, STEP_LIST_OF) : instance;
}

Str extract_instance(Extractor *extractor, TSNode type) {
    if (node_is(type, "slice_type")) {
        Str item = extract_type(extractor, node_field(type, "element"));
        if (item.len > 1)
            return expression_then(extractor->arena, expression_then(extractor->arena, item, STEP_CALL), STEP_LIST_OF);
    }
    return ts_node_is_null(type) ? S("") : extract_instance_of(extractor, node_text(extractor, type));
}

static Str value_of(Extractor *extractor, TSNode value) {
    static const char LITERALS[] = "string concatenated_string template_string list dictionary set tuple array regex "
                                   "list_comprehension dictionary_comprehension set_comprehension integer number";
    if (node_is(value, "unary_expression reference_expression") && str_starts(node_text(extractor, value), S("&"))) {
        value = node_child(value, ts_node_named_child_count(value) - 1);
    }
    if (node_is(value, LITERALS)) return EXPRESSION_BUILTIN;
    if (node_is(value,
                "composite_literal object_creation_expression new_expression struct_expression instance_expression "
                "type_assertion_expression")) {
        TSNode type = node_field(value, "type");
        if (ts_node_is_null(type)) type = node_child(value, 0);
        return extract_instance(extractor, type);
    }
    if (node_is(value, "cast_expression")) return extract_instance(extractor, node_field(value, "type"));
    size_t start;
    Str expression = expression_from_code(extractor->arena, node_text(extractor, value), &start);
    return expression.len && start == 0 ? substitute(extractor, expression) : EXPRESSION_UNKNOWN;
}

Str extract_value(Extractor *extractor, TSNode type, TSNode value) {
    Str declared = extract_instance(extractor, type);
    if (declared.len && !str_among(declared, "var() auto()")) return declared;
    return ts_node_is_null(value) ? EXPRESSION_UNKNOWN : value_of(extractor, value);
}
