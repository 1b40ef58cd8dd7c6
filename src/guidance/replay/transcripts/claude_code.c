/* Claude Code's transcripts, as version 2.1.358 writes them. */
#include "guidance/replay/transcripts/lines.h"

/* Lines that say nothing of asks, menus or uses. */
#define PASSED_OVER                                                                                                   \
    "system summary progress queue-operation file-history-snapshot last-prompt custom-title ai-title tag agent-name " \
    "permission-mode mode pr-link api-request api-request-blob api-request-route api-request-shape call-started "     \
    "tools-used atis-latch cost-state"

static bool recognises(const Json *line) {
    return json_get(line, "sessionId") || json_get(line, "leafUuid") || json_get(line, "snapshot");
}

static Str content_text(Transcript *transcript, const Json *message) {
    if (!json_array(json_get(message, "content"))) return line_text(transcript, message, "content");
    StrList parts = {0};
    JSON_EACH (part, json_array(json_get(message, "content"))) {
        Str type = line_text(transcript, part, "type");
        if (str_is(type, "tool_result")) return S("");
        Str text = str_is(type, "text") ? line_text(transcript, part, "text") : S("");
        bool is_added = str_starts(text, S("<system-reminder>")) || str_starts(text, S("<ide_"));
        if (text.len && !is_added) vec_push(&transcript->scratch, &parts, text);
    }
    return str_join(&transcript->scratch, &parts, "\n");
}

/* "/clear" is written as "/my-skill" is, but with its name first. Only a skill is an ask. */
static void read_user(Transcript *transcript, const Json *line) {
    if (json_is(json_get(line, "isMeta"), JSON_TRUE) || json_is(json_get(line, "isCompactSummary"), JSON_TRUE)) return;
    Str text = str_trim(content_text(transcript, json_get(line, "message")));
    Str time = line_text(transcript, line, "timestamp");
    if (str_starts(text, S("<command-message>"))) {
        Str name = text_between(text, "<command-name>/", "</command-name>");
        Str arguments = text_between(text, "<command-args>", "</command-args>");
        transcript_ask(transcript, time,
                       str_format(&transcript->scratch, "/%.*s %.*s", STR_ARG(name), STR_ARG(arguments)));
        transcript_use(transcript, name, true);
        return;
    }
    static const char *const NO_ASKS[] = {"<command-name>", "<local-command-", "<bash-", "<task-notification>",
                                          "[Request interrupted"};
    for (size_t i = 0; i < COUNT_OF(NO_ASKS); i++) {
        if (str_starts(text, str_from(NO_ASKS[i]))) return;
    }
    if (text.len) transcript_ask(transcript, time, text);
}

static void read_assistant(Transcript *transcript, const Json *line) {
    JSON_EACH (part, json_array(json_get(json_get(line, "message"), "content"))) {
        if (!str_is(line_text(transcript, part, "type"), "tool_use")) continue;
        Str name = line_text(transcript, part, "name");
        if (str_is(name, "Skill"))
            transcript_use(transcript, line_text(transcript, json_get(part, "input"), "skill"), false);
        if (is_tool_label(name)) transcript_use(transcript, name, false);
    }
}

/* A later listing adds to the first. An entry is "- NAME", with " (OTHER NAME)" or ": DESCRIPTION" after it. */
static void read_skills(Transcript *transcript, const Json *listing) {
    Str content = line_text(transcript, listing, "content");
    Map names = {0};
    JSON_EACH (name, json_array(json_get(listing, "names")))
        map_add(&transcript->scratch, &names, json_text(&transcript->scratch, name), 0);
    if (!json_is(json_get(listing, "isInitial"), JSON_FALSE)) {
        transcript->menu.len = 0;
        for (size_t i = 0; i < transcript->listed.entries.count; i++) {
            MapEntry *entry = &transcript->listed.entries.items[i];
            if (!is_tool_label(entry->key)) entry->value = LISTED_NO_MORE;
        }
    }
    buf_format(&transcript->menu, "%.*s\n", STR_ARG(content));
    for (Str entry; str_next_line(&content, &entry);) {
        if (!str_starts(entry, S("- "))) continue;
        size_t colon = str_find(entry, S(": "));
        Str name = str_slice(entry, 2, MIN(colon, str_find(entry, S(" ("))));
        if (names.entries.count && !map_find(&names, name)) continue;
        transcript_list(transcript, name, colon == STR_NONE ? LISTED_BY_NAME : LISTED_DESCRIBED);
    }
}

static void list_tools(Transcript *transcript, const Json *names, Listed how) {
    JSON_EACH (value, names) {
        Str name = json_text(&transcript->scratch, value);
        if (is_tool_label(name)) transcript_list(transcript, name, how);
    }
}

static void read_attachment(Transcript *transcript, const Json *attachment) {
    Str type = line_text(transcript, attachment, "type");
    if (str_is(type, "skill_listing")) read_skills(transcript, attachment);
    if (!str_is(type, "deferred_tools_delta")) return;
    list_tools(transcript, json_array(json_get(attachment, "removedNames")), LISTED_NO_MORE);
    list_tools(transcript, json_array(json_get(attachment, "addedNames")), LISTED_BY_NAME);
}

static Str read_line(Transcript *transcript, const Json *line) {
    Str type = line_text(transcript, line, "type");
    note_folder(transcript, line);
    /* A subagent's prompt is the model's, not a user's. */
    if (json_is(json_get(line, "isSidechain"), JSON_TRUE)) return S("");
    if (str_is(type, "user")) {
        read_user(transcript, line);
    } else if (str_is(type, "assistant")) {
        read_assistant(transcript, line);
    } else if (str_is(type, "attachment")) {
        read_attachment(transcript, json_get(line, "attachment"));
    } else if (!str_among(type, PASSED_OVER)) {
        return type.len ? type : S("(none)");
    }
    return S("");
}

const TranscriptFormat FORMAT_MESSAGES = {recognises, read_line};
