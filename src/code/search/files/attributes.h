/* What a repository's .gitattributes files say of its files, in the attributes that GitHub's Linguist reads. */
#ifndef CODE_SEARCH_ATTRIBUTES_H
#define CODE_SEARCH_ATTRIBUTES_H

#include "code/corpus/corpus.h"

typedef enum { ATTRIBUTE_GENERATED, ATTRIBUTE_VENDORED, ATTRIBUTE_DOCUMENTATION, ATTRIBUTES } Attribute;

/* `otherwise` unless a rule sets or clears the attribute for `path`. */
bool attribute_of(Corpus *corpus, Str path, Attribute attribute, bool otherwise);

#endif
