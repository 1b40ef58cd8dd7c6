#include "code/index/checked_pages.h"

#include <sqlite3.h>
#include <stdatomic.h>

#include "base/hash/hash.h"
#include "os/thread.h"

enum { PAGE_BYTES_MIN = 512, PAGE_SIZE_AT = 16, USER_VERSION_AT = 60, IOCAP_SUBPAGE_READ = 0x8000 };

static const char *const LAYER_NAMES[PAGE_CHECK_KINDS] = {
    [PAGES_CHECKED] = "checked-pages", [PAGES_UNCHECKED] = "checked-writes"};

/* The system's layer does all the work, on files of its own type whose table of methods is swapped for one of ours. */
static sqlite3_vfs *system_layer;
static const sqlite3_io_methods *plain;
static sqlite3_vfs layers[PAGE_CHECK_KINDS];
static sqlite3_io_methods methods[PAGE_CHECK_KINDS];
static atomic_uint known_version;

static bool is_page(int size, sqlite3_int64 offset) { return size >= PAGE_BYTES_MIN && offset % size == 0; }

/* Of its place too, so that a page written to the wrong one is noticed. */
static uint64_t checksum(const char *page, int size, sqlite3_int64 offset) {
    return hash64_seeded((Str){page, (size_t)size - CHECKED_PAGES_RESERVE}, (uint64_t)offset);
}

static uint32_t big_endian(const uint8_t *bytes, size_t count) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) value = value << 8 | bytes[i];
    return value;
}

/* SQLite reads the first page at a guessed size, to learn the real one. */
static bool can_check_first_page(const uint8_t *page, int size) {
    return big_endian(page + PAGE_SIZE_AT, 2) == (uint32_t)size &&
           big_endian(page + USER_VERSION_AT, 4) <= known_version;
}

static int read_checked(sqlite3_file *file, void *into, int size, sqlite3_int64 offset) {
    int code = plain->xRead(file, into, size, offset);
    if (!is_page(size, offset)) return code;
    /* SQLite reads the first page of an empty file, and would take the zeros of any other short read for data. */
    if (code == SQLITE_IOERR_SHORT_READ && offset) return SQLITE_CORRUPT;
    if (code != SQLITE_OK || (!offset && !can_check_first_page(into, size))) return code;
    uint64_t sum = checksum(into, size, offset);
    return memcmp((char *)into + size - sizeof sum, &sum, sizeof sum) == 0 ? SQLITE_OK : SQLITE_CORRUPT;
}

static int write_checked(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    if (is_page(size, offset)) {
        /* The reserved bytes are this layer's to write, in SQLite's own buffer. */
        uint64_t sum = checksum(bytes, size, offset);
        memcpy((char *)bytes + size - sizeof sum, &sum, sizeof sum);
    }
    return plain->xWrite(file, bytes, size, offset);
}

/* A read of part of a page could not be checked. */
static int traits_of(sqlite3_file *file) { return plain->xDeviceCharacteristics(file) & ~IOCAP_SUBPAGE_READ; }

/* The system's methods can be had only from a file that it has opened. */
static void derive_methods(const sqlite3_file *file) {
    static Mutex lock;
    mutex_lock(&lock);
    if (!plain) {
        plain = file->pMethods;
        sqlite3_io_methods ours = *plain;
        ours.iVersion = 2; /* no memory mapping, which would pass the reads by */
        ours.xWrite = write_checked;
        ours.xDeviceCharacteristics = traits_of;
        methods[PAGES_UNCHECKED] = ours;
        ours.xRead = read_checked;
        methods[PAGES_CHECKED] = ours;
    }
    mutex_unlock(&lock);
}

static int open_checked(sqlite3_vfs *layer, const char *name, sqlite3_file *file, int flags, int *out_flags) {
    int code = system_layer->xOpen(system_layer, name, file, flags, out_flags);
    if (code != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB)) return code;
    derive_methods(file);
    file->pMethods = &methods[layer - layers];
    return code;
}

static void add_layers(void) {
    system_layer = sqlite3_vfs_find(NULL);
    for (size_t kind = 0; kind < PAGE_CHECK_KINDS; kind++) {
        layers[kind] = *system_layer;
        layers[kind].zName = LAYER_NAMES[kind];
        layers[kind].xOpen = open_checked;
        sqlite3_vfs_register(&layers[kind], false);
    }
}

const char *checked_pages_name(unsigned version, PageCheck check) {
    static Once once;
    known_version = version;
    once_run(&once, add_layers);
    return LAYER_NAMES[check];
}
