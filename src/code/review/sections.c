#include "code/review/sections.h"

#include "base/hash/map.h"

/* A heading says where code is, so it needs less round it than other text. A gap of GAP_FILLED_MAX lines costs about as
 * much as its mark. */
enum { CONTEXT_IN_DEFINITION = 1, CONTEXT_ELSEWHERE = 2, GAP_FILLED_MAX = 1 };

/* The definition that a line is shown under: a symbol of the new version, or of the old one if it is gone. */
typedef struct {
    uint32_t symbol;
    bool is_gone;
} Owner;

/* A line of either version, in the order of a unified diff. */
typedef struct {
    Row row;
    uint32_t old_line;
    Owner owner;
} LineStep;

typedef struct {
    const Version *version;
    const uint32_t *owners; /* by line; NULL when it has no outline */
    uint32_t *kept_before;  /* by line: how many unchanged lines with text there are above it */
} Side;

typedef struct {
    Arena *scratch;
    Side before;
    Side after;
    uint32_t *new_line_of;   /* by old line, for those that are kept */
    Map new_symbols;         /* by label */
    uint32_t *last_added_in; /* by new symbol: its last added line in the blocks so far */
    VEC(LineStep) steps;
    IntMap owners; /* numbers those that have a section */
    VEC(size_t) section_of;
} Builder;

Str sections_label(Arena *arena, const Outline *outline, uint32_t symbol) {
    if (!symbol) return S("");
    const Symbol *own = &outline->symbols.items[symbol];
    Str outer = own->owner.len ? expression_last_name(own->owner) : S("");
    if (!outer.len && own->kind != SYMBOL_ROUTE) outer = sections_label(arena, outline, own->parent);
    if (!outer.len) return own->name;
    const char *joiner = own->kind == SYMBOL_TEST ? " > " : ".";
    return str_format(arena, "%.*s%s%.*s", STR_ARG(outer), joiner, STR_ARG(own->name));
}

static bool is_blank(Str line) { return !str_trim(line).len; }
static bool same_owner(Owner a, Owner b) { return a.symbol == b.symbol && a.is_gone == b.is_gone; }
static const Symbol *symbol_at(const Side *side, uint32_t symbol) {
    return &side->version->outline.symbols.items[symbol];
}

static Side side_of(Arena *scratch, const Version *version) {
    const DiffLines *lines = &version->lines;
    const Outline *outline = &version->outline;
    Side side = {.version = version, .kept_before = ARENA_NEW(scratch, uint32_t, lines->count + 2)};
    if (outline->symbols.count && outline->symbols.items[0].end_line == lines->count)
        side.owners = outline_line_owners(scratch, outline);
    for (uint32_t line = 1; line <= lines->count; line++)
        side.kept_before[line + 1] =
            side.kept_before[line] + (!lines->is_changed[line] && !is_blank(lines->text[line]));
    return side;
}

static bool is_wholly_changed(const Side *side, uint32_t symbol) {
    const Symbol *own = symbol_at(side, symbol);
    return side->kept_before[own->end_line + 1] == side->kept_before[own->start_line];
}

/* What came or went with its parent, or inside a function, needs no heading of its own. */
static uint32_t heading_for(const Side *side, uint32_t symbol) {
    while (symbol) {
        const Symbol *own = symbol_at(side, symbol);
        bool in_function = symbol_is_callable(symbol_at(side, own->parent)->kind);
        bool is_part =
            own->parent && is_wholly_changed(side, symbol) && (in_function || is_wholly_changed(side, own->parent));
        if (!is_part && own->kind != SYMBOL_WINDOW) break;
        symbol = own->parent;
    }
    return symbol;
}

static uint32_t heading_of_line(const Side *side, uint32_t line) {
    return side->owners ? heading_for(side, side->owners[line]) : 0;
}

/* Removed lines, and the added ones that take their place. Each range stops before its end. */
typedef struct {
    uint32_t old_first;
    uint32_t old_end;
    uint32_t new_first;
    uint32_t new_end;
} Block;

static Owner owner_of_removed(const Builder *builder, uint32_t old, Block block) {
    const Side *after = &builder->after;
    if (!after->version->exists) return (Owner){old, true};
    if (!old || !after->owners) return (Owner){0, false};
    Str label = sections_label(builder->scratch, &builder->before.version->outline, old);
    uint32_t namesake = (uint32_t)map_get(&builder->new_symbols, label, 0);
    const Symbol *now = symbol_at(after, namesake);
    if (namesake && now->first_line <= block.new_end && now->end_line + 1 >= block.new_first)
        return (Owner){heading_for(after, namesake), false};
    if (is_wholly_changed(&builder->before, old)) return (Owner){old, true};
    /* It was renamed, or has overloads: it is now whatever holds the lines that it kept. */
    const DiffLines *lines = &builder->before.version->lines;
    uint32_t line = symbol_at(&builder->before, old)->start_line;
    while (lines->is_changed[line] || is_blank(lines->text[line])) line++;
    bool only_its_end_is_kept = line == symbol_at(&builder->before, old)->end_line;
    if (only_its_end_is_kept && !namesake && block.new_first == block.new_end) return (Owner){old, true};
    return (Owner){heading_of_line(after, builder->new_line_of[line]), false};
}

