"""The tape, through `winnow replay`."""

import json

import pytest
from guidance_support import make_package, make_skills, serving, write


def gather(ask, **more):
    return {"ts": "2026-01-01T00:00:00.000Z", "event": "gather", "ask": ask, "menu": ["a", "b"]} | more


def pull(*ids, **more):
    return {"ts": "2026-01-01T00:00:01.000Z", "event": "pull", "ids": list(ids)} | more


def lines(*events):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def outline(tape):
    return [
        (session["gather"] and session["gather"]["ask"], [p["ids"] for p in session["pulls"]], session["regather"])
        for session in tape["sessions"]
    ]


def test_agents_that_run_together_are_kept_apart_by_run_id(winnow):
    events = [pull("early"), gather("one", run="x"), gather("two", run="y", novel=1), pull("a", run="x")]
    events += [pull("b", run="y"), gather("three", run="x"), pull("c", run="x"), pull("a", run="y"), pull("d", run="z")]
    make_package(winnow, files={".events": lines(*events)})
    tape = winnow.json("replay")
    assert tape["events"] == events
    assert outline(tape) == [
        (None, [["early"]], False),
        ("one", [["a"]], False),
        ("two", [["b"], ["a"]], False),
        ("three", [["c"]], True),
        (None, [["d"]], False),
    ]
    assert tape["summary"]["pulled"][0] == {"id": "a", "count": 2}
    assert outline(winnow.json("replay", "--run", "y")) == [("two", [["b"], ["a"]], False)]


def test_without_run_ids_only_a_repeated_ask_is_a_regather(winnow):
    make_package(winnow, files={".events": lines(gather("one"), gather("one"), gather("two"))})
    assert [session["regather"] for session in winnow.json("replay")["sessions"]] == [False, True, False]


def test_misses_are_shown_by_name_and_text_stays_text(winnow):
    missed = [{"requested": "colr", "suggested": ["color", "core"]}]
    make_package(winnow, files={".events": lines(gather("a\x1b[2J\n## b"), pull(missed=missed), pull())})
    assert winnow.text("replay").split("\n\n")[1].splitlines()[-3:] == [
        "asked   a\\x1b[2J ## b (menu of 2; id tape-1)",
        "missed  colr; ghost suggested color, core",
        "pulled  only the cover",
    ]


@pytest.mark.parametrize(
    "damage",
    [b'{"ts":"2026","event":"pu\n', b'{"ts":"2026","ask":"\xc3', b"\0" * 40, b'{"ts":"1","event":"new"}\n', b"[1]\n"],
    ids=["torn", "torn inside a character, with no line end", "zeroed", "unknown event", "not an object"],
)
def test_a_bad_line_is_named_and_costs_no_other_event(winnow, damage):
    make_package(winnow, files={".events": lines(gather("café")).encode() + damage + lines(pull("a")).encode()})
    tape = winnow.json("replay")
    assert outline(tape) == [("café", [["a"]], False)]
    assert [skipped["line"] for skipped in tape["skipped"]] == [2]
    assert ".events:2: skipped: it " in winnow.text("replay")


def test_no_tape_is_an_empty_one(winnow):
    make_package(winnow)
    assert winnow.json("replay")["sessions"] == [] and winnow.text("replay").startswith("no sessions in ")


def test_a_long_tape_prints_its_end_unless_all_is_asked_for(winnow):
    make_package(winnow, files={".events": lines(*(gather(f"ask {i}") for i in range(40)))})
    text = winnow.text("replay")
    assert text.startswith("40 sessions") and "ask 39 " in text and "ask 9 " not in text
    assert winnow.text("replay", "--all").count("asked ") == 40


def said_by(role, content, **more):
    return {"sessionId": "s", "type": role, "message": {"content": content}} | more


