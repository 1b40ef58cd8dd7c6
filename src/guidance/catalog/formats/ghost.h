/* The parts of the ghost package format. Only the files beside this one include it.
 *
 * The built-in reader always runs, because ghost does not say why it skips a file. When the real ghost is there, its
 * list then replaces the reader's, and it writes every menu and pull. */
#ifndef GUIDANCE_CATALOGS_GHOST_H
#define GUIDANCE_CATALOGS_GHOST_H

#include "guidance/catalog/catalog.h"
#include "guidance/catalog/yaml.h"

/* A file that ghost reads, as it was when the package was opened. */
typedef struct {
    Str path; /* relative to the package */
    Str bytes;
    Yaml fields; /* its frontmatter */
    Str body;
    bool is_node;
    bool breaks_ghost; /* its YAML is bad, and ghost gives up on a whole package for that */
} GhostFile;

typedef struct {
    VEC(GhostFile) files;
    Map positions; /* from path to position in `files` */
    Str scratch;   /* the temporary folder that holds the mirror, or empty */
    Str mirror;
    bool mirror_is_partial; /* the files that break ghost were left out of it */
} GhostPackage;

/* ghost_reader.c: reads the package at `catalog->path`, whose `state` is an empty GhostPackage. */
bool ghost_read(Arena *arena, Catalog *catalog, Error *err);

/* The key that holds a node's line: `for`, unless the node has the older `description` in its place. */
static inline const char *ghost_line_key(const Item *item) { return item->has_old_key ? "description" : "for"; }

/* A material is its locator, or a map that has one. */
static inline Str ghost_locator(const Yaml *material) {
    return yaml_text(material->type == YAML_MAP ? yaml_get(material, "locator") : material);
}

/* ghost_body.c: what a node's Markdown holds. */
enum { FENCE_MARKS_MIN = 3 };

typedef struct {
    Str info;
    Str content;
} Fence;

typedef struct {
    Str prose; /* without the Skeleton sections */
    VEC(Fence) skeletons;
    bool has_example;
    bool has_skeleton;
} GhostBody;

GhostBody ghost_body(Arena *arena, Str markdown);
/* The first paragraph under the heading `title`, on one line. */
Str ghost_paragraph_under(Arena *arena, Str markdown, Str title);

/* ghost_render.c: ghost's layout in the built-in reader's words. */
Str ghost_render_entry(Arena *arena, const Item *item);
/* A shuffled menu has no headings, since to group it by kind would undo the order. */
Str ghost_render_menu(Arena *arena, const Catalog *catalog, Str ask, bool is_shuffled);
bool ghost_render_pull(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err);

/* ghost_program.c: the real ghost. Every gather is logged in its package, so gathers run on a temporary mirror. */

/* The absolute path of a program given by path or by its name in PATH; empty when there is none. */
Str ghost_find(Arena *arena, Str name);
/* Makes the mirror and takes the items from `program`. A failure leaves the catalog as it was. */
bool ghost_attach(Arena *arena, Str program, Catalog *catalog, Error *err);
bool ghost_gather(Arena *arena, const Catalog *catalog, Str ask, Str *out, Error *err);
bool ghost_pull(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err);
/* Removes the mirror, if there is one. */
void ghost_detach(Catalog *catalog);

#endif
