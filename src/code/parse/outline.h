/* What one file defines, imports and refers to. An outline depends on the file's text and language and nothing else.
 *
 * It holds positions, not source: signatures and docs are read from the file when they are shown. Lines are 1-based
 * and inclusive. Offsets are into the decoded text (UTF-8, LF). steps.h says what an expression is. */
#ifndef CODE_OUTLINE_H
#define CODE_OUTLINE_H

#include "base/buf.h"
#include "base/compress.h"
#include "code/parse/steps.h"
#include "code/parse/web_fact.h"

/* Raise this when something that all languages share changes: decoding, extraction, the keys made from it, or the rules
 * for which files are parsed or skipped. An index with another number is rebuilt. One language has Language.version. */
enum { EXTRACTOR_VERSION = 19 };

typedef enum {
    SYMBOL_FILE,
    SYMBOL_MODULE,
    SYMBOL_CLASS,
    SYMBOL_INTERFACE, /* also a trait */
    SYMBOL_TYPE,      /* an alias or an enum */
    SYMBOL_IMPL,      /* a block that adds methods to the type of its name */
    SYMBOL_FUNCTION,
    SYMBOL_METHOD,
    SYMBOL_MACRO,
    SYMBOL_VARIABLE,
    SYMBOL_TEST,  /* a test that is a call with a title, not a named function */
    SYMBOL_ROUTE, /* a web route, named "GET /path" */
    SYMBOL_SECTION,
    SYMBOL_WINDOW, /* a run of lines that belongs to no definition */
    SYMBOL_SCHEMA, /* a table, a model, a message, a GraphQL type or a Terraform block */
    SYMBOL_FIELD,  /* its column or field */
    SYMBOL_STYLE,  /* a stylesheet's class, id, variable or animation */
    SYMBOL_KEY,    /* in a config file */
    SYMBOL_KINDS,
} SymbolKind;

typedef enum {
    SYMBOL_DECLARATION = 1,   /* has no body here */
    SYMBOL_FILE_LOCAL = 2,    /* cannot be seen from other files: C's static */
    SYMBOL_PROPERTY = 4,      /* of an object written among statements: a member, and no name in its parent's scope */
    SYMBOL_NOT_INHERITED = 8, /* a private or static method: one of its name in an heir does not override it */
    SYMBOL_STRUCTURAL = 16,   /* an interface that a type can implement without naming it */
    /* An entry that owns no lines: those stay with the file and its windows. Overlays come last in an outline. */
    SYMBOL_OVERLAY = 32,
    SYMBOL_LOOSE_MEMBER = 64, /* of an object with no name at the top of a file: a member, and a name in the file */
    SYMBOL_STAND_IN = 128,    /* a macro that replaces a function where a platform lacks it, and so perhaps not here */
    SYMBOL_IN_CLOSURE = 256,  /* in the code that makes a variable's value, where its plain name is in scope */
    SYMBOL_UNSCOPED = 512,    /* a macro of the preprocessor, which is seen outside the type that it is written in */
} SymbolFlag;

/* What overlays are looked up as members of, so that they are no namesakes of definitions. */
#define OVERLAY_OWNER S("=")

/* An arity is a count plus one, so that 0 can mean unknown. */
enum { ARITY_MAX = 31 };

/* The arities of the calls that a function accepts. Zeroed when that is unknown; `most` is ARITY_MAX for no limit. */
typedef struct {
    uint8_t least;
    uint8_t most;
} ArityRange;

typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

typedef struct {
    Str name;
    Str owner; /* the type that a method is written outside of, or empty */
    Str value; /* an expression: what a variable holds, a function returns or an alias names; the file's package; or
                  empty */
    SymbolKind kind;
    unsigned flags;
    uint32_t arity; /* its parameters, in a language with overloads */
    ArityRange takes;
    uint16_t shape;      /* a hash of its parameters' types, where those decide what it overrides; else 0 */
    uint32_t parent;     /* an earlier symbol; the file is its own parent */
    uint32_t first_line; /* with the comment above it */
    uint32_t start_line; /* with its decorators */
    uint32_t name_line;
    uint32_t body_line; /* the signature's last line */
    uint32_t end_line;
    Span signature;
    Span doc;
} Symbol;

typedef enum { REF_CALL, REF_BASE, REF_HANDLER, REF_USE, REF_KINDS } RefKind;

typedef struct {
    Str expression;
    RefKind kind;
    uint32_t arity; /* its arguments */
    uint32_t from;  /* the symbol that it is written in */
    uint32_t line;
} Ref;

/* The module of an import that only gives one of the file's own names a second name. */
#define THIS_MODULE S("#")

/* The name of a class that has none. */
#define ANONYMOUS_CLASS S("(anonymous)")

