/* Myers' algorithm in linear space: "An O(ND) Difference Algorithm and Its Variations", section 4b. */
#include "code/review/line_diff.h"

#include "base/hash/map.h"

/* The time for one split grows with the square of its edits, so past this many it settles for a good one. */
enum { EDITS_MAX = 1024 };

/* The lines of one side that the other has too. No other line can be kept. */
typedef struct {
    uint32_t *ids; /* equal for equal lines */
    uint32_t *numbers;
    long count;
    bool *is_changed;
} Side;

typedef struct {
    long x; /* in `before` */
    long y; /* in `after` */
} Point;

/* A search from one corner of a box. `reach` has, for each diagonal, how far along `before` it has come. */
typedef struct {
    Point corner;
    long step; /* 1 from the start, -1 from the end */
    long *reach;
} Front;

typedef struct {
    Side before;
    Side after;
    long *reaches[2];
} Search;

enum { UNREACHED = -1 };

DiffLines line_diff_split(Arena *arena, Str text) {
    size_t room = str_count(text, '\n') + 3;
    DiffLines lines = {ARENA_NEW(arena, Str, room), ARENA_NEW(arena, bool, room), 0};
    for (Str line; str_next(&text, '\n', &line);) lines.text[++lines.count] = line;
    return lines;
}

static bool match_at(const Search *search, Point at) { return search->before.ids[at.x] == search->after.ids[at.y]; }

static Point point_of(const Front *front, long diagonal) {
    long x = front->reach[diagonal];
    return (Point){front->corner.x + front->step * x, front->corner.y + front->step * (x - diagonal)};
}

/* Takes one more edit to `diagonal`, and then every line that matches. */
static void advance(const Search *search, Front *front, long edits, long diagonal, Point size) {
    long *reach = front->reach;
    long x = edits ? UNREACHED : 0;
    if (diagonal < edits && reach[diagonal + 1] != UNREACHED && reach[diagonal + 1] - diagonal <= size.y)
        x = reach[diagonal + 1];
    if (diagonal > -edits && reach[diagonal - 1] != UNREACHED && reach[diagonal - 1] < size.x)
        x = MAX(x, reach[diagonal - 1] + 1);
    reach[diagonal] = x;
    if (x == UNREACHED) return;
    long behind = front->step < 0;
    while (reach[diagonal] < size.x && reach[diagonal] - diagonal < size.y) {
        Point at = point_of(front, diagonal);
        if (!match_at(search, (Point){at.x - behind, at.y - behind})) break;
        reach[diagonal]++;
    }
}

static Point farthest_point(const Front *front) {
    Point best = front->corner;
    for (long diagonal = -EDITS_MAX; diagonal <= EDITS_MAX; diagonal += 2) {
        if (front->reach[diagonal] == UNREACHED) continue;
        Point point = point_of(front, diagonal);
        if (point.x + point.y > best.x + best.y) best = point;
    }
    return best;
}

/* A point on a shortest path through the box, whose first lines differ, as do its last. */
static Point find_middle(const Search *search, Point from, Point to) {
    Point size = {to.x - from.x, to.y - from.y};
    Front fronts[] = {{from, 1, search->reaches[0]}, {to, -1, search->reaches[1]}};
    for (long edits = 0; edits <= EDITS_MAX; edits++) {
        for (int turn = 0; turn < 2; turn++) {
            Front *front = &fronts[turn];
            const Front *other = &fronts[!turn];
            long other_edits = edits - !turn;
            for (long diagonal = -edits; diagonal <= edits; diagonal += 2) {
                advance(search, front, edits, diagonal, size);
                long facing = size.x - size.y - diagonal;
                bool is_faced = facing >= -other_edits && facing <= other_edits && (facing + other_edits) % 2 == 0;
                if (!is_faced || front->reach[diagonal] == UNREACHED || other->reach[facing] == UNREACHED) continue;
                if (front->reach[diagonal] + other->reach[facing] >= size.x) return point_of(front, diagonal);
            }
        }
    }
    return farthest_point(&fronts[0]);
}

static void mark(const Side *side, long from, long to) {
    for (long i = from; i < to; i++) side->is_changed[side->numbers[i]] = true;
}

static void compare_box(const Search *search, Point from, Point to) {
    for (;;) {
        while (from.x < to.x && from.y < to.y && match_at(search, from)) from = (Point){from.x + 1, from.y + 1};
        while (from.x < to.x && from.y < to.y && match_at(search, (Point){to.x - 1, to.y - 1}))
            to = (Point){to.x - 1, to.y - 1};
        if (from.x == to.x || from.y == to.y) break;
        Point middle = find_middle(search, from, to);
        compare_box(search, from, middle);
        from = middle;
    }
    mark(&search->before, from.x, to.x);
    mark(&search->after, from.y, to.y);
}

static void note_lines(Arena *arena, Map *distinct, const DiffLines *lines, size_t side) {
    for (uint32_t line = 1; line <= lines->count; line++)
        map_entry(arena, distinct, lines->text[line], NULL)->value |= side;
}

