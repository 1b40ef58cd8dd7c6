"""The hooks, fed with the events that the hosts send, and the savings that they log."""

import json
import subprocess

import pytest
from agents_support import ORDERS, ROWS, UNHURRIED, sidecar_of

LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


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


def refused(winnow, error):
    return event(winnow, "PostToolUseFailure", "Read", {"file_path": str(winnow.home / "orders.json")}) | {
        "error": error
    }


def cat(winnow, command="cat orders.json", output=ORDERS):
    return event(winnow, "PostToolUse", "Bash", {"command": command}, output)


def hook(winnow, host, payload, *flags, **settings):
    env = UNHURRIED | {f"CONTEXT_OPTIMIZER_{name}": str(value) for name, value in settings.items()}
    return json.loads(
        winnow.text("hook", host, *flags, stdin=payload if isinstance(payload, bytes) else json.dumps(payload), env=env)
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
        "cd . && cat orders.json > copy.json",
        "cd . || cat orders.json",
        "cd . && rm x && cat orders.json",
        "cat orders.json 2>errors.txt",
        "jq .[] orders.json",
        "jq -S . orders.json",
        "jq .",
    ],
)
def test_any_command_but_a_plain_read_is_left_alone(winnow, command):
    assert hook(winnow, "codex", cat(winnow, command)) == {}


def test_any_doubt_about_a_read_leaves_it_alone_and_claims_nothing(winnow):
    (winnow.home / "package.json").write_text(ORDERS)
    (winnow.home / "broken.json").write_text(ORDERS[:-9])
    for payload in [
        read(winnow, offset=1),
        read(winnow, limit=2000),
        read(winnow, content=ORDERS[:900].replace("name-7", "other"), file={"truncatedByTokenCap": True}),
        refused(winnow, "Permission to read orders.json has been denied."),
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


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cd 'my data' && cat rows.log", LINES),
        ("cd my\\ data; cat rows.log 2>&1", LINES),
        ("cat orders.json 2>/dev/null", ORDERS),
        ("jq . orders.json", ORDERS),
        ("jq -c '.' orders.json 2> /dev/null", json.dumps(ROWS, separators=(",", ":"))),
    ],
    ids=lambda value: value[:20],
)
def test_the_usual_ways_to_print_a_file_are_swapped_also_on_cursors_usual_event(winnow, command, output):
    (winnow.home / "my data").mkdir()
    (winnow.home / "my data/rows.log").write_text(LINES)
    sidecar = sidecar_of(winnow, "my data/rows.log" if "rows" in command else "orders.json")
    assert hook(winnow, "codex", cat(winnow, command, output))["reason"].startswith(sidecar)
    usual = event(winnow, "preToolUse", "Shell", {"command": command})
    usual |= {"cwd": "", "workspace_roots": ["/nowhere", str(winnow.home)]}
    winnow.cwd = winnow.data_dir
    rewritten = hook(winnow, "cursor", usual)["updated_input"]["command"]
    # The test needs no jq of its own, since its output is thrown away.
    printed = subprocess.check_output(f"jq() {{ :; }}; {rewritten}", shell=True, cwd=winnow.home, text=True)
    assert printed.rstrip("\n") == sidecar


def test_a_namesake_that_starts_alike_is_not_taken_for_the_file_that_was_read(winnow):
    longer = json.dumps(ROWS * 2, indent=2)
    (winnow.home / "project").mkdir()
    (winnow.home / "project/orders.json").write_text(ORDERS)
    (winnow.home / "orders.json").write_text(longer)
    for response in ({"stdout": longer}, {"stdout": longer[:900], "persistedOutputPath": f"{winnow.home}/orders.json"}):
        payload = cat(winnow, "cd .. && cat orders.json", response) | {"cwd": f"{winnow.home}/project"}
        assert "120 items" in hook(winnow, "claude", payload)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]


