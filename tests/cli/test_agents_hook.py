"""The hooks, fed with the events that the hosts send, and the savings that they log."""

import json
import subprocess

import pytest
from agents_support import ORDERS, ROWS, UNHURRIED, sidecar_of


@pytest.fixture(autouse=True)
def _orders(winnow):
    (winnow.home / "orders.json").write_text(ORDERS)


def event(winnow, moment, tool, tool_input, response=None):
    fields = {"cwd": str(winnow.home), "hook_event_name": moment, "tool_name": tool, "tool_input": tool_input}
    return fields | ({} if response is None else {"tool_response": response})


def read(winnow, name="orders.json", content=ORDERS, file=None, **tool_input):
    path = str(winnow.home / name)
    shown = {"filePath": path, "content": content, "numLines": 9, "startLine": 1, "totalLines": 9} | (file or {})
    return event(winnow, "PostToolUse", "Read", {"file_path": path, **tool_input}, {"type": "text", "file": shown})


def cat(winnow, command="cat orders.json", output=ORDERS):
    return event(winnow, "PostToolUse", "Bash", {"command": command}, output)


def hook(winnow, host, payload, **settings):
    env = UNHURRIED | {f"CONTEXT_OPTIMIZER_{name}": str(value) for name, value in settings.items()}
    return json.loads(
        winnow.text("hook", host, stdin=payload if isinstance(payload, bytes) else json.dumps(payload), env=env)
    )


def test_claude_gets_the_sidecar_after_the_read_and_no_permission(winnow):
    reply = hook(winnow, "claude", read(winnow))
    assert list(reply) == ["hookSpecificOutput"] and "permissionDecision" not in reply["hookSpecificOutput"]
    file = reply["hookSpecificOutput"]["updatedToolOutput"]["file"]
    assert file["content"].startswith(sidecar_of(winnow, "orders.json")) and file["filePath"].endswith("/orders.json")
    assert file["numLines"] == file["totalLines"] == len(file["content"].splitlines())
    (report,) = (winnow.data_dir / "reports").iterdir()
    winnow.run("verify", "--check-files", report)


def test_a_cat_of_several_files_is_swapped_whole_or_not_at_all(winnow):
    (winnow.home / "it's 2.json").write_text(ORDERS)
    (winnow.home / "tiny.json").write_text("[1]")
    both = cat(winnow, 'cat -- orders.json "it\'s 2.json"', {"stdout": ORDERS * 2, "stderr": "", "interrupted": False})
    output = hook(winnow, "claude", both)["hookSpecificOutput"]["updatedToolOutput"]
    assert output["stdout"].count("[winnow/") == 2 and output["interrupted"] is False
    assert hook(winnow, "codex", cat(winnow, "cat orders.json tiny.json", ORDERS + "[1]")) == {}


def test_cursor_still_runs_the_agents_own_command_and_gets_no_permission(winnow):
    reply = hook(winnow, "cursor", event(winnow, "preToolUse", "Shell", {"command": "cat orders.json", "timeout": 5}))
    assert list(reply) == ["updated_input"] and reply["updated_input"]["timeout"] == 5

    def run():
        return subprocess.run(reply["updated_input"]["command"], shell=True, cwd=winnow.home, capture_output=True)

    assert run().stdout.decode().rstrip("\n") == sidecar_of(winnow, "orders.json")
    (winnow.home / "orders.json").unlink()
    assert run().stdout == b""


def test_a_file_with_a_bom_and_crlf_is_swapped_too(winnow):
    (winnow.home / "orders.json").write_bytes(b"\xef\xbb\xbf" + ORDERS.replace("\n", "\r\n").encode())
    assert hook(winnow, "claude", b"\xef\xbb\xbf" + json.dumps(read(winnow)).encode()) != {}


@pytest.mark.parametrize(
    "command",
    [
        "cat orders.json | jq .",
        "cat orders.json > copy.json",
        "cat -n orders.json",
        "cat order?.json",
        'cat "$PWD/orders.json"',
        "cat orders.json\nrm orders.json",
        "cat 'orders.json",
        "head orders.json",
        "cat gone.json",
        "cat",
    ],
)
def test_any_command_but_a_plain_cat_is_left_alone(winnow, command):
    assert hook(winnow, "codex", cat(winnow, command)) == {}


def test_any_doubt_about_a_read_leaves_it_alone_and_claims_nothing(winnow):
    (winnow.home / "package.json").write_text(ORDERS)
    (winnow.home / "broken.json").write_text(ORDERS[:-9])
    for payload in [
        read(winnow, offset=1),
        read(winnow, limit=2000),
        read(winnow, file={"truncatedByTokenCap": True}),
        read(winnow, content=ORDERS[:900]),
        read(winnow, content=ORDERS.replace("name-7", "[redacted]")),
        read(winnow, "package.json"),
        read(winnow, "broken.json", ORDERS[:-9]),
        read(winnow) | {"hook_event_name": "PreToolUse"},
        read(winnow) | {"tool_input": 7},
        b"",
        b"{oops",
        b"[]",
    ]:
        assert hook(winnow, "claude", payload) == {}
    assert winnow.json("gain")["total"]["reads"] == 0


