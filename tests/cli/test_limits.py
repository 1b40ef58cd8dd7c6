"""Each limit is tried at ten times its value, under a cap on memory and time."""

import gzip
import json
import os
import re
import socket
import subprocess
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from agents_support import ROOT, connected
from borrow_support import (
    MAY,
    MUST,
    NOBODY,
    advert_of,
    borrows,
    dial,
    framed,
    impostor,
    lending,
    needs_channel,
    until,
    with_env,
)
from data_workbooks import workbook
from guidance_support import make_package, mock_model, serving
from installed_packages import npm

MEMORY_MB = 900
CPU_SECONDS = 60
LIMITS = {
    name: int(mebibytes) << 20 if mebibytes else int(number)
    for name, mebibytes, number in re.findall(
        r"LIMIT_(\w+) = (?:MIB\((\d+)\)|(\d+))", (ROOT / "src/base/limits.h").read_text()
    )
}


def tenfold(name):
    return 10 * LIMITS[name]


@pytest.fixture(autouse=True)
def sanitizers_own_cap(winnow):
    winnow.env["ASAN_OPTIONS"] += f":hard_rss_limit_mb={MEMORY_MB}"


def cap(winnow, pid=0):
    import resource  # which Windows lacks, and other files import this one

    resource.prlimit(pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not re.search(b"__[at]san_init", winnow.binary.read_bytes()):  # a sanitizer reserves terabytes
        resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_MB << 20, MEMORY_MB << 20))


def capped(winnow, *args, stdin=subprocess.DEVNULL, env=None):
    """The exit status, and all that was printed."""
    done = subprocess.run(
        [winnow.binary, *map(str, args)],
        stdin=stdin,
        capture_output=True,
        cwd=winnow.cwd,
        env=winnow.env | (env or {}),
        preexec_fn=lambda: cap(winnow),
    )
    return done.returncode, (done.stdout + done.stderr).decode()


def huge(winnow, name, size, start=b""):
    """A sparse file."""
    path = winnow.home / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path


def test_the_manual_states_every_limit_as_it_is():
    page = (ROOT / "docs/reference/limits.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+)( MiB)? \|", page, re.MULTILINE)
    assert {name: int(value.replace(",", "")) << (20 if unit else 0) for name, value, unit in rows} == LIMITS


@pytest.mark.parametrize(
    ("limit", "file", "command", "status"),
    [
        ("TASKS_BYTES", "tree/tasks.jsonl", "eval --repo tree --tasks tree/tasks.jsonl", 1),
        ("JSON_BYTES", "big.json", "select big.json --max-bytes 99999999999", 0),
        ("REPORT_BYTES", "report.json", "verify report.json", 1),
        ("COUNTED_BYTES", "big.txt", "tokens big.txt", 1),
        ("ASKS_BYTES", "asks.md", "bench --asks asks.md --ghost none", 1),
        ("CATALOG_FILE_BYTES", ".ghost/big.md", "catalog --ghost none", 0),
        ("ENV_FILE_BYTES", ".env", "bench anything --ghost none", 1),
        ("HOST_CONFIG_BYTES", ".claude.json", "install claude", 1),
        ("LOG_BYTES", "data/savings.jsonl", "gain", 1),
        ("LOG_BYTES", ".ghost/.events", "replay", 1),
    ],
)
def test_a_file_that_is_too_large_is_named_and_left_as_it_is(winnow, limit, file, command, status):
    make_package(winnow)
    path = huge(winnow, file, tenfold(limit))
    got, printed = capped(winnow, *command.split())
    assert (got, path.stat().st_size) == (status, tenfold(limit)), printed
    assert path.name in printed and "limit" in printed


def test_a_tokenizer_file_that_is_too_large_is_refused(winnow):
    (winnow.home / "a.txt").write_text("text")
    path = huge(winnow, "tokenizer.json", tenfold("TOKENIZER_BYTES"))
    status, printed = capped(
        winnow, "tokens", "a.txt", "--model", "llama-3", env={"CONTEXT_OPTIMIZER_TOKENIZER_JSON": path}
    )
    assert status == 1 and "tokenizer.json is larger than the limit" in printed


