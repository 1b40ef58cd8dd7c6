/* How a host is set up, as far as that bears on its menu. setups/ has a reader for each host, and menus/ uses the
 * result. Whatever is zero or empty is as the host has it on a fresh install. */
#ifndef GUIDANCE_HOST_SETUP_H
#define GUIDANCE_HOST_SETUP_H

#include "base/hash/map.h"

typedef struct CatalogFormat CatalogFormat;

/* Who put an item on the menu. What the command line names counts as the project's. */
typedef enum { ORIGIN_PROJECT, ORIGIN_USER, ORIGIN_PLUGIN, ORIGIN_HOST } Origin;

/* A file or folder outside the project from which the host takes items. It may not exist. */
typedef struct {
    Str path;
    const CatalogFormat *format;
    Origin origin;
    Str plugin; /* its name, for ORIGIN_PLUGIN */
} Place;

/* What a user has asked the host to show of one skill. */
typedef enum { OVERRIDE_NONE, OVERRIDE_NAME_ONLY, OVERRIDE_HIDDEN } Override;

typedef struct {
    Str model;
    size_t context_window;    /* in tokens, in place of the model's */
    bool refuses_long_window; /* even where the model has one */
    double budget_share;      /* of the window */
    size_t budget_characters; /* in place of that share */
    size_t description_max;   /* in characters */
    bool hides_own_skills;
    Map overrides;           /* from a skill's name on the menu to its Override */
    StrList disabled_files;  /* of skills that are switched off by their path, resolved */
    bool sends_descriptions; /* although it would not by default */
    VEC(Place) places;
} HostSetup;

#endif
