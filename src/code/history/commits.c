#include "code/history/commits.h"

#include "base/hash/hash.h"
#include "base/hash/int_map.h"
#include "base/text/path.h"
#include "code/tree/git.h"
#include "os/fs.h"
#include "terms/words.h"

/* Raise it when the file, or what is taken from a commit, changes. A file of another version is made again. */
enum { COMMITS_VERSION = 1 };

/* A commit that changes more is a sweep, and says nothing of any one file. So is a shallow clone's first. */
enum { FILES_MAX = 20 };
enum { WORDS_MAX = 40, REF_BYTES_MAX = 4096, KEPT_BYTES_MAX = 16 << 20 };

/* The file is this, the mentions, and the sizes, in this machine's byte order. */
typedef struct {
    uint64_t version;
    uint64_t key;
    uint64_t checksum; /* of the rest */
    uint64_t commits;
    uint64_t mentions;
} Header;

static CommitMention mention_of_word(Term term) { return term << MENTION_AGE_BITS; }

/* No term has the bit above TERM_BITS, so a path is never taken for a word. */
static CommitMention mention_of_path(Str path) { return (hash64(path) | UINT64_C(1) << TERM_BITS) << MENTION_AGE_BITS; }

/* The position of the first that is not less than `least`. */
static size_t first_from(CommitMentions all, CommitMention least) {
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all.items[middle] < least) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static CommitMentions mentions_like(const Commits *commits, CommitMention latest) {
    if (!commits->count) return (CommitMentions){0};
    size_t first = first_from(commits->mentions, latest);
    size_t end = first_from(commits->mentions, latest + commits->count);
    return (CommitMentions){commits->mentions.items + first, end - first};
}

CommitMentions commits_with_word(const Commits *commits, Term term) {
    return mentions_like(commits, mention_of_word(term));
}

CommitMentions commits_changing(const Commits *commits, Str path) {
    return mentions_like(commits, mention_of_path(path));
}

static Str read_small(Arena *arena, Str folder, Str name) {
    Str text;
    Error ignored;
    return fs_read(arena, path_join(arena, folder, name), REF_BYTES_MAX, &text, &ignored) ? str_trim(text) : S("");
}

static uint64_t mix_in_stamp(Arena *arena, Str folder, Str name, uint64_t key) {
    FsInfo info = fs_info(path_join(arena, folder, name));
    uint64_t fields[] = {info.size, info.inode, (uint64_t)info.modified_ns};
    return hash64_seeded((Str){(const char *)fields, sizeof fields}, key);
}

/* Changes whenever the log may have. Every query needs it, so it is found without running git. */
static uint64_t key_of(Arena *arena, const CommitSource *source, GitDirectories git) {
    if (source->revision.len) return hash64_seeded(source->revision, source->most);
    Str head = read_small(arena, git.own, S("HEAD"));
    Str branch = str_starts(head, S("ref: ")) ? read_small(arena, git.common, str_skip(head, strlen("ref: "))) : head;
    uint64_t key = hash64_seeded(branch.len ? branch : head, source->most);
    key = mix_in_stamp(arena, git.common, S("shallow"), key);
    if (branch.len) return key;

    /* A branch with no file of its own is in one of these lists. */
    key = mix_in_stamp(arena, git.common, S("packed-refs"), key);
    return mix_in_stamp(arena, git.common, S("reftable/tables.list"), key);
}

typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    VEC(CommitMention) mentions;
    VEC(CommitSize) sizes;
} Reading;

/* Such as "Signed-off-by: A Person". */
static bool is_trailer(Str line) {
    Str first_word = str_slice(line, 0, str_find_char(line, ' '));
    return str_ends(first_word, S(":")) && str_contains(first_word, S("-by"));
}

static uint8_t add_words(Reading *reading, Str message) {
    IntMap seen = {0};
    for (Str line; seen.count < WORDS_MAX && str_next_line(&message, &line);) {
        if (is_trailer(line)) continue;
        for (Terms terms = terms_of(reading->stemmer, line); seen.count < WORDS_MAX && terms_next(&terms);) {
            if (ascii_is_digit(terms.word.data[0]) || words_is_filler(terms.word)) continue;
            if (int_map_add(reading->arena, &seen, terms.term))
                vec_push(reading->arena, &reading->mentions, mention_of_word(terms.term) | reading->sizes.count);
        }
    }
    return (uint8_t)seen.count;
}

