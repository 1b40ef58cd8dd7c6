/* What an advert of channel.h says: one line that leads to a server's socket. */
#ifndef OS_ADVERT_TEXT_H
#define OS_ADVERT_TEXT_H

#include "base/str.h"

typedef struct {
    int64_t process;
    int64_t handle; /* that process's descriptor of the socket's file */
    int64_t inode;  /* of that file */
} Advertised;

Str advert_text(Arena *arena, Advertised server);
/* False for anything else, such as a later version's. */
bool advert_parse(Str text, Advertised *out);

#endif
