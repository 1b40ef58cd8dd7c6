"""The menu follows the host's model, settings and plugins. The real hosts say what it should be."""

import json
import re

import pytest
from agents_hosts import QUIET_CLAUDE, QUIET_CODEX, claude_program, run_claude, run_codex, run_host
from guidance_support import make_skills, serving, skill, write

OWN_SUBAGENTS = ("- claude:", "- Explore:", "- general-purpose:", "- Plan:", "- statusline-setup:")


@pytest.fixture(autouse=True)
def _project(winnow):
    winnow.cwd = winnow.home / "project"
    write(winnow.home, {"project/.git/x": ""})


def make_many(winnow, count, place=".claude/skills"):
    make_skills(winnow, {f"s{n:03}": f"é{n:03} " * (8 + n * 37 % 90) for n in range(count)}, place)


def command(description, more=""):
    return f"---\ndescription: {description}\n{more}---\nDo it.\n"


def our_lines(winnow, host, *flags):
    return re.findall(r"(?m)^- .*", winnow.json("catalog", "--host", host, "--prompt", "x", *flags)["user"])


def strings(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for part in parts for text in strings(part)]


def claude_lines(winnow, model=None):
    """The skills and then the subagents that it sends, less its own."""
    _, requests = run_claude(winnow, winnow.cwd, [], model=model)
    sent = "\n".join(strings(requests[0]["messages"]))
    skills = re.split(r"\n- (?:dataviz|update-config|plugin-authoring)\b", sent.split("with the Skill tool:")[1])[0]
    subagents = re.findall(r"(?m)^- .*\(Tools: .*", sent)
    return re.findall(r"(?m)^- .*", skills) + [line for line in subagents if not line.startswith(OWN_SUBAGENTS)]


def items(winnow, *flags):
    return {entry["id"]: entry for entry in winnow.json("catalog", "--host", "claude-code", *flags)["nodes"]}


@pytest.mark.parametrize("count", [10, 100, 300])
@pytest.mark.parametrize("model", [None, "claude-sonnet-4-5"])
def test_the_menu_equals_claude_codes_on_its_default_model_and_an_older_one(winnow, model, count):
    make_many(winnow, count)
    ours = our_lines(winnow, "claude-code", *(["--host-model", model] if model else []))
    assert len(ours) == count and ours == claude_lines(winnow, model)


@pytest.mark.parametrize("count", [10, 100, 300])
@pytest.mark.parametrize("model", ["", 'model = "gpt-6.2-sol"\n'])
def test_the_menu_equals_codexs_on_its_default_model_and_a_roomier_one(winnow, model, count):
    make_many(winnow, count, ".agents/skills")
    config = QUIET_CODEX.replace('model = "gpt-5.5"\n', model)
    for host, feature in [("codex", ""), ("codex-described", "omit_skill_descriptions = false\n")]:
        write(winnow.home, {".codex/config.toml": config.replace("[features]\n", f"[features]\n{feature}")})
        _, requests = run_codex(winnow, winnow.cwd, [])
        sent = re.findall(r"(?m)^- .*\(file: r1/.*", "\n".join(strings(requests[0])))
        ours = our_lines(winnow, host)
        if host == "codex" or count == 10:
            assert len(ours) == count and ours == sent
        else:  # The test's long home path takes a token from some lines of a full budget.
            assert all(abs(len(a) - len(b)) <= 4 for a, b in zip(ours, sent, strict=True))


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "claude-opus-4-6[1m]"},
        {"skillListingBudgetFraction": 0.005},
        {"skillListingMaxDescChars": 300, "model": "claude-haiku-4-5"},
        {"disableBundledSkills": True},
        {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}},
        {"skillOverrides": {"s000": "off", "s001": "name-only", "s002": "user-invocable-only", "dataviz": "off"}},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_a_setting_changes_the_menu_as_it_does_claude_codes(winnow, settings):
    make_many(winnow, 120)
    usual = our_lines(winnow, "claude-code")
    write(winnow.cwd, {".claude/settings.json": json.dumps(settings)})
    assert usual != our_lines(winnow, "claude-code") == claude_lines(winnow)


def test_in_a_subfolder_its_skills_come_first_and_its_own_settings_count(winnow):
    make_skills(winnow, dict.fromkeys("abcde", "Does things"))
    make_skills(winnow, {"z": "Does things here"}, "sub/.claude/skills")
    files = [f"{folder}/.claude/settings{local}.json" for folder in (".", "sub") for local in ("", ".local")]
    for name, file in zip("abcd", files, strict=True):
        write(winnow.cwd, {file: json.dumps({"skillOverrides": {name: "off"}})})
    write(winnow.cwd, {".git/HEAD": "ref: refs/heads/main\n", ".git/objects/x": "", ".git/refs/x": ""})
    winnow.cwd /= "sub"
    assert our_lines(winnow, "claude-code") == claude_lines(winnow)