def test_files_of_a_repository_that_are_too_large_cost_only_themselves(winnow, repo):
    repo.write({"small.py": "def kept(): pass\n"})
    for name, limit in [("a.py", "CODE_FILE_BYTES"), ("a.txt", "TEXT_FILE_BYTES"), (".gitignore", "IGNORE_FILE_BYTES")]:
        huge(winnow, f"project/{name}", tenfold(limit), b"*.py\n")
    status, printed = capped(winnow, "symbol", "kept", "--repo", repo.root)
    assert status == 0 and "small.py" in printed
    assert repo.status()["skipped"]["too_large"]["paths"] == [".gitignore", "a.py", "a.txt"]


def test_a_file_that_is_too_large_to_search_is_named(winnow, repo):
    repo.write({"small.py": "def kept(): pass\n"})
    huge(winnow, "project/a.log", tenfold("SEARCHED_FILE_BYTES"), b"kept\n")
    status, printed = capped(winnow, "grep", "kept", "--repo", repo.root)
    assert status == 0 and "small.py" in printed and "not searched: a.log is too large (over 256 MiB)" in printed
    status, printed = capped(winnow, "read", "a.log:1", "--repo", repo.root)
    assert status == 1 and "a.log is too large" in printed


def test_a_review_names_the_files_that_are_too_large_alone_or_together(winnow, repo):
    repo.write({"a.py": "def kept(): pass\n"}).commit().write({"a.py": "def changed(): pass\n"})
    huge(winnow, "project/one.dat", tenfold("REVIEWED_FILE_BYTES"))
    count = tenfold("REVIEW_BYTES") // LIMITS["REVIEWED_FILE_BYTES"]
    for number in range(count):
        huge(winnow, f"project/many/{number}.dat", LIMITS["REVIEWED_FILE_BYTES"] - 1, str(number).encode())
    status, printed = capped(winnow, "context", "--diff", "--repo", repo.root, "--budget", 20000)
    assert status == 0 and "+def changed" in printed and "one.dat  (new file; too large to compare)" in printed
    assert printed.count("many/") == count and printed.count("too large to compare") > count / 2


def test_too_much_standard_input_is_refused(winnow, repo):
    with huge(winnow, "query", tenfold("REQUEST_BYTES")).open() as stdin:
        status, printed = capped(winnow, "context", "-", "--repo", repo.root, stdin=stdin)
    assert status and "standard input is larger than the limit" in printed
    with huge(winnow, "event", tenfold("HOOK_EVENT_BYTES")).open() as stdin:
        assert capped(winnow, "hook", "claude", stdin=stdin) == (0, "{}\n")


def test_a_row_that_is_too_long_stops_a_preview(winnow):
    (winnow.home / "wide.csv").write_bytes(b"a,b\n1,2\n" + b"x" * tenfold("PREVIEW_ROW_BYTES"))
    status, printed = capped(winnow, "preview", "wide.csv")
    assert status == 1 and "wide.csv:3" in printed


def test_a_record_or_a_value_that_is_too_large_stops_a_query(winnow):
    member = gzip.compress(b"x" * LIMITS["RECORD_BYTES"], 1)
    for name, start in [("a.jsonl.gz", b'{"a": "'), ("a.yaml.gz", b"a: ")]:
        (winnow.home / name).write_bytes(gzip.compress(start) + member * 10)
        status, printed = capped(winnow, "query", name, "SELECT a FROM data")
        assert status == 1 and f"{name}:1:" in printed and "limit of 64 MiB" in printed
    status, printed = capped(winnow, "query", "a.jsonl.gz", f"SELECT randomblob({tenfold('RECORD_BYTES')})")
    assert status == 1 and "limit of 64 MiB" in printed


def test_a_pipe_that_is_too_long_is_refused(winnow):
    with huge(winnow, "piped", tenfold("PIPED_BYTES")).open() as stdin:
        status, printed = capped(winnow, "preview", "-", stdin=stdin, env={"TMPDIR": str(winnow.home)})
    assert status == 1 and "standard input is larger than the limit" in printed


def test_a_zip_or_yaml_bomb_is_refused(winnow):
    laughs = "a0: &a0 [lol]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(20))
    sheet = "<a>" + " " * tenfold("UNPACKED_FREE_BYTES") + "</a>"
    repeats = '<row><c t="s"><v>0</v></c></row>' * 5000
    bombs = {
        "a.yaml": laughs.encode(),
        "packed.xlsx": workbook({"S": []}, parts={"xl/worksheets/sheet1.xml": sheet}),
        "shared.xlsx": workbook({"S": [["x" * 32000]]}, parts={"xl/worksheets/sheet1.xml": f"<a>{repeats}</a>"}),
    }
    times = LIMITS["UNPACKED_TIMES"]
    for name, content in bombs.items():
        (winnow.home / name).write_bytes(content)
        status, printed = capped(winnow, "query", name, "SELECT * FROM data")
        assert status == 1 and f"{name} unpacks to more than the limit of {times} times" in printed


