#include "ops/code/read/story.h"

#include "code/schemas/changes.h"
#include "code/search/names/migrations.h"
#include "ops/code/forms.h"

/* In a longer story, what no longer holds is only named. So are the places after the first few of a style or a key. */
enum { SHORT_STORY_LINES = 40, PLACES_SHOWN_MAX = 12 };
/* Of more places than this, the first and the latest are listed. The first one's note counts them all. */
enum { PLACES_LISTED_MAX = 300 };

static size_t count_lines(const Nodes *story) {
    size_t lines = 0;
    for (size_t i = 0; i < story->count; i++) {
        const Symbol *symbol = node_symbol(story->items[i]);
        lines += symbol->end_line - symbol->first_line + 1;
    }
    return lines;
}

/* "" for a plain definition. */
static Str what_happens(Arena *arena, const Nodes *story, size_t at) {
    const Symbol *symbol = node_symbol(story->items[at]);
    Str change = change_of(symbol);
    bool is_table_of_column = symbol->kind == SYMBOL_SCHEMA && node_symbol(story->items[0])->kind == SYMBOL_FIELD;
    if (!is_table_of_column) return change;
    if (!change.len) return S("created again without the column");
    return str_format(arena, "its table is %.*s", STR_ARG(change));
}

static Str summary_of(Arena *arena, const Nodes *story, bool is_sql) {
    if (!is_sql) return str_format(arena, "1 of %zu places", story->count);
    Buf out = {0};
    buf_format(&out, "1 of %zu in migration order; the last: ", story->count);
    Str ending = what_happens(arena, story, story->count - 1);
    buf_format(&out, "%.*s at ", STR_ARG(ending.len ? ending : S("defined")));
    add_range(&out, *vec_last(story));
    return buf_finish(&out, arena);
}

StoryParts story_parts(Arena *arena, const Nodes *story) {
    Node first = story->items[0];
    bool is_sql = str_is(corpus_file(first.corpus, first.file)->format, "sql");
    bool is_long = count_lines(story) > SHORT_STORY_LINES;
    const bool *superseded = migrations_superseded(arena, story);
    StoryParts parts = {0};
    for (size_t i = 0; i < story->count; i++) {
        if (i > 0 && story->count - i >= PLACES_LISTED_MAX) continue;
        StrList notes = {0};
        Str change = what_happens(arena, story, i);
        if (change.len) vec_push(arena, &notes, change);
        if (is_sql && superseded[i]) vec_push(arena, &notes, S("superseded"));
        if (i == 0 && story->count > 1) vec_push(arena, &notes, summary_of(arena, story, is_sql));
        StoryPart part = {story->items[i],
                          .is_heading_only = is_sql ? is_long && superseded[i] : i >= PLACES_SHOWN_MAX};
        if (notes.count) part.note = str_join(arena, &notes, "; ").data;
        vec_push(arena, &parts, part);
    }
    return parts;
}

const char *story_of_errors(const Corpora *corpora, Str name) {
    Str word = expression_last_name(name);
    for (size_t i = 0; word.len && i < corpora->count; i++) {
        Corpus *corpus = corpora->items[i];
        FileIndexes files = corpus_files_with(corpus, clue_word(word));
        for (size_t j = 0; j < files.count; j++) {
            FileIndex file = files.items[j];
            if (corpus_language(corpus, file) || !(corpus_file(corpus, file)->flags & FILE_SYNTAX_ERROR)) continue;
            Buf note = {0};
            buf_add_c(&note, "could not follow the syntax at ");
            add_path(&note, corpus, corpus_path(corpus, file));
            buf_format(&note, ":%u", corpus_outline(corpus, file)->error_line);
            return buf_finish(&note, corpora->arena).data;
        }
    }
    return NULL;
}
