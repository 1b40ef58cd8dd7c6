#include "code/review/versions.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "code/corpus/kinds/checkout.h"
#include "code/review/blobs.h"
#include "code/review/conversions.h"
#include "code/tree/git.h"
#include "os/charsets.h"
#include "os/data_dir.h"

/* MEMORY_PER_LINE is about what comparing and showing a line take. */
enum { SHORT_ID_DIGITS = 7, MEMORY_PER_LINE = 100 };

#define TOO_LARGE "too large to compare"

/* The repository, or one of its submodules. */
typedef struct {
    Versions *versions;
    Arena *arena;
    Str prefix; /* from the root */
    Str directory;
    Blobs blobs;
} Checkout;

/* A file's bytes, or why there are none. */
typedef struct {
    Str bytes;
    const char *problem;
} Bytes;

static void add_note(const Checkout *checkout, ChangedFile *file, Str note) {
    if (!str_list_has(&file->notes, note)) vec_push(checkout->arena, &file->notes, note);
}

static Bytes read_stored(const Checkout *checkout, Str id) {
    Blob blob = blobs_get(&checkout->blobs, id);
    if (blob.state == BLOB_MISSING) return (Bytes){.problem = "not fetched into this clone"};
    if (blob.state == BLOB_TOO_LARGE) return (Bytes){.problem = TOO_LARGE};
    return (Bytes){.bytes = blob.bytes};
}

static Bytes read_disk(const Checkout *checkout, Str path, GitMode mode) {
    Versions *versions = checkout->versions;
    Str root = versions->corpus->root;
    Str bytes;
    /* With core.symlinks off, a link is a plain file. */
    if (mode == MODE_SYMLINK && fs_read_link(checkout->arena, path_join(checkout->arena, root, path), &bytes))
        return (Bytes){.bytes = bytes};
    Error err;
    if (!fs_read_beneath(checkout->arena, root, path, MIN(LIMIT_REVIEWED_FILE_BYTES, versions->allowance), &bytes,
                         &err))
        return (Bytes){.problem = err.kind == ERROR_LIMIT ? TOO_LARGE : "unreadable"};
    versions->allowance -= bytes.len;
    return (Bytes){.bytes = bytes};
}

static void fill_version(const Checkout *checkout, ChangedFile *file, Version *version, Bytes source) {
    Versions *versions = checkout->versions;
    DecodedText decoded = text_decode(checkout->arena, source.bytes);
    size_t memory = MEMORY_PER_LINE * (str_count(decoded.text, '\n') + str_count(decoded.text, '\r'));
    if (source.bytes.len) version->identity = hash64(source.bytes);
    if (decoded.encoding == TEXT_BINARY) source.problem = "binary";
    if (conversions_is_pointer(source.bytes)) source.problem = "kept by git-lfs";
    if (memory > versions->allowance) source.problem = TOO_LARGE;
    if (source.problem) {
        add_note(checkout, file, str_from(source.problem));
        return;
    }
    versions->allowance -= memory;
    version->is_read = true;
    version->text = text_unix_lines(checkout->arena, decoded.text);
}

static ChangedFile file_of(const Checkout *checkout, const Difference *difference) {
    Str path = path_join(checkout->arena, checkout->prefix, difference->path);
    return (ChangedFile){.path = path,
                         .old_path = path,
                         .before.exists = difference->old_mode != MODE_ABSENT,
                         .after.exists = difference->new_mode != MODE_ABSENT};
}

static void note_modes(const Checkout *checkout, ChangedFile *file, GitMode before, GitMode after) {
    if (after == MODE_SYMLINK || (before == MODE_SYMLINK && after == MODE_ABSENT)) {
        add_note(checkout, file, S("symbolic link"));
    } else if (before == MODE_SYMLINK) {
        add_note(checkout, file, S("no longer a symbolic link"));
    } else if (after == MODE_EXECUTABLE && before != after) {
        add_note(checkout, file, before == MODE_ABSENT ? S("executable") : S("now executable"));
    } else if (before == MODE_EXECUTABLE && after == MODE_FILE) {
        add_note(checkout, file, S("no longer executable"));
    }
}

/* Lines are compared without their ends, so that a change of those does not bury the rest. */
static void note_line_ends(const Checkout *checkout, ChangedFile *file, const Difference *difference, Str before,
                           Str after) {
    bool is_crlf = str_contains(after, S("\r\n"));
    bool have_lines = str_contains(before, S("\n")) && str_contains(after, S("\n"));
    if (!file_was_compared(file) || !have_lines || str_contains(before, S("\r\n")) == is_crlf) return;
    bool is_stored_so = difference->new_id.len || conversions_have_id(after, difference->disk_id);
    if (is_stored_so) add_note(checkout, file, is_crlf ? S("line ends now CRLF") : S("line ends now LF"));
}

