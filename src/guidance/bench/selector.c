#include "guidance/bench/selector.h"

extern const SelectorType SELECTOR_LEXICAL, SELECTOR_FAKE_LEXICAL, SELECTOR_OPENAI_COMPATIBLE;

static const SelectorType *const TYPES[] = {&SELECTOR_LEXICAL, &SELECTOR_FAKE_LEXICAL, &SELECTOR_OPENAI_COMPATIBLE};

static Availability availability_of(const SelectorType *type, const Catalog *catalog, const Settings *settings) {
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

bool selector_open(Arena *arena, Str name, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                   Error *err) {
    StrList available = selector_names(arena, catalog, options->settings);
    if (!name.len && available.count) name = available.items[0];
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (!str_is(name, TYPES[i]->name)) continue;
        *out = (Selector){.type = TYPES[i]};
        return TYPES[i]->open(arena, catalog, options, out, err);
    }
    StrList known = {0};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) vec_push(arena, &known, str_from(TYPES[i]->name));
    return error_set(err, ERROR_USAGE, "unknown model '%.*s'; the selectors are %s", STR_ARG(name),
                     str_join(arena, &known, ", ").data);
}

void selector_close(Selector *selector) {
    if (selector->type->close) selector->type->close(selector->state);
}
