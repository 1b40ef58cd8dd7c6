/* An operation is declared once: its name, parameters, help and handler. Every front end is driven by that declaration.
 *
 * A front end makes a Request, fills it with request_set, and calls operation_run. The handler reads its parameters by
 * name and writes its reply as text or JSON. Handlers never print or exit, and keep no state that changes a reply. */
#ifndef OPS_OPERATION_H
#define OPS_OPERATION_H

#include "base/buf.h"
#include "base/error.h"
#include "base/hash/ledger.h"
#include "base/json/json.h"
#include "base/json/json_writer.h"
#include "base/progress.h"

typedef enum { PARAM_TEXT, PARAM_PATH, PARAM_INTEGER, PARAM_NUMBER, PARAM_FLAG } ParamType;

typedef enum {
    PARAM_REQUIRED = 1,
    PARAM_POSITIONAL = 2,      /* given without a flag on the command line, in the order of declaration */
    PARAM_REPEATED = 4,        /* a list; as a positional it takes all the words that later ones leave */
    PARAM_PHRASE = 8,          /* a positional that joins the remaining words, and reads standard input for "-" */
    PARAM_LOCAL = 16,          /* set only by whoever starts winnow, never by a client: it names a program or a file */
    PARAM_WAIVES = 64,         /* when it is given, or as a flag is set, it makes the required parameters optional */
    PARAM_IN_REPO = 32,        /* a path that only picks among a repository's indexed files, and is never opened */
    PARAM_USUALLY_ONE = 128,   /* a list that a client may also give as one plain value */
    PARAM_CORPUS = 256,        /* a path, or an address with a scheme; its handler locates it and checks the root */
    PARAM_RENAMED = 512,       /* its flag is its placeholder in lower case, since a positional has that name */
    PARAM_NAME_OR_PATH = 1024, /* a definition's name, or a file's path and a place in it */
} ParamTrait;

typedef struct {
    const char *name; /* as a JSON key: "neighbor_limit". The flag is "--neighbor-limit". */
    ParamType type;
    unsigned traits;
    const char *placeholder; /* "DIR", in help */
    const char *help;
    const char *fallback; /* the value when none is given, or NULL */
    const char *choices;  /* the allowed values, separated by spaces, or NULL */
} Param;

/* A key that a handler reads from its request's `document`, since no flat parameter can hold it. */
typedef struct {
    const char *name;
    const char *schema; /* in JSON Schema */
} DocumentKey;

/* On the command line, "-i" for a parameter. */
typedef struct {
    char letter;
    const char *name;
} ShortFlag;

typedef struct Operation Operation;

/* The one who waits for a slow reply. Use it only from the thread that runs the handler. */
typedef struct {
    /* Whether the work should stop and reply with what it has. */
    bool (*has_cancelled)(void *context);
    /* Delivers one line of JSON ahead of the reply. NULL when the caller wants only the reply. */
    void (*send_update)(void *context, Str line);
    void *context;
} Caller;

typedef struct {
    Arena *arena; /* holds everything that the request makes */
    const Operation *operation;
    StrList *values;          /* what was given, for each parameter */
    Str data_dir;             /* absolute; it may not exist yet */
    bool json;                /* reply in JSON, not text */
    bool is_tool_call;        /* it came over MCP, so a hint names tools and arguments: see hints.h */
    bool is_lode;             /* it came by one of lode's names or routes, whose lists have no default budget */
    bool is_about_every_repo; /* `repo` was filled with all that are indexed, which may lie inside one another */
    bool has_usual_repos;     /* `repo` was filled with the server's, since its client named none */
    bool has_asked_remotes;   /* so more was searched than its corpora hold */
    size_t reserved_tokens;   /* of the budget, for what is added to the handler's reply */
    const Progress *progress; /* or NULL */
    const Caller *caller;     /* or NULL */
    const Json *document;     /* the object that a client sent, for input that is no flat parameter; or NULL */
    Ledger *ledger;           /* for a caller that stays connected; or NULL */
    const StrList *roots;     /* for a server's client, the roots that the server was started with; else NULL */
    bool adds_roots;          /* what it indexes is opened to servers' clients */
} Request;

