/* What web frameworks mean by a language's syntax: a table of rules for each language, which runs after the language's
 * own action on the same node. The rules define route symbols, and add the facts of parse/web_fact.h. */
#ifndef CODE_WEB_RULES_H
#define CODE_WEB_RULES_H

#include "code/parse/language.h"

extern const Rule WEB_RULES_CSHARP[];
extern const Rule WEB_RULES_GO[];
extern const Rule WEB_RULES_JAVA[];
extern const Rule WEB_RULES_JAVASCRIPT[];
extern const Rule WEB_RULES_KOTLIN[];
extern const Rule WEB_RULES_PHP[];
extern const Rule WEB_RULES_PYTHON[];
extern const Rule WEB_RULES_RUBY[];
extern const Rule WEB_RULES_RUST[];

#endif
