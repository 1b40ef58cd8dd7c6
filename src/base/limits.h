/* Every limit that an input can meet. docs/limits.md says what happens past each, and a test holds the two equal. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#define MIB(count) ((count) << 20)

enum {
    /* Requests */
    LIMIT_REQUEST_BYTES = MIB(16),
    LIMIT_HOOK_EVENT_BYTES = MIB(64),
    LIMIT_HTTP_UNDER_WAY = 32,
    LIMIT_HTTP_PER_SECOND = 2000,
    LIMIT_HTTP_SILENT_SECONDS = 10,
    LIMIT_MCP_WAITING = 256,

    /* Repositories */
    LIMIT_CODE_FILE_BYTES = MIB(4),
    LIMIT_TEXT_FILE_BYTES = MIB(1),
    LIMIT_SEARCHED_FILE_BYTES = MIB(256),
    LIMIT_IGNORE_FILE_BYTES = MIB(4),
    LIMIT_TASKS_BYTES = MIB(256),
    LIMIT_REVIEWED_FILE_BYTES = MIB(16),
    LIMIT_REVIEW_BYTES = MIB(512),

    /* Data */
    LIMIT_JSON_DEPTH = 512,
    LIMIT_JSON_BYTES = MIB(1000),
    LIMIT_PREVIEW_ROW_BYTES = MIB(16),
    LIMIT_REPORT_BYTES = MIB(256),
    LIMIT_COUNTED_BYTES = MIB(2000),
    LIMIT_TOKENIZER_BYTES = MIB(256),

    /* Guidance */
    LIMIT_CATALOG_FILE_BYTES = MIB(64),
    LIMIT_ASKS_BYTES = MIB(64),
    LIMIT_TRANSCRIPT_LINE_BYTES = MIB(16),
    LIMIT_MODEL_REPLY_BYTES = MIB(8),

    /* Settings and logs */
    LIMIT_CONFIG_DEPTH = 64,
    LIMIT_ENV_FILE_BYTES = MIB(1),
    LIMIT_HOST_CONFIG_BYTES = MIB(256),
    LIMIT_LOG_BYTES = MIB(1024),
};

#endif
