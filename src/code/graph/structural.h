/* Types that implement an interface by having its methods: all of Go's, and some of TypeScript's and Python's. */
#ifndef CODE_STRUCTURAL_H
#define CODE_STRUCTURAL_H

#include "code/graph/bind.h"

typedef enum { FITS_NOT, FITS_PERHAPS, FITS } Fit;

/* `holder` is a type, or whatever holds the functions of an object. Only where nothing else would show it, FITS. */
Fit structural_fit(Binder *binder, Node holder, Node interface);

/* Whether `method` is what its type, or one that embeds that, has for the interface's method `wanted`. */
Fit structural_method_fit(Binder *binder, Node method, Node wanted);

#endif
