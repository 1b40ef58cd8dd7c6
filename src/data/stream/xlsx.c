#include "data/stream/xlsx.h"

#include <stdlib.h>

#include "base/hash/map.h"
#include "base/limits.h"
#include "base/text/path.h"
#include "data/stream/xlsx_sheet.h"

#define WORKBOOK_MEMBER "xl/workbook.xml"
#define RELATIONS_MEMBER "xl/_rels/workbook.xml.rels"

typedef struct {
    Str member;
    bool is_hidden;
    bool is_converted;
    bool is_table;
    Spool csv;
} Sheet;

struct Workbook {
    Arena arena;
    Str name;
    uint64_t stored_size;
    Zip *zip;
    StrList names;
    VEC(Sheet) sheets;
    SheetLookups lookups;

    /* While it is being opened */
    Error *err;
    Map relations; /* of sheets, to positions in `members` */
    StrList members;
    Str strings_member;
    Str styles_member;
    Map formats; /* from a custom format's number to its ShownAs */
    bool is_in_cell_styles;
    RichText rich;
};

static bool check_memory(const Workbook *workbook) {
    return workbook->arena.total + workbook->lookups.strings.len <= LIMIT_SHARED_TEXT_BYTES ||
           error_set(workbook->err, ERROR_LIMIT, "%.*s: its strings and styles take more than the limit of 256 MiB",
                     STR_ARG(workbook->name));
}

static bool open_relation(void *context, Str name, const char **attributes) {
    Workbook *workbook = context;
    Arena *arena = &workbook->arena;
    if (!str_is(name, "Relationship")) return true;
    Str type = path_name(xml_attribute(attributes, "Type"));
    Str member = path_normalize(arena, path_join(arena, S("/xl"), xml_attribute(attributes, "Target")));
    member = str_copy(arena, str_skip(member, 1));
    if (str_is(type, "sharedStrings")) workbook->strings_member = member;
    if (str_is(type, "styles")) workbook->styles_member = member;
    if (str_is(type, "worksheet")) {
        map_add(arena, &workbook->relations, str_copy(arena, xml_attribute(attributes, "Id")), workbook->members.count);
        vec_push(arena, &workbook->members, member);
    }
    return check_memory(workbook);
}

static bool open_in_workbook(void *context, Str name, const char **attributes) {
    Workbook *workbook = context;
    if (str_is(name, "workbookPr"))
        workbook->lookups.counts_from_1904 |= str_among(xml_attribute(attributes, "date1904"), "1 true");
    /* A chart may have a tab too, but no such relation. */
    const MapEntry *relation = map_find(&workbook->relations, xml_attribute(attributes, "id"));
    Str title = xml_attribute(attributes, "name");
    if (!str_is(name, "sheet") || !relation || !title.len) return true;
    Sheet sheet = {workbook->members.items[relation->value],
                   .is_hidden = str_among(xml_attribute(attributes, "state"), "hidden veryHidden"),
                   .csv = spool_for_unpacking(workbook->name, workbook->stored_size)};
    vec_push(&workbook->arena, &workbook->sheets, sheet);
    vec_push(&workbook->arena, &workbook->names, str_copy(&workbook->arena, title));
    return check_memory(workbook);
}

static bool open_style(void *context, Str name, const char **attributes) {
    Workbook *workbook = context;
    Arena *arena = &workbook->arena;
    Str id = xml_attribute(attributes, "numFmtId");
    if (str_is(name, "cellXfs")) workbook->is_in_cell_styles = true;
    if (str_is(name, "numFmt"))
        map_add(arena, &workbook->formats, str_copy(arena, id),
                xlsx_custom_format(xml_attribute(attributes, "formatCode")));
    if (str_is(name, "xf") && workbook->is_in_cell_styles) {
        int64_t number = 0;
        str_to_int(id, &number);
        vec_push(arena, &workbook->lookups.styles,
                 (ShownAs)map_get(&workbook->formats, id, xlsx_builtin_format(number)));
    }
    return check_memory(workbook);
}

static bool close_style(void *context, Str name, Str text) {
    (void)text;
    if (str_is(name, "cellXfs")) ((Workbook *)context)->is_in_cell_styles = false;
    return true;
}

static bool open_string(void *context, Str name, const char **attributes) {
    (void)attributes;
    rich_text_open(&((Workbook *)context)->rich, name);
    return true;
}

static bool close_string(void *context, Str name, Str text) {
    Workbook *workbook = context;
    SheetLookups *lookups = &workbook->lookups;
    rich_text_close(&workbook->rich, name, text, &lookups->strings);
    if (str_equal(name, S("si"))) vec_push(&workbook->arena, &lookups->string_ends, (uint32_t)lookups->strings.len);
    return check_memory(workbook);
}

