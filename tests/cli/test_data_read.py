"""`read` of a data file, and what `context_selector` says of one that is too big."""

import json

import pytest
from agents_support import ORDERS, ROWS, UPLOAD, connected

MANY = json.dumps([{"identifier": n, "code": f"{n * 7919:x}"} for n in range(3000)], indent=2) + "\n"
TABLE = "name,score\n" + "".join(f"n{n * 7919:x},{n}\n" for n in range(400))


@pytest.fixture(autouse=True)
def _files(repo):
    repo.write({"orders.json": ORDERS, "many.json": MANY, "scores.csv": TABLE, "upload.py": UPLOAD}).commit()


def test_a_whole_data_file_comes_as_a_view_that_restores(winnow, repo):
    heading, view = repo.text("read", "orders.json").split("\n", 1)
    assert heading == "## orders.json  (lossless; to edit, read a range)"
    assert json.loads(winnow.text("restore", "-", stdin=view)) == ROWS


def test_one_with_no_cheaper_form_comes_whole_within_the_budget(repo):
    assert repo.text("read", "scores.csv") == "## scores.csv:1-401\n" + TABLE


def test_one_over_the_budget_comes_as_a_preview_that_says_what_it_would_take(repo):
    heading, view = repo.text("read", "many.json").split("\n", 1)
    assert " preview of " in view.splitlines()[0] and "raise --budget" in heading
    enough = int(heading.split()[-2]) + 50
    assert "lossless. On disk: JSON, an array of 3000 items" in repo.text("read", "many.json", "--budget", enough)


@pytest.mark.parametrize("budget", [200, 600, 2000])
def test_views_share_the_budget_with_code(repo, tiktoken_encoding, budget):
    text = repo.text("read", "many.json", "orders.json", "next_delay", "--budget", budget)
    assert len(tiktoken_encoding("o200k_base").encode(text)) <= budget
    assert budget < 600 or "return 2**attempt" in text


def test_ranges_numbers_json_and_settings_keep_the_exact_text(repo):
    settings = json.dumps({"rules": ROWS[:30]}, indent=2) + "\n"
    repo.write({"renovate.json": settings, "package.json": ORDERS})
    assert repo.text("read", "orders.json:1-").endswith(ORDERS) and '"name-7"' in repo.text("read", "-n", "orders.json")
    assert repo.json("read", "orders.json")["results"][0]["text"] == ORDERS
    assert repo.text("read", "renovate.json").endswith(settings)
    assert repo.text("read", "package.json", "--budget", 4000).endswith(ORDERS)


def test_a_broken_or_secret_file_and_one_behind_a_link_get_no_view(winnow, repo):
    repo.write({"broken.json": ORDERS[:300], "secrets.key": MANY})
    (winnow.home / "outside.json").write_text(MANY)
    (repo.root / "link.json").symlink_to(winnow.home / "outside.json")
    assert ORDERS[:290] in repo.text("read", "broken.json")
    assert "may hold secrets" in winnow.error("read", "secrets.key", cwd=repo.root)
    assert "outside" in winnow.error("read", "./link.json", cwd=repo.root)


def test_the_selector_needs_no_root_and_says_when_a_read_path_is_too_big(winnow, repo):
    line = json.dumps({"message": "x" * 2000}) + "\n"
    repo.write({"huge.jsonl": line * 2600, "long.csv": TABLE * 12, "plain.log": "started\n" * 20000})
    paths = ["orders.json", "huge.jsonl", "long.csv", "plain.log"]
    with connected(winnow, repo.root) as mcp:
        report = json.loads(mcp.call("context_selector", cwd=str(repo.root), model="gpt-5.5", paths=paths))
    small, *big = report["results"]
    assert small["notes"] == ["roundtrip verified"] and all("too big to read" in r["notes"][-1] for r in big)
    assert ["preview_path" in result for result in big] == [True, True, False]
