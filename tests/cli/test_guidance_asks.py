"""Getting asks without writing them all: imports, the template, saving from replay, and finding the suite."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from guidance_support import make_skills, serving, write, write_asks


@pytest.fixture(autouse=True)
def skills(winnow):
    make_skills(winnow, {"pdf": "Reads PDF forms", "csv": "Tidies spreadsheets", "csv-plot": "Draws charts"})


def suite(winnow):
    """Each ask as the bench reads it: its text, what it expects, and its poison."""
    with serving(winnow) as server:
        asks = server.json("/api/asks")["asks"]
    return [(ask["ask"], "none" if ask.get("expectsNone") else ask["expected"], ask["poison"]) for ask in asks]


def triggers(*pairs):
    return json.dumps([{"query": query, "should_trigger": verdict} for query, verdict in pairs], indent=1)


def left_out(reply):
    return {entry["from"]: entry["why"] for entry in reply["leftOut"]}


def test_trigger_files_find_their_skills_and_share_a_query(winnow):
    files = {
        ".claude/skills/pdf/evals/set.json": triggers(("Fill this form", True), ("Tidy this sheet", False)),
        ".claude/skills/csv-workspace/set.json": triggers(("Tidy this sheet", True), ("Say hello", False)),
    }
    write(winnow.cwd, files)
    assert winnow.text("asks", "import", *files) == "added 3 asks to asks.md\n"
    assert suite(winnow) == [
        ("Fill this form", ["pdf"], []),
        ("Tidy this sheet", ["csv"], ["pdf"]),
        ("Say hello", [], ["csv"]),
    ]
    assert winnow.text("asks", "import", *files) == "added 0 asks to asks.md; it had 3 already\n"


def test_an_import_keeps_the_users_bytes_and_names_what_it_leaves_out(winnow):
    mine = b"My notes\r\n\r\n## Ask 7\r\nMine\r\nexpect: csv"
    tests = triggers(("Mine", True), ("New", True), ("New", False), (" ", True), ("Quoted", "false"), ("a\0b", True))
    write(winnow.cwd, {"asks.md": mine, "set.json": tests})
    assert winnow.text("asks", "import", "set.json", "--skill", "pdf").splitlines() == [
        "added 1 ask to asks.md",
        "set.json:2: left out: asks.md has that text already, as ask 7, with other labels",
        "set.json:10: left out: it contradicts set.json:6, which has the same text",
        "set.json:14: left out: it has no text in 'query'",
        "set.json:18: left out: 'should_trigger' must be true or false, with no quotes",
        "set.json:22: left out: an ask must be some text",
    ]
    added = "\r\n\r\n## Ask 8 — from skill-creator\r\n\r\nNew\r\n\r\nexpect: pdf\r\n"
    assert (winnow.cwd / "asks.md").read_bytes() == mine + added.encode()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_query_cannot_forge_a_heading_a_label_or_a_blank(winnow, end):
    lines = ["Do it", "## Ask 9 — x", "expect: csv", "\\poison: pdf", "holdout: yes", "(write the ask here)"]
    write(winnow.cwd, {"asks.md": f"Notes{end}", "set.json": triggers(("First\n" + "\r".join(lines), True))})
    winnow.run("asks", "import", "set.json", "--skill", "pdf")
    assert suite(winnow) == [("\n".join(["First", *lines]), ["pdf"], [])]


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ('[{"query": "a",\n "should_trigger": true,]', 1, "bad:2:"),
        ("tests:\n  - vars: {a: 'b}\n", 1, "bad:2: a quote is never closed"),
        ("tests: []\n", 1, "bad has no tests"),
        ("// mine\n" + triggers(("a", True)), 1, "bad:1:1:"),
        ('{"evals": [{"query": "a", "should_trigger": true}]}', 1, "bad:1: a trigger file is one list"),
        ("", 1, "bad has no tests"),
        (triggers(("a", True)), 2, "say which it tests with --skill"),
    ],
)
def test_one_bad_file_stops_the_import_before_anything_is_written(winnow, text, status, message):
    write(winnow.cwd, {".claude/skills/pdf/set.json": triggers(("Good", True)), "bad": text})
    assert message in winnow.error("asks", "import", ".claude/skills/pdf/set.json", "bad", status=status)
    assert not (winnow.cwd / "asks.md").exists()


def test_imports_at_the_same_time_lose_nothing(winnow):
    write(winnow.cwd, {f"{n}.json": triggers((f"Query {n}", True)) for n in range(8)})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: winnow.run("asks", "import", f"{n}.json", "--skill", "pdf"), range(8)))
    assert sorted(text for text, _, _ in suite(winnow)) == [f"Query {n}" for n in range(8)]


CONFIG = """\
prompts: ['Please {{ request }}']
defaultTest:
  vars: {skill: pdf}
  assert: [{type: not-skill-used, value: csv-plot}]
tests:
  - &form
    description: "a form\\nexpect: csv"
    vars: {request: fill it}
    assert: [{type: skill-used, value: '{{skill}}'}, {type: contains, value: done}]
  - {<<: *form, vars: {request: 'file://long.txt'}}
  - vars: {request: rest}
    options: {disableDefaultAsserts: true}
    assert: [{type: not-skill-used, value: {pattern: '*'}}]
  - file://more/*
  - {vars: {request: any}, assert: [{type: skill-used, value: {pattern: 'csv*'}}]}
  - {vars: {request: lost}, assert: [{type: skill-used, value: pfd}]}
  - {vars: {request: [a, b]}}
  - {vars: {request: free}, options: {disableDefaultAsserts: true}, assert: [{type: is-json}]}
  - file://make.py:tests
  - {vars: {request: shared}, assert: [{$ref: '#/x'}]}