typedef enum { CONTENT_SAME, CONTENT_DIFFERS, CONTENT_UNDECIDED } Verdict;

static bool has_same_id(const Difference *difference) {
    Str id = difference->new_id.len ? difference->new_id : difference->disk_id;
    return id.len && str_equal(id, difference->old_id);
}

/* The old version is in the form that its filter gives, and the new one is not, so their lines cannot be compared. */
static bool needs_its_filter(const Difference *difference) {
    return difference->filter.len && mode_is_file(difference->old_mode) && mode_is_file(difference->new_mode) &&
           !difference->new_id.len;
}

static bool has_surely_changed(const Difference *difference) {
    return difference->is_resized || !str_equal(difference->seen_id, difference->old_id);
}

/* Most filters leave most files alone. This one did if the size stayed, and the lines will show whether that was luck.
 */
static bool seems_unfiltered(const Checkout *checkout, const Difference *difference) {
    Str stored = read_stored(checkout, difference->seen_id).bytes;
    return has_surely_changed(difference) && stored.len && stored.len == difference->seen_size;
}

static Verdict judge_filtered(const Checkout *checkout, ChangedFile *file, const Difference *difference) {
    Str stored = read_stored(checkout, difference->old_id).bytes;
    Verdict verdict = has_surely_changed(difference) ? CONTENT_DIFFERS : CONTENT_UNDECIDED;
    if (!conversions_is_pointer(stored)) return verdict;
    file->notes.count = 0;
    add_note(checkout, file, S("kept by git-lfs"));
    Arena scratch = {0};
    Str bytes;
    Error ignored;
    if (fs_read_beneath(&scratch, checkout->versions->corpus->root, file->path, LIMIT_SEARCHED_FILE_BYTES, &bytes,
                        &ignored))
        verdict = conversions_point_at(stored, bytes) ? CONTENT_SAME : CONTENT_DIFFERS;
    arena_free(&scratch);
    return verdict;
}

static Verdict read_contents(const Checkout *checkout, ChangedFile *file, const Difference *difference) {
    if (has_same_id(difference)) return CONTENT_SAME;
    if (needs_its_filter(difference)) {
        Str filter = difference->filter;
        add_note(checkout, file,
                 str_format(checkout->arena, "filter %.*s is not run, so git diff has the last word", STR_ARG(filter)));
        if (!seems_unfiltered(checkout, difference)) return judge_filtered(checkout, file, difference);
        file->lacks_its_filter = true;
    }
    Bytes before = {0};
    Bytes after = {0};
    bool has_old_bytes = file->before.exists && difference->old_mode != MODE_SUBMODULE;
    bool has_new_bytes = file->after.exists && difference->new_mode != MODE_SUBMODULE;
    if (has_old_bytes) before = read_stored(checkout, difference->old_id);
    /* What git has stored is read from there, since a sparse checkout need not have it on disk. */
    if (has_new_bytes && difference->new_id.len) {
        after = read_stored(checkout, difference->new_id);
    } else if (has_new_bytes) {
        after = read_disk(checkout, file->path, difference->new_mode);
        after.bytes = conversions_undo(checkout->arena, difference, after.bytes);
    }
    bool has_both = has_old_bytes && has_new_bytes && !before.problem && !after.problem;
    if (has_both && str_equal(before.bytes, after.bytes)) return CONTENT_SAME;
    fill_version(checkout, file, &file->before, before);
    fill_version(checkout, file, &file->after, after);
    if (before.problem) file->before.identity = hash64(difference->old_id);
    if (after.problem && difference->new_id.len) file->after.identity = hash64(difference->new_id);
    if (has_both) note_line_ends(checkout, file, difference, before.bytes, after.bytes);
    return CONTENT_DIFFERS;
}

static void add_file(const Checkout *checkout, const Difference *difference) {
    Versions *versions = checkout->versions;
    ChangedFile file = file_of(checkout, difference);
    Verdict verdict = read_contents(checkout, &file, difference);
    if (verdict == CONTENT_UNDECIDED) vec_push(checkout->arena, &versions->undecided, file.path);
    if (verdict != CONTENT_DIFFERS && difference->old_mode == difference->new_mode) return;
    note_modes(checkout, &file, difference->old_mode, difference->new_mode);
    vec_push(checkout->arena, &versions->files, file);
}

static bool read_checkout(Versions *versions, Str prefix, Str base, Error *err);

static bool is_checked_out(const Checkout *checkout, Str directory) {
    Str real;
    Error ignored;
    return fs_resolve(checkout->arena, directory, &real, &ignored) && str_equal(real, directory) &&
           fs_info(git_directories(checkout->arena, directory).own).kind == FS_DIRECTORY;
}

