/* Codex's rollouts, as version 0.177.3 writes them, and with the events of earlier versions. Codex has no event for a
 * skill: its model uses one by reading the SKILL.md. */
#include "base/text/path.h"
#include "guidance/replay/transcripts/lines.h"

#define PASSED_OVER "turn_context world_state compacted"
#define SKILL_FILE "/SKILL.md"

static bool recognises(const Json *line) { return json_get(line, "payload") && json_get(line, "type"); }

/* An entry is "- NAME: DESCRIPTION (file: PATH)". `labels` leads from a skill's folder to its place in `listed`. */
static void read_skills(Transcript *transcript, Str instructions) {
    Str list = str_skip(instructions, str_find(instructions, S("### Available skills\n")));
    for (size_t i = 0; i < transcript->listed.entries.count; i++)
        transcript->listed.entries.items[i].value = LISTED_NO_MORE;
    transcript->menu.len = 0;
    for (Str entry; str_next_line(&list, &entry);) {
        size_t colon = str_find(entry, S(": "));
        size_t file = str_find(entry, S("(file: "));
        if (!str_starts(entry, S("- ")) || file == STR_NONE || colon > file || !str_ends(entry, S(SKILL_FILE ")")))
            continue;
        Str name = str_slice(entry, 2, colon);
        buf_format(&transcript->menu, "%.*s\n", STR_ARG(entry));
        transcript_list(transcript, name, file == colon + 2 ? LISTED_BY_NAME : LISTED_DESCRIBED);
        const MapEntry *listed = map_find(&transcript->listed, name);
        Str folder = path_name(path_parent(entry));
        if (!listed || map_find(&transcript->labels, folder)) continue;
        map_add(&transcript->arena, &transcript->labels, str_copy(&transcript->arena, folder),
                (size_t)(listed - transcript->listed.entries.items));
    }
}

static void read_message(Transcript *transcript, const Json *message) {
    if (str_is(line_text(transcript, message, "role"), "assistant")) return;
    JSON_EACH (part, json_array(json_get(message, "content"))) {
        Str text = line_text(transcript, part, "text");
        if (str_starts(text, S("<skill>"))) {
            transcript_use(transcript, text_between(text, "<name>", "</name>"), true);
        } else if (str_contains(text, S("\n### Available skills\n"))) {
            read_skills(transcript, text);
        }
    }
}

static void find_skills_read(Transcript *transcript, Str command) {
    for (size_t at; (at = str_find(command, S(SKILL_FILE))) != STR_NONE; command = str_skip(command, at + 1)) {
        size_t start = at;
        while (start && !strchr("/ \"'", command.data[start - 1])) start--;
        const MapEntry *folder = map_find(&transcript->labels, str_slice(command, start, at));
        if (folder) transcript_use(transcript, transcript->listed.entries.items[folder->value].key, false);
    }
}

static void read_response(Transcript *transcript, const Json *item) {
    Str type = line_text(transcript, item, "type");
    if (str_is(type, "message")) read_message(transcript, item);
    if (!str_among(type, "function_call custom_tool_call")) return;
    Str name = line_text(transcript, item, "name");
    Str space = line_text(transcript, item, "namespace");
    if (str_ends(space, S("__"))) space.len -= strlen("__");
    if (space.len) name = str_format(&transcript->scratch, "%.*s__%.*s", STR_ARG(space), STR_ARG(name));
    Str input = line_text(transcript, item, str_is(type, "function_call") ? "arguments" : "input");
    if (is_tool_label(name)) {
        transcript_use(transcript, name, false);
    } else if (!str_contains(input, S("*** Begin Patch"))) {
        find_skills_read(transcript, input);
    }
}

static void read_event(Transcript *transcript, Str time, const Json *event) {
    Str type = line_text(transcript, event, "type");
    const Json *item = json_get(event, "item");
    if (str_is(type, "user_message")) transcript_ask(transcript, time, line_text(transcript, event, "message"));
    if (!str_is(type, "item_completed") || !str_is(line_text(transcript, item, "type"), "UserMessage")) return;
    StrList parts = {0};
    JSON_EACH (part, json_array(json_get(item, "content")))
        vec_push(&transcript->scratch, &parts, line_text(transcript, part, "text"));
    transcript_ask(transcript, time, str_join(&transcript->scratch, &parts, "\n"));
}

static Str read_line(Transcript *transcript, const Json *line) {
    Str type = line_text(transcript, line, "type");
    const Json *payload = json_get(line, "payload");
    if (str_is(type, "session_meta")) {
        note_folder(transcript, payload);
        transcript->is_ignored |= json_get(json_get(payload, "source"), "subagent") != NULL;
    } else if (str_is(type, "response_item")) {
        read_response(transcript, payload);
    } else if (str_is(type, "event_msg")) {
        read_event(transcript, line_text(transcript, line, "timestamp"), payload);
    } else if (!str_among(type, PASSED_OVER)) {
        return type.len ? type : S("(none)");
    }
    return S("");
}

const TranscriptFormat FORMAT_ROLLOUT = {recognises, read_line};
