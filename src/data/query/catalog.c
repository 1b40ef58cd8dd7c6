#include "data/query/catalog.h"

#include "base/text/path.h"
#include "data/preview/view.h"
#include "data/query/survey.h"
#include "data/stream/sql_name.h"

static Str without_extension(Str path) {
    Str name = path_name(path);
    if (str_equal_caseless(path_extension(name), S("gz"))) name = path_without_extension(name);
    return path_without_extension(name);
}

static bool is_stem_taken(const TableCatalog *catalog, Str stem) {
    for (size_t i = 0; i < catalog->files.count; i++) {
        if (str_equal_caseless(catalog->files.items[i]->stem, stem)) return true;
    }
    return false;
}

static Str stem_for(const TableCatalog *catalog, Str path) {
    Str name = path.len ? without_extension(path) : S("stdin");
    char *letters = arena_bytes(catalog->arena, name.len);
    for (size_t i = 0; i < name.len; i++) {
        bool is_kept = ascii_is_alnum(name.data[i]) || (uint8_t)name.data[i] >= 0x80;
        letters[i] = (char)(is_kept ? name.data[i] : '_');
    }
    Str stem = {letters, name.len};
    for (size_t n = 2; is_stem_taken(catalog, stem); n++)
        stem = str_format(catalog->arena, "%.*s_%zu", (int)name.len, letters, n);
    return stem;
}

bool table_catalog_add_file(TableCatalog *catalog, Str path, Str format, Onlooker onlooker, Error *err) {
    NamedFile *named = ARENA_NEW(catalog->arena, NamedFile, 1);
    named->stem = stem_for(catalog, path);
    vec_push(catalog->arena, &catalog->files, named);
    return data_file_open(catalog->arena, path, format, onlooker, &named->file, err);
}

void table_catalog_close(TableCatalog *catalog) {
    for (size_t i = 0; i < catalog->tables.count; i++) table_forget_run(catalog->tables.items[i]);
    for (size_t i = 0; i < catalog->files.count; i++) data_file_close(&catalog->files.items[i]->file);
}

static void note_choice(Table *table, Str chosen, const StrList *parts) {
    table->chosen_part = chosen;
    for (size_t i = 0; i < parts->count; i++) {
        if (!str_equal(parts->items[i], chosen)) vec_push(table->arena, &table->other_parts, parts->items[i]);
    }
}

static bool starts_with_object(Source *source, bool *is_object, Error *err) {
    JsonRecords records;
    char first = 0;
    bool ok = json_records_open(&records, source, err) && json_stream_look(&records.json, &first);
    json_records_close(&records);
    *is_object = first == '{';
    return ok;
}

/* The same records that a preview describes first. Finding them takes a pass over the file. */
static bool choose_path(Table *table, Error *err) {
    Source *source = &table->source;
    bool is_object = false;
    if (source_is_grid(source) || source->dialect.kind->by_line) return true;
    if (!starts_with_object(source, &is_object, err)) return false;
    if (!is_object) return true;
    Scan scan;
    bool ok = scan_source(source, &scan, err);
    if (ok) {
        View view = view_new(table->arena, &scan, S(""));
        if (view_default_path(&view).len) note_choice(table, view_default_path(&view), &view.table_paths);
    }
    scan_free(&scan);
    return ok && record_path_parse(table->arena, table->chosen_part, &source->path, err);
}

static bool open_table(TableCatalog *catalog, Str name, const DataFile *file, Str part, Table **out, Error *err) {
    Table *table = *out = ARENA_NEW(catalog->arena, Table, 1);
    *table = (Table){
        .arena = catalog->arena, .statement = catalog->statement, .corrections = catalog->corrections, .name = name};
    if (!source_open(file, part, &table->source, err) || (!part.len && !choose_path(table, err))) return false;
    if (!part.len && file->workbook && workbook_sheet_names(file->workbook)->count > 1)
        note_choice(table, table->source.sheet, workbook_sheet_names(file->workbook));
    table->source.header = catalog->corrections->header;
    if (!survey_start(table, err)) return false;
    vec_push(catalog->arena, &catalog->tables, table);
    return true;
}

static bool is_called(const TableCatalog *catalog, const NamedFile *named, Str name) {
    Str path = named->file.path;
    if (catalog->files.count == 1 && str_equal_caseless(name, S("data"))) return true;
    return str_equal_caseless(name, named->stem) || path_ends_with(path, name) ||
           str_equal(name, without_extension(path));
}

static bool refuse_name(const TableCatalog *catalog, Str name, Error *err) {
    Buf known = {0};
    for (size_t i = 0; i < catalog->files.count; i++) {
        const NamedFile *named = catalog->files.items[i];
        const StrList *sheets = named->file.workbook ? workbook_sheet_names(named->file.workbook) : &(StrList){0};
        if (i) buf_add(&known, S(", "));
        sql_add_name(&known, catalog->files.count == 1 ? S("data") : named->stem);
        for (size_t k = 0; k < sheets->count; k++) {
            buf_add(&known, S(", "));
            sql_add_name(&known, sheets->items[k]);
        }
    }
    error_format(err, ERROR_INPUT, "no such table: %.*s. The tables are: %.*s", STR_ARG(name),
                 STR_ARG(buf_str(&known)));
    buf_free(&known);
    return false;
}

static bool open_part(TableCatalog *catalog, Str name, Table **out, Error *err) {
    for (size_t i = 0; i < catalog->files.count; i++) {
        const NamedFile *named = catalog->files.items[i];
        Str prefix = str_format(catalog->arena, "%.*s.", STR_ARG(named->stem));
        bool has_prefix = name.len > prefix.len && str_equal_caseless(str_slice(name, 0, prefix.len), prefix);
        if (has_prefix && data_file_has_parts(&named->file))
            return open_table(catalog, name, &named->file, str_skip(name, prefix.len), out, err);
    }
    /* Many documents have a member called "data", which must not pass for all the files together. */
    for (size_t i = 0; i < catalog->files.count && name.len && !str_equal_caseless(name, S("data")); i++) {
        const DataFile *file = &catalog->files.items[i]->file;
        if (!data_file_has_parts(file)) continue;
        if (open_table(catalog, name, file, name, out, err)) {
            if ((*out)->column_count || (*out)->value.values) return true;
            catalog->tables.count--;
        } else if (err->kind != ERROR_NOT_FOUND && err->kind != ERROR_USAGE) {
            return false;
        }
    }
    return refuse_name(catalog, name, err);
}

bool table_catalog_open(TableCatalog *catalog, Str name, Table **out, Error *err) {
    name = str_copy(catalog->arena, name);
    for (size_t i = 0; i < catalog->files.count; i++) {
        const NamedFile *named = catalog->files.items[i];
        if (!is_called(catalog, named, name)) continue;
        bool takes_part = data_file_has_parts(&named->file) || catalog->files.count == 1;
        return open_table(catalog, name, &named->file, takes_part ? catalog->part : S(""), out, err);
    }
    return open_part(catalog, name, out, err);
}
