/* Writes JSON into a Buf, placing the commas. The output is always valid UTF-8 with no raw control character.
 *
 * Each call takes the member's key inside an object, and NULL anywhere else:
 *
 *     JsonWriter json = {.out = &buf};
 *     json_open_object(&json, NULL);
 *     json_put_bool(&json, "ok", true);
 *     json_close_object(&json);
 */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/buf.h"

typedef struct {
    Buf *out;
    size_t indent; /* spaces per level; 0 writes one line */
    size_t depth;
    bool has_sibling;
    bool has_key;
} JsonWriter;

void json_open_object(JsonWriter *json, const char *key);
void json_close_object(JsonWriter *json);
void json_open_array(JsonWriter *json, const char *key);
void json_close_array(JsonWriter *json);

/* A key that is not a C string. The next call gives its value, with a NULL key. */
void json_put_key(JsonWriter *json, Str key);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_put_str(JsonWriter *json, const char *key, Str value);
/* NULL is written as null. */
void json_put_c(JsonWriter *json, const char *key, const char *value);
void json_put_strs(JsonWriter *json, const char *key, const StrList *values);
void json_put_int(JsonWriter *json, const char *key, int64_t value);
void json_put_size(JsonWriter *json, const char *key, size_t value);
/* The shortest text that reads back as `value`, always with a fraction or exponent; null when not finite. */
void json_put_real(JsonWriter *json, const char *key, double value);
void json_put_bool(JsonWriter *json, const char *key, bool value);
void json_put_null(JsonWriter *json, const char *key);
/* Text that is JSON already. */
void json_put_source(JsonWriter *json, const char *key, Str source);

/* Appends one quoted string, outside any writer. */
void json_add_quoted(Buf *out, Str text);

#endif
