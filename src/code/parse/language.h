/* A language is a tree-sitter grammar and a table that says what each kind of node means. Each has one file in
 * code/languages/ and one entry in language.c. */
#ifndef CODE_LANGUAGE_H
#define CODE_LANGUAGE_H

#include <tree_sitter/api.h>

#include "code/parse/outline.h"

typedef struct Extractor Extractor;
typedef struct Rule Rule;

/* Called on entering a node; extractor.h has the common ones. */
typedef void Action(Extractor *extractor, TSNode node, const Rule *rule);

/* The strings pick children as node_field does; NULL where there is none. What they mean is up to the action. */
struct Rule {
    const char *nodes; /* node types, separated by spaces */
    Action *action;
    SymbolKind kind;
    const char *name;
    const char *body;
    const char *type;
    const char *value;
};

/* Where a plain name that a file neither defines nor imports can come from. */
typedef enum { NAMES_FROM_NOWHERE, NAMES_FROM_DIRECTORY, NAMES_FROM_ANYWHERE } NameReach;

/* What a plain call may be when no scope or import has its name. */
typedef enum {
    UNRESOLVED_IS_BUILTIN,
    UNRESOLVED_MAY_BE_MEMBER,     /* types can be extended, mixed in or implied, a library's too */
    UNRESOLVED_MAY_BE_DEFINITION, /* modules pass on what they import */
} Unresolved;

/* How an import's text leads to a file: each has a file in graph/layouts/. */
typedef enum {
    MODULES_PYTHON,
    MODULES_PACKAGE,
    MODULES_NODE,
    MODULES_GO,
    MODULES_CARGO,
    MODULES_INCLUDE,
    MODULES_PUB,
    MODULE_STYLES
} ModuleStyle;

typedef struct {
    /* Raise it when this language's outlines change: an index then parses its files again, and no others. It starts at
     * 0. What all languages share has EXTRACTOR_VERSION. */
    uint32_t version;
    const char *name;
    const char *family;       /* languages of one family can call each other */
    const char *extensions;   /* separated by spaces, like every list here */
    const char *interpreters; /* that a script with no extension names in its first line */
    const TSLanguage *(*grammar)(void);
    const Rule *rules;      /* ends with a zeroed rule */
    const Rule *more_rules; /* shared with another language, or NULL; `rules` win */
    const Rule *web_rules;  /* from web/read/rules.h, or NULL; they run after those, on the same node */

    /* For an extension that two languages share: whether this text is ours. NULL for always. */
    bool (*claims)(Str extension, Str text);
    /* Blanks what would mislead the grammar, in a copy of the text. Or NULL. */
    void (*mask)(char *text, size_t len);
    /* Then changes it for the grammar alone: hollows what a rule reads faster from the text, or adds punctuation. Or
     * NULL. */
    void (*hollow)(char *text, size_t len);

    /* After the walk, adds what the mask has hidden from the grammar: all there is, if `grammar` is NULL. Or NULL. */
    void (*read_rest)(Extractor *extractor);

    const char *line_comment;        /* what starts a comment that runs to the line's end; NULL for C's two kinds */
    const char *self_names;          /* the enclosing type or its instance */
    const char *base_names;          /* its base */
    const char *wrapper_types;       /* types whose values have the members of another type */
    const char *constructors;        /* the methods that a call of a type runs; NULL when named after the type */
    const char *entry_points;        /* functions beside `main` that run with no call */
    const char *package_files;       /* the stems of files that stand for their directory */
    const char *declaration_endings; /* of files that stand in for a module whose source is missing */
    const char *global_objects;      /* built in, and spelled like variables: a call on one is of no method here */
    const char *builtin_types;       /* likewise spelled like functions: a call of one makes an instance */
    const char *library_namespaces;  /* with `open_namespaces`: those that hold nothing of a repository's */
    const char *empty_values;        /* what a field holds before it is set, which says nothing of its type */
    const char *header_extensions;   /* of files whose file-local names are seen wherever they are included */
    const char *sealed_words;        /* before a method's name: it cannot be overridden */
    const char *virtual_words;       /* a class's method can be overridden only with one of these; NULL if any can */
    const char *transparent_types;   /* `Box<T>` has the members of T */
    const char *container_types;     /* `Option<T>` and `Vec<T>` hold items of T */
    const char *keeping_methods;     /* a library's, which give the same value or the same items again */
    const char *unwrapping_methods;  /* a library's, which give a container's item */
    bool typed_variables;            /* a variable keeps its type, so a second value is a second variable's */
    bool global_macros;              /* a macro needs no import */
    bool arrow_is_member;            /* `a->b` is a member, and no result type or closure */
    bool loose_arguments;            /* a call may have any number of arguments */
    bool reads_are_calls;            /* a method's name alone calls it */
    bool assigns_fields;             /* an assignment makes a field, unless a base has a setter of that name */
    bool class_body_is_scope;        /* a statement in a class's body sees its members by their plain names */
    bool instances_apart;            /* only a block that names an interface implements its methods */
    bool file_is_component;    /* a file is a component, which others use by the file's name, perhaps with no import */
    bool implicit_self;        /* a method may use its type's members by their plain names */
    bool methods_apart;        /* a plain call is of a method even when a variable has that name */
    bool overloads;            /* functions of one name differ by their parameters */
    bool structural;           /* a type implements an interface without naming it */
    bool only_structural;      /* and never names it, so having its methods is proof */
    bool embeds;               /* a base is held, not extended: its calls never reach the holder */
    bool nested_types_visible; /* a type inside another is found by its own name from anywhere */
    bool qualifies_names;      /* and `A::B` is a B that is written in an A or after it, wherever A is opened */
    bool outer_packages_visible; /* code in a.b sees what is in a */
    bool open_namespaces;        /* outlines leave namespaces out, so a scope that is no type is passed through */
    bool paths_need_no_import;   /* a scope that nothing defines or imports is a module's name */
    bool scripts_share_globals;  /* files that import nothing see each other's names */
    bool routes_take_formats;    /* its routes answer their path with an ending such as .json too */
    bool has_impl_blocks;        /* a type gets members and bases from blocks elsewhere */
    NameReach reach;
    Unresolved unresolved;
    ModuleStyle modules;
} Language;

/* Ends with NULL. */
extern const Language *const LANGUAGES[];

/* The language to parse a file with, or NULL when it is other text. */
const Language *language_of(Str path, Str text);
/* Whether some language has this file's extension. */
bool language_may_parse(Str path);
/* Whether code in one can call code in the other. Either may be NULL. */
bool languages_are_kin(const Language *one, const Language *other);
/* The version of the language of that name; 0 for any other format. */
uint32_t language_version(Str name);
/* NULL for an unknown name. */
const Language *language_named(Str name);

#endif
