/* What winnow wrote and anyone may since have changed: sidecars of each encoding, and reports. */
#include "data/encodings/sidecar.h"
#include "data/read/document_io.h"
#include "data/verify/verify.h"
#include "fuzz.h"

static const Str NAME = {"saved.txt", 9};

static bool is_same_data(Arena *arena, Str sidecar, const Label *label, Str json) {
    Document document;
    Error err;
    Str name = str_format(arena, "data.%s", label->dialect.kind->name);
    bool same = document_decode(arena, label->dialect.kind, name, json, &document, &err) &&
                document_parse(arena, name, &document, &err) && sidecar_compare(NAME, sidecar, label, &document, &err);
    document_free(&document);
    return same;
}

/* Restoring and verifying are separate paths, and must agree: on what was restored, and on something else. */
static void sidecar(Arena *arena, Str input) {
    Buf restored = {0};
    Label label;
    Error err;
    if (sidecar_read_label(NAME, input, &label, &err) && sidecar_restore(NAME, input, &label, &restored, &err)) {
        Str text = buf_str(&restored);
        require_of(fuzz_is_utf8(text), text);
        if (!label.dialect.delimiter && text.len) {
            require_of(is_same_data(arena, input, &label, text), text);
            require_of(!is_same_data(arena, input, &label, str_format(arena, "[%.*s]", STR_ARG(text))), text);
        }
    } else {
        require_named(err, NAME);
    }
    buf_free(&restored);
}

static void report(Arena *arena, Str input) {
    const Json *root;
    Error err;
    if (!verify_report(NAME, input, false, &err)) {
        require_named(err, NAME);
        return;
    }
    root = fuzz_require_json(arena, input);
    int64_t raw, selected;
    require(json_integer(json_get(json_get(root, "summary"), "raw_tokens"), &raw));
    require(json_integer(json_get(json_get(root, "summary"), "selected_tokens"), &selected));
    require(selected <= raw);
    if (fuzz_may_lead_out(arena, root)) return;
    fuzz_file("a.json", S("[1]"));
    if (!verify_report(NAME, input, true, &err)) require_named(err, NAME);
}

const FuzzPart FUZZ_PARTS[] = {{'s', sidecar}, {'r', report}, {0}};