/* A member with no name is one that the workbook does without. */
static bool read_member(Workbook *workbook, Str member, XmlReader reader) {
    reader.context = workbook;
    return !member.len || zip_read_xml(workbook->zip, member, reader, workbook->err);
}

bool workbook_open(const Spool *spool, uint64_t stored_size, Onlooker onlooker, Workbook **out, Error *err) {
    Workbook *workbook = *out = memory_zeroed(1, sizeof *workbook);
    *workbook = (Workbook){.name = spool->name, .stored_size = stored_size, .err = err};
    return zip_open(spool, spool_for_unpacking(spool->name, stored_size).limit, onlooker, &workbook->zip, err) &&
           read_member(workbook, S(RELATIONS_MEMBER), (XmlReader){.open = open_relation}) &&
           read_member(workbook, S(WORKBOOK_MEMBER), (XmlReader){.open = open_in_workbook}) &&
           read_member(workbook, workbook->styles_member, (XmlReader){open_style, .close = close_style}) &&
           read_member(workbook, workbook->strings_member, (XmlReader){open_string, .close = close_string});
}

void workbook_close(Workbook *workbook) {
    if (!workbook) return;
    for (size_t i = 0; i < workbook->sheets.count; i++) spool_free(&workbook->sheets.items[i].csv);
    zip_close(workbook->zip);
    buf_free(&workbook->lookups.strings);
    arena_free(&workbook->arena);
    free(workbook);
}

const StrList *workbook_sheet_names(const Workbook *workbook) { return &workbook->names; }

static bool is_spelled_like(Str wanted, Str name) {
    for (size_t i = 0; i < name.len && wanted.len == name.len; i++) {
        bool stands_for_mark = wanted.data[i] == '_' && !ascii_is_alnum(name.data[i]);
        if (!stands_for_mark && ascii_lower(wanted.data[i]) != ascii_lower(name.data[i])) return false;
    }
    return wanted.len == name.len;
}

/* The number of sheets, when there is no such sheet. */
static size_t find_sheet(const Workbook *workbook, Str wanted) {
    const StrList *names = &workbook->names;
    for (size_t i = 0; i < names->count; i++) {
        if (str_equal_caseless(wanted, names->items[i])) return i;
    }
    for (size_t i = 0; i < names->count; i++) {
        if (is_spelled_like(wanted, names->items[i])) return i;
    }
    int64_t number;
    bool is_number = str_to_int(wanted, &number) && number > 0 && (uint64_t)number <= names->count;
    return is_number ? (size_t)number - 1 : names->count;
}

static bool convert(Workbook *workbook, Sheet *sheet, Error *err) {
    if (sheet->is_converted) return true;
    return sheet->is_converted =
               sheet_to_csv(workbook->zip, sheet->member, &workbook->lookups, &sheet->csv, &sheet->is_table, err);
}

/* A cover page or a few lines of notes often come first. */
static bool choose_sheet(Workbook *workbook, size_t *index, Error *err) {
    size_t count = workbook->sheets.count;
    *index = count;
    for (size_t i = 0; i < count; i++) {
        Sheet *sheet = &workbook->sheets.items[i];
        if (sheet->is_hidden) continue;
        if (!convert(workbook, sheet, err)) return false;
        if (sheet->is_table || (sheet->csv.size && *index == count)) *index = i;
        if (sheet->is_table) break;
    }
    return *index < count || error_set(err, ERROR_INPUT, "%.*s has no sheet with values", STR_ARG(workbook->name));
}

bool workbook_sheet(Workbook *workbook, Str wanted, Str *name, const Spool **csv, Error *err) {
    size_t index = find_sheet(workbook, wanted);
    if (!wanted.len && !choose_sheet(workbook, &index, err)) return false;
    if (index == workbook->sheets.count) {
        return error_set(err, ERROR_NOT_FOUND, "%.*s has no sheet '%.*s'; it has: %s", STR_ARG(workbook->name),
                         STR_ARG(wanted), str_join(&workbook->arena, &workbook->names, ", ").data);
    }
    Sheet *sheet = &workbook->sheets.items[index];
    *name = workbook->names.items[index];
    *csv = &sheet->csv;
    if (!convert(workbook, sheet, err)) return false;
    return sheet->csv.size ||
           error_set(err, ERROR_INPUT, "%.*s: the sheet '%.*s' is empty", STR_ARG(workbook->name), STR_ARG(*name));
}
