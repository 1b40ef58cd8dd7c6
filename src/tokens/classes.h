/* The classes of characters that tokenizers' patterns tell apart, as of Unicode 16. */
#ifndef TOKENS_CLASSES_H
#define TOKENS_CLASSES_H

#include <stdint.h>

/* A character is in exactly one. */
enum {
    CLASS_UPPER = 1,    /* Lu, Lt */
    CLASS_LOWER = 2,    /* Ll */
    CLASS_CASELESS = 4, /* Lm, Lo */
    CLASS_MARK = 8,     /* M */
    CLASS_NUMBER = 16,  /* N */
    CLASS_NEWLINE = 32, /* CR, LF */
    CLASS_BLANK = 64,   /* any other White_Space */
    CLASS_SYMBOL = 128, /* the rest */
};

enum { CODEPOINT_COUNT = 0x110000, CLASS_PAGE_SIZE = 256, CLASS_PAGE_COUNT = CODEPOINT_COUNT / CLASS_PAGE_SIZE };

/* Equal pages are stored once. The first holds ASCII. */
typedef struct {
    uint8_t page_of[CLASS_PAGE_COUNT];
    uint8_t pages[][CLASS_PAGE_SIZE];
} ClassTable;

extern const ClassTable CHARACTER_CLASSES;

#endif
