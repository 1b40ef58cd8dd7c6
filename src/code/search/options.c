#include "code/search/options.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"

static bool covers(Str given, Str file) {
    bool is_root = !given.len;
    if (is_root) return true;
    /* As in a .gitignore, a glob without a folder matches a name at any depth. */
    bool any_depth = str_find_char(given, '/') == STR_NONE && str_find_char(given, '*') != STR_NONE;
    for (Str path = file; path.len; path = path_parent(path)) {
        if (str_equal(given, path) || glob_matches(given, any_depth ? path_name(path) : path)) return true;
    }
    return false;
}

static bool any_covers(const StrList *given, Str file) {
    for (size_t i = 0; i < given->count; i++) {
        if (covers(given->items[i], file)) return true;
    }
    return false;
}

bool filter_excludes(const PathFilter *filter, Str path) {
    if (filter->included.count && !any_covers(&filter->included, path)) return true;
    return any_covers(&filter->excluded, path);
}

const CorpusOptions *options_for(const RankOptions *options, const Corpus *corpus) {
    static const CorpusOptions NONE;
    return options->by_corpus ? &options->by_corpus[corpus->number] : &NONE;
}
