#include "ops/guidance/document_keys.h"

#define PLAIN(type, help) "{\"type\":\"" type "\",\"description\":\"" help "\"}"
#define IDS(help) "{\"type\":\"array\",\"items\":{\"type\":\"string\"},\"description\":\"" help "\"}"

/* What ask_from_json reads. */
#define ASK PLAIN("string", "Its text")
#define EXPECTED IDS("What the ask should pick")
#define POISON IDS("What it must not pick")
#define EXPECTS_NONE PLAIN("boolean", "It should pick nothing")
#define TITLE PLAIN("string", "A short name for it")
#define HOLDOUT PLAIN("boolean", "It is held out")

#define ASKS                                                                                        \
    "{\"type\":\"array\",\"description\":\"Asks to run in place of the server's suite\","           \
    "\"items\":{\"type\":\"object\",\"required\":[\"ask\"],\"properties\":{"                        \
    "\"ask\":" ASK ",\"expected\":" EXPECTED ",\"poison\":" POISON ",\"expectsNone\":" EXPECTS_NONE \
    ",\"title\":" TITLE ",\"holdout\":" HOLDOUT "}}}"

#define REWORD                                                             \
    "{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\"}," \
    "\"description\":\"Descriptions to try, by the ids of their items\"}"

const DocumentKey BENCH_KEYS[] = {
    {"asks", ASKS}, {"expected", EXPECTED}, {"poison", POISON}, {"expectsNone", EXPECTS_NONE}, {"reword", REWORD}, {0},
};

const DocumentKey PROMPT_KEYS[] = {{"reword", REWORD}, {0}};

const DocumentKey REWORD_KEYS[] = {{"was", PLAIN("string", "Write only if this is still the description")}, {0}};

const DocumentKey SAVE_ASK_KEYS[] = {
    {"expected", EXPECTED}, {"poison", POISON},   {"expectsNone", EXPECTS_NONE},
    {"title", TITLE},       {"holdout", HOLDOUT}, {0},
};
