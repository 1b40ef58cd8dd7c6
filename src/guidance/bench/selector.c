#include "guidance/bench/selector.h"

#include "hosts/table.h"

extern const SelectorType SELECTOR_LEXICAL, SELECTOR_FAKE_LEXICAL, SELECTOR_OPENAI_COMPATIBLE, SELECTOR_CLAUDE,
    SELECTOR_CODEX;

static const SelectorType *const TYPES[] = {&SELECTOR_LEXICAL, &SELECTOR_FAKE_LEXICAL, &SELECTOR_OPENAI_COMPATIBLE,
                                            &SELECTOR_CLAUDE, &SELECTOR_CODEX};

/* NULL when there is none. Only an agent's name may go on with a colon and a model. */
static const SelectorType *find_type(Str name, Str *model) {
    Str before = str_slice(name, 0, str_find_char(name, ':'));
    *model = str_skip(name, before.len + 1);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (str_is(TYPES[i]->host ? before : name, TYPES[i]->name)) return TYPES[i];
    }
    return NULL;
}

const char *selector_host(Str name) {
    Str model;
    const SelectorType *type = find_type(name, &model);
    return type ? type->host : NULL;
}

static Availability availability_of(const SelectorType *type, const Catalog *catalog, const Settings *settings) {
    if (type->host) return SELECTOR_UNAVAILABLE;
    if (type->availability) return type->availability(settings);
    return catalog->package && strcmp(catalog->package->selector, type->name) == 0 ? SELECTOR_CUSTOMARY
                                                                                   : SELECTOR_AVAILABLE;
}

StrList selector_names(Arena *arena, const Catalog *catalog, const Settings *settings) {
    StrList names = {0};
    for (Availability wanted = SELECTOR_PREFERRED; wanted > SELECTOR_UNAVAILABLE; wanted--) {
        for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
            if (availability_of(TYPES[i], catalog, settings) == wanted)
                vec_push(arena, &names, str_from(TYPES[i]->name));
        }
    }
    return names;
}

Str selector_explain_default(Arena *arena, const Catalog *catalog, const Settings *settings) {
    static const Variable NEEDED[] = {ENV_CONTEXT_CONTROL_BASE_URL, ENV_CONTEXT_CONTROL_MODEL,
                                      ENV_CONTEXT_CONTROL_API_KEY};
    StrList missing = {0};
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++) {
        if (!str_trim(settings_get(settings, NEEDED[i])).len) vec_push(arena, &missing, str_from(env_name(NEEDED[i])));
    }
    if (!missing.count || missing.count == COUNT_OF(NEEDED)) return S("");
    bool can_run = SELECTOR_OPENAI_COMPATIBLE.availability(settings) != SELECTOR_UNAVAILABLE;
    return str_format(arena, "the default selector is %.*s, which calls no model, because %s %s not set%s",
                      STR_ARG(selector_names(arena, catalog, settings).items[0]),
                      str_join(arena, &missing, " and ").data, missing.count == 1 ? "is" : "are",
                      can_run ? "; for a server that needs no key, choose openai-compatible" : "");
}

static bool check_host(const SelectorType *type, const Catalog *catalog, Error *err) {
    if (!type->host || (catalog->host && catalog->host == host_find(str_from(type->host)))) return true;
    return error_set(err, ERROR_USAGE, "%s makes its own menu, so the host must be %s", type->name, type->host);
}

bool selector_only_matches_words(Str name) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (str_is(name, TYPES[i]->name)) return TYPES[i]->only_matches_words;
    }
    return false;
}

bool selector_open(Arena *arena, Str name, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                   Error *err) {
    StrList available = selector_names(arena, catalog, options->settings);
    if (!name.len && available.count) name = available.items[0];
    SelectorOptions chosen = *options;
    const SelectorType *type = find_type(name, &chosen.model);
    if (type) {
        /* An agent must use the model that the menu was drawn for, and a run that resumes must not change it. */
        if (type->host && !chosen.model.len) chosen.model = catalog->setup.model;
        *out = (Selector){.type = type, .model = chosen.model};
        return check_host(type, catalog, err) && type->open(arena, catalog, &chosen, out, err);
    }
    StrList known = {0};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) vec_push(arena, &known, str_from(TYPES[i]->name));
    return error_set(err, ERROR_USAGE, "unknown model '%.*s'; the selectors are %s", STR_ARG(name),
                     str_join(arena, &known, ", ").data);
}

void selector_close(Selector *selector) {
    if (selector->type->close) selector->type->close(selector->state);
}
