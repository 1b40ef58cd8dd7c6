"""asks.md, the scores and fake-lexical, through `winnow bench`."""

import json
import math
import random
import re

import pytest
from guidance_support import NODES, make_package, mock_model, serving, without_ghost, write


@pytest.fixture(autouse=True)
def _package(winnow):
    without_ghost(winnow)
    make_package(winnow, NODES | {"brand": "All"}, cover="brand")


def read(winnow, text):
    write(winnow.cwd, {"asks.md": text})
    results = winnow.json("bench", "--asks", "asks.md")["results"]
    return [(r["n"], r["title"], r["ask"], r["expected"], r["poison"]) for r in results]


@pytest.mark.parametrize(
    "heading",
    ["## Ask 7 — t", "## Ask 7 - t", "## Ask 7 – t", "## Ask 7: t", "## ASK 7 — t", "## ask 7. t", "### Ask #7—t  "]
    + ["##\u00a0Ask\u00a07\u00a0—\u00a0t"],
)
def test_a_heading_is_read_as_meant(winnow, heading):
    assert read(winnow, f"Ignored.\n## Ask 1\nOne\n{heading}\nTwo\n") == [
        (1, "", "One", None, []),
        (7, "t", "Two", None, []),
    ]


def test_prose_that_looks_like_a_heading_or_a_label_stays_in_the_ask(winnow):
    text = "## Ask the user\n## Ask 3 people\nExpected: the page loads\nDiscount: 20%"
    assert read(winnow, f"## Ask 1 — t\n\n{text}\n")[0][2:] == (text, None, [])


@pytest.mark.parametrize("heading", ["## Ask 2 new column", "# Ask 2: new column"])
def test_a_loose_heading_counts_where_its_number_is_due(winnow, heading):
    assert read(winnow, f"# Asks\n## Ask 1\nOne\n## Ask 2nd\n{heading}\nTwo\n") == [
        (1, "", "One\n## Ask 2nd", None, []),
        (2, "new column", "Two", None, []),
    ]


def test_ids_in_bullets_under_a_label_are_not_sent_with_the_ask(winnow):
    text = "## Ask 1\nOne\nexpect:\n- rule.color\u00a0\n  * `rule.voice`\n- poison: rule.motion\n\n- a step\n"
    assert read(winnow, text) == [(1, "", "One\n\n- a step", ["rule.color", "rule.voice"], ["rule.motion"])]
    write(winnow.cwd, {"asks.md": "## Ask 1\nOne\nexpect:\n- rule.colour\n"})
    assert "asks.md:4: unknown node id 'rule.colour'" in winnow.error("bench", "--asks", "asks.md")


def test_labels_are_taken_out_of_the_ask_however_they_are_spelt(winnow):
    text = (
        "## Ask 1 — t\nFirst\n  expect: `rule.color`, rule.voice,, rule.color\n- Poison: rule.motion\ndiscount: x\nLast"
    )
    assert read(winnow, text) == [(1, "t", "First\nLast", ["rule.color", "rule.voice"], ["rule.motion"])]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_suite_saved_on_windows_reads_the_same(winnow, encoding):
    text = "## Ask 1 — café\r\nOne\r\nTwo\r\nexpect: rule.color\r\n"
    assert read(winnow, text.encode(encoding)) == [(1, "café", "One\nTwo", ["rule.color"], [])]


