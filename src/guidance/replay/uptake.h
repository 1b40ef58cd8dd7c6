/* The field set beside a catalog: which of its items real agents were shown and used, under whatever names their hosts
 * gave them. An Uptake lives in the arena, and points into the field and the catalog. */
#ifndef GUIDANCE_UPTAKE_H
#define GUIDANCE_UPTAKE_H

#include "guidance/bench/asks.h"
#include "guidance/replay/field.h"

/* One item of the catalog under all its names, or a name in the field that is no item's. */
typedef struct {
    FieldItem counts;
    const Item *item; /* or NULL */
    double rate;      /* of use, in the turns whose recorded menu had it; in all turns if none did; NaN if unknown */
    bool is_off_menu; /* menus of its kind were recorded, and it was on none */
} ItemUptake;

typedef struct {
    const Catalog *catalog;
    VEC(ItemUptake) items; /* the catalog's first, and then the most used */
    Map host_names;        /* from what a host would call an item to its position in the catalog */
} Uptake;

/* The catalog may be empty. */
Uptake uptake_of(Arena *arena, const Catalog *catalog, const Field *field);

/* The items of the catalog that a turn used, by the model's choice or by the user's. */
StrList uptake_ids(Arena *arena, const Uptake *uptake, const Turn *turn);
/* The skills that it used and the catalog lacks. */
StrList uptake_outsiders(Arena *arena, const Uptake *uptake, const Turn *turn);
/* The turn as an ask that expects the items that it used, or else none. It has no label if it used only outsiders. */
Ask uptake_ask(Arena *arena, const Uptake *uptake, const Turn *turn);

static inline bool uptake_is_unused(const ItemUptake *item) { return !item->counts.used && !item->counts.manual; }

#endif