def install_plugins(winnow):
    listed = [{"name": name, "source": f"./{name}"} for name in ("kit", "extra", "idle")]
    write(
        winnow.home / "market",
        {
            ".claude-plugin/marketplace.json": json.dumps({"name": "m", "owner": {"name": "x"}, "plugins": listed}),
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
            "kit/skills/pdf/SKILL.md": skill("reader", "Helps"),
            "kit/skills/bare/SKILL.md": "No frontmatter.",
            "kit/commands/git/push.md": command("Pushes a branch"),
            "kit/agents/team/a.md": skill("tester", "Writes tests"),
            "kit/agents/plain.md": "No frontmatter.",
            "extra/.claude-plugin/plugin.json": '{"name": "extra", "skills": ["./more"], "commands": "./own"}',
            "extra/more/csv/SKILL.md": skill("csv", "Cleans spreadsheets"),
            "extra/own/go.md": command("Starts the build"),
            "extra/commands/replaced.md": command("Not read"),
            "idle/skills/idle/SKILL.md": skill("idle", "Switched off"),
        },
    )
    steps = [["marketplace", "add", winnow.home / "market"], *(["install", f"{p['name']}@m"] for p in listed)]
    for step in steps:
        run_host(winnow, winnow.cwd, [claude_program(), "plugin", *step], QUIET_CLAUDE)
    write(winnow.cwd, {".claude/settings.local.json": '{"enabledPlugins": {"idle@m": false}}'})


def test_commands_subagents_plugins_and_the_users_own_are_listed_as_claude_code_lists_them(winnow):
    install_plugins(winnow)
    make_skills(winnow, {"pdf": "Fills in tax forms", "simplify": "Shortens legal prose", "both": "The project's"})
    write(
        winnow.cwd / ".claude",
        {
            "commands/ship.md": command("Ships a release", "when_to_use: On Fridays\n"),
            "commands/db/reset.md": "# Reset the database\n",
            "commands/empty.md": "",
            "commands/pdf.md": command("Hidden by the skill"),
            "commands/typed.md": command("For users", "disable-model-invocation: true\n"),
            "commands/whole/SKILL.md": skill("other", "A folder as a command"),
            "commands/whole/notes.md": command("Its reference"),
            "agents/deep/a.md": skill("reviewer", "Reviews code", "tools: Read, Grep Bash(git add, git diff)\n"),
            "agents/b.md": skill("Writer", "Writes docs", "disallowedTools: [Bash, Edit]\n"),
            "agents/nameless.md": command("Has no name"),
        },
    )
    write(
        winnow.home / ".claude",
        {
            "skills/both/SKILL.md": skill("both", "The user's"),
            "skills/zither/SKILL.md": skill("zither", "Tunes zithers"),
            "commands/mine.md": command("The user's command"),
            "agents/reviewer.md": skill("reviewer", "Hidden by the project's"),
        },
    )
    assert our_lines(winnow, "claude-code") == claude_lines(winnow)

    found = items(winnow)
    assert [found[id].get("origin") for id in ("pdf", "both", "kit:reader")] == [None, "user", "plugin"]
    menu = winnow.json("catalog", "--host", "claude-code")
    assert ("skipped", "nameless") in [(finding["check"], finding["id"]) for finding in menu["findings"]]
    assert "kit" not in json.dumps([menu["findings"], menu["problems"]])
    assert "installed plugin" in winnow.error("reword", "kit:reader", "New", "--host", "claude-code", status=2)
    assert not any("origin" in entry for entry in items(winnow, "--project-only").values())
    for ask, picked in [("Push my branch", "kit:git:push"), ("Review the code", "reviewer")]:
        assert winnow.json("bench", ask, "--host", "claude-code")["results"][0]["trials"] == [[picked]]


def test_the_model_comes_from_the_flag_then_the_environment_then_the_nearest_settings(winnow):
    def budget(*flags, **env):
        return winnow.json("catalog", "--host", "claude-code", *flags, env=env)["menu"]["budget"]["limit"]

    make_many(winnow, 1)
    assert budget() == 30000
    write(winnow.home, {".claude/settings.json": '{"model": "claude-sonnet-4-5"}'})
    assert (budget(), budget("--project-only")) == (8000, 30000)
    write(winnow.cwd, {".claude/settings.json": '{"model": "claude-sonnet-4-5[1m]"}'})
    assert (budget(), budget(ANTHROPIC_MODEL="opus")) == (40000, 30000)
    assert budget("--host-model", "claude-haiku-4-5", ANTHROPIC_MODEL="opus") == 8000
    assert "--host-model needs a --host" in winnow.error("catalog", "--host-model", "opus", status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"skillListingBudgetFraction": 2}', "settings.json:2: 'skillListingBudgetFraction' must be a number"),
        ('{"skillOverrides":\n\n{"s000": false}}', "settings.json:3: each of 'skillOverrides' must be"),
        ('{"model": "opus",\n}', "settings.json:2:1: "),
    ],
)
def test_a_faulty_setting_is_named_with_its_line(winnow, text, message):
    make_many(winnow, 1)
    write(winnow.cwd, {".claude/settings.json": text})
    assert message in winnow.text("catalog", "--host", "claude-code")


def test_a_server_shows_the_users_own_skills_only_when_it_was_started_with_a_host(winnow):
    make_skills(winnow, {"pdf": "Reads forms"})
    write(winnow.home, {".claude/skills/diary/SKILL.md": skill("diary", "Keeps my diary")})
    for flags, ids in [([], ["pdf"]), (["--host", "claude-code"], ["diary", "pdf"])]:
        with serving(winnow, *flags) as server:
            assert [entry["id"] for entry in server.json("/api/menu?host=claude-code")["nodes"]] == ids