def test_yaml_anchors_that_hold_too_much_are_refused(winnow):
    size = 4 << 20
    count = tenfold("SHARED_TEXT_BYTES") // size
    (winnow.home / "a.yaml").write_text(f"- &a {'x' * size}\n" + "".join(f"- &a{n} [*a]\n" for n in range(count)))
    status, printed = capped(winnow, "preview", "a.yaml", env={"TMPDIR": str(winnow.home)})
    assert status == 1 and "a.yaml:" in printed and "limit of 256 MiB" in printed


def test_columns_beyond_the_limit_can_still_be_named(winnow):
    count = tenfold("QUERY_COLUMNS")
    (winnow.home / "a.json").write_text(json.dumps([{f"c{n}": n for n in range(count)}]))
    (winnow.home / "a.csv").write_text(
        ",".join(f"c{n}" for n in range(count)) + "\n" + ",".join(map(str, range(count)))
    )
    for name in ("a.json", "a.csv"):
        result = winnow.json("query", name, f"SELECT *, c{count - 1} FROM data", "--budget", 10000)
        assert result["rows"] == [[*range(LIMITS["QUERY_COLUMNS"]), count - 1]] and "limit" in result["notes"][0]


def test_a_client_cannot_ask_for_a_query_without_end(winnow, repo):
    body = {"files": [str(huge(winnow, "project/a.csv", 1))], "sql": "SELECT 1", "timeout": tenfold("QUERY_SECONDS")}
    with serving(winnow, "--root", repo.root) as server:
        assert "limit of 600 seconds" in server.json("/query", body, status=400)["error"]


def test_nesting_that_is_too_deep_is_named(winnow):
    json_nest, config_nest = ("[" * tenfold(name) + "]" * tenfold(name) for name in ("JSON_DEPTH", "CONFIG_DEPTH"))
    make_package(winnow, files={"deep.md": f"---\nfor: x\nmore: {config_nest}\n---\n"})
    (winnow.home / "deep.json").write_text(json_nest)
    (winnow.home / ".codex").mkdir()
    (winnow.home / ".codex/config.toml").write_text(f"deep = {config_nest}\n")
    for command, file in [
        ("select deep.json", "deep.json:1"),
        ("preview deep.json", "deep.json:1"),
        ("catalog --ghost none", "deep.md"),
        ("install codex", "config.toml:1"),
    ]:
        status, printed = capped(winnow, *command.split())
        assert status in (0, 1) and file in printed and re.search("nest|deep(er|ly)", printed), printed


def test_a_model_reply_that_is_too_large_fails_its_trial(winnow):
    make_package(winnow)
    with mock_model(winnow, ["x" * tenfold("MODEL_REPLY_BYTES")]):
        _, printed = capped(winnow, "bench", "anything", "--trials", 1, "--retries", 0, "--ghost", "none", "--json")
    (reply,) = json.JSONDecoder().raw_decode(printed)[0]["results"][0]["replies"]
    assert reply["status"] == "failed" and "too large" in reply["error"]


def test_an_mcp_message_that_is_too_large_is_refused_and_a_flood_is_all_answered(winnow, repo, tmp_path):
    repo.write({"a.py": "def kept(): pass\n"})
    with connected(winnow, repo.root) as server:
        cap(winnow, server.process.pid)
        server.send(b"x" * tenfold("REQUEST_BYTES"))
        assert server.receive()["error"]["code"] == -32600
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "symbol", "arguments": {"name": "kept"}}}
    flood = tmp_path / "flood"
    flood.write_text("".join(json.dumps(call | {"id": n}) + "\n" for n in range(tenfold("MCP_WAITING"))))
    with flood.open() as stdin:
        status, printed = capped(winnow, "mcp", "--repo", repo.root, stdin=stdin)
    assert (status, printed.count("a.py:1")) == (0, tenfold("MCP_WAITING"))


def send_head(server, head):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(head.encode() + b"\r\nHost: 127.0.0.1\r\n\r\n")
    return connection


def status_of(connection):
    return int(connection.recv(64).split()[1])


