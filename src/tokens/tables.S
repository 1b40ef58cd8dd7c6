/* The generated tables, placed in read-only data: the system reads only the pages that a count touches. */

.macro table name, file
    .section .rodata
    .balign 64
    .globl \name
    .hidden \name
\name:
    .incbin "\file"
.endm

table VOCABULARY_O200K, o200k_base.vocabulary
table VOCABULARY_CL100K, cl100k_base.vocabulary
table CHARACTER_CLASSES, unicode.classes

.section .note.GNU-stack, "", %progbits
