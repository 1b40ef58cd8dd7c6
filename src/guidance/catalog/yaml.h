/* YAML as a small tree. Everything lives in the arena or in the text. */
#ifndef GUIDANCE_YAML_H
#define GUIDANCE_YAML_H

#include "base/error.h"

/* YAML_OTHER is a bare number or boolean. */
typedef enum { YAML_NULL, YAML_TEXT, YAML_OTHER, YAML_LIST, YAML_MAP } YamlType;

typedef struct Yaml {
    YamlType type;
    Str key;  /* of a map's member */
    Str text; /* of a scalar */
    size_t line;
    VEC(struct Yaml) children;
} Yaml;

typedef struct {
    size_t line;
    Str cause;
} YamlFault;

/* Parses one document, whose first line is `first_line` of its file. An empty one is YAML_NULL. */
bool yaml_read(Arena *arena, Str text, size_t first_line, Yaml *out, YamlFault *fault);

/* NULL when `map` is NULL, is no map, or lacks the key. */
const Yaml *yaml_get(const Yaml *map, const char *key);
/* "" unless the value is a scalar. */
static inline Str yaml_text(const Yaml *value) { return value && value->type != YAML_NULL ? value->text : S(""); }

static inline bool yaml_is_true(const Yaml *value) { return str_equal_caseless(yaml_text(value), S("true")); }
/* Whether it is some text, or a list or map with something in it. */
static inline bool yaml_is_set(const Yaml *value) { return value && (yaml_text(value).len || value->children.count); }

#endif
