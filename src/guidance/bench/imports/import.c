#include "guidance/bench/imports/import.h"

#include "base/limits.h"
#include "os/text_file.h"

static const ImportFormat *const FORMATS[] = {&IMPORT_SKILL_CREATOR, &IMPORT_PROMPTFOO};

bool import_file(Import *import, Str path, Error *err) {
    Str text;
    if (!text_file_read(import->arena, path, LIMIT_ASKS_BYTES, &text, err)) return false;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i]->recognises(text)) return FORMATS[i]->read(import, path, text, err);
    }
    return error_set(err, ERROR_INPUT,
                     "%.*s has no tests to import: it is neither skill-creator's list of {query, should_trigger} nor "
                     "promptfoo's tests in YAML or JSON",
                     STR_ARG(path));
}

static Str place_of(const Import *import, Str path, size_t line) {
    return str_format(import->arena, "%.*s:%zu", STR_ARG(path), line);
}

void import_refuse(Import *import, Str path, size_t line, Str cause) {
    vec_push(import->arena, &import->candidates, (Candidate){.place = place_of(import, path, line), .refusal = cause});
}

static bool contradicts_itself(const Ask *ask) {
    for (size_t i = 0; i < ask->expected.count; i++) {
        if (str_list_has(&ask->poison, ask->expected.items[i])) return true;
    }
    return ask->expects_none && ask->expected.count;
}

static StrList union_of(const Import *import, const StrList *first, const StrList *second) {
    StrList both = ask_own_ids(import->arena, import->catalog, first);
    for (size_t i = 0; i < second->count; i++) {
        if (!str_list_has(&both, second->items[i])) vec_push(import->arena, &both, second->items[i]);
    }
    return both;
}

/* One skill's near miss is often another's hit, and each skill has its own file. */
static void merge(Import *import, Str path, size_t line, const Ask *ask, Candidate *first) {
    Ask both = first->ask;
    both.expected = union_of(import, &both.expected, &ask->expected);
    both.poison = union_of(import, &both.poison, &ask->poison);
    both.expects_none |= ask->expects_none;
    if (!contradicts_itself(&both)) {
        first->ask = both;
        return;
    }
    import_refuse(import, path, line,
                  str_format(import->arena, "it contradicts %.*s, which has the same text", STR_ARG(first->place)));
}

void import_add(Import *import, Str path, size_t line, Ask ask) {
    Arena *arena = import->arena;
    Error fault;
    ask.text = str_trim(ask.text);
    if (!ask_check(arena, &ask, import->catalog, &fault)) {
        import_refuse(import, path, line, str_copy(arena, str_from(fault.message)));
    } else if (contradicts_itself(&ask)) {
        import_refuse(import, path, line, S("it both wants and forbids one skill"));
    } else if (map_add(arena, &import->texts, ask.text, import->candidates.count)) {
        vec_push(arena, &import->candidates, (Candidate){.ask = ask, .place = place_of(import, path, line)});
    } else {
        merge(import, path, line, &ask, &import->candidates.items[map_get(&import->texts, ask.text, 0)]);
    }
}
