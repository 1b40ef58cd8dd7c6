/* A declaration and its definition are one thing; so are two definitions in one scope, unless they are overloads. */
#ifndef CODE_THINGS_H
#define CODE_THINGS_H

#include "base/hash/groups.h"
#include "code/corpus/node.h"

bool edges_same_thing(Node one, Node other);
/* The first node of each thing, in order. */
Nodes edges_distinct_things(Arena *arena, Nodes nodes);

/* Thousands of definitions may share a name, so only those that can be one thing are compared. File an item under its
 * node; looking for any namesake that is the same thing then finds it, in one of the two groups. */
void things_file(Arena *arena, Groups *groups, Node node, size_t item);

enum { THING_GROUPS = 2 };
void things_find(const Groups *groups, Node node, Group found[THING_GROUPS]);

#endif
