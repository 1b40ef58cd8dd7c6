"""What every command shares: the common flags, and the form of an error."""

import json

import pytest


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gain", "--json=1"], "--json takes no value"),
        (["gain", "--data-dir", ""], "--data-dir must be a path (got '')"),
        (["impact", "x", "--neighbor-limit=many"], "--neighbor-limit must be an integer (got 'many')"),
        (["impact", "x", "--direction", "left"], "--direction must be one of: up down both (got 'left')"),
    ],
)
def test_a_wrong_value_is_told_by_the_flag_as_it_was_typed(winnow, words, message):
    assert winnow.error(*words, status=2).splitlines()[0] == f"error: {message}"


def test_json_holds_without_a_command(winnow):
    assert winnow.json("--version") == {"ok": True, "version": winnow.text("--version").split()[1]}
    done = winnow.run("--json", status=2)
    assert (done.stdout, json.loads(done.stderr)) == (b"", {"ok": False, "error": "no command was given"})
