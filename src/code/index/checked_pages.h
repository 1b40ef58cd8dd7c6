/* A layer under SQLite that ends each page of a database with a checksum, and reports SQLITE_CORRUPT on reading one
 * that does not match. Its own layer for this is not in the library as Debian builds it.
 *
 * Without it, damage gives wrong answers in silence. Checksums in our own values would not do: a damaged key or count
 * in one of SQLite's trees hides rows, and those that are found are sound. docs/measurements/performance.md has the
 * cost. */
#ifndef CODE_CHECKED_PAGES_H
#define CODE_CHECKED_PAGES_H

/* What a database must reserve in each page before it is first written. */
enum { CHECKED_PAGES_RESERVE = 8 };

/* Of what is read. What is written always gets its checksum. */
typedef enum {
    PAGES_CHECKED,
    PAGES_UNCHECKED, /* for emptying a damaged file */
    PAGE_CHECK_KINDS,
} PageCheck;

/* The name to open a database with. The first page goes unchecked when its user_version is above `version`, so that a
 * later format can be told from damage. */
const char *checked_pages_name(unsigned version, PageCheck check);

#endif
