/* A pack as text and as JSON. */
#ifndef OPS_CODE_PACK_FORMS_H
#define OPS_CODE_PACK_FORMS_H

#include "code/pack/pack.h"
#include "ops/operation.h"

extern const PackFormat PACK_AS_TEXT;
extern const PackFormat PACK_AS_JSON;

/* An item without its links, as the text has it. */
void pack_write_item(const Pack *pack, const PackItem *item, Buf *out);
/* The lines about an item's callers and callees, as the text has them. */
void pack_write_links(const Pack *pack, const Links *links, Buf *out);
/* Replaces a reply that holds a pack's text with JSON that describes each part of it. */
void pack_take_apart(Str root, const Pack *pack, Reply *reply);

#endif
