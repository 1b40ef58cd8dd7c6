#include "data/select/select.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "base/text/utf8.h"
#include "data/preview/preview.h"
#include "data/read/document_io.h"
#include "data/read/format.h"
#include "data/select/cache.h"
#include "os/fs.h"

const char *const DECISION_NAMES[DECISION_COUNT] = {
    "error", "unsupported_format", "too_large", "raw_best", "below_threshold", "below_min_saved_tokens", "selected",
};

typedef struct {
    Arena *arena;
    const SelectOptions *options;
    Arena scratch; /* for one file */
    Arena source;  /* for its bytes, which may go sooner */
    bool stored;   /* something may have been added to the cache */
} Selector;

Str select_resolve(Arena *arena, Str cwd, Str path) {
    Error missing;
    Str resolved;
    if (!str_is(path, "~") && !str_starts(path, S("~/"))) path = path_join(arena, cwd, path);
    return fs_resolve(arena, path, &resolved, &missing) ? resolved : fs_absolute(arena, path);
}

bool select_check_local(Str path, Error *err) {
    size_t scheme = str_find(path, S("://"));
    return scheme == STR_NONE || str_find_char(path, '/') < scheme ||
           error_set(err, ERROR_INPUT, "%.*s is a URL: only local files are read", STR_ARG(path));
}

const Kind *select_kind(Tier tier, Str format, Str path, Str bytes, bool is_whole) {
    return tier == TIER_BEST ? document_kind(format, path, bytes, is_whole) : kind_of_path(path);
}

bool select_parse(Arena *arena, Tier tier, Str path, Document *document, Error *err) {
    if (tier == TIER_BEST) return document_parse_any(arena, path, document, err);
    return document_parse(arena, path, document, err);
}

static Decision decide(const SelectOptions *options, const CacheEntry *entry) {
    if (!entry->best.encoding) return DECISION_RAW_BEST;
    if (savings_ratio(entry->raw_tokens, entry->best.tokens) < options->min_savings_ratio) {
        return DECISION_BELOW_THRESHOLD;
    }
    if (entry->raw_tokens - entry->best.tokens < options->min_saved_tokens) return DECISION_BELOW_MIN_SAVED_TOKENS;
    return DECISION_SELECTED;
}

static Str sidecar_path(Selector *selector, const Selection *selection, Str sha256, const char *format) {
    return cache_sidecar_path(selector->arena, selector->options->out_dir, path_name(selection->source), sha256,
                              format);
}

static void add_notes(Arena *arena, StrList *to, const StrList *notes) {
    for (size_t i = 0; i < notes->count; i++) vec_push(arena, to, str_copy(arena, notes->items[i]));
}

static void adopt(Selector *selector, const CacheEntry *entry, Selection *selection) {
    selection->decision = decide(selector->options, entry);
    selection->raw_tokens = entry->raw_tokens;
    selection->best = entry->best;
    selection->notes = (StrList){0};
    add_notes(selector->arena, &selection->notes, &entry->notes);
    if (selection->decision != DECISION_SELECTED) return;
    selection->output_sha256 = str_copy(selector->arena, entry->sidecar_sha256);
    selection->output_path = sidecar_path(selector, selection, entry->sidecar_sha256, candidate_name(&entry->best));
}

static bool recall(Selector *selector, Str entry_path, Selection *selection) {
    CacheEntry entry;
    if (selector->options->include_candidates || !cache_load(&selector->scratch, entry_path, &entry)) return false;
    adopt(selector, &entry, selection);
    return selection->decision != DECISION_SELECTED ||
           cache_has_sidecar(selection->output_path, selection->output_sha256);
}

static bool settle(Selector *selector, Document *document, Str entry_path, Selection *selection, Error *err) {
    const SelectOptions *options = selector->options;
    Arena *scratch = &selector->scratch;
    Choice choice;
    TokenCounter counter = token_counter_new(options->profile.model.tokenizer, document->text.len);
    size_t raw_tokens = token_counter_count(&counter, document->text);
    document_drop_text(document, &selector->source);
    choose(selector->arena, document, path_name(selection->source), options->tier, options->include_candidates,
           &counter, raw_tokens, &choice);
    token_counter_free(&counter);
    CacheEntry entry = {.raw_tokens = raw_tokens, .best = choice.best, .sidecar_sha256 = S("")};
    if (choice.best.encoding) {
        entry.sidecar_sha256 = hash_sha256(scratch, buf_str(&choice.sidecar));
        vec_push(scratch, &entry.notes, S(NOTE_VERIFIED));
    }
    add_notes(scratch, &entry.notes, &document->notes);
    add_notes(scratch, &entry.notes, &choice.notes);
    adopt(selector, &entry, selection);
    selection->candidates = choice.candidates.items;
    selection->candidate_count = choice.candidates.count;
    bool ok = selection->decision != DECISION_SELECTED ||
              cache_put_sidecar(selection->output_path, selection->output_sha256, buf_str(&choice.sidecar), err);
    if (ok) cache_store(entry_path, &entry);
    selector->stored = true;
    buf_free(&choice.sidecar);
    return ok;
}

