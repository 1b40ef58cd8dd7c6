/* A pack as text and as JSON. */
#ifndef OPS_CODE_PACK_FORMS_H
#define OPS_CODE_PACK_FORMS_H

#include "code/pack/pack.h"

extern const PackFormat PACK_AS_TEXT;
extern const PackFormat PACK_AS_JSON;

#endif
