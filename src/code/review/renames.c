#include "code/review/renames.h"

#include "base/text/path.h"

/* With more pairs than PAIRS_MAX, only files of one name are compared line by line. */
enum { PAIRS_MAX = 100000, PERCENT = 100, PERCENT_SHARED_MIN = 50 };

typedef struct {
    uint64_t hash;
    size_t bytes;
} Line;

/* A file that is on one side only. */
typedef struct {
    ChangedFile *file;
    uint64_t identity;
    uint64_t name;
    VEC(Line) lines; /* by hash */
    size_t bytes;
    bool is_taken;
} Loner;

typedef VEC(Loner) Loners;

typedef struct {
    Loner *deleted;
    Loner *added;
    size_t score;
} Pair;

typedef VEC(Pair) Pairs;

static int by_hash(const void *a, const void *b) { return COMPARE(((const Line *)a)->hash, ((const Line *)b)->hash); }

static Loner loner_of(Arena *arena, ChangedFile *file, const Version *version) {
    Loner loner = {.file = file, .identity = version->identity, .name = hash64(path_name(file->path))};
    for (uint32_t line = 1; line <= version->lines.count; line++) {
        Str text = version->lines.text[line];
        vec_push(arena, &loner.lines, (Line){hash64(text), text.len});
        loner.bytes += text.len;
    }
    vec_sort(&loner.lines, by_hash);
    return loner;
}

static size_t percent_shared(const Loner *a, const Loner *b) {
    size_t larger = MAX(a->bytes, b->bytes);
    if (!larger || MIN(a->bytes, b->bytes) * PERCENT < larger * PERCENT_SHARED_MIN) return 0;
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->lines.count && j < b->lines.count;) {
        int order = by_hash(&a->lines.items[i], &b->lines.items[j]);
        if (!order) shared += a->lines.items[i].bytes;
        i += order <= 0;
        j += order >= 0;
    }
    return shared * PERCENT / larger;
}

/* The best partner among those that are still free, of the same bytes if `exactly`. */
static Pair find_partner(Loner *deleted, const Loners *added, bool exactly, bool any_name) {
    Pair best = {.deleted = deleted};
    for (size_t i = 0; i < added->count; i++) {
        Loner *other = &added->items[i];
        bool same_name = other->name == deleted->name;
        size_t percent = 0;
        if (other->is_taken) continue;
        if (exactly) {
            percent = other->identity == deleted->identity ? PERCENT : 0;
        } else if (any_name || same_name) {
            percent = percent_shared(deleted, other);
        }
        size_t score = 2 * percent + same_name;
        if (percent >= PERCENT_SHARED_MIN && score > best.score) best = (Pair){deleted, other, score};
    }
    return best;
}

static void join(Arena *arena, Pair pair) {
    ChangedFile *old = pair.deleted->file;
    ChangedFile *file = pair.added->file;
    pair.deleted->is_taken = pair.added->is_taken = true;
    file->old_path = old->path;
    file->before = old->before;
    for (size_t i = 0; i < old->notes.count; i++) {
        if (!str_list_has(&file->notes, old->notes.items[i])) vec_push(arena, &file->notes, old->notes.items[i]);
    }
    old->before.exists = false;
}

static int best_first(const void *left, const void *right) {
    const Pair *a = left;
    const Pair *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->deleted, b->deleted);
}

static void join_loners(Arena *arena, Arena *scratch, const Loners *deleted, const Loners *added) {
    for (size_t i = 0; i < deleted->count; i++) {
        Pair pair = find_partner(&deleted->items[i], added, true, true);
        if (pair.added) join(arena, pair);
    }
    bool any_name = deleted->count * added->count <= PAIRS_MAX;
    Pairs pairs = {0};
    for (size_t i = 0; i < deleted->count; i++) {
        if (deleted->items[i].is_taken) continue;
        Pair pair = find_partner(&deleted->items[i], added, false, any_name);
        if (pair.added) vec_push(scratch, &pairs, pair);
    }
    vec_sort(&pairs, best_first);
    for (size_t i = 0; i < pairs.count; i++) {
        Pair pair = pairs.items[i];
        if (pair.added->is_taken) pair = find_partner(pair.deleted, added, false, any_name);
        if (pair.added) join(arena, pair);
    }
}

void renames_join(Arena *arena, ChangedFiles *files) {
    Arena scratch = {0};
    Loners deleted = {0};
    Loners added = {0};
    for (size_t i = 0; i < files->count; i++) {
        ChangedFile *file = &files->items[i];
        if (!file->after.exists && file->before.identity)
            vec_push(&scratch, &deleted, loner_of(&scratch, file, &file->before));
    }
    for (size_t i = 0; deleted.count && i < files->count; i++) {
        ChangedFile *file = &files->items[i];
        if (!file->before.exists && file->after.identity)
            vec_push(&scratch, &added, loner_of(&scratch, file, &file->after));
    }
    join_loners(arena, &scratch, &deleted, &added);
    arena_free(&scratch);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].before.exists || files->items[i].after.exists) files->items[kept++] = files->items[i];
    }
    files->count = kept;
}
