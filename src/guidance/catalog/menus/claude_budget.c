#include "guidance/catalog/menus/claude_budget.h"

#define USUAL_SHARE 0.01

enum { SHORT_WINDOW = 200000, LONG_WINDOW = 1000000, DESCRIPTION_MAX = 1536 };
enum { CHARACTERS_PER_TOKEN = 3, OLDER_CHARACTERS_PER_TOKEN = 4 };

/* Parts of the names of the models that have a short window. Any other name gets what the default model does. */
static const char *const OLDER_MODELS[] = {"claude-3", "sonnet-4", "haiku-4", "opus-4-5", "opus-4-6"};

/* One of its own skills. */
typedef struct {
    const char *name;
    size_t length; /* of its description; 0 for one that gets only what room the others leave */
    bool stays;    /* under disableBundledSkills */
} OwnSkill;

static const OwnSkill OWN_SKILLS[] = {
    {"dataviz", 1436, false},      {"update-config", 690, false},   {"keybindings-help", 228, false},
    {"code-review", 1060, false},  {"simplify", 176, false},        {"fewer-permission-prompts", 163, false},
    {"loop", 336, false},          {"claude-api", 1170, false},     {"workflow-authoring", 230, false},
    {"run", 361, false},           {"plugin-authoring", 255, true}, {"init", 0, false},
    {"security-review", 0, false},
};

static bool is_older(Str model) {
    for (size_t i = 0; i < COUNT_OF(OLDER_MODELS); i++) {
        if (str_contains(model, str_from(OLDER_MODELS[i]))) return true;
    }
    return false;
}

static size_t window_of(const HostSetup *setup) {
    if (setup->context_window) return setup->context_window;
    if (setup->refuses_long_window) return SHORT_WINDOW;
    return is_older(setup->model) && !str_ends(setup->model, S("[1m]")) ? SHORT_WINDOW : LONG_WINDOW;
}

static size_t limit_of(const HostSetup *setup) {
    if (setup->budget_characters) return setup->budget_characters;
    double density = is_older(setup->model) ? OLDER_CHARACTERS_PER_TOKEN : CHARACTERS_PER_TOKEN;
    double share = setup->budget_share > 0 ? setup->budget_share : USUAL_SHARE;
    double characters = (double)window_of(setup) * density * share;
    return characters < (double)INT64_MAX ? MAX((size_t)characters, 1) : SIZE_MAX;
}

size_t claude_description_max(const HostSetup *setup) {
    return setup->description_max ? setup->description_max : DESCRIPTION_MAX;
}

/* With its line end; 0 when it is not listed. */
static size_t line_length(const OwnSkill *skill, const HostSetup *setup, const Map *labels) {
    Str name = str_from(skill->name);
    size_t override = map_get(&setup->overrides, name, OVERRIDE_NONE);
    if (override == OVERRIDE_HIDDEN || map_find(labels, name)) return 0;
    if (setup->hides_own_skills && !skill->stays) return 0;
    size_t bare = strlen("- \n") + name.len;
    if (override == OVERRIDE_NAME_ONLY || !skill->length) return bare;
    return bare + strlen(": ") + MIN(skill->length, claude_description_max(setup));
}

MenuBudget claude_budget(const HostSetup *setup, const Map *labels) {
    MenuBudget budget = {.unit = "characters", .limit = limit_of(setup)};
    for (size_t i = 0; i < COUNT_OF(OWN_SKILLS); i++) budget.reserved += line_length(&OWN_SKILLS[i], setup, labels);
    /* The last line has no end. */
    if (budget.reserved) budget.reserved--;
    return budget;
}