scenarios: [{}]
"""


def test_a_promptfoo_config_with_its_defaults_and_files(winnow):
    both = "- vars: {request: merge}\n  assert: [{type: assert-set, assert: [{type: skill-used, value: [pdf, csv]}]}]"
    never = {"vars": {"request": "wait"}, "assert": [{"type": "skill-used", "value": {"name": "pdf", "max": 0}}]}
    files = {"config.yaml": CONFIG, "long.txt": "sign it\n", "more/a.yaml": both, "more/b.jsonl": json.dumps(never)}
    write(winnow.cwd / "evals", files)
    reply = winnow.json("asks", "import", "evals/config.yaml")
    assert suite(winnow) == [
        ("Please fill it", ["pdf"], ["csv-plot"]),
        ("Please sign it", ["pdf"], ["csv-plot"]),
        ("Please rest", "none", []),
        ("Please merge", ["pdf", "csv"], ["csv-plot"]),
        ("Please wait", [], ["csv-plot", "pdf"]),
    ]
    causes = ["any of 2 items", "'pfd'", "not one text", "no skill-used", "make.py", "$ref", "scenario"]
    assert list(left_out(reply)) == [f"evals/config.yaml:{line}" for line in range(15, 22)]
    assert all(cause in why for cause, why in zip(causes, left_out(reply).values(), strict=True))


def test_an_unclear_promptfoo_text_is_not_guessed(winnow):
    test = {"vars": {"task": "Fill it", "lang": "en"}, "assert": [{"type": "skill-used", "value": "pdf"}]}
    write(
        winnow.cwd, {"tests.json": json.dumps([test]), "two.json": json.dumps({"prompts": ["a", "b"], "tests": [test]})}
    )
    reply = winnow.json("asks", "import", "tests.json", "two.json", status=1)
    assert not reply["ok"] and ["--var" in why for why in left_out(reply).values()] == [True, True]
    assert not (winnow.cwd / "asks.md").exists()
    winnow.run("asks", "import", "tests.json", "--var", "task")
    assert suite(winnow) == [("Fill it", ["pdf"], [])]


def test_a_templates_blanks_count_only_once_filled_in(winnow):
    path = winnow.cwd / "asks.md"
    assert winnow.json("asks", "template")["blanks"] == 7
    assert "(write the ask here)" in winnow.error("bench")
    path.write_text(path.read_text().replace("(write the ask here)", "Tidy my spreadsheets", 1))
    assert suite(winnow) == [("Tidy my spreadsheets", ["csv"], [])]
    before = path.read_text()
    assert winnow.json("asks", "template")["blanks"] == 0
    make_skills(winnow, {"zip": "Packs files"})
    assert winnow.json("asks", "template")["blanks"] == 2
    assert path.read_text().startswith(before + "\n## Ask 8 — zip\n")


def test_the_suite_is_found_from_a_subfolder_and_is_never_written_over(winnow):
    write(winnow.cwd, {".git/HEAD": "", "src/deep/x": ""})
    assert "'winnow asks template' starts one" in winnow.error("bench", status=2)
    write_asks(winnow, [("Read the PDF forms", "pdf")])
    assert [result["ask"] for result in winnow.json("bench", cwd=winnow.cwd / "src/deep")["results"]] == [
        "Read the PDF forms"
    ]
    assert winnow.json("bench", "Other")["results"][0]["ask"] == "Other"
    assert "is the suite" in winnow.error("bench", "--report", "asks.md", status=2)


def record(winnow, *turns):
    """A Claude Code session, from each ask and the skill that the model then used."""
    lines = []
    for ask, used in turns:
        lines.append({"sessionId": "s", "type": "user", "message": {"content": ask}})
        call = {"type": "tool_use", "name": "Skill", "input": {"skill": used}}
        lines.append({"sessionId": "s", "type": "assistant", "message": {"content": [call] if used else []}})
    write(winnow.cwd, {"s.jsonl": "".join(json.dumps(line) + "\n" for line in lines)})
    return ["replay", "--transcripts", "s.jsonl"]


def test_many_moments_are_saved_at_once(winnow):
    turns = [
        ("$pdf: fill it", "pdf"),
        ("Hello", None),
        ("Ship it", "deploy"),
        ("Use $csv for $5", "csv"),
        ("$csv", "csv"),
    ]
    replay = record(winnow, *turns)
    assert "'s-9'" in winnow.error(*replay, "s-1", "s-9", "--save")
    assert not (winnow.cwd / "asks.md").exists()
    assert list(left_out(winnow.json(*replay, "--save", "--used"))) == ["s-5"]
    assert "it used deploy" in left_out(winnow.json(*replay, "s-2", "s-3", "--save"))["s-3"]
    assert suite(winnow) == [("fill it", ["pdf"], []), ("Use csv for $5", ["csv"], []), ("Hello", "none", [])]


def test_a_skill_from_outside_the_catalog_is_not_saved_as_none(winnow):
    replay = record(winnow, ("Ship it", "deploy"))
    assert winnow.json(*replay)["field"]["turns"][0]["outside"] == ["deploy"]
    assert "it used deploy, which the catalog lacks" in winnow.error(*replay, "s-1", "--save", status=2)
    winnow.run(*replay, "s-1", "--save", "--expect", "none")
    assert suite(winnow) == [("Ship it", "none", [])]


def test_the_page_saves_without_a_named_suite_and_without_the_prefix(winnow):
    with serving(winnow) as server:
        server.json("/api/save-ask", {"ask": "$pdf fill it", "expected": ["pdf"]})
        server.json("/api/save-ask", {"ask": "$HOME is unset", "expected": ["none"]})
    assert suite(winnow) == [("fill it", ["pdf"], []), ("$HOME is unset", "none", [])]
