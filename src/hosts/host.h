/* A host is a program that agents run in. This is all that winnow knows of one; table.h lists them. */
#ifndef HOSTS_HOST_H
#define HOSTS_HOST_H

#include "hosts/hook.h"
#include "os/env.h"

typedef struct Host Host;
typedef struct Edit Edit;

/* Changes one of a host's files: see edit.h. */
typedef bool Editor(Edit *edit, Error *err);

typedef enum { PART_SERVER, PART_HOOK, PART_SKILL, PART_COUNT } Part;

extern const char *const PART_NAMES[PART_COUNT];

/* One of a host's files. Paths are relative to the host's folder. */
typedef struct {
    Editor *edit;
    const char *user_path;
    const char *project_path;
    const char *seed; /* what a new file starts from; a file that is this again is removed */
} HostFile;

/* Where in a host's settings a hook is registered. */
typedef struct {
    const char *event;
    const char *matcher;
    const char *results_matcher; /* with --tool-results; NULL where those cannot be swapped */
} HookSlot;

/* A part that is in place, and where its host is started. */
typedef struct {
    const Host *host;
    Part part;
    Str project; /* whose file holds it; empty for the user's */
    Str here;    /* the project that the host is started in, if any */
    Str main;    /* the same, or for a linked worktree its main checkout */
} Placement;

/* Why the host would pass over that part; or NULL. */
typedef const char *Obstacle(Arena *arena, const Placement *placed);

/* How a list of skills is made to fit. guidance/catalog/menus/ has the code of each. */
typedef enum {
    LAYOUT_PLAIN,         /* every item, whole */
    LAYOUT_WHOLE_OR_NAME, /* every name, then whole descriptions while they fit a budget of characters */
    LAYOUT_NAMES_ONLY,    /* names, while they fit a budget of tokens */
    LAYOUT_CUT_EVENLY,    /* the same, and what is left of the budget is shared among the descriptions */
    LAYOUT_BY_TRIGGER,    /* no budget, but only the items that are left to the model's choice */
} MenuLayout;

/* The menu of guidance that a host shows its model. */
typedef struct {
    const char *name; /* for --host, and in replies and stored runs */
    MenuLayout layout;
    const char *kinds;  /* of the items that it reads, with spaces between; NULL for all */
    const char *places; /* where it looks in a project; NULL for every format's */
    bool has_budget;    /* which follows the model */
    const char *note;   /* what a user should know of it, or NULL */
} MenuStyle;

/* guidance/replay/transcripts/ has the reader of each. */
typedef enum {
    TRANSCRIPT_NONE,
    TRANSCRIPT_MESSAGES, /* a line is a message or an attachment */
    TRANSCRIPT_ROLLOUT,  /* a line is a type and a payload */
} TranscriptKind;

struct Host {
    const char *name;      /* as install, doctor and the hook spell it */
    const char *long_name; /* as replay spells it */
    const char *title;
    const char *programs;     /* any of these in PATH shows that it is installed */
    const char *folder;       /* in the home directory, and in a project */
    Variable folder_variable; /* moves the user's folder; or ENV_NONE */

    HostFile files[PART_COUNT];
    const char *server_arguments; /* separated by spaces */
    const HookRoute *hook;
    HookSlot hook_slot;
    HookSlot failure_slot; /* where a read that was refused for its size is told; zeroed if there is none */
    bool groups_hooks;     /* a matcher holds a list of hooks, not one command */
    bool versions_hooks;   /* the hooks' file must say "version": 1 */
    const char *next_step; /* what the user does after an install */
    Obstacle *obstacle;

    const MenuStyle *menus; /* the usual one first; ends with a zeroed entry */
    TranscriptKind transcripts;
    const char *transcript_folder; /* in the user's folder */
    const char *model_settings;    /* a TOML file in its folder that may set a model's limits; or NULL */
};

/* NULL when the host has no menu of that name. */
const MenuStyle *host_menu_named(const Host *host, Str name);
bool host_is_present(Arena *arena, const Host *host);
/* The host's folder: the user's, or with a `project` that project's. */
Str host_folder(Arena *arena, const Host *host, Str project);
/* The absolute path of a part's file: the user's, or with a `project` that project's. */
Str host_path(Arena *arena, const Host *host, Part part, Str project);

static inline Str placement_path(Arena *arena, const Placement *placed) {
    return host_path(arena, placed->host, placed->part, placed->project);
}

/* The first program of that name in PATH, or "". */
Str host_find_program(Arena *arena, Str name);
/* Whether `command` starts this program, or one that is named winnow. */
bool host_is_winnow(Arena *arena, Str command);
/* Where a write to the absolute, normalised `path` would land: symlinks are resolved as far as it exists. */
Str host_real_path(Arena *arena, Str path);

#endif
