/* Stored runs. Each is one file of JSON lines, DATA_DIR/runs/NUMBER-FINGERPRINT.jsonl: a header with the menu, the
 * items, the asks and the model; a line for each trial as it ends, with the raw reply; and a last line once none is
 * missing. A file needs nothing outside itself, so a copy serves as a baseline anywhere. docs/reference/guidance.md has
 * the format. */
#ifndef GUIDANCE_RUN_STORE_H
#define GUIDANCE_RUN_STORE_H

#include "guidance/bench/runs/run.h"
#include "os/file.h"

/* A run's file while trials are added. No other process or thread can resume it meanwhile. */
typedef struct {
    Str path;
    File log;
    Error fault; /* of the first write that failed */
} RunFile;

typedef struct {
    size_t id;
    Str fingerprint;
    Str path;
} StoredRun;

typedef VEC(StoredRun) StoredRuns;

/* Looks for an unfinished run with the same setup, items and asks as `run`, which must be new. If there is one, its
 * trials are recorded in `run` and its file is opened, unless `file` is NULL. A trial that failed at no cost is left to
 * be tried again. */
bool run_store_resume(Str data_dir, Run *run, RunFile *file);
/* Starts a file for `run`, and gives it its id. */
bool run_store_create(Str data_dir, Run *run, RunFile *file, Error *err);
/* One thread at a time. */
void run_store_add_trial(RunFile *file, size_t ask, size_t trial, const Answer *answer);
/* Closes the file, marking it finished if the run is. Fails if any write did. */
bool run_store_close(RunFile *file, const Run *run, Error *err);

/* The newest first. */
StoredRuns run_store_list(Arena *arena, Str data_dir);
/* The file of a run given by its number, its name (the newest with it), "last" or "previous". Else ERROR_NOT_FOUND. */
bool run_store_find(Arena *arena, Str data_dir, Str reference, Str *path, Error *err);
/* Everything, the run's catalog included, lives in `arena`. A newer version of the format is refused. */
bool run_store_load(Arena *arena, Str path, Run *out, Error *err);
/* The path of the catalog that a stored run was made of, from its header alone; "" if that cannot be read. */
Str run_store_package_of(Arena *arena, Str path);
/* The newest scored run of the catalog at `package` with no wording on trial, of more than one ask if any is. Zeroed
 * when there is none. */
Run run_store_latest(Arena *arena, Str data_dir, Str package);

#endif