typedef struct {
    Buf body;         /* the front end releases it, also after a failure */
    bool gate_failed; /* the work ran, and a check that the caller asked for did not pass */
    bool failed;      /* the body is complete, but reports an error in part of the work */
    bool verbatim;    /* the body is a user's data, to be passed on byte for byte and never styled */
    Str failure;      /* with `failed`: the error in a line, for a person; may be empty */
} Reply;

struct Operation {
    const char *name;
    const char *summary;              /* one line */
    const char *details;              /* paragraphs for its own help, or NULL */
    const char *examples;             /* one command a line, or NULL */
    const Param *params;              /* ends with a zeroed entry */
    const ShortFlag *short_flags;     /* likewise, or NULL */
    const DocumentKey *document_keys; /* likewise, or NULL */
    bool (*run)(const Request *request, Reply *reply, Error *err);
    bool shows_data;            /* it replies with the text of the data files that it is given: see secret_paths.h */
    bool cancellable;           /* the handler asks its Caller, so an interrupt can end it gently */
    bool is_taken_for_a_filter; /* people pipe text into it, which it does not read */
    bool unattended; /* an agent's host runs it, and would take the exit status 2 as an order to block the agent */
};

typedef struct {
    const char *title;
    const Operation *const *operations; /* ends with NULL */
} OperationGroup;

/* One group for each job, each defined in its own folder. Ends with NULL. */
extern const OperationGroup *const OPERATION_GROUPS[];

/* NULL when there is none of that name. */
const Param *operation_param(const Operation *operation, Str name);
/* The parameter that a short flag stands for, or NULL. */
const Param *operation_param_by_letter(const Operation *operation, char letter);
/* The parameter's short flag, or 0. `operation` may be NULL. */
char operation_letter(const Operation *operation, const Param *param);

Request request_new(Arena *arena, const Operation *operation);
/* A request by which one handler has another operation's work done for its own caller. It has no values yet. */
Request request_nested(const Request *outer, const Operation *operation);
/* Checks `value` against the parameter's type and choices; a flag takes "true" or "false". A later value replaces an
 * earlier one, unless the parameter is a list. `value` must outlive the request. Fails with ERROR_USAGE. */
bool request_set(Request *request, const Param *param, Str value, Error *err);
/* The same by name, which must be declared. */
bool request_put(Request *request, const char *name, Str value, Error *err);
/* The same from a JSON value, or from each item of a list. */
bool request_set_json(Request *request, const Param *param, const Json *value, Error *err);
/* Sets each parameter that the JSON object names, but for the local ones. A number may be a string; null and "" mean
 * the default; other keys are ignored. Fails with ERROR_USAGE. */
bool request_set_document(Request *request, const Json *object, Error *err);
/* Sets the data directory: `chosen` unless empty, else WINNOW_DATA_DIR, else winnow's in the system's data folder. */
bool request_set_data_dir(Request *request, Str chosen, Error *err);

/* Whether the request must have this parameter. */
bool request_requires(const Request *request, const Param *param);
/* Checks that the required parameters are there, and runs the handler. */
bool operation_run(const Request *request, Reply *reply, Error *err);

/* For handlers. Each gives the value, else the fallback, else nothing ("", 0 or false). `name` must be declared. */
bool request_has(const Request *request, const char *name);
Str request_text(const Request *request, const char *name);
int64_t request_integer(const Request *request, const char *name);
double request_number(const Request *request, const char *name);
bool request_flag(const Request *request, const char *name);
const StrList *request_list(const Request *request, const char *name);

/* Opens the reply's JSON object with `"ok": true`, and closes it with a line end. */
JsonWriter reply_open_json(Reply *reply);
void reply_close_json(JsonWriter *json);
/* Appends `{"ok": false, "error": message}` and a line end. */
void reply_add_json_error(Buf *out, const char *message);

#endif
