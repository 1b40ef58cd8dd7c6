/* Runs tree-sitter through its public interface, over hollowed text. In a worker it has a heap that is dropped whole
 * after each file. docs/measurements/performance.md says what each saves. tree-sitter's allocator is global, so any
 * other process keeps to malloc: another of its threads may be reading TOML. */
#ifndef CODE_SYNTAX_H
#define CODE_SYNTAX_H

#include <tree_sitter/api.h>

#include "base/str.h"

/* Makes text that the grammar reads as a space, or as the line end that follows it, in one step however long it is. */
void syntax_hollow(char *bytes, size_t from, size_t to);

/* NULL if the grammar cannot be used. Delete every cursor on the tree, and then call syntax_release, also for NULL. */
TSTree *syntax_parse(const TSLanguage *grammar, Str text);
void syntax_release(TSTree *tree);

/* `depth` is 0 for the root. Returns whether to go into the node. */
typedef bool SyntaxVisitor(void *context, TSNode node, size_t depth);

/* Visits the named nodes, each before its children. It passes over most of the others. */
void syntax_walk(Arena *arena, const TSTree *tree, SyntaxVisitor *visit, void *context);

#endif
