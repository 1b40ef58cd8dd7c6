/* Spring and JAX-RS, in Java and Kotlin. */
#include "code/web/read/annotations.h"
#include "code/web/read/requests.h"
#include "code/web/read/rules.h"

const Rule WEB_RULES_JAVA[] = {
    {"class_declaration interface_declaration method_declaration", .action = act_web_annotated},
    {"argument_list", .action = act_web_request},
    {0},
};

const Rule WEB_RULES_KOTLIN[] = {
    {"class_declaration function_declaration", .action = act_web_annotated},
    {"value_arguments", .action = act_web_request},
    {0},
};
