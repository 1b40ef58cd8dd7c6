/* The environment: every variable that winnow reads, and the only place where it does.
 *
 * It is read once, so a result lasts as long as the process, and is followed by a NUL. Any thread may ask. */
#ifndef OS_ENV_H
#define OS_ENV_H

#include "base/str.h"

/* To read another variable, add a row. ENV_ and the name is its Variable. */
#define ENV_VARIABLES(X)                                                   \
    /* winnow's own */                                                     \
    X(WINNOW_DATA_DIR)                                                     \
    X(WINNOW_MUST_BORROW)                                                  \
    X(WINNOW_NO_BORROW)                                                    \
    X(WINNOW_NO_WARM_UP)                                                   \
    X(WINNOW_NO_WATCH)                                                     \
    X(WINNOW_TOKEN)                                                        \
    /* The bench's model; settings.h also looks for these in .env files */ \
    X(CONTEXT_CONTROL_API_KEY)                                             \
    X(CONTEXT_CONTROL_BASE_URL)                                            \
    X(CONTEXT_CONTROL_MODEL)                                               \
    /* The hook, and the counting of tokens */                             \
    X(CONTEXT_OPTIMIZER_CANDIDATE_TIER)                                    \
    X(CONTEXT_OPTIMIZER_EXPLAIN_REWRITES)                                  \
    X(CONTEXT_OPTIMIZER_INLINE_MAX_CHARS)                                  \
    X(CONTEXT_OPTIMIZER_MAX_BYTES)                                         \
    X(CONTEXT_OPTIMIZER_MAX_HOOK_LATENCY_MS)                               \
    X(CONTEXT_OPTIMIZER_MIN_NET_LATENCY_SAVED_MS)                          \
    X(CONTEXT_OPTIMIZER_MIN_SAVED_TOKENS)                                  \
    X(CONTEXT_OPTIMIZER_MIN_SAVINGS_RATIO)                                 \
    X(CONTEXT_OPTIMIZER_MODEL_CATALOG_JSON)                                \
    X(CONTEXT_OPTIMIZER_PROVIDER_INPUT_TOKENS_PER_SECOND)                  \
    X(CONTEXT_OPTIMIZER_REPORT_SKIPS)                                      \
    X(CONTEXT_OPTIMIZER_TIKTOKEN_ENCODING)                                 \
    X(CONTEXT_OPTIMIZER_TOKENIZER_JSON)                                    \
    X(CONTEXT_SELECTOR_MODEL)                                              \
    /* Under the name lode */                                              \
    X(KG_DATA_DIR)                                                         \
    X(LODE_DATA_DIR)                                                       \
    X(LODE_FEATURE_METRICS)                                                \
    /* Where other programs keep their files */                            \
    X(CLAUDE_CONFIG_DIR)                                                   \
    X(CLINE_DIR)                                                           \
    X(CODEX_HOME)                                                          \
    X(COPILOT_HOME)                                                        \
    X(GEMINI_CLI_HOME)                                                     \
    X(GIT_CONFIG_GLOBAL)                                                   \
    /* Where packages are installed */                                     \
    X(CARGO_HOME)                                                          \
    X(CONDA_PREFIX)                                                        \
    X(GOMODCACHE)                                                          \
    X(GOPATH)                                                              \
    X(POETRY_CACHE_DIR)                                                    \
    X(POETRY_VIRTUALENVS_PATH)                                             \
    X(UV_PROJECT_ENVIRONMENT)                                              \
    X(VIRTUAL_ENV)                                                         \
    /* What sets the size of Claude Code's menu */                         \
    X(ANTHROPIC_MODEL)                                                     \
    X(CLAUDE_CODE_DISABLE_1M_CONTEXT)                                      \
    X(SLASH_COMMAND_TOOL_CHAR_BUDGET)                                      \
    /* The system's conventions */                                         \
    X(APPDATA)                                                             \
    X(HOME)                                                                \
    X(LOCALAPPDATA)                                                        \
    X(NO_COLOR)                                                            \
    X(PATH)                                                                \
    X(SSL_CERT_FILE)                                                       \
    X(SYSTEMROOT)                                                          \
    X(TERM)                                                                \
    X(TMPDIR)                                                              \
    X(USERPROFILE)                                                         \
    X(XDG_CACHE_HOME)                                                      \
    X(XDG_CONFIG_HOME)                                                     \
    X(XDG_DATA_HOME)

typedef enum {
    ENV_NONE, /* never set: for a row of a table that has no variable */
#define ENV_CONSTANT(name) ENV_##name,
    ENV_VARIABLES(ENV_CONSTANT)
#undef ENV_CONSTANT
} Variable;

const char *env_name(Variable variable);
/* "" when it is not set. */
Str env_get(Variable variable);
/* Even if only to "". */
bool env_is_set(Variable variable);

/* For a thread that works for another process. It and its children have `settings`, each "NAME=value", as their whole
 * environment, and results last only as long as `arena`. Threads that it starts do not. NULL ends that. */
void env_adopt(Arena *arena, const StrList *settings);

/* The folders in PATH, in order, without the empty ones. They live in `arena`. */
StrList env_program_folders(Arena *arena);

/* All variables as "NAME=value", and then NULL, in `arena`. `changes` is NULL, or ends with NULL: "NAME=value" sets,
 * and "NAME" unsets. */
const char **env_for_child(Arena *arena, const char *const *changes);

#endif
