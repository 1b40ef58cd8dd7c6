#include "guidance/replay/field.h"

#include "base/text/utf8.h"

enum {
    ASK_BYTES_MAX = 16 << 10,
    MENU_BYTES_MAX = 48 << 10,
    NAME_BYTES_MAX = 200,
    NAMES_MAX = 100000,
    SKIPS_MAX = 100,
    ID_LENGTH = 8
};

void field_skip(Field *field, Str file, size_t line, Str cause) {
    cause = field->skips.count < SKIPS_MAX || map_find(&field->causes, cause) ? cause : S("other causes");
    if (!map_find(&field->causes, cause)) {
        Skip skip = {str_format(&field->arena, "%.*s:%zu", STR_ARG(file), line), str_copy(&field->arena, cause), 0};
        map_add(&field->arena, &field->causes, skip.cause, field->skips.count);
        vec_push(&field->arena, &field->skips, skip);
    }
    field->skips.items[map_get(&field->causes, cause, 0)].count++;
}

static FieldItem *item_named(Field *field, Str name) {
    if (field->items.count >= NAMES_MAX && !map_find(&field->positions, name)) name = S("(others)");
    if (!map_find(&field->positions, name)) {
        FieldItem item = {.name = str_copy(&field->arena, name)};
        map_add(&field->arena, &field->positions, item.name, field->items.count);
        vec_push(&field->arena, &field->items, item);
    }
    return &field->items.items[map_get(&field->positions, name, 0)];
}

static StrList copy_list(Arena *arena, const StrList *list) {
    StrList copy = {0};
    for (size_t i = 0; i < list->count; i++) vec_push(arena, &copy, str_copy(arena, list->items[i]));
    return copy;
}

/* The turns of a session share their menu. */
static void keep_turn(Field *field, const Turn *turn) {
    Arena *arena = &field->turn_arena;
    Str last_menu = field->turns.count ? vec_last(&field->turns)->menu : S("");
    Turn kept = {str_copy(arena, turn->id),
                 turn->source,
                 str_copy(arena, turn->time),
                 str_copy(arena, turn->ask),
                 str_equal(last_menu, turn->menu) ? last_menu : str_copy(arena, turn->menu),
                 turn->menu_size,
                 copy_list(arena, &turn->used),
                 copy_list(arena, &turn->manual)};
    vec_push(arena, &field->turns, kept);
}

static int compare_turns(const void *a, const void *b) {
    const Turn *left = a;
    const Turn *right = b;
    int order = str_compare(right->time, left->time);
    if (!order) order = COMPARE(right->id.len, left->id.len);
    return order ? order : str_compare(right->id, left->id);
}

/* Moves the newest turns into a new arena, and releases the rest. */
void field_finish(Field *field) {
    vec_sort(&field->turns, compare_turns);
    Field old = *field;
    field->turn_arena = (Arena){0};
    memset(&field->turns, 0, sizeof field->turns);
    for (size_t i = 0; i < MIN(old.turns.count, field->limit); i++) keep_turn(field, &old.turns.items[i]);
    arena_free(&old.turn_arena);
}

void field_free(Field *field) {
    arena_free(&field->arena);
    arena_free(&field->turn_arena);
}

/* A host records its menu after the ask that it goes with, so a turn takes the menu that stands when it ends. */
static void end_turn(Transcript *transcript) {
    Field *field = transcript->field;
    Turn *turn = &transcript->turn;
    if (!turn->id.len || transcript->is_ignored) return;
    for (size_t i = 0; i < transcript->listed.entries.count; i++) {
        const MapEntry *entry = &transcript->listed.entries.items[i];
        if (entry->value == LISTED_NO_MORE) continue;
        FieldItem *item = item_named(field, entry->key);
        item->shown++;
        item->name_only += entry->value == LISTED_BY_NAME;
        turn->menu_size++;
    }
    for (size_t i = 0; i < turn->used.count; i++) {
        FieldItem *item = item_named(field, turn->used.items[i]);
        item->used++;
        item->used_unshown += map_get(&transcript->listed, turn->used.items[i], LISTED_NO_MORE) == LISTED_NO_MORE;
    }
    for (size_t i = 0; i < turn->manual.count; i++) item_named(field, turn->manual.items[i])->manual++;
    turn->menu = utf8_truncate(buf_str(&transcript->menu), MENU_BYTES_MAX);
    field->turn_count++;
    if (!field->only.len || str_equal(field->only, turn->id)) keep_turn(field, turn);
    if (field->turns.count / 2 > field->limit) field_finish(field);
}

void transcript_ask(Transcript *transcript, Str time, Str text) {
    Arena *arena = &transcript->turn_arena;
    Str session = str_skip(transcript->id, transcript->id.len - MIN(transcript->id.len, ID_LENGTH));
    end_turn(transcript);
    arena_free(arena);
    transcript->turn = (Turn){.id = str_format(arena, "%.*s-%zu", STR_ARG(session), ++transcript->turns),
                              .source = transcript->source,
                              .time = str_copy(arena, utf8_truncate(time, NAME_BYTES_MAX)),
                              .ask = str_copy(arena, utf8_truncate(str_trim(text), ASK_BYTES_MAX))};
}

void transcript_use(Transcript *transcript, Str name, bool is_manual) {
    Turn *turn = &transcript->turn;
    name = utf8_truncate(name, NAME_BYTES_MAX);
    if (!turn->id.len || !name.len || str_list_has(&turn->used, name) || str_list_has(&turn->manual, name)) return;
    StrList *names = is_manual ? &turn->manual : &turn->used;
    vec_push(&transcript->turn_arena, names, str_copy(&transcript->turn_arena, name));
}

void transcript_list(Transcript *transcript, Str name, Listed how) {
    name = utf8_truncate(name, NAME_BYTES_MAX);
    if (!name.len) return;
    if (!map_find(&transcript->listed, name)) name = str_copy(&transcript->arena, name);
    map_entry(&transcript->arena, &transcript->listed, name, NULL)->value = how;
}

void transcript_close(Transcript *transcript) {
    end_turn(transcript);
    transcript->field->sessions += transcript->turns && !transcript->is_ignored;
    arena_free(&transcript->arena);
    arena_free(&transcript->scratch);
    arena_free(&transcript->turn_arena);
    buf_free(&transcript->menu);
}

void field_add_tape(Field *field, const Tape *tape) {
    field->is_tape = true;
    for (size_t i = 0; i < tape->sessions.count; i++) {
        const Session *session = &tape->sessions.items[i];
        if (!session->gather) continue;
        Transcript transcript = {.field = field, .source = "ghost", .id = S("tape"), .turns = i};
        transcript_ask(&transcript, session->gather->time, session->gather->ask);
        JSON_EACH (id, json_get(session->gather->source, "menu")) {
            transcript_list(&transcript, json_text(&transcript.scratch, id), LISTED_DESCRIBED);
        }
        for (size_t pull = 0; pull < session->pulls.count; pull++) {
            const StrList *ids = &session->pulls.items[pull]->ids;
            for (size_t k = 0; k < ids->count; k++) transcript_use(&transcript, ids->items[k], false);
        }
        transcript_close(&transcript);
    }
}
