/* Hears from the kernel when entries of a directory change. Where the system cannot tell, nothing can be added. */
#ifndef OS_NOTIFY_H
#define OS_NOTIFY_H

#include "base/str.h"

typedef struct Notifier Notifier;

typedef struct {
    int directory; /* from notifier_add */
    Str name;      /* of the entry; empty when the directory itself changed, or when notices were lost */
} Notice;

typedef VEC(Notice) Notices;

Notifier *notifier_new(void);
/* Takes NULL. */
void notifier_free(Notifier *notifier);

/* A number for the directory, which is not followed if it is a symlink. Negative when its changes would not all be
 * heard: on a file system that others can write behind the kernel's back, or past our share of the user's watches. */
int notifier_add(Notifier *notifier, const char *path);

/* Every change that was complete before the call and is not yet reported. Never waits. */
Notices notifier_read(Notifier *notifier, Arena *arena);

#endif
