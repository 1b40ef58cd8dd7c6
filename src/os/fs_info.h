/* What the file system knows of a file without reading it. */
#ifndef OS_FS_INFO_H
#define OS_FS_INFO_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { FS_MISSING, FS_FILE, FS_DIRECTORY, FS_SYMLINK, FS_OTHER } FsKind;

typedef struct {
    FsKind kind;
    bool is_executable; /* by its owner, as git records it */
    uint64_t size;
    uint64_t device;
    uint64_t inode;
    uint64_t links;
    int64_t used_ns; /* see fs_mark_used */
    int64_t modified_ns;
    int64_t changed_ns; /* ctime: unlike the modification time, no program can set it back */
} FsInfo;

#endif
