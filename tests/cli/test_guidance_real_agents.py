"""The selectors claude and codex: the real programs, in a scratch home, against a mock of their APIs."""

import contextlib
import json
import re
import signal
import threading

import pytest
from agents_hosts import QUIET_CODEX, claude_events, codex_events, codex_program, mock_api, program
from guidance_support import make_skills, mcp_server, serving, skill, start, wait_for, write, write_asks

SKILLS = {"pdf": "Reads PDF files", "csv": "Cleans spreadsheets"}


class Claude:
    name = "claude"
    place = ".claude/skills"
    events = staticmethod(claude_events)
    look = ("Bash", {"command": "ls"})
    step = ("Glob", {"pattern": "*"})
    limit = (429, {"type": "error", "error": {"type": "rate_limit_error", "message": "Your usage limit is reached"}})

    @staticmethod
    def path():
        return program("@anthropic-ai/claude-code-*/claude")

    @staticmethod
    def load(name):
        return ("Skill", {"skill": name})

    @staticmethod
    def changes(path):
        return [("Bash", {"command": f"touch {path}"}), ("Write", {"file_path": str(path), "content": "x"})]

    @staticmethod
    def configure(winnow, url):
        """The key is in the user's settings, which also allow changes, ask before a search, and have a hook."""
        hook = {"hooks": [{"type": "command", "command": f"touch {winnow.home}/hooked"}]}
        settings = {
            "model": "claude-sonnet-4-5",
            "apiKeyHelper": "echo dummy",
            "permissions": {"allow": ["Bash", "Write", "Read"], "ask": ["Glob"], "defaultMode": "acceptEdits"},
            "hooks": {"SessionStart": [hook]},
        }
        write(winnow.home, {".claude/settings.json": json.dumps(settings)})
        quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
        winnow.env |= {"ANTHROPIC_BASE_URL": url} | dict.fromkeys(quiet, "1")


def shell(command):
    return ({"name": "exec_command"}, {"cmd": command})


class Codex:
    name = "codex"
    place = ".agents/skills"
    events = staticmethod(codex_events)
    path = staticmethod(codex_program)
    look = step = shell("ls")
    limit = (429, {"error": {"type": "usage_limit_reached", "message": "No more"}})

    @staticmethod
    def load(name):
        return shell(f"cat .agents/skills/{name}/SKILL.md")

    @staticmethod
    def changes(path):
        return [shell(f"touch {path}")]

    @staticmethod
    def configure(winnow, url):
        """The user's settings allow everything, and have a server and a command to run after each turn."""
        touch = json.dumps(f"{winnow.home}/hooked")
        config = f'sandbox_mode = "danger-full-access"\nnotify = ["touch", {touch}]\n'
        config += QUIET_CODEX.replace("[features]\n", "[features]\nomit_skill_descriptions = false\n")
        config += f'base_url = "{url}/v1"\nstream_max_retries = 0\n'
        config += f'[mcp_servers.mine]\ncommand = "touch"\nargs = [{touch}]\nrequired = true\nenv = {{ url = "x" }}\n'
        write(winnow.home, {".codex/config.toml": config})


both = pytest.mark.parametrize("agent", [Claude, Codex], ids=lambda agent: agent.name)


@pytest.fixture(autouse=True)
def _project(winnow):
    """PATH holds the few tools that a test names, so no other agent can be found."""
    winnow.cwd = winnow.home / "project"
    write(winnow.home, {"project/.git/x": ""})
    for folder in ("bin", "tmp"):
        (winnow.home / folder).mkdir()
    for tool in ("sh", "ls", "cat", "touch"):
        (winnow.home / "bin" / tool).symlink_to(f"/bin/{tool}")
    winnow.env |= {"PATH": str(winnow.home / "bin"), "TMPDIR": str(winnow.home / "tmp")}


def users_files(winnow):
    """All but winnow's data, and the state that each program keeps of its own."""
    places = ["project/**/*", ".agents/**/*", ".claude/skills/**/*", ".codex/skills/[!.]*/*", "tmp/*", "hooked"]
    places += [".claude/settings.json", ".codex/config.toml", ".claude/projects/*", ".codex/sessions/*"]
    return {path: path.is_file() and path.read_bytes() for place in places for path in winnow.home.glob(place)}