def test_a_view_that_the_host_would_cut_is_not_handed_over(winnow):
    text = json.dumps([{"key": f"{n * 7919}-{n}", "n": n} for n in range(1500)], indent=2)
    (winnow.home / "orders.json").write_text(text)
    assert "might be cut" in hook(winnow, "codex", cat(winnow, output=text), REPORT_SKIPS=1)["systemMessage"]


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("MAX_BYTES", 10, "too_large"),
        ("MIN_SAVINGS_RATIO", 0.99, "below_threshold"),
        ("MIN_SAVED_TOKENS", 99999, "below_min_saved_tokens"),
        ("INLINE_MAX_CHARS", 10, "might be cut"),
        ("PROVIDER_INPUT_TOKENS_PER_SECOND", 1e12, "too little time"),
        ("CANDIDATE_TIER", "odd", "CONTEXT_OPTIMIZER_CANDIDATE_TIER"),
        ("MIN_NET_LATENCY_SAVED_MS", "soon", "must be a number"),
    ],
)
def test_each_setting_can_stop_a_swap_and_say_why(winnow, name, value, reason):
    assert hook(winnow, "codex", cat(winnow), **{name: value}) == {}
    assert reason in hook(winnow, "codex", cat(winnow), REPORT_SKIPS=1, **{name: value})["systemMessage"]


def test_a_hook_that_is_kept_waiting_gives_up_with_no_change(winnow):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([winnow.binary, "hook", "claude"], env=winnow.env, **pipes) as process:
        assert (process.wait(60), process.stdout.read()) == (0, b"{}\n")


def test_a_hook_never_exits_with_the_status_that_blocks_an_agent(winnow):
    winnow.run("hook", "unknown-host", status=1)
    winnow.run("hook", "claude", "--unknown", status=1)
    winnow.data_dir.write_text("not a directory")
    assert hook(winnow, "claude", read(winnow)) == {}


def test_gain_totals_exactly_what_was_handed_over(winnow, tiktoken_encoding):
    count = tiktoken_encoding("o200k_base").encode
    assert "No read has been swapped yet" in winnow.text("gain")
    assert "No read has been swapped in that time" in winnow.text("gain", "--days", 1)
    reply = hook(winnow, "codex", cat(winnow) | {"model": "gpt-5.5"}, EXPLAIN_REWRITES=1)
    saved = len(count(ORDERS)) - len(count(reply["reason"]))
    assert reply["continue"] is False and f"saved {saved} tokens" in reply["systemMessage"]
    log = winnow.data_dir / "savings.jsonl"
    old = json.loads(log.read_text()) | {"time": 86400 * 365 + 40000, "source": "/old\x1b.csv"}
    with log.open("a") as file:
        file.write(f'{json.dumps(old)}\n{json.dumps(old | {"version": 2})}\n{{"half')
    (winnow.home / "few.json").write_text(json.dumps(ROWS[:30], indent=2))
    hook(winnow, "claude", read(winnow, "few.json", json.dumps(ROWS[:30], indent=2)))
    gain = winnow.json("gain")
    assert gain["total"]["saved_tokens"] == 2 * saved + gain["estimated"]["saved_tokens"] and gain["skipped_lines"] == 2
    assert gain["days"][-1] == {
        "day": "1971-01-01",
        "reads": 1,
        "raw_tokens": len(count(ORDERS)),
        "saved_tokens": saved,
    }
    assert [row["source"].split("/")[-1] for row in winnow.json("gain", "--days", 2)["files"]] == [
        "orders.json",
        "few.json",
    ]
    assert "/old\\x1b.csv" in winnow.text("gain")


def test_a_read_that_two_hooks_answer_counts_once_with_its_line_numbers(winnow, tiktoken_encoding):
    def cost(text):
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(text.splitlines(), 1))
        return len(tiktoken_encoding("o200k_base").encode(numbered))

    for _ in range(2):
        reply = hook(winnow, "claude", read(winnow) | {"tool_use_id": "toolu_1"})
    view = reply["hookSpecificOutput"]["updatedToolOutput"]["file"]["content"]
    assert winnow.json("gain")["total"] == {
        "reads": 1,
        "raw_tokens": cost(ORDERS),
        "saved_tokens": cost(ORDERS) - cost(view),
    }


def test_cursor_gets_the_real_files_when_its_shell_is_in_another_directory(winnow):
    (winnow.home / "it's.json").write_text(ORDERS)
    other = winnow.home / "other"
    other.mkdir()
    (other / "orders.json").symlink_to("../orders.json")
    (other / "it's.json").write_text("[1]")
    reply = hook(winnow, "cursor", event(winnow, "preToolUse", "Shell", {"command": 'cat orders.json "it\'s.json"'}))
    command = reply["updated_input"]["command"]
    assert subprocess.check_output(command, shell=True, cwd=other, text=True) == ORDERS + "[1]"
    assert subprocess.check_output(command, shell=True, cwd=winnow.home, text=True).count("[winnow/") == 2


@pytest.mark.parametrize("command", ["cat '~/orders.json'", "cat \\~/orders.json", "cat ~/orders.json"])
def test_a_path_with_a_leading_tilde_is_left_alone(winnow, command):
    assert hook(winnow, "cursor", event(winnow, "preToolUse", "Shell", {"command": command})) == {}
