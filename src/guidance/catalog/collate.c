#include "guidance/catalog/collate.h"

#include <utf8proc.h>

#include "base/text/utf8.h"

/* Unicode's default order for the ASCII characters that come before the digits. */
static const char SIGNS[] = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/* The strongest difference anywhere in the two names decides. */
typedef enum { LETTER, ACCENT, CASE, LEVELS } Level;

enum { DECOMPOSED_MAX = 8 };

/* Takes one character off `rest`, and gives its weight at each level. */
static void take_weights(Str *rest, int32_t *weights) {
    uint32_t c = UTF8_REPLACEMENT;
    size_t len = utf8_decode(*rest, 0, &c);
    *rest = str_skip(*rest, MAX(len, 1));
    int32_t lower = utf8proc_tolower((int32_t)c);
    int32_t parts[DECOMPOSED_MAX] = {lower};
    if (c >= 0x80) utf8proc_decompose_char(lower, parts, DECOMPOSED_MAX, UTF8PROC_DECOMPOSE, NULL);
    const char *sign = c && c < 0x80 ? strchr(SIGNS, (int)c) : NULL;
    weights[LETTER] = sign ? (int32_t)(sign - SIGNS) : parts[0] + (int32_t)sizeof SIGNS;
    weights[ACCENT] = parts[1];
    weights[CASE] = lower != (int32_t)c;
}

int collate(Str a, Str b) {
    int order[LEVELS] = {0};
    while (a.len && b.len && !order[LETTER]) {
        int32_t left[LEVELS];
        int32_t right[LEVELS];
        take_weights(&a, left);
        take_weights(&b, right);
        for (size_t level = 0; level < LEVELS; level++) {
            if (!order[level]) order[level] = COMPARE(left[level], right[level]);
        }
    }
    if (!order[LETTER]) order[LETTER] = COMPARE(a.len, b.len);
    if (order[LETTER]) return order[LETTER];
    return order[ACCENT] ? order[ACCENT] : order[CASE];
}