def test_a_server_refuses_a_large_body_a_crowd_and_silence_and_then_goes_on(winnow):
    with serving(winnow) as server:
        cap(winnow, server.process.pid)
        with send_head(server, f"POST /context HTTP/1.1\r\nContent-Length: {tenfold('REQUEST_BYTES')}") as large:
            assert status_of(large) == 413
        with ExitStack() as crowd:
            answers = Counter()
            for _ in range(tenfold("HTTP_UNDER_WAY")):
                head = "POST /context HTTP/1.1\r\nContent-Length: 9\r\nExpect: 100-continue"
                answers[status_of(crowd.enter_context(send_head(server, head)))] += 1
        assert set(answers) == {100, 503} and answers[100] >= LIMITS["HTTP_UNDER_WAY"] - 1
        with socket.create_connection(("127.0.0.1", server.port), timeout=tenfold("HTTP_SILENT_SECONDS")) as silent:
            assert b"200" not in silent.recv(12)
        assert server.json("/health")["ok"]


def test_a_server_answers_only_so_many_requests_in_a_second(winnow):
    winnow.env |= winnow.preloading(ROOT / "build/faults/clock.so")
    answers = Counter()
    with serving(winnow) as server:
        cap(winnow, server.process.pid)
        for _ in range(tenfold("HTTP_PER_SECOND")):
            with server.open("/health") as response:
                answers[response.status, response.getheader("Retry-After")] += 1
    assert answers == {(200, None): LIMITS["HTTP_PER_SECOND"], (429, "1"): 9 * LIMITS["HTTP_PER_SECOND"]}


def test_a_transcripts_line_that_is_too_long_costs_only_itself(winnow):
    said = json.dumps({"sessionId": "s", "type": "user", "message": {"content": "an ask"}}).encode() + b"\n"
    with huge(winnow, "s.jsonl", tenfold("TRANSCRIPT_LINE_BYTES"), said).open("ab") as file:
        file.write(b"\n" + said)
    status, printed = capped(winnow, "replay", "--transcripts", "s.jsonl", "--json")
    field = json.loads(printed)["field"]
    assert (status, field["asks"]) == (0, 2)
    assert [(skip["first"].rpartition("/")[2], skip["count"]) for skip in field["skipped"]] == [("s.jsonl:2", 1)]


def test_too_many_repositories_are_refused_before_anything_is_stored(winnow):
    flags = []
    for number in range(tenfold("REPOSITORIES")):
        (winnow.home / str(number)).mkdir()
        flags += ["--repo", number]
    status, printed = capped(winnow, "index", *flags)
    assert status == 1 and f"too many for one query: the limit is {LIMITS['REPOSITORIES']}" in printed
    assert not winnow.data_dir.exists()


def test_a_package_is_indexed_within_its_limits_and_old_indexes_make_room(winnow, repo):
    repo.write({"a.js": "import { small } from 'big'\n"})
    repo.write(npm("node_modules/big", "big", "1.0.0", {"index.js": "export function small() {}\n"}))
    package = repo.root / "node_modules/big"
    for number in range(tenfold("PACKAGE_BYTES") >> 20):
        huge(winnow, package / f"{number}.js", 1 << 20)
    repo.write({package / "notes.txt": "quokka\n" * (1 << 17)})
    old = huge(winnow, "data/packages/0123456789abcdef.sqlite", tenfold("PACKAGE_STORE_MIB") << 20)
    os.utime(old, (0, 0))
    assert "big@1.0.0/index.js" in repo.text("read", "small") and not old.exists()
    assert "big@1.0.0/notes.txt" in repo.text("grep", "-l", "quokka", "--in", "big")
    huge(winnow, package / "package.json", tenfold("PACKAGE_LIST_BYTES"))
    assert "big is not installed" in repo.text("read", "small")


def test_a_package_of_too_many_files_is_indexed_in_part_or_refused(winnow, repo):
    """Only just past these limits: ten times would be millions of files."""
    repo.write(
        {"a.js": ""} | npm("node_modules/many", "many", "1.0.0", {"last.txt": "a quokka, and some more words" * 9})
    )
    package = repo.root / "node_modules/many"

    def fill(count):
        for number in range(0, count + 1, 10_000):
            folder = package / str(number)
            if not folder.exists():
                first = huge(winnow, folder / "0.png", 0)
                for other in range(1, 10_000):
                    os.link(first, folder / f"{other}.png")

    assert repo.paths("quokka", "--in", "many") == {"last.txt"}
    fill(LIMITS["PACKAGE_FILES"] - 1)
    assert repo.paths("quokka", "--in", "many") == set()
    fill(LIMITS["PACKAGE_ENTRIES"] - 1)
    assert "too many files" in winnow.error("search", "quokka", "--in", "many", cwd=repo.root)