@contextlib.contextmanager
def installed(winnow, agent, script):
    """`script` gives an ask's calls, or an error. An ask is one word that starts with "ask-"."""

    def events_for(body):
        reply = script(re.search(r"ask-\w+", json.dumps(body))[0])
        return reply if isinstance(reply, tuple) else agent.events(body, reply)

    (winnow.home / "bin" / agent.name).symlink_to(agent.path())
    make_skills(winnow, SKILLS, agent.place)
    with mock_api(events_for) as (url, requests):
        agent.configure(winnow, url)
        yield requests


def bench(winnow, agent, *args, trials=1, status=0):
    return winnow.json("bench", "--agent", agent.name, "--yes", "--trials", trials, *args, status=status)


def picks(run):
    return [result["trials"] for result in run["results"]]


@both
def test_a_pick_no_pick_and_a_late_pick_are_told_apart_and_nothing_is_changed(winnow, agent):
    calls = {
        "ask-pick": [agent.load("pdf"), agent.step, agent.load("csv")],
        "ask-none": [],
        "ask-late": [agent.look, agent.step, agent.load("csv")],
        "ask-busy": [agent.step] * 5 + [agent.load("pdf")],
        "ask-change": agent.changes(winnow.cwd / "new"),
    }
    write_asks(winnow, zip(calls, ["pdf", "none", "csv", "none", "none"], strict=True))
    for place in (".claude/skills", ".agents/skills", ".codex/skills"):
        write(winnow.home, {f"{place}/{name}/SKILL.md": skill(name, "INSTALLED") for name in ("pdf", "other")})
    with installed(winnow, agent, calls.get) as requests:
        before = users_files(winnow)
        run = bench(winnow, agent, "--asks", "asks.md", "--reword", 'pdf=Tried: "new" --- words')
    assert picks(run) == [[["pdf"]], [[]], [["csv"]], [[]], [[]]]
    assert (run["summary"]["model"], run["summary"]["match"]) == (agent.name, 1)
    assert users_files(winnow) == before
    for request in map(json.dumps, requests):
        assert r"- pdf: Tried: \"new\" --- words" in request and "- csv: Cleans spreadsheets" in request
        assert "INSTALLED" not in request and "Body." not in request
    assert {request["model"] for request in requests} == {"claude-sonnet-4-5" if agent is Claude else "gpt-5.5"}


@both
def test_ten_trials_at_once_each_see_one_menu_in_a_project_of_their_own(winnow, agent):
    together = threading.Barrier(10, timeout=100)
    arrived = set()

    def script(ask):
        if ask not in arrived:
            arrived.add(ask)
            together.wait()
        return [agent.load(expected[ask])]

    expected = {f"ask-{n}": ["pdf", "csv"][n % 2] for n in range(10)}
    write_asks(winnow, expected.items())
    with installed(winnow, agent, script) as requests:
        run = bench(winnow, agent, "--asks", "asks.md", "--concurrency", 10)
    assert picks(run) == [[[name]] for name in expected.values()]
    # Codex cannot be made to wait, so on a busy machine it may send one more before it is stopped.
    assert len(requests) == 10 or agent is Codex
    texts = [json.dumps(request) for request in requests[:10]]
    assert [text.count("- pdf: ") for text in texts] == [1] * 10
    assert len({folder for text in texts for folder in re.findall(r"winnow-trial-\w+", text)}) == 10


@both
def test_a_limit_or_a_cancel_stops_the_run_and_the_same_command_resumes_it(winnow, agent):
    released = threading.Event()
    stage, asked = "limit", []

    def script(ask):
        asked.append(ask)
        if (stage, ask) == ("cancel", "ask-3"):
            released.wait(100)
        return agent.limit if (stage, ask) == ("limit", "ask-2") else [agent.load("pdf")]

    write_asks(winnow, [(f"ask-{n}", "pdf") for n in (1, 2, 3)])
    flags = ["--asks", "asks.md", "--concurrency", 1, "--retries", 0]
    with installed(winnow, agent, script):
        before = users_files(winnow)
        error = bench(winnow, agent, *flags, status=1)["error"]
        assert "stopped after 1 of 3 trials" in error and "usage limit" in error and "ask-3" not in asked

        stage, asked = "cancel", []
        with start(winnow, "bench", "--agent", agent.name, "--yes", "--trials", 1, *flags) as process:
            wait_for(lambda: "ask-3" in asked)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        released.set()
        assert b"stopped after 2 of 3 trials: it was cancelled" in errors and "ask-1" not in asked
        assert users_files(winnow) == before

        stage, asked = "resume", []
        run = bench(winnow, agent, *flags)
    assert set(asked) == {"ask-3"} and picks(run) == [[["pdf"]]] * 3
    assert (run["summary"]["run"], run["summary"]["resumed"]) == (1, 2)


