
#include "ops/guidance/bench/exports/export.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "os/fs.h"

extern const Export EXPORT_JUNIT, EXPORT_MARKDOWN, EXPORT_HTML;

static void write_json(Arena *arena, Buf *out, const Report *report) {
    (void)arena;
    report_add_json(out, report);
}

static const Export EXPORT_JSON = {"json", "json", write_json};
static const Export *const EXPORTS[] = {&EXPORT_JSON, &EXPORT_JUNIT, &EXPORT_MARKDOWN, &EXPORT_HTML};

bool export_find(Arena *arena, Str name, const Export **out, Error *err) {
    StrList known = {0};
    for (size_t i = 0; i < COUNT_OF(EXPORTS); i++) {
        *out = EXPORTS[i];
        if (str_equal_caseless(name, str_from(EXPORTS[i]->extension)) || str_is(name, EXPORTS[i]->name)) return true;
        vec_push(arena, &known, str_from(EXPORTS[i]->extension));
    }
    return error_set(err, ERROR_USAGE, "a report's name must end in .%s", str_join(arena, &known, ", .").data);
}

bool export_check_folder(Arena *arena, Str path, Error *err) {
    Str whole = fs_absolute(arena, path);
    FsKind kind = fs_info(whole).kind;
    if (kind != FS_MISSING && kind != FS_FILE)
        return error_set(err, ERROR_USAGE, "cannot write %.*s: it is not a file", STR_ARG(path));
    if (fs_allows(path_parent(whole), FS_WRITE)) return true;
    error_from_errno(err, "write", path);
    err->kind = ERROR_USAGE;
    return false;
}

bool exports_check(const Request *request, Error *err) {
    const StrList *paths = request_list(request, "report");
    const Export *export;
    for (size_t i = 0; i < paths->count; i++) {
        if (!export_find(request->arena, path_extension(paths->items[i]), &export, err)) return false;
        if (!export_check_folder(request->arena, paths->items[i], err)) return false;
    }
    return true;
}

bool exports_write(const Request *request, const Report *report, Error *err) {
    const StrList *paths = request_list(request, "report");
    for (size_t i = 0; i < paths->count; i++) {
        const Export *export;
        if (!export_find(request->arena, path_extension(paths->items[i]), &export, err)) return false;
        Buf out = {0};
        export->write(request->arena, &out, report);
        if (!fs_write_atomic(fs_absolute(request->arena, paths->items[i]), buf_finish(&out, request->arena), 0, err))
            return false;
    }
    return true;
}

/* XML has no way to hold most control characters, nor U+FFFE and U+FFFF. */
void export_add_escaped(Buf *out, Str text) {
    Buf printable = {0};
    text_add_printable(&printable, text);
    for (Str rest = buf_str(&printable); rest.len;) {
        bool is_forbidden = str_starts(rest, S("\xEF\xBF\xBE")) || str_starts(rest, S("\xEF\xBF\xBF"));
        if (is_forbidden) {
            buf_add_c(out, "\uFFFD");
        } else if (strchr("<>&\"'", rest.data[0])) {
            buf_format(out, "&#%d;", rest.data[0]);
        } else {
            buf_add_char(out, rest.data[0]);
        }
        rest = str_skip(rest, is_forbidden ? strlen("\uFFFD") : 1);
    }
    buf_free(&printable);
}
