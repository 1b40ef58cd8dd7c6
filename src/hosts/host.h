/* The programs that agents run in, and where each keeps its settings. A new host is one row in host.c. */
#ifndef HOSTS_HOST_H
#define HOSTS_HOST_H

#include "hosts/edit.h"
#include "hosts/hook.h"

#define HOST_NAMES "claude codex cursor"

typedef enum { PART_SERVER, PART_HOOK, PART_SKILL, PART_COUNT } Part;

extern const char *const PART_NAMES[PART_COUNT];

/* One of a host's files. Paths are relative to the host's folder. */
typedef struct {
    Editor *edit;
    const char *user_path;
    const char *project_path;
    const char *seed; /* what a new file starts from; a file that is this again is removed */
} HostFile;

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

Obstacle obstacle_in_claude, obstacle_in_codex, obstacle_in_cursor;

struct Host {
    const char *name;
    const char *title;
    const char *programs;        /* any of these in PATH shows that it is installed */
    const char *folder;          /* in the home directory, and in a project */
    const char *folder_variable; /* moves the user's folder; or NULL */
    HostFile files[PART_COUNT];
    const char *server_arguments; /* separated by spaces */
    const HookRoute *hook;
    const char *hook_event;
    const char *hook_matcher;
    bool groups_hooks;     /* a matcher holds a list of hooks, not one command */
    bool versions_hooks;   /* the hooks' file must say "version": 1 */
    const char *next_step; /* what the user does after an install */
    Obstacle *obstacle;
};

/* Ends with a zeroed entry. */
extern const Host HOSTS[];

/* NULL when there is none of that name. */
const Host *host_find(Str name);
bool host_is_present(Arena *arena, const Host *host);
/* The absolute path of a part's file: the user's, or with a `project` that project's. */
Str host_path(Arena *arena, const Host *host, Part part, Str project);

/* The first program of that name in PATH, or "". */
Str host_find_program(Arena *arena, Str name);
/* Whether `command` starts this program, or one that is named winnow. */
bool host_is_winnow(Arena *arena, Str command);
/* Where a write to the absolute, normalised `path` would land: symlinks are resolved as far as it exists. */
Str host_real_path(Arena *arena, Str path);

#endif