def test_one_query_opens_only_so_many_packages(repo):
    names = [f"p{number}" for number in range(tenfold("PACKAGES"))]
    repo.write({"a.js": "".join(f"import {{ {name}f }} from '{name}'\n" for name in names)})
    for name in names:
        repo.write(npm(f"node_modules/{name}", name, "1.0.0", {"index.js": f"export function {name}f() {{}}\n"}))
    results = repo.json("read", *(f"{name}f" for name in names))["results"]
    assert Counter(result["status"] for result in results)["whole"] == LIMITS["PACKAGES"]
    assert "one query opens at most" in results[-1]["note"]


def test_every_limit_is_tried():
    files = [Path(__file__), *Path(__file__).parent.glob("test_code_remote*.py")]
    tests = "".join(file.read_text() for file in files)
    assert [name for name in LIMITS if f'"{name}"' not in tests] == []


@needs_channel
def test_a_question_that_is_too_large_is_not_sent_and_not_read(winnow, repo):
    repo.write({"a.py": "def aardvark(): pass\n"}).commit()
    size = tenfold("BORROW_QUESTION_BYTES")
    with lending(repo) as server:
        cap(winnow, server.process.pid)
        query = "aardvark" + " " * size + "pass"
        assert winnow.run("search", "-", stdin=query, cwd=repo.root, env=MUST, status=1).stderr == NOBODY
        assert "a.py" in repo.text("search", "-", stdin=query, env=MAY)
        with dial(advert_of(winnow, server.process.pid)) as line, pytest.raises(ConnectionError):
            line.sendall(framed(bytes(size)))
        assert borrows(repo, "read", "aardvark")


@needs_channel
def test_a_servers_reply_that_is_too_large_is_not_read(winnow, repo):
    repo.write({"a.py": "def aardvark(): pass\n"})
    sent = []

    def flood(line):
        line.sendall(tenfold("BORROW_REPLY_BYTES").to_bytes(4, "little"))
        while True:
            sent.append(line.send(bytes(1 << 16)))

    with impostor(repo, flood):
        status, printed = capped(winnow, "read", "aardvark", "--repo", repo.root, env=MAY)
    assert status == 0 and "def aardvark" in printed and sum(sent) < LIMITS["BORROW_REPLY_BYTES"] / 10


@needs_channel
def test_a_server_that_falls_silent_is_given_up_on(repo):
    repo.write({"a.py": "def aardvark(): pass\n"}).commit()
    hung_up = []

    def fall_silent(line):
        line.sendall(framed(bytes(9)))
        line.settimeout(tenfold("BORROW_SILENT_MS") / 1000)
        hung_up.append(line.recv(1) == b"")

    def is_given_up_on():
        assert repo.text("read", "aardvark", env=MAY).count("def aardvark") == 1
        return hung_up

    # On a busy machine, a command may have left before the impostor could say anything.
    with impostor(repo, fall_silent):
        until(is_given_up_on)
    assert all(hung_up)


@needs_channel
def test_too_many_silent_callers_are_dropped_and_hold_up_no_command(winnow, repo):
    repo.write({"a.py": "def aardvark(): pass\n"}).commit()
    with lending(repo) as server, ExitStack() as stack:
        advert = advert_of(winnow, server.process.pid)
        lines = [stack.enter_context(dial(advert)) for _ in range(tenfold("BORROWERS"))]
        assert "def aardvark" in repo.text("read", "aardvark", env=MAY)
        assert all(line.recv(1) == b"" for line in lines)
        assert len(list(Path(f"/proc/{server.process.pid}/task").iterdir())) <= LIMITS["BORROWERS"] + 4
        until(lambda: borrows(repo, "read", "aardvark"))


@needs_channel
def test_servers_beyond_the_limit_still_serve_their_own_clients(winnow, repo):
    repo.write({"a.py": "def aardvark(): pass\n"}).commit().text("index")
    with ExitStack() as stack:
        for _ in range(tenfold("LENDERS")):
            server = stack.enter_context(connected(with_env(winnow, MAY), repo.root))
            assert "def aardvark" in server.call("read", targets=["aardvark"])
        assert len(list(winnow.data_dir.glob("code/*-server*"))) == LIMITS["LENDERS"]
        assert borrows(repo, "read", "aardvark")
