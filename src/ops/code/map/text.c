#include <stdlib.h>

#include "base/text/text.h"
#include "ops/code/forms.h"
#include "ops/code/map/sheet.h"
#include "ops/hints.h"

static const char *const SIGN_LABELS[SIGN_KINDS] = {
    [SIGN_MANIFEST] = "manifests", [SIGN_ENTRY_POINT] = "entry points",
    [SIGN_ROUTES] = "routes",      [SIGN_SCHEMA] = "schemas",
    [SIGN_DOCUMENT] = "docs",
};

static void add_folder(Buf *out, Str path, size_t files) {
    text_add_one_line(out, path);
    buf_format(out, "/ %zu", files);
}

static void end_list(Buf *out, size_t unlisted) {
    if (unlisted) buf_format(out, " +%zu", unlisted);
    buf_add_char(out, '\n');
}

static void write_heading(Buf *out, const MapSheet *sheet) {
    const Overview *overview = &sheet->overview;
    buf_format(out, "%zu file%s", overview->files, plural(overview->files));
    for (size_t i = 0; i < sheet->folders; i++) {
        buf_add_c(out, i ? ", " : ": ");
        text_add_one_line(out, sheet->corpus->prefix);
        add_folder(out, overview->folders.items[i].name, overview->folders.items[i].files);
    }
    buf_add_c(out, sheet->folders < overview->folders.count ? ", ...\n" : "\n");
    Str about = map_shortened(sheet->corpus->arena, overview->about, sheet->about_bytes);
    if (about.len) {
        buf_add_c(out, "about: ");
        text_add_one_line(out, about);
        buf_add_char(out, '\n');
    }
    for (size_t i = 0; i < sheet->languages; i++) {
        Tally language = overview->languages.items[i];
        buf_format(out, "%s%.*s %zu", i ? ", " : "source: ", STR_ARG(language.name), language.files);
    }
    if (sheet->languages) buf_add_char(out, '\n');
}

static void add_signpost(Buf *out, const Corpus *corpus, const Signpost *sign) {
    add_path(out, corpus, sign->path);
    if (sign->files) buf_format(out, "/ %zu", sign->files);
    if (sign->line) buf_format(out, ":%u", sign->line);
    if (!sign->note.len) return;
    buf_add_c(out, " (");
    text_add_one_line(out, map_shortened(corpus->arena, sign->note, MAP_NOTE_BYTES_MAX));
    buf_add_char(out, ')');
}

static void write_signposts(Buf *out, const MapSheet *sheet, SignKind kind) {
    const Signposts *signs = &sheet->overview.signposts[kind];
    size_t shown = sheet->signposts[kind];
    if (!shown) return;
    buf_add_c(out, SIGN_LABELS[kind]);
    for (size_t i = 0; i < shown; i++) {
        buf_add_c(out, i ? ", " : ": ");
        add_signpost(out, sheet->corpus, &signs->items[i]);
    }
    end_list(out, signs->count - shown);
}

static void write_part(Buf *out, const Corpus *corpus, const FolderSummary *part) {
    text_add_one_line(out, corpus->prefix);
    add_folder(out, part->path, part->files);
    const char *separator = ": ";
    for (size_t i = 0; i < part->folders.count; i++) {
        buf_add_c(out, separator);
        add_folder(out, part->folders.items[i].name, part->folders.items[i].files);
        separator = ", ";
    }
    for (size_t i = 0; i < part->file_names.count; i++) {
        buf_add_c(out, separator);
        text_add_one_line(out, part->file_names.items[i]);
        separator = ", ";
    }
    end_list(out, part->unlisted);
}

static void write_landmark(Buf *out, const MapSheet *sheet, const Landmark *landmark) {
    Corpus *corpus = sheet->corpus;
    size_t count;
    Node *symbols = map_shown_symbols(sheet, landmark, &count);
    add_path(out, corpus, corpus_path(corpus, landmark->file));
    for (size_t i = 0; i < count; i++) {
        buf_add_c(out, i ? ", " : "  ");
        text_add_one_line(out, node_label(symbols[i]));
        buf_format(out, ":%u", node_symbol(symbols[i])->name_line);
    }
    end_list(out, landmark->symbols.count - count);
    free(symbols);
}

static void write_left_out(Buf *out, const MapSheet *sheet) {
    const Request *request = sheet->request;
    const Overview *overview = &sheet->overview;
    const char *budget = hint_parameter(request, "budget");
    size_t rest = overview->files - sheet->landmarks;
    if (rest) {
        buf_format(out, "left out: %zu less used file%s (raise %s", rest, plural(rest), budget);
        if (overview->folders.count)
            buf_format(out, ", or %s %s", hint_operation(request, "map"),
                       request->is_tool_call ? "path=FOLDER" : "FOLDER");
        buf_add_c(out, ")\n");
    } else if (overview->files == 1 && sheet->symbols < overview->landmarks.items[0].symbols.count) {
        size_t unlisted = overview->landmarks.items[0].symbols.count - sheet->symbols;
        buf_format(out, "left out: %zu less used definition%s (raise %s)\n", unlisted, plural(unlisted), budget);
    }
}

void map_write_text(const void *context, Buf *out) {
    const MapSheet *sheet = context;
    write_heading(out, sheet);
    for (SignKind kind = 0; kind < SIGN_KINDS; kind++) write_signposts(out, sheet, kind);
    FolderSummary *parts = map_shown_parts(sheet);
    for (size_t i = 0; i < sheet->parts; i++) write_part(out, sheet->corpus, &parts[i]);
    free(parts);
    Landmark *landmarks = map_shown_landmarks(sheet);
    for (size_t i = 0; i < sheet->landmarks; i++) write_landmark(out, sheet, &landmarks[i]);
    free(landmarks);
    write_left_out(out, sheet);
}
