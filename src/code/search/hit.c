#include "code/search/hit.h"

static const struct {
    const char *text;
    int strength; /* among the reasons of a search */
} REASONS[] = {
    [WHY_TEXT] = {"full-text match", 1},
    [WHY_PATH] = {"path match", 2},
    [WHY_QUOTE] = {"quoted text", 3},
    [WHY_NAME] = {"name match", 4},
    [WHY_QUALIFIED_NAME] = {"qualified-name match", 5},
    [WHY_LOCATION] = {"location match", 6},
    [WHY_ROUTE] = {"route match", 7},
    [WHY_CHANGED] = {"changed", 0},
    [WHY_USES_REMOVED] = {"uses removed code", 0},
    [WHY_CALLS_CHANGED] = {"calls changed code", 0},
    [WHY_TESTS_CHANGED] = {"tests changed code", 0},
};

const char *why_text(Why why) { return REASONS[why].text; }

Why why_stronger(Why one, Why other) { return REASONS[other].strength > REASONS[one].strength ? other : one; }
