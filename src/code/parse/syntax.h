/* Runs tree-sitter through its public interface, with a heap that is dropped whole after each file, and over hollowed
 * text. docs/performance.md says what each saves. tree-sitter's allocator is global, so while a tree exists nothing
 * else in the process may use the library: parsing belongs in a worker. */
#ifndef CODE_SYNTAX_H
#define CODE_SYNTAX_H

#include <tree_sitter/api.h>

#include "base/str.h"

/* Makes text that the grammar reads as a space, or as the line end that follows it, in one step however long it is. */
void syntax_hollow(char *bytes, size_t from, size_t to);

/* NULL if the grammar cannot be used. The tree, and every cursor on it, lasts until syntax_release. */
const TSTree *syntax_parse(const TSLanguage *grammar, Str text);
void syntax_release(void);

/* `depth` is 0 for the root. Returns whether to go into the node. */
typedef bool SyntaxVisitor(void *context, TSNode node, size_t depth);

/* Visits the named nodes, each before its children. It passes over most of the others. */
void syntax_walk(Arena *arena, const TSTree *tree, SyntaxVisitor *visit, void *context);

#endif
