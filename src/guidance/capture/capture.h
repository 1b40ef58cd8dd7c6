/* Starts the installed host against a mock on loopback, and takes the menu that it really sends in place of the one
 * that catalog/menus/ worked out. No model is called.
 *
 * The host runs in a temporary project that links to the real one's guidance, since a project's own settings can start
 * programs. A host is one CaptureProgram (program.h) and one row in capture.c. */
#ifndef GUIDANCE_CAPTURE_H
#define GUIDANCE_CAPTURE_H

#include "guidance/catalog/catalog.h"

/* Fails with ERROR_USAGE unless `options` name a host that can be captured, and only what it would read by itself. */
bool capture_check(const CatalogOptions *options, Error *err);

/* For a catalog that was opened with those options. What the host lists besides its items is added, as ORIGIN_HOST. */
bool capture_menu(Arena *arena, const CatalogOptions *options, Catalog *catalog, Error *err);

#endif