/* A blank line between definitions goes with the one above it, or at the start with the one below. */
static void adopt_blank_lines(LineStep *steps, size_t count) {
    size_t first = 0;
    while (first < count && is_blank(steps[first].row.text)) first++;
    for (size_t i = 0; first < count && i < count; i++) {
        if (is_blank(steps[i].row.text)) steps[i].owner = steps[i < first ? first : i - 1].owner;
    }
}

static LineStep *removed_steps(const Builder *builder, Block block) {
    size_t count = block.old_end - block.old_first;
    LineStep *steps = ARENA_NEW(builder->scratch, LineStep, count);
    uint32_t last_symbol = UINT32_MAX;
    Owner owner = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t line = block.old_first + i;
        uint32_t symbol = heading_of_line(&builder->before, line);
        if (symbol != last_symbol) owner = owner_of_removed(builder, symbol, block);
        last_symbol = symbol;
        steps[i] = (LineStep){{.kind = ROW_REMOVED, .text = builder->before.version->lines.text[line]}, line, owner};
    }
    adopt_blank_lines(steps, count);
    return steps;
}

static LineStep new_step(const Builder *builder, RowKind kind, uint32_t line) {
    return (LineStep){.row = {.kind = kind, .text = builder->after.version->lines.text[line], .line = line},
                      .owner.symbol = heading_of_line(&builder->after, line)};
}

/* Where a block spans several definitions, each has its removed lines just before its added ones. */
static void add_block(Builder *builder, Block block) {
    size_t added_count = block.new_end - block.new_first;
    const LineStep *removed = removed_steps(builder, block);
    LineStep *added = ARENA_NEW(builder->scratch, LineStep, added_count);
    for (uint32_t i = 0; i < added_count; i++) added[i] = new_step(builder, ROW_ADDED, block.new_first + i);
    adopt_blank_lines(added, added_count);
    for (uint32_t i = 0; i < added_count; i++) builder->last_added_in[added[i].owner.symbol] = block.new_first + i;
    uint32_t next = 0;
    for (uint32_t i = 0; i < block.old_end - block.old_first; i++) {
        LineStep step = removed[i];
        bool has_added = !step.owner.is_gone && builder->last_added_in[step.owner.symbol] >= block.new_first + next;
        bool starts_owner = !i || !same_owner(step.owner, removed[i - 1].owner);
        /* The lines that replace the last definition's come first. */
        while (starts_owner && next < added_count && !same_owner(added[next].owner, step.owner)) {
            if (!has_added && !(i && same_owner(added[next].owner, removed[i - 1].owner))) break;
            vec_push(builder->scratch, &builder->steps, added[next]);
            next++;
        }
        step.row.line = block.new_first + next;
        vec_push(builder->scratch, &builder->steps, step);
    }
    for (; next < added_count; next++) vec_push(builder->scratch, &builder->steps, added[next]);
}

static void map_old_lines(Builder *builder) {
    const DiffLines *before = &builder->before.version->lines;
    const DiffLines *after = &builder->after.version->lines;
    builder->new_line_of = ARENA_NEW(builder->scratch, uint32_t, before->count + 1);
    for (uint32_t old = 1, now = 1; old <= before->count; old++) {
        if (before->is_changed[old]) continue;
        while (after->is_changed[now]) now++;
        builder->new_line_of[old] = now++;
    }
}

static void list_steps(Builder *builder) {
    const DiffLines *before = &builder->before.version->lines;
    const DiffLines *after = &builder->after.version->lines;
    for (uint32_t old = 1, now = 1; old <= before->count || now <= after->count;) {
        Block block = {old, old, now, now};
        while (before->is_changed[block.old_end]) block.old_end++;
        while (after->is_changed[block.new_end]) block.new_end++;
        if (block.old_end > old || block.new_end > now) add_block(builder, block);
        if (block.new_end <= after->count)
            vec_push(builder->scratch, &builder->steps, new_step(builder, ROW_KEPT, block.new_end));
        old = block.old_end + 1;
        now = block.new_end + 1;
    }
}

