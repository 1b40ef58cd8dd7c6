/* Runs tree-sitter, in the ways that make it faster: with a heap that is dropped whole after each file, with a
 * grammar's tables spread out, and over hollowed text. It is the only place that knows the layout of tree-sitter's
 * grammars and trees, and unit tests hold it equal to the public interface. One tree exists at a time in a process,
 * since tree-sitter's allocator is global. */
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

/* Visits nodes in the order of a tree cursor, at a third of its cost. It may pass over a leaf that has no name. */
void syntax_walk(Arena *arena, const TSTree *tree, SyntaxVisitor *visit, void *context);

/* The same grammar, with a full row for each state in place of a list that is searched at every token. It takes a few
 * milliseconds to make, and lives in `arena`. A very large grammar is returned as it is. */
const TSLanguage *syntax_spread(Arena *arena, const TSLanguage *grammar);

#endif