def test_each_fault_in_a_suite_is_given_with_its_line_and_the_nearest_id(winnow):
    write(winnow.cwd, {"asks.md": "## Ask 1 — a\nx\nexpect: rule.colour\npoison: brand, voice\n## Ask 2 — b\n"})
    assert winnow.error("bench", "--asks", "asks.md").splitlines() == [
        "error: asks.md:3: unknown node id 'rule.colour'; the nearest id is 'rule.color'",
        "asks.md:4: 'brand' is the cover, which is never on the menu; the nearest id is 'rule.color'",
        "asks.md:4: unknown node id 'voice'; the nearest id is 'rule.voice'",
        "asks.md:5: this ask has no text under its heading",
    ]


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        ([], 2, "--asks FILE"),
        (["--asks", "gone.md"], 1, "gone.md"),
        (["--asks", ".ghost/brand.md"], 1, "has no asks"),
        (["x", "--asks", "asks.md"], 2, "not both"),
        (["x", "--min", ""], 2, "take SCORE=N"),
        (["--asks", "asks.md", "--save", "./asks.md"], 2, "is the suite, which --save would replace"),
        (["--asks", "asks.md", "--report", "asks.md"], 2, "is the suite, which --report would replace"),
        (["x", "--trials", 0], 2, "from 1 to 50"),
        (["x", "--trials", 51], 2, "from 1 to 50"),
        (["x", "--concurrency", 0], 2, "concurrency"),
        (["x", "--timeout", 0], 2, "timeout"),
        (["x", "--model", "gpt"], 2, "fake-lexical, openai-compatible"),
        (["x", "--model", "openai-compatible"], 2, "needs CONTEXT_CONTROL_BASE_URL"),
        (["x", "--expect", "rule.colr"], 2, "'rule.color'"),
        (["--expect", "rule.color"], 2, "need an ASK"),
    ],
)
def test_a_request_that_cannot_run_says_why(winnow, args, status, message):
    assert message in winnow.error("bench", *args, status=status)


def test_scores_match_a_case_worked_by_arithmetic(winnow):
    color, motion, voice = NODES
    asks = f"## Ask 1 — a\nx\nexpect: {color}, {motion}\npoison: {voice}\n"
    asks += f"## Ask 2 — b\ny\npoison: {voice}\n## Ask 3 — c\nz\n"
    write(winnow.cwd, {"asks.md": asks})
    picks = [[color, motion, color], [voice, color, "invented", "brand"], []]
    picks += [[voice], [voice], [color]] + [["invented"], [], []]
    with mock_model(winnow, [json.dumps(ids) for ids in picks]):
        run = winnow.json("bench", "--asks", "asks.md", "--trials", 3, "--concurrency", 1)
    first, second, third = run["results"]
    assert first["trials"] == [[color, motion], [voice, color], []] and first["unknownIds"] == ["invented", "brand"]
    assert first["rates"] == pytest.approx({color: 2 / 3, motion: 1 / 3, voice: 1 / 3})
    # The pairs share 1 of 3, 0 of 2 and 0 of 2. The trials hit 2 of 2, 1 of 2 and none.
    assert first["scores"] == pytest.approx(
        {"consistency": 1 / 9, "precision": 0.5, "recall": 0.5, "poisonRate": 1 / 3}
    )
    assert second["scores"] == pytest.approx({"consistency": 1 / 3, "poisonRate": 2 / 3})
    assert third["scores"] == {"consistency": 1}
    means = {"consistency": (1 / 9 + 1 / 3 + 1) / 3, "precision": 0.5, "recall": 0.5, "poisonRate": 0.5}
    assert {key: run["summary"][key] for key in means} == pytest.approx(means)
    assert run["summary"]["unknownIds"] == [{"id": "invented", "count": 2}, {"id": "brand", "count": 1}]
    assert run["coverage"] == {"nodes": 3, "selectedEver": 3, "dead": []}


def test_the_text_report_gives_the_scores_the_map_and_the_caveat(winnow):
    with mock_model(winnow, ['["rule.color", "rule.voice"]', '["rule.color", "nope"]']):
        text = winnow.text("bench", "x", "--expect", "rule.color", "--poison", "rule.voice", "--trials", 2)
    assert "consistency 0.50  precision 0.75  recall 1.00  poison 0.50  selected 2/3\n" in text
    assert "unknown ids: nope (1)\nnever selected: rule.motion\n" in text
    assert "rule.color  [#]\nrule.motion  .\nrule.voice  !5!\n" in text
    assert "open files and prior turns" in text


