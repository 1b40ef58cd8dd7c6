#include "guidance/bench/selectors/agents/project.h"

#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "os/fs.h"

void project_add(Arena *arena, Project *project, Str path, Str text) {
    vec_push(arena, project, (ProjectFile){.path = path, .text = text});
}

void project_add_link(Arena *arena, Project *project, Str path, Str target) {
    vec_push(arena, project, (ProjectFile){.path = path, .text = target, .is_link = true});
}

/* A JSON string is a YAML one. Some readers end the frontmatter at three dashes even inside a line. */
static void add_value(Buf *out, Str value) {
    Buf quoted = {0};
    json_add_quoted(&quoted, value);
    Str rest = buf_str(&quoted);
    for (size_t at; (at = str_find(rest, S("---"))) != STR_NONE; rest = str_skip(rest, at + strlen("---"))) {
        buf_add(out, str_slice(rest, 0, at));
        buf_add_c(out, "--\\u002d");
    }
    buf_add(out, rest);
    buf_free(&quoted);
}

void project_add_item(Arena *arena, Project *project, Str path, const ProjectField *fields, size_t count) {
    Buf text = {0};
    buf_add_c(&text, "---\n");
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].value.len) continue;
        buf_format(&text, "%s: ", fields[i].key);
        add_value(&text, fields[i].value);
        buf_add_char(&text, '\n');
    }
    buf_add_c(&text, "---\nStop here, and reply with the one word: loaded.\n");
    project_add(arena, project, path, buf_finish(&text, arena));
}

static bool write_file(Arena *arena, const ProjectFile *file, Str folder, Error *err) {
    Str path = path_join(arena, folder, file->path);
    if (!fs_make_directories(path_parent(path), err)) return false;
    if (file->is_link) return fs_make_link(file->text, path) || error_system(err, "create", path);
    return fs_write_atomic(path, file->text, FS_PRIVATE, err);
}

/* What is written there would land among the user's own files. */
static bool check_outside_links(const Project *project, Error *err) {
    for (size_t i = 0; i < project->count; i++) {
        const ProjectFile *link = &project->items[i];
        for (size_t j = 0; link->is_link && j < project->count; j++) {
            if (i != j && path_is_within(project->items[j].path, link->path))
                return error_set(err, ERROR_USAGE, "the host cannot be started from inside %.*s", STR_ARG(link->text));
        }
    }
    return true;
}

bool project_write(const Project *project, Str folder, Error *err) {
    if (!check_outside_links(project, err)) return false;
    Arena scratch = {0};
    const ProjectFile head = {.path = S(".git/HEAD"), .text = S("ref: refs/heads/main\n")};
    bool ok = write_file(&scratch, &head, folder, err) &&
              fs_make_directories(path_join(&scratch, folder, S(".git/objects")), err) &&
              fs_make_directories(path_join(&scratch, folder, S(".git/refs")), err);
    for (size_t i = 0; ok && i < project->count; i++) ok = write_file(&scratch, &project->items[i], folder, err);
    arena_free(&scratch);
    return ok;
}