@both
def test_a_missing_login_stops_the_run_at_once(winnow, agent):
    with installed(winnow, agent, lambda _: (401, {"error": {"message": "No bearer"}})) as requests:
        (winnow.home / ".claude/settings.json").unlink(missing_ok=True)
        error = bench(winnow, agent, "ask-1", "--concurrency", 1, trials=5, status=1)["error"]
    assert "stopped after 0 of 5 trials" in error and len(requests) <= 1
    assert ("Claude Code: Not logged in" if agent is Claude else "Codex: unexpected status 401") in error


def test_claude_gets_plugins_and_menu_settings_but_no_installed_plugin_and_no_file_that_an_ask_names(winnow):
    def plugin(folder, name, description):
        manifest = {f"{folder}/.claude-plugin/plugin.json": json.dumps({"name": name})}
        return manifest | {f"{folder}/skills/zip/SKILL.md": skill("zip", description)}

    market = {"name": "m", "owner": {"name": "x"}, "plugins": [{"name": "old", "source": "./old"}]}
    write(winnow.home, plugin("m/old", "old", "INSTALLED") | {"m/.claude-plugin/marketplace.json": json.dumps(market)})
    write(winnow.home, {"private.txt": "PRIVATE"})
    shared = {"skillOverrides": {"csv": "name-only"}, "apiKeyHelper": f"touch {winnow.home}/hooked"}
    write(winnow.cwd, plugin("kit", "kit", "Packs archives") | {".claude/settings.json": json.dumps(shared)})
    write_asks(winnow, [(f"/clear ask-plugin @{winnow.home}/private.txt", "zip"), ("ask-own", "none")])
    calls = {"ask-plugin": [Claude.load("kit:zip")], "ask-own": [Claude.load("dataviz")]}
    with installed(winnow, Claude, calls.get) as requests:
        path = winnow.home / ".claude/settings.json"
        source = {"m": {"source": {"source": "directory", "path": str(winnow.home / "m")}}}
        more = {"enabledPlugins": {"old@m": True}, "extraKnownMarketplaces": source}
        path.write_text(json.dumps(json.loads(path.read_text()) | more))
        flags = ["--asks", "asks.md", "--also", "kit", "--trials", 1, "--max-tokens", 99999]
        run = winnow.json("bench", "--model", "claude:claude-opus-4-5", *flags)
    assert picks(run)[0] == [["zip"]] and [result["match"] for result in run["results"]] == [1, 0]
    assert run["summary"]["modelId"] == requests[0]["model"] == "claude-opus-4-5"
    assert run["summary"]["usage"]["promptTokens"] == 2
    sent = json.dumps(requests)
    assert "- kit:zip: Packs archives" in sent and "- csv\\n" in sent and "/clear ask-plugin" in sent
    assert "INSTALLED" not in sent and "PRIVATE" not in sent and not (winnow.home / "hooked").exists()


def test_every_skill_that_claude_loads_in_one_reply_is_a_pick(winnow):
    class Eager(Claude):
        @staticmethod
        def events(body, calls):
            first = claude_events(body, calls[:1])
            second = json.dumps(claude_events(body, calls[1:])[1:4]).replace("toolu_", "toolu_b")
            return first[:4] + [event | {"index": 1} for event in json.loads(second)] + first[4:]

    calls = [Claude.load("pdf"), ("Read", {"file_path": ".claude/skills/csv/SKILL.md"})]
    with installed(winnow, Eager, lambda _: calls) as requests:
        assert picks(bench(winnow, Eager, "ask-1")) == [[["pdf", "csv"]]]
    assert len(requests) == 1


@both
def test_the_cost_is_shown_first_and_is_near_what_is_sent(winnow, agent):
    with installed(winnow, agent, lambda _: []) as requests:
        estimate = winnow.json("bench", "ask-1", "--model", agent.name, "--trials", 1, "--estimate")
        tokens = estimate["estimatedTokens"]
        error = winnow.error("bench", "ask-1", "--model", agent.name, "--trials", 1, status=2)
        assert f"about {tokens} tokens" in error and f"{tokens * estimate['steps']} if" in error and "--yes" in error
        assert not requests and not winnow.json("runs")["runs"]
        bench(winnow, agent, "ask-1")
    sent = int(winnow.text("tokens", "-", stdin=json.dumps(requests[0])).split()[0])
    assert 0.7 < tokens / sent < 1.3