def test_a_transcripts_bad_lines_are_reported_and_the_rest_is_read(winnow):
    used = [{"type": "tool_use", "name": "Skill", "input": {"skill": "pdf"}}]
    rows = [
        said_by("user", "First"),
        {"type": "novel"},
        {"type": "novel"},
        [1],
        said_by("user", "A subagent's", isSidechain=True),
    ]
    rows += [
        said_by("user", "<command-name>/clear</command-name>"),
        said_by("assistant", "x" * (17 << 20)),
        said_by("assistant", used),
    ]
    write(winnow.cwd, {"t/a.jsonl": "\ufeff" + "".join(json.dumps(row) + "\r\n" for row in rows) + '{"type":"us'})
    field = winnow.json("replay", "--transcripts", "t")["field"]
    assert [(turn["ask"], turn["used"]) for turn in field["turns"]] == [("First", ["pdf"])]
    assert [(skip["first"].split("/")[-1], skip["count"]) for skip in field["skipped"]] == [
        ("a.jsonl:2", 2),
        ("a.jsonl:4", 1),
        ("a.jsonl:7", 1),
        ("a.jsonl:9", 1),
    ]
    assert "unknown kind 'novel' (and 1 more)" in winnow.text("replay", "--transcripts", "t")
    assert "gone" in winnow.error("replay", "--transcripts", "gone")


def test_every_ask_is_counted_but_only_the_newest_are_kept(winnow):
    write(
        winnow.cwd,
        {"a.jsonl": lines(*(said_by("user", f"ask {n}", timestamp=f"{n * 7 % 3000:04}") for n in range(3000)))},
    )
    field = winnow.json("replay", "--transcripts", "a.jsonl")["field"]
    assert field["asks"] == 3000 and [int(turn["time"]) for turn in field["turns"]] == list(range(2999, 2499, -1))
    assert "\nask 0\n" in winnow.text("replay", "a-1", "--transcripts", "a.jsonl")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_session_of_the_tape_is_saved_as_an_ask_in_the_files_own_line_ends(winnow, end):
    make_package(winnow, files={".events": lines(gather("Paint it"), pull("rule.color"))})
    write(winnow.cwd, {"asks.md": f"## Ask 4{end}x"})
    winnow.run("replay", "tape-1", "--save", "--asks", "asks.md")
    whole = "## Ask 4\nx\n\n## Ask 5 — from ghost\n\nPaint it\n\nexpect: rule.color\n"
    assert (winnow.cwd / "asks.md").read_bytes().decode() == whole.replace("\n", end)


def test_an_item_is_off_the_menu_only_where_a_menu_of_its_kind_was_recorded(winnow):
    make_skills(winnow, {"pdf": "Reads forms", "zip": "Packs files"})
    listing = {"type": "attachment", "attachment": {"type": "skill_listing", "content": "- pdf: Reads forms"}}
    write(winnow.cwd, {"tools.json": '[{"name": "ping"}]', "bare.jsonl": lines(said_by("user", "Hi"))})
    write(winnow.cwd, {"listed.jsonl": lines(said_by("user", "Hi"), listing)})
    replay = ["replay", "--also", "tools.json", "--transcripts"]
    assert "\npdf, ping, zip\n" in winnow.text(*replay, "bare.jsonl")
    assert "\npdf, ping, zip (on no recorded menu)\n" in winnow.text(*replay, "listed.jsonl")
    assert [item["offMenu"] for item in winnow.json(*replay, "listed.jsonl")["field"]["items"]] == [False, False, True]


def test_a_catalog_or_a_flag_that_replay_cannot_use_is_named(winnow):
    assert "warning" not in winnow.json("replay")
    assert winnow.text("replay", "--also", "gone").startswith("warning: the catalog is left out: cannot read ")
    assert "--expect needs --save" in winnow.error("replay", "--expect", "a", status=2)
    assert "--bench names a run" in winnow.error("replay", "--run", 1, status=2)


def test_everywhere_reads_transcripts_even_beside_a_ghost_package(winnow):
    make_package(winnow, files={".events": lines(gather("Paint it"))})
    write(winnow.home, {".claude/projects/other/s.jsonl": lines(said_by("user", "One"), said_by("user", "Two"))})
    replay = winnow.json("replay", "--everywhere")
    assert (replay["source"], replay["field"]["asks"]) == ("transcripts", 2)


def test_a_server_for_a_host_without_transcripts_replays_the_others(winnow):
    write(winnow.cwd, {"s.jsonl": lines(said_by("user", "One"))})
    with serving(winnow, "--host", "cursor", "--transcripts", "s.jsonl") as server:
        assert server.json("/api/tape")["field"]["asks"] == 1
