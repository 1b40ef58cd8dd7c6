/* The files of ui/, embedded as they are. scripts/embed-ui writes the table. */
#ifndef FRONT_ASSETS_H
#define FRONT_ASSETS_H

typedef struct {
    const char *path; /* "/index.html" */
    const char *start;
    const char *end;
} Asset;

/* Ends with a zeroed entry. */
extern const Asset ASSETS[];

#endif