/* How many steps next to `at`, going by `direction`, are worth showing with it. */
static size_t count_context(const Builder *builder, size_t at, int direction) {
    const LineStep *steps = builder->steps.items;
    size_t most = builder->after.owners ? CONTEXT_IN_DEFINITION : CONTEXT_ELSEWHERE;
    size_t count = 0;
    for (size_t next = at + (size_t)direction; count < most && next < builder->steps.count; next += (size_t)direction) {
        const LineStep *step = &steps[next];
        if (step->row.kind != ROW_KEPT || is_blank(step->row.text) || !same_owner(step->owner, steps[at].owner)) break;
        count++;
    }
    return count;
}

static Section open_section(const Builder *builder, const LineStep *step) {
    const Side *side = step->owner.is_gone ? &builder->before : &builder->after;
    Section section = {.version = side->version, .symbol = step->owner.symbol, .start_line = UINT32_MAX};
    if (section.symbol) {
        section.start_line = symbol_at(side, section.symbol)->start_line;
        section.end_line = symbol_at(side, section.symbol)->end_line;
    }
    return section;
}

static void add_row(Arena *arena, Section *section, const LineStep *step, bool after_gap) {
    Row row = step->row;
    row.after_gap = after_gap;
    vec_push(arena, &section->rows, row);
    section->added += row.kind == ROW_ADDED;
    section->removed += row.kind == ROW_REMOVED;
    if (section->symbol) return;
    uint32_t line = step->owner.is_gone ? step->old_line : row.line;
    line = MAX(MIN(line, section->version->lines.count), 1);
    section->start_line = MIN(section->start_line, line);
    section->end_line = MAX(section->end_line, line);
}

/* Its own lines say all that a heading would. */
static bool names_itself(const Builder *builder, const Section *section) {
    if (section->version == builder->before.version) return true;
    if (section->added < section->rows.count) return false;
    return !section->symbol || is_wholly_changed(&builder->after, section->symbol);
}

/* A definition has one section, even where its lines are mixed with another's. */
static Section *section_for(Arena *arena, Builder *builder, ChangedFile *file, const LineStep *step) {
    Owner owner = step->owner;
    if (owner.symbol) {
        size_t number = int_map_number(builder->scratch, &builder->owners, (uint64_t)owner.symbol << 1 | owner.is_gone);
        if (number < builder->section_of.count) return &file->sections.items[builder->section_of.items[number]];
        vec_push(builder->scratch, &builder->section_of, file->sections.count);
    }
    vec_push(arena, &file->sections, open_section(builder, step));
    return vec_last(&file->sections);
}

static void cut_sections(Arena *arena, Builder *builder, ChangedFile *file) {
    const LineStep *steps = builder->steps.items;
    size_t shown_to = 0; /* the first step that is in no section */
    Section *section = NULL;
    Owner owner = {0};
    for (size_t at = 0; at < builder->steps.count; at++) {
        if (steps[at].row.kind == ROW_KEPT) continue;
        size_t from = MAX(at - count_context(builder, at, -1), shown_to);
        size_t to = at + 1 + count_context(builder, at, 1);
        bool after_gap;
        if (section && same_owner(owner, steps[at].owner)) {
            if (from - shown_to <= GAP_FILLED_MAX) from = shown_to;
            after_gap = from > shown_to;
        } else {
            bool follows_last = section && section == vec_last(&file->sections) && from == shown_to;
            section = section_for(arena, builder, file, &steps[at]);
            after_gap = section->rows.count > 0;
            if (!after_gap) section->continues = follows_last;
            if (after_gap && section != vec_last(&file->sections)) section[1].continues = false;
        }
        for (size_t i = from; i < to; i++) add_row(arena, section, &steps[i], after_gap && i == from);
        owner = steps[at].owner;
        shown_to = to;
    }
}

static void check_stretches(const Builder *builder, ChangedFile *file) {
    for (size_t i = 1; i < file->sections.count; i++) {
        Section *section = &file->sections.items[i];
        const Section *previous = section - 1;
        section->continues &=
            previous->version == section->version && names_itself(builder, previous) && names_itself(builder, section);
    }
}

void sections_build(Arena *arena, ChangedFile *file) {
    Arena scratch = {0};
    const Outline *outline = &file->after.outline;
    Builder builder = {&scratch, side_of(&scratch, &file->before), .after = side_of(&scratch, &file->after)};
    builder.last_added_in = ARENA_NEW(&scratch, uint32_t, outline->symbols.count + 1);
    for (uint32_t i = 1; i < outline->symbols.count; i++)
        map_add(&scratch, &builder.new_symbols, sections_label(&scratch, outline, i), i);
    map_old_lines(&builder);
    list_steps(&builder);
    cut_sections(arena, &builder, file);
    check_stretches(&builder, file);
    arena_free(&scratch);
}
