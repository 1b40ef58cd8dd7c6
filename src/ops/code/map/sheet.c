#include "ops/code/map/sheet.h"

#include "base/text/utf8.h"

static int part_order(const void *a, const void *b) {
    return str_compare(((const FolderSummary *)a)->path, ((const FolderSummary *)b)->path);
}

static int path_order(const void *a, const void *b) {
    return COMPARE(((const Landmark *)a)->file, ((const Landmark *)b)->file);
}

static int source_order(const void *a, const void *b) {
    return COMPARE(((const Node *)a)->index, ((const Node *)b)->index);
}

static void *sorted_copy(const void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    void *copy = memory_zeroed(count + 1, size);
    if (count) memcpy(copy, items, count * size);
    sort_items(copy, count, size, compare);
    return copy;
}

FolderSummary *map_shown_parts(const MapSheet *sheet) {
    return sorted_copy(sheet->overview.parts.items, sheet->parts, sizeof(FolderSummary), part_order);
}

Landmark *map_shown_landmarks(const MapSheet *sheet) {
    return sorted_copy(sheet->overview.landmarks.items, sheet->landmarks, sizeof(Landmark), path_order);
}

Node *map_shown_symbols(const MapSheet *sheet, const Landmark *landmark, size_t *count) {
    *count = MIN(landmark->symbols.count, sheet->symbols);
    return sorted_copy(landmark->symbols.items, *count, sizeof(Node), source_order);
}

Str map_shortened(Arena *arena, Str text, size_t limit) {
    if (text.len <= limit) return text;
    if (!limit) return S("");
    Str start = utf8_truncate(text, limit);
    size_t space = str_find_last(start, ' ');
    if (space != STR_NONE && space > limit / 2) start.len = space;
    return str_format(arena, "%.*s…", STR_ARG(start));
}