@pytest.mark.parametrize("unit", ["tokens", "chars"])
def test_a_read_that_codex_cut_is_swapped_if_both_ends_are_the_files(winnow, unit):
    def cut(text, kept):
        warning = "Warning: truncated output (original token count: 1211)\nTotal output lines: 302"
        return cat(winnow, output=f"{warning}\n\n{text[:kept]}…99 {unit} truncated…{text[-kept:]}")

    assert hook(winnow, "codex", cut(ORDERS, 2000))["reason"].startswith(sidecar_of(winnow, "orders.json"))
    assert "reason" not in hook(winnow, "codex", cut(ORDERS.replace("name-58", "other"), 2000))
    assert "reason" not in hook(winnow, "codex", cut(ORDERS, 300)), "the agent asked for less than the view"


def test_what_jq_spells_in_its_own_way_is_swapped_as_it_was_printed(winnow):
    (winnow.home / "orders.json").write_text(ORDERS.replace("name-", "n\\u00e4me-"))
    view = hook(winnow, "codex", cat(winnow, "jq . orders.json", ORDERS.replace("name-", "näme-")))["reason"]
    assert "Source: JSON" in view and "näme-59" in view


def test_tool_results_are_swapped_only_when_asked_for_and_are_not_stored(winnow):
    fetched = cat(winnow, "curl -s 'https://example.invalid/?key=hunter2'")
    assert hook(winnow, "codex", fetched) == {}
    view, hint = hook(winnow, "codex", fetched, "--tool-results")["reason"].rsplit("\n", 1)
    assert json.loads(winnow.text("restore", "-", stdin=view + "\n")) == ROWS and "exit status is not shown" in hint
    stored = "".join(path.read_text() for path in winnow.data_dir.rglob("*") if path.is_file())
    assert "(output of Bash)" in stored and "hunter2" not in stored and "name-7" not in stored


def test_a_result_keeps_every_block_that_is_not_data(winnow):
    image, words = {"type": "image", "data": "AAAA"}, {"type": "text", "text": "Page 1 of 9."}
    blocks = [words, image, {"type": "text", "text": ORDERS, "annotations": {"priority": 1}}]
    reply = hook(winnow, "claude", event(winnow, "PostToolUse", "mcp__api__list", {}, blocks), "--tool-results")
    *kept, swapped = reply["hookSpecificOutput"]["updatedToolOutput"]
    assert kept == [words, image] and swapped["annotations"] == {"priority": 1}
    assert json.loads(winnow.text("restore", "-", stdin=swapped["text"])) == ROWS


def test_a_result_that_is_wanted_exactly_or_would_lose_something_stays(winnow):
    def mcp(response, tool="mcp__api__list", **arguments):
        return event(winnow, "PostToolUse", tool, arguments, response)

    data = {"type": "text", "text": ORDERS}
    assert hook(winnow, "codex", mcp({"content": [data]}), "--tool-results") != {}
    for payload in [
        mcp({"content": [data, {"type": "image", "data": "AAAA"}]}),
        mcp({"content": [data], "isError": True}),
        mcp({"content": [data]}, "mcp__winnow__context_selector"),
        mcp({"content": [data]}, path="app/tsconfig.json"),
        cat(winnow, "fetch | sed -n p"),
        cat(winnow, "git show HEAD:package.json"),
        cat(winnow, "winnow restore a.txt"),
        cat(winnow, "fetch", ORDERS + "warning: slow\n"),
        cat(winnow, "fetch") | {"tool_use_id": "exec-1"},
    ]:
        assert hook(winnow, "codex", payload, "--tool-results") == {}


def test_a_file_too_large_to_preview_in_time_gains_the_command_to_run(winnow):
    with (winnow.home / "orders.json").open("a") as file:
        file.truncate(30 << 20)
    reply = hook(winnow, "claude", refused(winnow, "File content (30MB) exceeds maximum allowed size (256KB)."))
    assert f"winnow query {winnow.home}/orders.json " in reply["hookSpecificOutput"]["additionalContext"]
    gain = winnow.json("gain")
    assert (gain["total"]["reads"], gain["added"]["reads"]) == (0, 1) and "tokens added" in winnow.text("gain")
