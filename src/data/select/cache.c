#include "data/select/cache.h"

#include "base/hash/hash.h"
#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "base/text/utf8.h"
#include "base/version.h"
#include "data/encodings/sidecar.h"
#include "os/fs.h"

/* Raise ENTRY_VERSION when an entry's keys change, or when any encoder would now write other bytes. */
enum { ENTRY_VERSION = 2, ENTRY_BYTES_MAX = 1 << 20, DIGEST_LEN = 16, STEM_BYTES_MAX = 100 };
/* Trimming looks at every file, so their number is bounded too. */
enum { FILES_MAX = 1000 };

static Str entries_directory(Arena *arena, Str data_dir) { return path_join(arena, data_dir, S("selections")); }

Str cache_entry_path(Arena *arena, Str data_dir, Str name, Str sha256, const Kind *kind, const Tokenizer *tokenizer,
                     Tier tier) {
    Str key = str_format(arena, WINNOW_VERSION " %d %s %s %s %.*s %.*s", ENTRY_VERSION, tokenizer_name(tokenizer),
                         tier_name(tier), kind->name, STR_ARG(sha256), STR_ARG(name));
    return path_join(arena, entries_directory(arena, data_dir),
                     str_format(arena, "%s.json", hash_sha256(arena, key).data));
}

static bool read_size(const Json *object, const char *key, size_t *out) {
    int64_t value;
    if (!json_integer(json_get(object, key), &value) || value < 0) return false;
    *out = (size_t)value;
    return true;
}

bool cache_load(Arena *arena, Str path, CacheEntry *out) {
    Str text;
    const Json *root;
    size_t version;
    Error ignored;
    *out = (CacheEntry){0};
    if (!fs_read(arena, path, ENTRY_BYTES_MAX, &text, &ignored) || !json_parse(arena, path, text, &root, &ignored) ||
        !read_size(root, "version", &version) || version != ENTRY_VERSION) {
        return false;
    }
    Str format = json_text(arena, json_get(root, "format"));
    out->best.encoding = encoding_find(format);
    out->sidecar_sha256 = json_text(arena, json_get(root, "sidecar_sha256"));
    JSON_EACH (note, json_get(root, "notes")) vec_push(arena, &out->notes, json_text(arena, note));
    fs_mark_used(path);
    return str_is(format, candidate_name(&out->best)) && read_size(root, "raw_tokens", &out->raw_tokens) &&
           read_size(root, "tokens", &out->best.tokens) &&
           read_size(root, "payload_tokens", &out->best.payload_tokens) &&
           read_size(root, "instruction_tokens", &out->best.instruction_tokens) && out->best.tokens <= out->raw_tokens;
}

void cache_store(Str path, const CacheEntry *entry) {
    Buf text = {0};
    JsonWriter json = {.out = &text};
    Error ignored;
    json_open_object(&json, NULL);
    json_put_int(&json, "version", ENTRY_VERSION);
    json_put_size(&json, "raw_tokens", entry->raw_tokens);
    json_put_c(&json, "format", candidate_name(&entry->best));
    json_put_size(&json, "tokens", entry->best.tokens);
    json_put_size(&json, "payload_tokens", entry->best.payload_tokens);
    json_put_size(&json, "instruction_tokens", entry->best.instruction_tokens);
    json_put_str(&json, "sidecar_sha256", entry->sidecar_sha256);
    json_put_strs(&json, "notes", &entry->notes);
    json_close_object(&json);
    if (fs_make_directories(path_parent(path), &ignored)) fs_write_atomic(path, buf_str(&text), FS_PRIVATE, &ignored);
    buf_free(&text);
}

Str cache_sidecar_path(Arena *arena, Str directory, Str name, Str sha256, const char *format) {
    Str stem = utf8_truncate(path_without_extension(name), STEM_BYTES_MAX);
    Buf file = {0};
    for (size_t i = 0; i < stem.len; i++) buf_add_char(&file, (char)((uint8_t)stem.data[i] < ' ' ? '_' : stem.data[i]));
    buf_format(&file, ".%.*s.%s.txt", STR_ARG(str_slice(sha256, 0, DIGEST_LEN)), format);
    return path_join(arena, directory, buf_finish(&file, arena));
}

bool cache_has_sidecar(Str path, Str sha256) {
    Arena scratch = {0};
    Str bytes;
    Error ignored;
    bool found =
        fs_read(&scratch, path, LIMIT_JSON_BYTES, &bytes, &ignored) && str_equal(hash_sha256(&scratch, bytes), sha256);
    if (found) fs_mark_used(path);
    arena_free(&scratch);
    return found;
}

bool cache_put_sidecar(Str path, Str sha256, Str bytes, Error *err) {
    return cache_has_sidecar(path, sha256) ||
           (fs_make_directories(path_parent(path), err) && fs_write_atomic(path, bytes, FS_PRIVATE, err));
}

typedef struct {
    Str path;
    uint64_t size;
    int64_t used_ns;
} Stored;

static int newest_first(const void *a, const void *b) {
    return COMPARE(((const Stored *)b)->used_ns, ((const Stored *)a)->used_ns);
}

static bool has_sidecar_name(Str name) {
    Str digest = path_extension(path_without_extension(path_without_extension(name)));
    return digest.len == DIGEST_LEN && str_is_hex(digest) && str_ends(name, S(".txt"));
}

/* The directory may be the user's, so a name is not proof enough. */
static bool has_label(Arena *arena, Str path) {
    Str start;
    Error ignored;
    return fs_read_start(arena, path, strlen(SIDECAR_MAGIC), &start, NULL, &ignored) && str_is(start, SIDECAR_MAGIC);
}

static bool has_entry_name(Str name) {
    enum { SHA256_DIGITS = 64 };
    return str_is(str_skip(name, SHA256_DIGITS), ".json") && str_is_hex(str_slice(name, 0, SHA256_DIGITS));
}

/* `keep` is NULL for the directory of entries, where every file is winnow's. */
static void trim_directory(Arena *arena, Str directory, uint64_t bytes_max, const StrList *keep) {
    FsEntries entries;
    VEC(Stored) files = {0};
    Error ignored;
    if (!fs_list(arena, directory, &entries, &ignored) || (!keep && entries.count <= FILES_MAX)) return;
    for (const FsEntry *entry = entries.items; entries.count--; entry++) {
        Str path = path_join(arena, directory, entry->name);
        bool ours = keep ? has_sidecar_name(entry->name) : has_entry_name(entry->name);
        if (entry->kind != FS_FILE || !ours) continue;
        FsInfo info = fs_info(path);
        if (info.kind == FS_FILE) vec_push(arena, &files, (Stored){path, info.size, info.used_ns});
    }
    vec_sort(&files, newest_first);
    uint64_t bytes = 0;
    for (size_t i = 0; i < files.count; i++) {
        Str path = files.items[i].path;
        bytes += files.items[i].size;
        if (i < FILES_MAX && bytes <= bytes_max) continue;
        if (!keep || (!str_list_has(keep, path) && has_label(arena, path))) fs_remove(path);
    }
}

void cache_trim(Str data_dir, Str directory, uint64_t bytes_max, const StrList *keep) {
    Arena scratch = {0};
    trim_directory(&scratch, directory, bytes_max, keep);
    trim_directory(&scratch, entries_directory(&scratch, data_dir), UINT64_MAX, NULL);
    arena_free(&scratch);
}
