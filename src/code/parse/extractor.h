/* What a language's table works with: the common actions, and the steps that its own actions are made of. */
#ifndef CODE_EXTRACTOR_H
#define CODE_EXTRACTOR_H

#include "code/parse/language.h"

/* Definitions nested deeper than this count as part of the one around them. */
enum { SCOPES_MAX = 64 };
/* An expression that would grow longer than this keeps only its last name. */
enum { EXPRESSION_BYTES_MAX = 160 };

typedef struct {
    Str name;
    Str value;
    uint32_t from_byte; /* it holds the value from here on, so that `x = x.next()` reads the old one */
    bool is_type;       /* a type parameter: `value` is its bound */
} Local;

/* A definition or a block that the walk is inside. */
typedef struct {
    uint32_t symbol;
    uint32_t end_byte;
    size_t first_local;
    bool is_code; /* statements, whose variables are local */
} Scope;

/* The comments and attributes that stand directly above the next node. */
typedef struct {
    uint32_t first_line;
    uint32_t attribute_line; /* 0 when there is none */
    uint32_t last_line;
    Span comment;
} Lead;

struct Extractor {
    Arena *arena;
    const Language *language;
    Str text;   /* as the grammar sees it: see Language.mask */
    Str source; /* as it is in the file */
    Outline *outline;
    VEC(Scope) scopes;
    VEC(Local) locals;
    VEC(TSNode) ancestors; /* from the root down to the current node */
    uint8_t *claimed;      /* a bit for each offset at which a name ends that is no use */
    Lead lead;
    struct WebReader *web; /* what the web rules remember; NULL until they need it */
    TSNode declaration;    /* of the last variable that became a symbol */
    bool skip_children;    /* an action sets this when nothing inside the node matters */
};

/* A symbol of `kind`, named by `name`. Its signature ends at `body`, and `type` is what it returns or aliases. */
Action act_define;
/* A call of `name`. With `value`, that field is the receiver. */
Action act_call;
/* Each named child is a base of the enclosing type. */
Action act_bases;
/* `name` gets `type` or `value`: a local in code, a field in a type, and otherwise a symbol. */
Action act_variable;
/* Each identifier in `name`, or in the node itself, becomes a local of `type`. */
Action act_parameter;
/* `name` is a data member of `type`. */
Action act_typed_field;
/* An anonymous function: its parameters and variables end with it. */
Action act_closure;
/* The file is in the package `name`, inside any that it named before. */
Action act_package;
Action act_comment;
/* Something that belongs to the definition below it. */
Action act_attribute;
/* The same, and it calls the name that it holds. */
Action act_decorator;

/* Uses: every name that is read, and that no other action has claimed as a definition, a variable or a call. */

/* A plain name. */
Action act_name;
/* A name after a receiver or a scope. The node is the whole chain. */
Action act_member;
/* `name`, or else the whole node, holds no use: a keyword argument's name, a label. */
Action act_label;

/* `name` stands for any type until the definition ends, or for the first one in `type`, its bounds. */
Action act_type_parameter;

uint32_t node_line(TSNode node);
uint32_t node_last_line(TSNode node);

/* These take and give null nodes. A `field` is a field's name, "#N" for the Nth named child from 0, or ">a b" for the
 * first child of one of those types. */
TSNode node_field(TSNode node, const char *field);
TSNode node_child(TSNode node, uint32_t named_index);
/* Whether its type is one of the space-separated `types`. */
bool node_is(TSNode node, const char *types);
Str node_text(const Extractor *extractor, TSNode node);
/* A string literal's text without its quotes or angle brackets. */
Str node_unquoted(const Extractor *extractor, TSNode node);
/* The current node's parent is 1 level up. */
TSNode node_ancestor(const Extractor *extractor, size_t levels);

/* The named children, or with a `field` the children in it. */
typedef VEC(TSNode) NodeList;
NodeList node_children(Extractor *extractor, TSNode node, const char *field);

typedef struct {
    SymbolKind kind; /* a function inside a type, or with an owner, becomes a method */
    Str name;
    Str owner;
    Str value;
    unsigned flags;
    TSNode node; /* all of it */
    TSNode name_node;
    TSNode body; /* null when the signature is the whole node */
    TSNode parameters;
} Definition;

/* Adds a symbol and enters it. The result is valid until the next one is added; NULL when it has no name. */
Symbol *extract_define(Extractor *extractor, Definition definition);
/* The same for a class with no name, whose members are in `body`. Its bases follow, by extract_ref. */
bool extract_anonymous_class(Extractor *extractor, TSNode body);
/* Ends the definitions that the walk is inside, before `node`: for when a syntax error has left them open. */
void extract_close_scopes(Extractor *extractor, TSNode node);
/* `expression` is as written: locals and the language's words for self are replaced here. A call gets the arity of the
 * current node. The result is valid until the next is added; NULL when it refers to nothing with a name. */
Ref *extract_ref(Extractor *extractor, RefKind kind, Str expression, uint32_t line);
/* Says that the names in `code` are no uses. Nothing happens unless it is a part of the text. */
void extract_claim(Extractor *extractor, Str code);
bool extract_is_claimed(const Extractor *extractor, TSNode name);
/* A call of the chain that ends `code`, whose last line is `line`. */
void extract_call(Extractor *extractor, Str code, uint32_t line);
void extract_import(Extractor *extractor, Str module, Str name, Str alias, TSNode node);
/* Imports the last name of a dotted path from the rest, as `alias` if that is not empty. */
void extract_import_path(Extractor *extractor, Str path, Str alias, TSNode node);
/* What importing the whole file gives is its `name`. */
void extract_default_export(Extractor *extractor, Str name, TSNode node);
/* If the definition before `node` is a function of that name, `node` is one more clause of it: extends it, enters it
 * and returns true. */
bool extract_continue(Extractor *extractor, Str name, TSNode node);
/* A variable, placed as act_variable places it. `node` is its declaration, which may have several. */
void extract_variable(Extractor *extractor, TSNode node, TSNode name, Str value);
void extract_local(Extractor *extractor, Str name, Str value, uint32_t from_byte);
bool extract_is_local(const Extractor *extractor, Str name);
/* A data member of the enclosing type. */
void extract_field(Extractor *extractor, Str name, Str value);

/* Binds each name in a parameter or pattern; a plain one gets `value`. */
void extract_pattern(Extractor *extractor, TSNode pattern, Str value);
/* The same where a name with a capital is a constant to match, and so a use. */
void extract_case_pattern(Extractor *extractor, TSNode pattern, uint32_t from_byte);

/* Expressions for a type, for an instance of it, and for what a variable holds by its type or else its value. */
Str extract_type(Extractor *extractor, TSNode type);
Str extract_instance(Extractor *extractor, TSNode type);
Str extract_instance_of(Extractor *extractor, Str type);
Str extract_value(Extractor *extractor, TSNode type, TSNode value);

/* arities.c: what a list of parameters accepts, and how many arguments a call has. */
ArityRange extract_arity_range(Extractor *extractor, TSNode parameters);
uint32_t extract_arity(Extractor *extractor, TSNode call);
/* See Symbol.shape. `shape` is that of the types before these, or 0. */
uint16_t extract_shape(Extractor *extractor, TSNode parameters, uint16_t shape);

/* Whether the walk is among statements, and the symbol that it is in. */
bool extract_in_code(const Extractor *extractor);
Symbol *extract_enclosing(const Extractor *extractor);

#endif