/* The package of files that declare none. */
#define ROOT_PACKAGE S(".")

/* What an import can take in place of a named member: every member, or the one thing that the module exports. */
#define ALL_MEMBERS S("*")
#define DEFAULT_EXPORT S("default")

typedef struct {
    Str module; /* as the language writes it */
    Str name;   /* the member taken from it: empty for the module itself */
    Str alias;  /* the name that it has in this file; empty when it gets none */
    uint32_t line;
} Import;

static inline bool import_takes_all(const Import *import) { return str_equal(import->name, ALL_MEMBERS); }
static inline bool import_takes_default(const Import *import) { return str_equal(import->name, DEFAULT_EXPORT); }
/* Whether it takes one member, by the name that its module gives it. */
static inline bool import_names_member(const Import *import) {
    return import->name.len && !import_takes_all(import) && !import_takes_default(import);
}

/* A data member whose type is known. */
typedef struct {
    Str name;
    Str value;
    uint32_t owner;
} Field;

typedef struct {
    VEC(Symbol) symbols; /* in source order; the first is the file */
    VEC(Ref) refs;       /* calls, bases and handlers */
    VEC(Ref) uses;       /* all other names that it reads, each a REF_USE */
    VEC(Import) imports;
    VEC(Field) fields;
    VEC(WebFact) web;
    uint32_t error_line; /* of the first syntax error, or 0 */
} Outline;

/* The results of both live in `arena`. Decoding fails when the bytes are damaged. */
Str outline_encode(Compressor *compressor, Arena *arena, const Outline *outline);
bool outline_decode(Compressor *compressor, Arena *arena, Str bytes, Outline *out);

/* How many symbols come before the overlays. */
uint32_t outline_own_count(const Outline *outline);
/* `refs` and then `uses`, as one list. */
static inline size_t outline_reference_count(const Outline *outline) {
    return outline->refs.count + outline->uses.count;
}
static inline const Ref *outline_reference(const Outline *outline, size_t at) {
    return at < outline->refs.count ? &outline->refs.items[at] : &outline->uses.items[at - outline->refs.count];
}

/* For each line, the innermost symbol that holds it. Index 0 is unused. */
uint32_t *outline_line_owners(Arena *arena, const Outline *outline);
/* The innermost symbol that holds one line. */
uint32_t outline_symbol_at(const Outline *outline, uint32_t line);
/* The name of the type that a symbol is a member of, or "". */
Str outline_owner_name(const Outline *outline, const Symbol *symbol);
/* The first import that a function itself makes under the name `alias`, or NULL. */
const Import *outline_local_import(const Outline *outline, uint32_t function, Str alias);
/* The name that a reference's target has where it is defined: an import's alias is undone. */
Str outline_target_name(const Outline *outline, const Ref *ref);

/* False only when it is known that a call of that arity cannot be of this function. */
static inline bool symbol_accepts(const Symbol *symbol, uint32_t arity) {
    return !arity || !symbol->takes.most || (symbol->takes.least <= arity && arity <= symbol->takes.most);
}

static inline bool symbol_is_type(SymbolKind kind) {
    return kind == SYMBOL_CLASS || kind == SYMBOL_INTERFACE || kind == SYMBOL_TYPE;
}
static inline bool symbol_has_members(SymbolKind kind) { return symbol_is_type(kind) || kind == SYMBOL_IMPL; }
static inline bool symbol_holds_definitions(SymbolKind kind) {
    return kind == SYMBOL_FILE || kind == SYMBOL_MODULE || symbol_has_members(kind);
}
static inline bool symbol_is_callable(SymbolKind kind) {
    return kind == SYMBOL_FUNCTION || kind == SYMBOL_METHOD || kind == SYMBOL_MACRO;
}
/* Whether code can refer to it by its name. */
static inline bool symbol_is_definition(SymbolKind kind) {
    return kind == SYMBOL_MODULE || symbol_is_type(kind) || symbol_is_callable(kind) || kind == SYMBOL_VARIABLE;
}
/* Whether a schema, a stylesheet or a config file names it. It is no definition: no call is bound to it, and it gives
 * way to a definition of the same name. */
static inline bool symbol_is_entry(SymbolKind kind) {
    return kind == SYMBOL_SCHEMA || kind == SYMBOL_FIELD || kind == SYMBOL_STYLE || kind == SYMBOL_KEY;
}
/* Whether it only marks off some lines. */
static inline bool symbol_is_passage(SymbolKind kind) { return kind == SYMBOL_SECTION || kind == SYMBOL_WINDOW; }

static inline Str span_text(Str text, Span span) { return str_slice(text, span.start, span.end); }

#endif
