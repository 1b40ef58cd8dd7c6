/* How a host tells a hook of a read, and how a hook gives it something else to show.
 *
 * No route grants a permission. Where the host allows it, the swap comes after the read: the host has then applied
 * its rules to the real file, and knows that file as read. */
#ifndef HOSTS_HOOK_H
#define HOSTS_HOOK_H

#include "base/json/json.h"
#include "base/json/json_writer.h"

/* A read of whole files. */
typedef struct {
    const Json *event;
    StrList paths; /* as the agent gave them */
    bool is_done;  /* the host has read them already, and is about to show `shown` */
    Str shown;
    size_t bytes_max;   /* of a view that the host is sure to pass on whole */
    const char *hint;   /* a last line for the view, on how to get the exact text */
    bool numbers_lines; /* the host puts a number before each line */
} WholeRead;

typedef struct {
    Str text;
    StrList sidecars; /* the files that the text came from */
    StrList sources;  /* the absolute path of what each one stands for, in the order of the read's paths */
} LosslessView;

typedef struct {
    /* False when the event is anything else. */
    bool (*find_read)(Arena *arena, const Json *event, WholeRead *out);
    /* Writes the reply's members, inside an object that is open. */
    void (*put_swap)(Arena *arena, const WholeRead *read, const LosslessView *view, JsonWriter *json);
    const char *message_key; /* the member that is shown to the user */
    const char *model;       /* whose tokens to count when the event names none */
} HookRoute;

/* For routes. */
bool hook_member_is(Arena *arena, const Json *object, const char *key, const char *text);
bool hook_is_call(Arena *arena, const Json *event, const char *moment, const char *tool);
/* Whether the event's command is a plain `cat` of files. `output` is NULL before the command has run. */
bool hook_find_cat(Arena *arena, const Json *event, const Json *output, size_t bytes_max, WholeRead *out);
/* Writes every member of `object` but those among `keys`. */
void hook_put_others(JsonWriter *json, Arena *arena, const Json *object, const char *keys);

#endif
