/* Git's ignore rules, as gitignore(5) gives them. They apply with or without a git repository. */
#ifndef CODE_IGNORE_H
#define CODE_IGNORE_H

#include "base/str.h"

/* One file's patterns, in front of those that it overrides. NULL is no rules. */
typedef struct IgnoreRules IgnoreRules;

/* Patterns from `text`, which must outlive them, relative to `directory`. Paths may be absolute or relative, as long
 * as they all are. */
const IgnoreRules *ignore_push(Arena *arena, const IgnoreRules *outer, Str directory, Str text);

/* No rules, but all that are pushed on it ignore the case of ASCII letters. */
const IgnoreRules *ignore_caseless(void);

/* Judges the path itself. What lies under an ignored directory is ignored too, which is the caller's to see to. */
bool ignore_matches(const IgnoreRules *rules, Str path, bool is_directory);

/* Whether a file or folder of this name is a version control system's own, which no rule can bring back. */
static inline bool ignore_is_version_control(Str name) { return str_among(name, ".git .hg .svn .jj"); }

/* Whether `text` matches a pattern of `*`, `?`, `[a-z]`, `**` and `\`. Only `**` crosses a slash. */
bool glob_matches(Str pattern, Str text);

#endif