static Str short_id(Str id) { return str_slice(id, 0, SHORT_ID_DIGITS); }

static Str describe_move(Arena *arena, const ChangedFile *file, Str from, Str to) {
    if (!file->before.exists || !file->after.exists || !to.len) return S("submodule");
    return str_format(arena, "submodule, moved from %.*s to %.*s", STR_ARG(short_id(from)), STR_ARG(short_id(to)));
}

/* Its files are compared with the commit that it was at. If it is new, or lacks that commit, with its own HEAD. */
static bool add_submodule(const Checkout *checkout, const Difference *difference, Error *err) {
    Arena *arena = checkout->arena;
    ChangedFile file = file_of(checkout, difference);
    Str directory = path_join(arena, checkout->versions->corpus->root, file.path);
    Str head = S("");
    Str base = S("");
    Error ignored;
    if (file.after.exists && is_checked_out(checkout, directory))
        git_commit(arena, directory, S("HEAD"), &head, &ignored);
    if (head.len && file.before.exists) git_commit(arena, directory, difference->old_id, &base, &ignored);
    Str now = head.len ? head : difference->new_id;
    if (!file.before.exists || !str_equal(now, difference->old_id)) {
        add_note(checkout, &file, describe_move(arena, &file, difference->old_id, now));
        if (file.before.exists && file.after.exists && !base.len)
            add_note(checkout, &file, S("its old commit is not here to compare"));
        vec_push(arena, &checkout->versions->files, file);
    }
    return !head.len || read_checkout(checkout->versions, file.path, base.len ? base : head, err);
}

static bool is_submodule(const Difference *difference) {
    if (difference->old_mode == MODE_ABSENT) return difference->new_mode == MODE_SUBMODULE;
    return difference->old_mode == MODE_SUBMODULE &&
           (difference->new_mode == MODE_SUBMODULE || difference->new_mode == MODE_ABSENT);
}

static bool is_linked_worktree(Arena *arena, Str directory) {
    GitDirectories git = git_directories(arena, directory);
    return !str_equal(git.own, git.common);
}

static bool is_wanted(const Checkout *checkout, const Difference *difference) {
    const Corpus *corpus = checkout->versions->corpus;
    ChangedFile file = file_of(checkout, difference);
    Str full = path_join(checkout->arena, corpus->root, file.path);
    if (!file.before.exists && (!file.after.exists || data_dir_holds(checkout->versions->data_dir, full))) return false;
    if (is_submodule(difference)) return file.before.exists || !is_linked_worktree(checkout->arena, full);
    /* An excluded file may be the other half of a rename. */
    if (!file.before.exists || !file.after.exists) return true;
    return !filter_excludes(checkout->versions->filter, file.path);
}

static bool read_checkout(Versions *versions, Str prefix, Str base, Error *err) {
    Arena *arena = versions->corpus->arena;
    Str root = versions->corpus->root;
    Checkout checkout = {versions, arena, prefix, .directory = prefix.len ? path_join(arena, root, prefix) : root};
    Differences all;
    Differences wanted = {0};
    if (!differences_list(arena, checkout.directory, base, &all, err)) return false;
    for (size_t i = 0; i < all.count; i++) {
        const Difference *difference = &all.items[i];
        if (!is_wanted(&checkout, difference)) continue;
        vec_push(arena, &wanted, *difference);
        if (has_same_id(difference)) continue;
        blobs_want(arena, &checkout.blobs, difference->seen_id);
        if (difference->old_mode != MODE_SUBMODULE) blobs_want(arena, &checkout.blobs, difference->old_id);
        if (difference->new_mode != MODE_SUBMODULE) blobs_want(arena, &checkout.blobs, difference->new_id);
    }
    /* Half is kept back, for the files on disk and for the lines of all. */
    size_t share = versions->allowance / 2;
    versions->allowance -= share;
    if (!blobs_read(arena, checkout.directory, &checkout.blobs, LIMIT_REVIEWED_FILE_BYTES, &share, err)) return false;
    versions->allowance += share;
    for (size_t i = 0; i < wanted.count; i++) {
        if (!is_submodule(&wanted.items[i])) {
            add_file(&checkout, &wanted.items[i]);
        } else if (!add_submodule(&checkout, &wanted.items[i], err)) {
            return false;
        }
    }
    return true;
}

bool versions_read(Versions *versions, Str revision, Error *err) {
    CheckoutState state;
    if (!checkout_state(versions->corpus, "a review", &state, err)) return false;
    versions->data_dir = state.data_dir;
    Str base;
    versions->allowance = LIMIT_REVIEW_BYTES;
    return differences_base(versions->corpus->arena, versions->corpus->root, revision, &base, err) &&
           read_checkout(versions, S(""), base, err);
}