/* A record is the message and the changed paths, each ended by a NUL. */
static void add_commit(Reading *reading, Str record) {
    Str message = S("");
    str_next(&record, '\0', &message);
    size_t files = str_count(record, '\0');
    if (!files || files > FILES_MAX) return;
    for (Str path; str_next(&record, '\0', &path) && path.len;) {
        path = str_skip(path, str_starts(path, S("\n")));
        vec_push(reading->arena, &reading->mentions, mention_of_path(path) | reading->sizes.count);
    }
    CommitSize size = {add_words(reading, message), (uint8_t)files};
    vec_push(reading->arena, &reading->sizes, size);
}

static int ascending(const void *left, const void *right) {
    return COMPARE(*(const CommitMention *)left, *(const CommitMention *)right);
}

/* Empty when git refuses or takes too long. False when git could not be started, which may pass. */
static bool read_log(Arena *arena, const CommitSource *source, Str *log) {
    StrList words = git_words(arena, "-c log.showRoot=false log -z --no-merges --no-show-signature --no-renames "
                                     "--relative --name-only --ignore-submodules --encoding=UTF-8 --format=%x01%B");
    vec_push(arena, &words, str_format(arena, "--max-count=%zu", source->most));
    vec_push(arena, &words, source->revision.len ? source->revision : S("HEAD"));
    vec_push(arena, &words, S("--"));
    Error err;
    if (git_run(arena, source->root, &words, NULL, log, &err)) return true;
    *log = S("");
    return err.kind == ERROR_INPUT || err.kind == ERROR_LIMIT;
}

/* The bytes of the file. */
static Str encode_log(Arena *arena, Stemmer *stemmer, Str log, size_t most, uint64_t key) {
    Reading reading = {arena, .stemmer = stemmer};
    for (Str record; reading.sizes.count < most && str_next(&log, '\1', &record);) add_commit(&reading, record);
    vec_sort(&reading.mentions, ascending);

    Header header = {COMMITS_VERSION, key, .commits = reading.sizes.count, .mentions = reading.mentions.count};
    Buf bytes = {0};
    buf_add(&bytes, (Str){(const char *)&header, sizeof header});
    buf_add(&bytes, (Str){(const char *)reading.mentions.items, reading.mentions.count * sizeof(CommitMention)});
    buf_add(&bytes, (Str){(const char *)reading.sizes.items, reading.sizes.count * sizeof(CommitSize)});
    header.checksum = hash64(str_skip(buf_str(&bytes), offsetof(Header, commits)));
    memcpy(bytes.data, &header, sizeof header);
    return buf_finish(&bytes, arena);
}

static bool decode(Commits *commits, Str bytes) {
    Header header;
    if (bytes.len < sizeof header) return false;
    memcpy(&header, bytes.data, sizeof header);
    if (header.version != COMMITS_VERSION || header.key != commits->key) return false;
    if (header.checksum != hash64(str_skip(bytes, offsetof(Header, commits)))) return false;
    Str body = str_skip(bytes, sizeof header);
    if (header.mentions > body.len || header.commits >= 1U << MENTION_AGE_BITS) return false;
    if (body.len != header.mentions * sizeof(CommitMention) + header.commits * sizeof(CommitSize)) return false;

    CommitMention *aligned =
        memcpy(ARENA_NEW(&commits->arena, CommitMention, body.len / sizeof(CommitMention) + 1), body.data, body.len);
    commits->mentions = (CommitMentions){aligned, header.mentions};
    commits->sizes = (const CommitSize *)(aligned + header.mentions);
    commits->count = header.commits;
    return true;
}

static void load(Commits *commits, Arena *scratch, const CommitSource *source, Stemmer *stemmer) {
    Str bytes;
    Error ignored;
    if (source->file.len && fs_read(scratch, source->file, KEPT_BYTES_MAX, &bytes, &ignored) && decode(commits, bytes))
        return;
    Str log;
    if (!read_log(scratch, source, &log)) {
        commits->key = 0;
        return;
    }
    bytes = encode_log(scratch, stemmer, log, source->most, commits->key);
    decode(commits, bytes);
    if (source->file.len) fs_write_atomic(source->file, bytes, FS_PRIVATE, &ignored);
}

void commits_refresh(Commits *commits, const CommitSource *source, Stemmer *stemmer) {
    Arena scratch = {0};
    Str checkout = git_enclosing_checkout(&scratch, source->root);
    uint64_t key = checkout.len ? key_of(&scratch, source, git_directories(&scratch, checkout)) : 0;
    if (key != commits->key) {
        commits_free(commits);
        commits->key = key;
        if (checkout.len) load(commits, &scratch, source, stemmer);
    }
    arena_free(&scratch);
}

void commits_free(Commits *commits) {
    arena_free(&commits->arena);
    *commits = (Commits){0};
}
