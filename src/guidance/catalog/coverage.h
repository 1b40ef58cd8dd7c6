/* What a catalog holds and costs, in counts of items and in o200k_base tokens. */
#ifndef GUIDANCE_COVERAGE_H
#define GUIDANCE_COVERAGE_H

#include "guidance/catalog/catalog.h"

typedef struct {
    size_t concrete;
    size_t with_materials;
    size_t with_example;
    size_t with_skeleton;
    size_t invisible; /* left to the model, with no description */
    size_t fits[FITS];
    size_t menu_tokens;
    size_t always_tokens; /* of the rules that are always in context */
} Coverage;

Coverage coverage_of(const Catalog *catalog);

/* Of its entry on the menu, with the line end; and of what an agent receives when it uses the item. */
size_t item_menu_tokens(const Item *item);
size_t item_body_tokens(const Item *item);

#endif
