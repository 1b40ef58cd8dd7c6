"""The lexical selector owns up to what it cannot know."""

import pytest
from guidance_support import copy_example_skills, make_skills, mock_model, write, write_asks

CAVEAT = "lexical only matches words"
PIANOS = "Tunes upright pianos, replaces broken strings, regulates hammers and polishes ivory keys"
HONEST = "Change the database schema with a migration. Add, rename, alter, backfill or drop a column, or roll back."


def picked(winnow, ask):
    return winnow.json("bench", ask)["results"][0]["trials"][0]


@pytest.mark.parametrize(
    "description",
    [
        "Reads letters. Do NOT use for spreadsheets. Prints envelopes.",
        "Reads letters. Don\u2019t use when given .xlsx files (e.g. spreadsheets). Prints envelopes.",
        "Reads letters (not for spreadsheets) and prints envelopes.",
        "Reads letters, but not spreadsheets; use when printing envelopes.",
        "Reads letters and prints envelopes. SKIP when the task is spreadsheets",
        "|\n  Reads letters and prints envelopes.\n  DO NOT TRIGGER when:\n  - tables\n  - spreadsheets",
    ],
)
def test_the_words_that_rule_a_use_out_do_not_count_for_the_item(winnow, description):
    make_skills(winnow, {"post": description, "other": PIANOS})
    assert [picked(winnow, ask) for ask in ("spreadsheets", "letters", "envelopes")] == [[], ["post"], ["post"]]


@pytest.mark.parametrize(
    "description",
    [
        "Finds tests that skip when offline",
        "Ties a knot for offline use",
        "Debugs pages that do not load when offline",
        "Use when git hooks do not trigger offline",
    ],
)
def test_the_same_words_count_where_they_rule_nothing_out(winnow, description):
    make_skills(winnow, {"item": description, "other": PIANOS})
    assert picked(winnow, "offline") == ["item"]


def test_every_verdict_says_that_only_words_were_matched(winnow):
    make_skills(winnow, {"pdf": "Reads PDF files", "mail": "Drafts correspondence"})
    write_asks(winnow, [("Read this PDF", "pdf"), ("Write a letter", "mail")])
    reports = [f"report.{ending}" for ending in ("json", "xml", "md", "html")]
    text = winnow.text("bench", "--asks", "asks.md", "--min", "match=0.1", *(f"--report={name}" for name in reports))
    assert "never matched by words" in text and "dead: " not in text
    assert CAVEAT in text.split("## Scores")[1].split("## Gate")[0] and CAVEAT in text.split("## Gate")[1]
    assert all(CAVEAT in (winnow.cwd / name).read_text() for name in reports)
    winnow.run("bench", "--asks", "asks.md")
    assert CAVEAT in winnow.text("runs", "last") and CAVEAT in winnow.text("compare")
    with mock_model(winnow, ['["pdf"]']):
        assert "matches words" not in winnow.text("bench", "--asks", "asks.md", "--trials", 1)
    assert CAVEAT in winnow.json("compare")["caveats"][0]


def compare_wording(winnow, wording):
    winnow.run("bench", "--asks", "asks.md")
    winnow.run("bench", "--asks", "asks.md", "--reword", f"db-changes={wording}")
    return winnow.json("compare")


@pytest.mark.parametrize("with_held_out", [False, True])
def test_a_salad_of_the_asks_words_is_no_gain(winnow, with_held_out):
    copy_example_skills(winnow)
    results = winnow.json("bench", "--asks", "asks.md")["results"]
    asks = [result for result in results if result["expected"] == ["db-changes"]]
    words = {word for ask in asks if with_held_out or not ask.get("holdout") for word in ask["ask"].split()}
    comparison = compare_wording(winnow, " ".join(sorted(words)))
    assert comparison["scores"]["match"]["change"]["low"] > 0 and comparison["verdict"] == "unclear"
    assert "db-changes copies the asks" in winnow.text("compare") and "proves nothing" in comparison["caveats"][1]


def test_borrowed_words_are_a_gain_only_if_held_out_asks_gain_too(winnow):
    copy_example_skills(winnow)
    comparison = compare_wording(winnow, HONEST)
    assert comparison["verdict"] == "better" and "copies the asks" in comparison["caveats"][0]
    write(winnow.cwd, {"asks.md": (winnow.cwd / "asks.md").read_text().replace("holdout: yes", "")})
    assert compare_wording(winnow, HONEST)["verdict"] == "unclear"


def test_a_wording_with_one_word_from_the_asks_is_not_called_a_copy(winnow):
    make_skills(winnow, {"db-changes": "Evolves the schema"})
    write_asks(winnow, [(f"Write a migration for table{n}", "db-changes") for n in range(7)])
    comparison = compare_wording(winnow, "Evolves the schema safely, with a reversible migration")
    assert comparison["verdict"] == "better" and len(comparison["caveats"]) == 1


@pytest.mark.parametrize(
    "wording",
    [
        "column column migration migration drop rename",
        "column migration drop rename backfill alter roll back add banana kiwi mango",
        "nullable column delivery rename email downtime drop unused legacy_id migration splits foreign key alter price",
    ],
)
def test_a_bare_list_of_the_asks_words_is_no_gain_however_short_or_padded(winnow, wording):
    copy_example_skills(winnow)
    assert compare_wording(winnow, wording)["verdict"] == "unclear"
    assert "db-changes copies the asks" in winnow.text("compare")
