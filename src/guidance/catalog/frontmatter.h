/* The frontmatter of a Markdown file as people really write it, which is often not YAML: `globs: *.ts`, a colon in a
 * bare value, a key given twice. Everything lives in the arena or in the text. */
#ifndef GUIDANCE_FRONTMATTER_H
#define GUIDANCE_FRONTMATTER_H

#include "guidance/catalog/yaml.h"

typedef struct {
    Str key; /* empty when it concerns the whole block */
    size_t line;
    Str cause;
} FrontmatterFault;

typedef struct {
    bool is_present;
    Yaml fields; /* always a map */
    Str body;
    VEC(FrontmatterFault) faults; /* what a strict reader would refuse, or silently lose */
} Frontmatter;

/* Splits a text that opens with a block between "---" lines, which starts on line 2. False when it has none. */
bool frontmatter_split(Str text, Str *block, Str *body);

/* Never fails. A value that is not YAML is taken as the text that stands after its key. */
Frontmatter frontmatter_read(Arena *arena, Str text);

/* `bytes`, a UTF-8 file, with `value` for `key`, which is added if need be. Every other byte stays. Fails, naming
 * `name`, unless the result reads back with that value and the same other fields. */
bool frontmatter_set(Arena *arena, Str name, Str bytes, const char *key, Str value, Str *out, Error *err);

#endif
