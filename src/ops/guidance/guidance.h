/* The guidance operations, for the front ends that name them. */
#ifndef OPS_GUIDANCE_GUIDANCE_H
#define OPS_GUIDANCE_GUIDANCE_H

#include "hosts/table.h"
#include "ops/operation.h"

/* Commands. */
extern const Operation OPERATION_CATALOG;
extern const Operation OPERATION_NEW_ASKS;
extern const Operation OPERATION_BENCH;
extern const Operation OPERATION_RUNS;
extern const Operation OPERATION_COMPARE;
extern const Operation OPERATION_REWORD;
extern const Operation OPERATION_REPLAY;

/* Parts of those, for the page. They reply only in JSON. */
extern const Operation OPERATION_PULL;
extern const Operation OPERATION_PROMPT;
extern const Operation OPERATION_PLACES;
extern const Operation OPERATION_ASKS;
extern const Operation OPERATION_MODELS;
extern const Operation OPERATION_SAVE_ASK;
extern const Operation OPERATION_EXPORT;

/* Parameters that several operations declare. A server hands its own values on to each. */
#define PARAM_PACKAGE                                                                                          \
    {                                                                                                          \
        "package", PARAM_PATH, PARAM_LOCAL, "PATH",                                                            \
            "Skills, rules, a ghost package or a saved tools/list reply (default: this project's)", NULL, NULL \
    }
#define PARAM_ALSO                                                            \
    {                                                                         \
        "also", PARAM_PATH, PARAM_LOCAL | PARAM_REPEATED, "PATH",             \
            "More that shares the menu, such as ~/.claude/skills", NULL, NULL \
    }
#define PARAM_MCP                                                                                                     \
    {                                                                                                                 \
        "mcp", PARAM_TEXT, PARAM_LOCAL | PARAM_REPEATED, "COMMAND", "Start this stdio MCP server and list its tools", \
            NULL, NULL                                                                                                \
    }
#define PARAM_MCP_TIMEOUT \
    { "mcp_timeout", PARAM_NUMBER, PARAM_LOCAL, "SECONDS", "How long to wait for each reply from it", "30", NULL }
#define PARAM_CONTEXT_WINDOW                                                               \
    {                                                                                      \
        "context_window", PARAM_INTEGER, PARAM_LOCAL, "TOKENS",                            \
            "The window that sets the budget of --host (default: its model's)", NULL, NULL \
    }
#define PARAM_HOST_MODEL                                                                                    \
    {                                                                                                       \
        "host_model", PARAM_TEXT, PARAM_LOCAL, "NAME",                                                      \
            "The model that sets the budget of --host (default: the one that it is set to use)", NULL, NULL \
    }
#define PARAM_PROJECT_ONLY                                                                                             \
    {                                                                                                                  \
        "project_only", PARAM_FLAG, PARAM_LOCAL, NULL, "With --host, leave out your own settings, skills and plugins", \
            NULL, NULL                                                                                                 \
    }
#define PARAM_CAPTURE                                                                               \
    {                                                                                               \
        "capture", PARAM_FLAG, PARAM_LOCAL, NULL,                                                   \
            "Start the installed --host against a mock, and use the menu that it sends", NULL, NULL \
    }
#define PARAM_AGENT_HOST \
    { "host", PARAM_TEXT, 0, "NAME", "Cut the menu as this host does:" HOST_NAMES_SPACED, NULL, NULL }
#define PARAM_REWORD                                                           \
    {                                                                          \
        "reword", PARAM_TEXT, PARAM_LOCAL | PARAM_REPEATED, "ID=TEXT",         \
            "Try this description for an item; no file is changed", NULL, NULL \
    }
#define PARAM_REPORT                                                             \
    {                                                                            \
        "report", PARAM_PATH, PARAM_LOCAL | PARAM_REPEATED, "FILE",              \
            "Also write a report: .json, .xml (JUnit), .md or .html", NULL, NULL \
    }
#define PARAM_MAX_TOKENS \
    { "max_tokens", PARAM_INTEGER, PARAM_LOCAL, "N", "Stop a run before it spends more tokens than this", NULL, NULL }
#define PARAM_TRANSCRIPTS                                                                        \
    {                                                                                            \
        "transcripts", PARAM_PATH, PARAM_LOCAL | PARAM_REPEATED, "PATH",                         \
            "Transcripts to replay (default: this project's, in the hosts' folders)", NULL, NULL \
    }
#define PARAM_ALL \
    { "all", PARAM_FLAG, 0, NULL, "Print every row, however many", NULL, NULL }
/* All that says where a catalog is. */
#define PARAMS_SOURCES PARAM_PACKAGE, PARAM_ALSO, PARAM_MCP, PARAM_MCP_TIMEOUT, PARAM_GHOST, PARAM_PROJECT_ONLY
/* And how its menu is cut. */
#define PARAMS_CATALOG PARAMS_SOURCES, PARAM_AGENT_HOST, PARAM_HOST_MODEL, PARAM_CONTEXT_WINDOW
#define PARAM_ASKS \
    { "asks", PARAM_PATH, PARAM_LOCAL, "FILE", "The suite of asks, an asks.md", NULL, NULL }
#define PARAM_GHOST                                                                                              \
    {                                                                                                            \
        "ghost", PARAM_PATH, PARAM_LOCAL, "BIN",                                                                 \
            "The ghost program, or 'none' for the built-in reader (default: ghost if it is in PATH)", NULL, NULL \
    }
#define PARAM_AGENT                                                                                         \
    {                                                                                                       \
        "agent", PARAM_TEXT, PARAM_LOCAL, "NAME",                                                           \
            "Put the asks to your installed claude or codex; NAME:MODEL also chooses its model", NULL, NULL \
    }
#define PARAM_CONCURRENCY \
    { "concurrency", PARAM_INTEGER, PARAM_LOCAL, "N", "Requests to a model that may be under way at once", "4", NULL }
#define PARAM_TIMEOUT \
    { "timeout", PARAM_NUMBER, PARAM_LOCAL, "SECONDS", "How long to wait for each reply from a model", "120", NULL }
#define PARAM_RETRIES \
    { "retries", PARAM_INTEGER, PARAM_LOCAL, "N", "Further attempts after a failure that may pass", "3", NULL }

/* For a server that is about to start. Lists each MCP server that the request names, once, and puts the listing in
 * place of its command: a client's request never starts one. Gives the absolute path of the package. Fails with
 * ERROR_USAGE when a package, program or limit that the request names could never work. */
bool guidance_prepare_server(const Request *request, Str *package, Error *err);

/* Whether `name` is an agent's host, such as claude-code. */
bool guidance_is_host(Arena *arena, Str name);

#endif