static bool select_contents(Selector *selector, Str bytes, Selection *selection, Error *err) {
    const SelectOptions *options = selector->options;
    Arena *scratch = &selector->scratch;
    selection->bytes = bytes.len;
    selection->sha256 = hash_sha256(selector->arena, bytes);
    Str entry_path = cache_entry_path(scratch, options->data_dir, path_name(selection->source), selection->sha256,
                                      selection->kind, options->profile.model.tokenizer, options->tier);
    if (recall(selector, entry_path, selection)) return true;
    Document document;
    bool ok = document_decode(&selector->source, selection->kind, selection->source, bytes, &document, err) &&
              select_parse(scratch, options->tier, selection->source, &document, err) &&
              settle(selector, &document, entry_path, selection, err);
    document_free(&document);
    return ok;
}

static bool check_name(Str path, Error *err) {
    return utf8_valid_length(path) == path.len ||
           error_set(err, ERROR_INPUT, "the path %.*s is not UTF-8, so a report cannot name it", STR_ARG(path));
}

static Str why_unsupported(const Selector *selector, Str source) {
    Str extension = path_extension(source);
    const char *more = selector->options->tier == TIER_BEST ? ", and the content is not plain JSON or a table" : "";
    if (selector->options->tier == TIER_BEST && format_of_name(source) != FORMAT_UNKNOWN)
        more = "; preview and query read it";
    return str_format(selector->arena, "unsupported extension %s%.*s%s", extension.len ? "." : "(none)",
                      STR_ARG(extension), more);
}

static bool select_file(Selector *selector, Str path, Selection *selection, Error *err) {
    const SelectOptions *options = selector->options;
    Str source = selection->source;
    FsInfo info;
    Str start;
    if (!select_check_local(path, err)) return false;
    if (!fs_read_start(&selector->scratch, source, FORMAT_START_BYTES, &start, &info, err)) return false;
    selection->kind = select_kind(options->tier, options->format, source, start, start.len == info.size);
    selection->bytes = info.size;
    if (!selection->kind) {
        selection->decision = DECISION_UNSUPPORTED_FORMAT;
        selection->error = why_unsupported(selector, source);
        return true;
    }
    if (info.size > options->max_bytes) {
        selection->decision = DECISION_TOO_LARGE;
        return true;
    }
    Str bytes;
    return check_name(source, err) && check_name(options->out_dir, err) &&
           fs_read(&selector->source, source, MIN(options->max_bytes, DOCUMENT_BYTES_MAX), &bytes, err) &&
           select_contents(selector, bytes, selection, err);
}

static void add_preview(Selector *selector, Selection *selection) {
    const Tokenizer *tokenizer = selector->options->profile.model.tokenizer;
    PreviewOptions options = {.tokenizer = tokenizer, .budget = PREVIEW_BUDGET};
    Buf text = {0};
    Error err;
    bool ok = preview_file(selection->source, &options, &text, &err);
    Str sha256 = hash_sha256(&selector->scratch, buf_str(&text));
    Str path = sidecar_path(selector, selection, sha256, "preview");
    if (ok && cache_put_sidecar(path, sha256, buf_str(&text), &err)) {
        selection->preview_path = path;
        selection->preview_tokens = tokens_count(tokenizer, buf_str(&text));
        selector->stored = true;
    } else {
        vec_push(selector->arena, &selection->notes, str_format(selector->arena, "no preview: %s", err.message));
    }
    buf_free(&text);
}

/* A reader that is given only a read_path would try to read it. */
static void warn_if_too_big(Selector *selector, Selection *selection) {
    enum { TOKEN_BYTES = 4 };
    size_t threshold = selector->options->preview_above_tokens;
    if (!threshold) return;
    bool is_counted = selection_was_counted(selection);
    size_t size = is_counted ? selection_tokens(selection) : fs_info(selection->source).size;
    size_t tokens = is_counted ? size : size / TOKEN_BYTES;
    if (tokens <= threshold && selection->decision != DECISION_TOO_LARGE) return;
    if (selection->decision >= DECISION_TOO_LARGE) add_preview(selector, selection);
    const char *instead =
        selection->preview_path.len ? "read preview_path, then query the source" : "try preview or query";
    vec_push(selector->arena, &selection->notes,
             str_format(selector->arena, "read_path is too big to read (%zu %s): %s", size,
                        is_counted ? "tokens" : "bytes", instead));
}

Selection *select_files(Arena *arena, const SelectOptions *options, const StrList *paths, const Progress *progress) {
    Selector selector = {.arena = arena, .options = options};
    Selection *selections = ARENA_NEW(arena, Selection, paths->count);
    StrList in_use = {0};
    for (size_t i = 0; i < paths->count; i++) {
        Selection *selection = &selections[i];
        Str source = select_resolve(arena, options->cwd, paths->items[i]);
        Error err;
        selection->source = source;
        if (!select_file(&selector, paths->items[i], selection, &err)) {
            *selection = (Selection){.source = source, .error = str_copy(arena, str_from(err.message))};
        }
        warn_if_too_big(&selector, selection);
        arena_free(&selector.scratch);
        arena_free(&selector.source);
        vec_push(arena, &in_use, selection->output_path);
        vec_push(arena, &in_use, selection->preview_path);
        progress_report(progress, "selecting", i + 1, paths->count);
    }
    if (selector.stored) cache_trim(options->data_dir, options->out_dir, options->max_cache_bytes, &in_use);
    return selections;
}
