#include "hosts/edit.h"
#include "os/text_file.h"

__asm__(".pushsection .rodata\n"
        ".hidden SKILL_TEXT\n"
        "SKILL_TEXT: .incbin \"integrations/skill/SKILL.md\"\n"
        ".byte 0\n"
        ".popsection");
extern const char SKILL_TEXT[];

/* The last line of a skill that install wrote. */
#define MARK "<!-- 'winnow install' (skill/1) replaces this file. Delete this line to keep your own changes. -->"

bool edit_skill(Edit *edit, Error *err) {
    Str skill = str_format(edit->arena, "%s\n" MARK "\n", SKILL_TEXT);
    Str old;
    if (!text_file_decode(edit->arena, edit->path, edit->text, &old, err)) return false;
    edit->found = str_trim(old).len > 0;
    if (edit->found && !str_contains(old, S("<!-- 'winnow install' (skill/"))) return true;
    if (edit->remove && !edit->found) return true;
    if (edit->remove || !str_equal(old, skill)) edit->text = edit->remove ? S("") : skill;
    return true;
}
