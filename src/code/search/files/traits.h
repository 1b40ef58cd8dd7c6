/* What a file is: from its content, from .gitattributes, and from each ecosystem's ways of naming things. */
#ifndef CODE_SEARCH_TRAITS_H
#define CODE_SEARCH_TRAITS_H

#include "code/corpus/corpus.h"

typedef enum {
    TRAIT_CODE = 1 << 0, /* in a language that is parsed */
    TRAIT_TEST = 1 << 1,
    TRAIT_EXAMPLE = 1 << 2,   /* also a benchmark, or whatever else lies among the documentation */
    TRAIT_DOCUMENT = 1 << 3,  /* prose */
    TRAIT_PAPERWORK = 1 << 4, /* about the project and not the product: a changelog, a licence, an issue template */
    TRAIT_DATA = 1 << 5,      /* also a translation or a lock file */
    TRAIT_VENDORED = 1 << 6,
    TRAIT_GENERATED = 1 << 7,
    TRAIT_TYPE_STUB = 1 << 8,
    TRAIT_HEADER = 1 << 9,
    TRAIT_LEGACY = 1 << 10,
    TRAIT_TOOLING = 1 << 11, /* a maintainer's script, or settings in a hidden folder */
} Trait;

typedef unsigned Traits;

/* For any path from the root, indexed or not. */
Traits traits_of_path(Corpus *corpus, Str path);
/* The same, and remembered. */
Traits traits_of_file(Corpus *corpus, FileIndex file);

/* The name of what a test file tests: "parser" for test_parser.py or ParserTest.java. */
Str traits_tested_title(Str path);

#endif
