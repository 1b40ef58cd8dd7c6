/* The files that import a file. */
#ifndef CODE_IMPORTERS_H
#define CODE_IMPORTERS_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

/* What the last part of an import of the file may be. */
StrList importers_titles(Binder *binder, Node file);

/* Appends one edge for each. It reads at most `file_limit` files. */
void importers_add(Binder *binder, Node file, size_t file_limit, Edges *edges);

#endif
