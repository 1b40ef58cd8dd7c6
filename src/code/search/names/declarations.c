#include "code/search/names/declarations.h"

#include "code/search/priors.h"
#include "terms/words.h"

enum { FILES_READ_MAX = 300, WORDS_BEFORE_MAX = 6 };

static const char DECLARING[] = "class struct trait interface enum union type fn func fun function def model message "
                                "service rpc input table view";
static const char MODIFIERS[] =
    "pub crate super export default public private protected internal static final abstract "
    "sealed async unsafe const extern declare create or replace if not exists";

static size_t indent_of(Str line) { return (size_t)(str_trim(line).data - line.data); }

static bool declares(Arena *arena, Str line, Str name) {
    Str rest = str_trim(line);
    if (!rest.len || !ascii_is_alpha(rest.data[0])) return false;
    bool has_keyword = false;
    Str word;
    for (size_t i = 0; i <= WORDS_BEFORE_MAX && words_next_identifier(&rest, &word); i++) {
        if (has_keyword && str_equal(word, name)) return true;
        Str lower = str_lower(arena, word);
        if (!str_among(lower, DECLARING) && !str_among(lower, MODIFIERS)) return false;
        has_keyword |= str_among(lower, DECLARING);
    }
    return false;
}

uint32_t declarations_block_end(const Source *source, uint32_t first) {
    size_t indent = indent_of(source->lines[first]);
    uint32_t last = first;
    for (uint32_t line = first + 1; line <= source->line_count; line++) {
        Str words = str_trim(source->lines[line]);
        if (!words.len) continue;
        size_t own = indent_of(source->lines[line]);
        bool is_frame = own == indent && (strchr("{}()", words.data[0]) || str_among(words, "where end"));
        if (own <= indent && !is_frame) break;
        last = line;
    }
    return last;
}

static void add_declarations(Node file, Str name, Declarations *found) {
    Arena *arena = file.corpus->arena;
    const Source *source = node_source(file);
    const Outline *outline = node_outline(file);
    for (uint32_t line = 1; source->text.len && line <= source->line_count; line++) {
        if (!str_contains(source->lines[line], name) || !declares(arena, source->lines[line], name)) continue;
        const Symbol *holder = &outline->symbols.items[outline_symbol_at(outline, line)];
        /* One that an outline has is no news, and one in a function is the function's own. */
        if (str_equal(holder->name, name) || symbol_is_callable(holder->kind)) continue;
        vec_push(arena, found, (Declaration){file, line, declarations_block_end(source, line)});
    }
}

Declarations declarations_in_text(const Corpora *corpora, Str name, Node within) {
    Declarations found = {0};
    size_t read = 0;
    for (size_t number = 0; number < corpora->count; number++) {
        Corpus *corpus = corpora->items[number];
        FileIndexes files = corpus_files_with(corpus, clue_word(name));
        for (size_t i = 0; i < files.count && read < FILES_READ_MAX; i++) {
            Node file = {corpus, files.items[i], 0};
            if (node_exists(within) && !node_shares_file(file, within)) continue;
            Role role = role_of_path(corpus, node_path(file));
            if (role != ROLE_SOURCE && role != ROLE_CONFIG) continue;
            bool has_entries = corpus_symbol_count(corpus, file.file) < node_outline(file)->symbols.count;
            if (has_entries && !node_outline(file)->error_line) continue;
            add_declarations(file, name, &found);
            read++;
        }
    }
    return found;
}
