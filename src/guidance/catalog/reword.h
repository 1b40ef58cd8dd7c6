/* Writes a new description into an item's file: the only change that winnow makes to a catalog. */
#ifndef GUIDANCE_REWORD_H
#define GUIDANCE_REWORD_H

#include "guidance/catalog/catalog.h"

/* Fails with ERROR_USAGE unless `description` is some text that a description could be. */
bool reword_check(Str description, Error *err);

/* Replaces the file in one step, keeping its permissions, any link to it, and every byte but the description's. */
bool reword_write(Arena *arena, const Item *item, Str description, Error *err);

#endif
