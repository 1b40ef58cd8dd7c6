/* A stamp stands for a file's or directory's metadata: while it is the same, so is the content. */
#ifndef CODE_STAMP_H
#define CODE_STAMP_H

#include "base/hash/hash.h"
#include "os/clock.h"
#include "os/fs.h"

typedef uint64_t Stamp;

/* Changed so lately that another write might leave the same times: this stamp matches none, not even itself. */
#define STAMP_UNSETTLED ((Stamp)0)

/* `now_ns` must be read before `info`. */
static inline Stamp stamp_of(FsInfo info, int64_t now_ns) {
    /* File times come from a clock that ticks every few milliseconds; on FAT, every two seconds. */
    int64_t tick = info.changed_ns % NS_PER_SECOND ? 20 * NS_PER_MS : 2 * NS_PER_SECOND;
    if (info.changed_ns > now_ns - tick && info.changed_ns < now_ns + 2 * NS_PER_SECOND) return STAMP_UNSETTLED;
    uint64_t fields[] = {info.kind, info.size, info.inode, (uint64_t)info.modified_ns, (uint64_t)info.changed_ns};
    return hash64((Str){(const char *)fields, sizeof fields}) | 1;
}

static inline bool stamp_holds(Stamp before, Stamp now) { return before == now && now != STAMP_UNSETTLED; }

#endif
