/* Routes that are annotations on classes and their methods: Spring, JAX-RS, ASP.NET, NestJS and Symfony. */
#ifndef CODE_WEB_ANNOTATIONS_H
#define CODE_WEB_ANNOTATIONS_H

#include "code/parse/extractor.h"

/* The rule for a class or a method that the language has just defined. */
Action act_web_annotated;
/* The rule for a decorator, which some grammars put before the definition and not in it. */
Action act_web_decorator;

#endif