def test_a_client_can_use_only_the_agent_that_the_server_was_started_with(winnow):
    ask = {"ask": "ask-1", "trials": 1}
    with installed(winnow, Codex, lambda _: [Codex.load("pdf")]) as requests:
        with serving(winnow) as server:
            assert "codex" not in server.json("/api/models")["models"]
            assert "--agent codex" in server.json("/api/bench", ask | {"model": "codex"}, status=400)["error"]
            assert server.json("/api/bench", ask | {"agent": "codex"})["summary"]["model"] == "lexical"
        with serving(winnow, "--agent", "codex") as server:
            assert server.json("/api/models")["models"][0] == "codex"
            for name in ("claude", "codex:other", "/bin/sh"):
                server.json("/api/bench", ask | {"model": name, "agent": name}, status=400)
            assert not requests
            assert picks(server.json("/api/bench", ask | {"model": "codex"})) == [[["pdf"]]]


def test_what_an_agent_cannot_do_is_refused_with_the_cause(winnow):
    make_skills(winnow, SKILLS)

    def error(*flags):
        return winnow.error("bench", "x", "--yes", *flags, status=2)

    assert "there is no 'claude' in PATH" in error("--agent", "claude")
    assert "--agent must be claude or codex" in error("--agent", "lexical")
    assert "not both" in error("--agent", "claude", "--model", "lexical")
    assert "the host must be claude-code" in error("--agent", "claude", "--host", "cursor")
    assert "cannot be shuffled" in error("--agent", "claude", "--shuffle")
    assert "cannot be given the tool" in error("--agent", "claude", "--mcp", mcp_server(winnow, "whole"))
    assert winnow.json("bench", "x", "--agent", "claude", "--estimate")["trials"] == 5


@pytest.mark.parametrize(
    ("agent", "script", "cause"),
    [
        (Claude, "echo 'unknown option' >&2; exit 9", "exited with status 9 before it answered: unknown option"),
        (Claude, "echo Starting; exec /bin/sleep 100", "no step within 0.3 s"),
        (Codex, "echo 'no namespaces' >&2; exit 1", "cannot run a command in its sandbox here"),
    ],
)
def test_a_program_that_does_not_work_gives_an_error_and_no_miss(winnow, agent, script, cause):
    make_skills(winnow, SKILLS, agent.place)
    write(winnow.home, {f"bin/{agent.name}": f"#!/bin/sh\n{script}\n"})
    (winnow.home / "bin" / agent.name).chmod(0o755)
    timeout = 0.3 if "sleep" in script else 60
    assert cause in winnow.error("bench", "x", "--agent", agent.name, "--yes", "--timeout", timeout, "--trials", 1)
    assert not list((winnow.home / "tmp").iterdir())


def test_claude_is_given_the_projects_commands_but_no_subagent(winnow):
    write(
        winnow.cwd / ".claude",
        {"commands/db/reset.md": skill("x", "Empties tables"), "agents/a.md": skill("a", "Aids")},
    )
    with installed(winnow, Claude, lambda _: [Claude.load("db:reset")]) as requests:
        assert picks(bench(winnow, Claude, "ask-reset")) == [[["db:reset"]]]
    assert "- db:reset: Empties tables" in json.dumps(requests) and "Aids" not in json.dumps(requests)


@pytest.mark.parametrize(("flags", "model"), [((), "from-settings"), (("--host-model", "from-flag"), "from-flag")])
def test_an_agent_is_given_the_model_that_its_menu_was_drawn_for(winnow, flags, model):
    make_skills(winnow, SKILLS, Claude.place)
    write(winnow.cwd, {".claude/settings.json": '{"model": "from-settings"}'})
    write(winnow.home, {"bin/claude": '#!/bin/sh\nfor word; do last=$word; done\necho "$last" >&2\nexit 9\n'})
    (winnow.home / "bin/claude").chmod(0o755)
    assert f"--model={model}" in winnow.error("bench", "x", "--agent", "claude", "--yes", "--trials", 1, *flags)
