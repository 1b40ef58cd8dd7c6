/* What a caller may ask of a search, beside its query. */
#ifndef CODE_SEARCH_OPTIONS_H
#define CODE_SEARCH_OPTIONS_H

#include "code/corpus/corpus.h"

/* Files, directories or globs, from a corpus's root. */
typedef struct {
    StrList included; /* if there are any, all other files are excluded */
    StrList excluded;
} PathFilter;

bool filter_excludes(const PathFilter *filter, Str path);

typedef struct {
    PathFilter filter;
    Str from_path; /* the file being worked on, from the root: what it uses ranks higher. Or "". */
} CorpusOptions;

typedef struct {
    size_t limit;
    CorpusOptions *by_corpus; /* or NULL for none */
} RankOptions;

const CorpusOptions *options_for(const RankOptions *options, const Corpus *corpus);

static inline bool options_exclude(const RankOptions *options, const Corpus *corpus, Str path) {
    return filter_excludes(&options_for(options, corpus)->filter, path);
}

#endif
