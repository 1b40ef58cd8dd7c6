/* A column of a file, and the values that it gives. */
#ifndef DATA_QUERY_COLUMN_H
#define DATA_QUERY_COLUMN_H

#include "base/buf.h"
#include "base/hash/map.h"
#include "base/json/json.h"
#include "data/stream/cells.h"

typedef enum { DATUM_NULL, DATUM_BOOLEAN, DATUM_INTEGER, DATUM_REAL, DATUM_TEXT, DATUM_JSON } DatumType;

/* One value. SQL sees a boolean as an integer, and an array or an object as text. */
typedef struct {
    DatumType type;
    int64_t integer;
    double real;
    Str text; /* for a real, its spelling in the file, if that is known */
} Datum;

typedef enum {
    COLUMN_UNKNOWN, /* no value has been seen */
    COLUMN_BOOLEAN,
    COLUMN_INTEGER,
    COLUMN_REAL, /* its whole numbers are reals too, so that 3 / 2 is not 1 in some rows only */
    COLUMN_TEXT,
    COLUMN_MIXED, /* JSON of several types, each of which stays as it is */
} ColumnType;

/* The types of JSON, as bits. */
typedef enum {
    SEEN_BOOLEAN = 1,
    SEEN_WHOLE = 2,
    SEEN_FRACTION = 4,
    SEEN_STRING = 8,
    SEEN_ARRAY = 16,
    SEEN_OBJECT = 32,
} Seen;

typedef enum {
    FROM_CELL,   /* of a row, at `position` */
    FROM_MEMBER, /* of the object that `parent` is, or of the record */
    FROM_RECORD, /* that is no object */
    FROM_KEY,    /* under which the record stands */
} ColumnPlace;

typedef struct Column Column;

/* What a run has taken from a column: for giving values their form back, and for notes. */
typedef struct {
    unsigned types;        /* a bit for each DatumType */
    bool has_odd_spelling; /* a real is not written as it would be printed */
    bool has_huge_integer;
    Str not_available;       /* the first NA that became null among numbers */
    Str stray_text;          /* the first other text among them */
    Str grouped;             /* the first number that has marks between its thousands, or may have */
    bool has_plain_fraction; /* which shows that a point is no such mark */
    bool has_lost_forms;     /* two of its forms were one value to SQL, and the result could not be told which it has */
    Datum last;              /* number or boolean, for a column of the result */
    Buf last_spelling;
} Given;

struct Column {
    ColumnPlace place;
    size_t position;
    Column *parent;
    Str key;
    Str path; /* its keys, joined by dots */

    /* What surveys have found */
    Census census;
    unsigned seen;
    size_t values;
    size_t objects;
    VEC(Column *) members;
    Map member_numbers;
    bool has_more_members; /* than are followed */
    size_t texts_tried;
    size_t texts_of_figures; /* such as $5 or 31/01/2024, whose order as text misleads */
    Str figures_example;

    /* As it is declared to SQLite */
    Str name; /* `path`, unless that is empty or taken */
    ColumnType type;
    bool is_kept_as_text; /* at the user's word */
    bool is_hidden;       /* from a * */
    bool is_used;
    bool is_selected; /* as it stands */
    Given given;
};

/* Its type, by what surveys have found. */
ColumnType column_found_type(const Column *column);
/* The type that SQLite is told, which decides how a value of another type compares with it. */
const char *column_affinity(const Column *column);

/* The Seen bit of a value; 0 for null. */
unsigned seen_in_json(const Json *value);
ColumnType type_of_seen(unsigned seen);

static inline bool column_gave(const Column *column, DatumType type) { return column->given.types >> type & 1; }

#endif