def test_a_large_map_is_cut_to_the_weakest_asks_unless_all_is_asked_for(winnow):
    make_package(winnow, {f"n{i:02}": f"word{i:02}" for i in range(60)})
    asks = [f"## Ask {i + 1} — t{i}\nword{i:02}\nexpect: n{i + (i == 57):02}\n" for i in range(60)]
    write(winnow.cwd, {"asks.md": "".join(asks)})
    text = winnow.text("bench", "--asks", "asks.md")
    assert "the weakest 20 of 60" in text and "t57" in text and "t56" not in text and re.search(r"n58 .*\[\.\]", text)
    assert winnow.text("bench", "--asks", "asks.md", "--all").count("[#]") == 59


def words(text):
    stop = {"and", "the", "for", "with", "that", "this", "our"}
    return [word for word in re.split("[^a-z0-9]+", text.lower()) if len(word) > 2 and word not in stop]


def is_picked(ask, id, line, trial):
    """fake-lexical as its contract states it."""
    hash = 2166136261
    for character in f"{ask}\0{id}\0{trial}":
        hash = (hash ^ int.from_bytes(character.encode("utf-16-le")[:2], "little")) * 16777619 % 2**32
    own = words(f"{id} {id.split('.')[0] if '.' in id else ''} {line}")
    hits = sum(word in words(ask) for word in own)
    return bool(own) and hits / math.sqrt(len(own)) + (hash % 10000 / 10000 - 0.5) * 0.24 > 0.18


def test_fake_lexical_follows_its_contract_trial_for_trial(winnow):
    chance = random.Random(1)
    vocabulary = [f"Word{i}" for i in range(150)] + [
        "the",
        "an",
        "naïve",
        "🚀",
        "\u212aelvin",
        "kelvin",
        "taxİs",
        "taxi",
    ]

    def sentence(longest):
        return " ".join(chance.choices(vocabulary, k=chance.randint(1, longest)))

    nodes = {f"{chance.choice(['word1.', 'é', ''])}n{i}": sentence(40) for i in range(30)}
    winnow.cwd = winnow.home / "other"
    make_package(winnow, nodes)
    write(winnow.cwd, {"asks.md": "".join(f"## Ask {i}\n{sentence(12)}\n" for i in range(40))})
    results = winnow.json("bench", "--asks", "asks.md", "--trials", 12)["results"]
    for result in results:
        wanted = [
            {id for id, line in nodes.items() if is_picked(result["ask"], id, line, trial)} for trial in range(12)
        ]
        assert [set(picked) for picked in result["trials"]] == wanted
    assert sum(0 < rate < 1 for result in results for rate in result["rates"].values()) > 100


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["BASE_URL"], "CONTEXT_CONTROL_MODEL and CONTEXT_CONTROL_API_KEY are not set"),
        (["BASE_URL", "API_KEY"], "CONTEXT_CONTROL_MODEL is not set"),
        (
            ["BASE_URL", "MODEL"],
            "CONTEXT_CONTROL_API_KEY is not set; for a server that needs no key, choose openai-compatible",
        ),
    ],
)
def test_half_a_models_settings_are_named_when_the_default_falls_back(winnow, names, cause):
    assert "warning" not in winnow.json("bench", "x")
    write(winnow.cwd, {".env": "".join(f"CONTEXT_CONTROL_{name}=x\n" for name in names)})
    warning = f"the default selector is fake-lexical, which calls no model, because {cause}"
    for more in ([], ["--estimate"]):
        assert f"warning: {warning}\n" in winnow.text("bench", "x", *more)
        assert winnow.json("bench", "x", *more)["warning"] == warning
    assert "warning" not in winnow.json("bench", "x", "--model", "lexical")
    with serving(winnow) as server:
        assert server.json("/api/models")["warning"] == warning


def test_a_shuffled_package_is_sent_in_the_order_that_is_analysed(winnow):
    make_package(winnow, {f"{kind}.{n}": "Things" for kind in "abc" for n in range(2)})
    with mock_model(winnow, lambda prompt: json.dumps(re.findall(r"(?m)^- `(.*)`", prompt)[:1])):
        order = winnow.json("bench", "x", "--shuffle", "--trials", 30)["order"]
    assert [third["picks"] for third in order["thirds"]] == [1, 0, 0]