enum { IN_BEFORE = 1, IN_AFTER = 2 };

static Side shared_lines(Arena *arena, const Map *distinct, DiffLines *lines) {
    Side side = {ARENA_NEW(arena, uint32_t, lines->count), ARENA_NEW(arena, uint32_t, lines->count), 0,
                 lines->is_changed};
    for (uint32_t line = 1; line <= lines->count; line++) {
        const MapEntry *entry = map_find(distinct, lines->text[line]);
        lines->is_changed[line] = entry->value != (IN_BEFORE | IN_AFTER);
        if (lines->is_changed[line]) continue;
        side.ids[side.count] = (uint32_t)(entry - distinct->entries.items);
        side.numbers[side.count++] = line;
    }
    return side;
}

/* Changed lines, from `first` up to `end`. */
typedef struct {
    uint32_t first;
    uint32_t end;
} Run;

static bool slide_up(DiffLines *lines, Run *run) {
    if (run->first == 1 || !str_equal(lines->text[run->first - 1], lines->text[run->end - 1])) return false;
    lines->is_changed[--run->first] = true;
    lines->is_changed[--run->end] = false;
    while (lines->is_changed[run->first - 1]) run->first--;
    return true;
}

static bool slide_down(DiffLines *lines, Run *run) {
    if (run->end > lines->count || !str_equal(lines->text[run->first], lines->text[run->end])) return false;
    lines->is_changed[run->first++] = false;
    lines->is_changed[run->end++] = true;
    while (lines->is_changed[run->end]) run->end++;
    return true;
}

/* How badly a run would begin or end just before this line. A definition starts near the margin, after a blank. */
static size_t cost_of_cut(const DiffLines *lines, uint32_t line) {
    enum { INSIDE_PARAGRAPH = 100, BEFORE_BLANK = 50, INDENT_MAX = 40 };
    if (line == 1 || line > lines->count) return 0;
    Str code = str_trim(lines->text[line]);
    if (!code.len) return BEFORE_BLANK;
    size_t indent = MIN((size_t)(code.data - lines->text[line].data), INDENT_MAX);
    return str_trim(lines->text[line - 1]).len ? indent + INSIDE_PARAGRAPH : indent;
}

/* For each count of unchanged lines, whether changed ones come next. */
static const bool *places_of_runs(Arena *arena, const DiffLines *lines) {
    bool *has_run = ARENA_NEW(arena, bool, lines->count + 1);
    uint32_t kept = 0;
    for (uint32_t line = 1; line <= lines->count; line++) {
        has_run[kept] |= lines->is_changed[line];
        kept += !lines->is_changed[line];
    }
    return has_run;
}

/* A run that begins with the line that follows it can lie in several places. The best is opposite the other side's
 * changes; failing that, round a whole definition. `*kept` counts the unchanged lines above the run. */
static Run settle_run(DiffLines *lines, Run run, uint32_t *kept, const bool *other_has_run) {
    uint32_t length;
    uint32_t places;
    do {
        length = run.end - run.first;
        while (slide_up(lines, &run)) --*kept;
        for (places = 0; slide_down(lines, &run); places++) ++*kept;
    } while (length != run.end - run.first);
    uint32_t best = 0;
    size_t least = SIZE_MAX;
    for (uint32_t up = 0; up <= places; up++) {
        size_t cost = 1 + cost_of_cut(lines, run.first - up) + cost_of_cut(lines, run.end - up);
        if (other_has_run[*kept - up]) cost = 0;
        if (cost >= least) continue;
        least = cost;
        best = up;
    }
    for (; best && slide_up(lines, &run); best--) --*kept;
    return run;
}

static void settle_runs(DiffLines *lines, const bool *other_has_run) {
    uint32_t kept = 0;
    for (uint32_t line = 1; line <= lines->count;) {
        if (!lines->is_changed[line]) {
            kept++;
            line++;
            continue;
        }
        Run run = {line, line};
        while (lines->is_changed[run.end]) run.end++;
        line = settle_run(lines, run, &kept, other_has_run).end;
    }
}

void line_diff(DiffLines *before, DiffLines *after) {
    Arena arena = {0};
    Map distinct = {0};
    note_lines(&arena, &distinct, before, IN_BEFORE);
    note_lines(&arena, &distinct, after, IN_AFTER);
    Search search = {.before = shared_lines(&arena, &distinct, before),
                     .after = shared_lines(&arena, &distinct, after)};
    for (size_t i = 0; i < COUNT_OF(search.reaches); i++)
        search.reaches[i] = ARENA_NEW(&arena, long, 2 * EDITS_MAX + 1) + EDITS_MAX;
    compare_box(&search, (Point){0, 0}, (Point){search.before.count, search.after.count});
    settle_runs(before, places_of_runs(&arena, after));
    settle_runs(after, places_of_runs(&arena, before));
    arena_free(&arena);
}
