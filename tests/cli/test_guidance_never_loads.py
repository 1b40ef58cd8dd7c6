"""Why a skill or a rule never reaches the model. test_guidance_real_hosts.py holds these causes to the real hosts."""

import pytest
from guidance_support import make_skills, skill, write

ROSES = skill("roses", "Plans how hard to prune rose bushes")
BEANS = {"beans": "Works out sowing dates for runner beans"}


def left_out(winnow, *flags):
    return {p["file"]: p["message"] for p in winnow.json("catalog", *flags)["problems"] if p["leftOut"]}


def findings(winnow, *flags):
    return [(f["check"], f["id"]) for f in winnow.json("catalog", *flags)["findings"]]


@pytest.mark.parametrize(
    ("file", "text", "mend"),
    [
        (".claude/skills/roses.md", ROSES, "move it to roses/SKILL.md"),
        (".agents/skills/roses.md", "No frontmatter.", "move it to roses/SKILL.md"),
        ("skills/roses.md", ROSES, "move it to roses/SKILL.md"),
        (".claude/skills/roses.skill", "PK", "unpack it to roses/SKILL.md"),
        (".claude/skills/roses/SKILLS.md", "No frontmatter.", "has no SKILL.md"),
        (".claude/skills/roses/SKILL.md.txt", ROSES, "has no SKILL.md"),
        (".claude/skills/roses/README.md", ROSES, "has no SKILL.md"),
        (".cursor/rules/garden/roses.md", ROSES, "rename it to roses.mdc"),
        (".github/instructions/roses.md", "Prune.", "rename it to roses.instructions.md"),
    ],
)
def test_a_file_that_no_host_reads_is_named_with_its_mend(winnow, file, text, mend):
    write(winnow.cwd, {file: text})
    assert mend in winnow.error("catalog") and mend in winnow.error("catalog", "--package", file)
    make_skills(winnow, BEANS)
    assert list(left_out(winnow)) == [file] and mend in left_out(winnow)[file]
    assert mend in winnow.error("bench", "Prune", "--expect", "roses", status=2)
    winnow.run("catalog", "--strict", status=3)


def test_the_files_that_people_keep_beside_guidance_are_no_problem(winnow):
    make_skills(winnow, BEANS)
    notes = [".claude/skills/README.md", ".claude/skills/asks.md", ".claude/skills/shared/tone.md", "skills/plan.md"]
    write(winnow.cwd, dict.fromkeys([*notes, ".cursor/rules/README.md", ".cursor/rules/logo.png"], "Notes."))
    write(winnow.cwd, {".claude/skills/beans/reference.md": ROSES, ".claude/skills/beans/skills/part.md": ROSES})
    winnow.run("catalog", "--strict")


@pytest.mark.parametrize(
    ("host", "own", "other"),
    [
        ("claude-code", ".claude/skills", ".agents/skills"),
        ("claude-code", ".claude/skills", ".claude/skill"),
        ("codex", ".agents/skills", ".claude/skills"),
        ("cursor", ".cursor/skills", ".gemini/skills"),
    ],
)
def test_a_skill_where_the_host_does_not_look_is_named_until_the_host_has_it(winnow, host, own, other):
    file = f"{other}/roses/SKILL.md"
    write(winnow.cwd, {file: ROSES})
    assert file in winnow.error("catalog", "--host", host)
    make_skills(winnow, BEANS, own)
    assert left_out(winnow, "--host", host)[file].endswith(f"move or link its folder into {own}")
    (winnow.cwd / own / "roses").symlink_to(winnow.cwd / other / "roses")
    winnow.run("catalog", "--host", host, "--strict")


@pytest.mark.parametrize("host", ["claude-code", "codex", "cursor"])
def test_a_skill_in_small_letters_is_off_the_menu_and_cannot_be_picked(winnow, host):
    place = ".claude/skills" if host == "claude-code" else ".agents/skills"
    write(winnow.cwd, {f"{place}/roses/skill.md": ROSES})
    assert findings(winnow, "--host", host) == [("skipped", "roses")]
    assert winnow.json("bench", "Prune my roses", "--host", host)["results"][0]["trials"] == [[]]


def test_codex_skips_a_linked_file_but_finds_the_skill_behind_it(winnow):
    write(winnow.cwd, {"store/roses/SKILL.md": ROSES, ".agents/skills/roses/x": "", ".codex/skills/x": ""})
    (winnow.cwd / ".agents/skills/roses/SKILL.md").symlink_to(winnow.cwd / "store/roses/SKILL.md")
    assert "link its folder instead" in winnow.text("catalog", "--host", "codex", "--strict", status=3)
    (winnow.cwd / ".codex/skills/roses").symlink_to(winnow.cwd / "store/roses")
    assert winnow.json("bench", "Prune my roses", "--host", "codex")["results"][0]["trials"] == [["roses"]]


@pytest.mark.parametrize("name", ["-roses", "roses-", "tea--roses", "Roses", "r" * 65])
def test_a_name_that_the_specification_refuses_is_a_problem(winnow, name):
    make_skills(winnow, {name: "Plans how hard to prune bushes"})
    assert "SKILL.md:2: 'name' should" in winnow.text("catalog", "--strict", status=3)


@pytest.mark.parametrize(("host", "place"), [("claude-code", ".claude/skills"), ("codex-described", ".agents/skills")])
def test_a_description_that_the_budget_cuts_away_fails_strict(winnow, host, place):
    make_skills(winnow, BEANS, place)
    winnow.run("catalog", "--host", host, "--strict")
    winnow.run("catalog", "--host", host, "--strict", "--context-window", 1000, status=3)
    assert findings(winnow, "--host", host, "--context-window", 1000) == [("cut", "beans")]
