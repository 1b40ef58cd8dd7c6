#include "data/stream/source.h"

#include "data/stream/stream.h"
#include "data/stream/yaml_json.h"

enum { COPY_STEP = 256 << 10 };

#define OFFICE_CONTAINER S("\xD0\xCF\x11\xE0")

static bool refuse_unknown(const DataFile *file, Str start, Error *err) {
    if (str_starts(start, OFFICE_CONTAINER)) {
        return error_set(err, ERROR_INPUT, "%.*s is an .xls file or has a password: save it as .xlsx, with none",
                         STR_ARG(file->name));
    }
    if (!start.len) return error_set(err, ERROR_INPUT, "%.*s is empty", STR_ARG(file->name));
    return error_set(err, ERROR_INPUT, "%.*s is not data in a known format; if it is, give the format: " FORMAT_NAMES,
                     STR_ARG(file->name));
}

static bool detect_in_text(DataFile *file, Str chosen, Error *err) {
    Stream stream;
    bool ok = stream_open(&stream, file->input, err);
    if (ok) file->format = format_detect(chosen, file->path, stream.text, stream.ended);
    stream_close(&stream);
    return ok;
}

static bool read_start(const DataFile *file, Buf *start, Error *err) {
    Input input = file->input;
    start->len = 0;
    bool ok = input_read(&input, FORMAT_START_BYTES, start, err);
    input_close(&input);
    return ok;
}

static bool detect(DataFile *file, Str chosen, Buf *start, Error *err) {
    if (!read_start(file, start, err)) return false;
    file->was_gzip = file->input.is_gzip = format_is_gzip(buf_str(start));
    if (file->was_gzip && !read_start(file, start, err)) return false;
    Str bytes = buf_str(start);
    if (str_starts(bytes, OFFICE_CONTAINER)) return refuse_unknown(file, bytes, err);
    file->format = format_detect(chosen, file->path, bytes, bytes.len < FORMAT_START_BYTES);
    if (file->format != FORMAT_XLSX && !detect_in_text(file, chosen, err)) return false;
    return file->format != FORMAT_UNKNOWN || refuse_unknown(file, bytes, err);
}

static bool copy_all(Input input, Spool *out, Error *err) {
    Buf block = {0};
    bool ok;
    do {
        block.len = 0;
        ok = input_read(&input, COPY_STEP, &block, err) && spool_add(out, buf_str(&block), err);
    } while (ok && block.len);
    buf_free(&block);
    input_close(&input);
    return ok;
}

static void replace_spool(DataFile *file, Spool unpacked) {
    spool_free(&file->spool);
    file->spool = unpacked;
    file->input.is_gzip = false;
}

static bool convert_yaml(DataFile *file, Error *err) {
    Spool json = spool_for_unpacking(file->name, file->size);
    size_t documents = 0;
    bool ok = yaml_to_json(file->input, &json, &documents, err);
    replace_spool(file, json);
    file->layout = documents == 1 ? FORMAT_JSON : FORMAT_JSON_LINES;
    return ok;
}

static bool open_workbook(DataFile *file, Error *err) {
    /* A zip is read from its end, which gzip does not allow. */
    if (file->was_gzip) {
        Spool inflated = spool_for_unpacking(file->name, file->size);
        bool ok = copy_all(file->input, &inflated, err);
        replace_spool(file, inflated);
        if (!ok) return false;
    }
    file->layout = FORMAT_CSV;
    return workbook_open(&file->spool, file->size, file->input.onlooker, &file->workbook, err);
}

bool data_file_open(Arena *arena, Str path, Str chosen, Onlooker onlooker, DataFile *file, Error *err) {
    *file = (DataFile){.arena = arena, .path = path, .input = {.spool = &file->spool, .onlooker = onlooker}};
    if (path.len ? !spool_open(&file->spool, path, err) : !spool_standard_input(&file->spool, err)) return false;
    file->name = file->spool.name;
    file->size = file->spool.size;
    Buf start = {0};
    bool ok = detect(file, chosen, &start, err);
    buf_free(&start);
    if (!ok) return false;
    file->layout = file->format;
    if (file->format == FORMAT_YAML) return convert_yaml(file, err);
    return file->format != FORMAT_XLSX || open_workbook(file, err);
}

void data_file_close(DataFile *file) {
    workbook_close(file->workbook);
    spool_free(&file->spool);
}

bool source_open(const DataFile *file, Str part, Source *out, Error *err) {
    *out = (Source){.file = file, .input = file->input, .dialect = {.kind = format_kind(file->layout)}};
    if (file->workbook) return workbook_sheet(file->workbook, part, &out->sheet, &out->input.spool, err);
    if (part.len && !data_file_has_parts(file))
        return error_set(err, ERROR_USAGE, "%.*s is one table, so it takes no path", STR_ARG(file->name));
    return record_path_parse(file->arena, part, &out->path, err);
}
