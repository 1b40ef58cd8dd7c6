"""The menus that the real Claude Code and Codex send, and the transcripts that they write."""

import json
import re

import pytest
from agents_hosts import QUIET_CODEX, run_claude, run_codex
from guidance_support import make_skills, mcp_server, serving, skill, write, write_asks

ODD = {
    "colon": skill("colon", "Use when: a colon is bare"),
    "comment": skill("comment", "Use colour #fff now"),
    "folder": skill("other-name", "Named apart"),
    "a_long": skill("a_long", "wörd " * 400),
    "when": skill("when", "Base", "when_to_use: Extra trigger\n"),
    "hidden": skill("hidden", "Hidden", "disable-model-invocation: true\n"),
    "paths": skill("paths", "Gated", 'paths: "*.ts"\n'),
    "lines": skill("lines", "|\n  line one\n  line two"),
    "crlf": skill("crlf", "From Windows").replace("\n", "\r\n"),
    "bom": "\ufeff" + skill("bom", "With a mark"),
    "no-description": "---\nname: no-description\n---\n# Head\nFirst.\n",
    "no-frontmatter": "Just text.\n",
    "no-name": "---\ndescription: No name\n---\n",
    "Zed": skill("Zed", "Upper"),
    "group/nested": skill("nested", "Nested"),
    "explicit": skill("explicit", "Only when named"),
    "Bad_Name": skill("Bad_Name", "Against the specification"),
    "two--hyphens": skill("two--hyphens", "Against the specification"),
    "long-name": skill("n" * 65, "Against the specification"),
    ".dotted": skill("dotted", "In a hidden folder"),
    "synced": skill("synced", "In a reserved folder"),
    "late": "\n" + skill("late", "After a blank line"),
    "unclosed": "---\nname: unclosed\ndescription: Never closed\nBody\n",
    "a/b/c/d/e/f": skill("six", "Deep"),
    "a/b/c/d/e/f/g": skill("seven", "Too deep"),
    ".": skill("top", "In no folder"),
}
CATALOGS = {
    "odd": ODD,
    "one long": {"long": skill("long", "wörd😀 " * 400)},
    "wide": {f"s{n:02}": skill(f"s{n:02}", "漢字😀e\u0301 " * (3 + n * 7 % 20)) for n in range(40)},
    "many": {f"s{n:02}": skill(f"s{n:02}", f"é{n:02} " * (15 + n * 37 % 100)) for n in range(90)},
    "too many": {f"skill-number-{n:03}": skill(f"skill-number-{n:03}", "Does things") for n in range(500)},
}


@pytest.fixture(autouse=True)
def _project(winnow):
    winnow.cwd = winnow.home / "project"
    write(winnow.home, {"project/.git/x": "", ".codex/config.toml": QUIET_CODEX})


def our_lines(winnow, host, *flags):
    return re.findall(r"(?m)^- .*", winnow.json("catalog", "--host", host, "--prompt", "x", *flags)["user"])


def install(winnow, place, name):
    skills = winnow.cwd / place
    write(skills, {f"{folder}/SKILL.md": text for folder, text in CATALOGS[name].items()})
    if name != "odd":
        return
    write(skills, {"flat.md": skill("flat", "No folder"), "lower/skill.md": skill("lower", "Small"), "link/x": ""})
    write(winnow.cwd, {f"store/{name}/SKILL.md": skill(name, "Linked") for name in ("link", "linked-folder")})
    write(winnow.cwd, {".cursor/skills/foreign/SKILL.md": skill("foreign", "Another host's")})
    (skills / "link/SKILL.md").symlink_to(winnow.cwd / "store/link/SKILL.md")
    (skills / "linked-folder").symlink_to(winnow.cwd / "store/linked-folder")


def texts(messages):
    return [
        part.get("text", "")
        for message in messages
        if isinstance(message.get("content"), list)
        for part in message["content"]
    ]


@pytest.mark.parametrize("name", CATALOGS)
def test_the_claude_code_menu_equals_the_one_that_it_sends(winnow, name):
    install(winnow, ".claude/skills", name)
    _, requests = run_claude(winnow, winnow.cwd, [])
    listing = next(text for request in requests for text in texts(request["messages"]) if "\n- dataviz" in text)
    assert our_lines(winnow, "claude-code", "--host-model", "claude-sonnet-4-5") == re.findall(
        r"(?m)^- .*", listing.split("\n- dataviz")[0]
    )


def test_claude_code_names_and_cuts_tools_as_the_menu_does(winnow):
    command = mcp_server(winnow, "whole")
    write(winnow.cwd, {"m.json": json.dumps({"mcpServers": {"srv": {"command": "sh", "args": ["-c", command]}}})})
    winnow.env["ENABLE_TOOL_SEARCH"] = "false"
    _, requests = run_claude(winnow, winnow.cwd, [], "--mcp-config", "m.json")
    sent = [f"- {tool['name']}: {tool['description']}" for tool in requests[-1]["tools"] if "mcp__" in tool["name"]]
    assert our_lines(winnow, "claude-code", "--mcp", command) == sent


@pytest.mark.parametrize(
    ("host", "name"), [("codex", "odd"), *(("codex-described", name) for name in CATALOGS if name != "wide")]
)
def test_the_codex_menu_equals_the_one_that_it_sends(winnow, host, name):
    install(winnow, ".agents/skills", name)
    write(winnow.cwd, {".agents/skills/explicit/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"})
    if host == "codex-described":
        write(
            winnow.home,
            {
                ".codex/config.toml": QUIET_CODEX.replace(
                    "[features]\n", "[features]\nomit_skill_descriptions = false\n"
                )
            },
        )
    _, requests = run_codex(winnow, winnow.cwd, [])
    listing = next(text for text in texts(requests[0]["input"]) if "### Available skills" in text)
    ours, sent = our_lines(winnow, host), re.findall(r"(?m)^- .*\(file: r1/.*", listing)
    # The test's long home path takes a few tokens of a full budget: the last name, or a token of some lines.
    if name == "too many":
        assert ours[: len(sent)] == sent and len(ours) - len(sent) <= 2
    elif name == "many":
        assert all(abs(len(a) - len(b)) <= 4 for a, b in zip(ours, sent, strict=True))
    else:
        assert ours == sent


def test_replay_reads_what_both_programs_wrote(winnow):
    descriptions = {"pdf": "Reads PDF files", "csv": "Cleans spreadsheets", "idle": "Tunes pianos"}
    make_skills(winnow, descriptions)
    make_skills(winnow, descriptions, ".agents/skills")
    command = mcp_server(winnow, "whole")
    write(winnow.cwd, {"m.json": json.dumps({"mcpServers": {"mine": {"command": "sh", "args": ["-c", command]}}})})
    write(
        winnow.home,
        {
            ".codex/config.toml": QUIET_CODEX
            + f'[mcp_servers.mine]\ncommand="sh"\nargs=["-c", "{command}"]\nrequired=true\n',
            "other/x": "",
        },
    )
    awkward = "Open the report\n## Ask 9\nexpect: idle\n\\poison: csv"
    run_claude(
        winnow,
        winnow.cwd,
        [("Skill", {"skill": "pdf"}), ("mcp__mine__ping", {})],
        "--mcp-config",
        "m.json",
        "--allowedTools",
        "Skill,mcp__mine",
        prompt=awkward,
    )
    run_claude(winnow, winnow.cwd, [], prompt="/csv tidy this sheet")
    run_claude(winnow, winnow.home / "other", [], prompt="Elsewhere")
    calls = [
        ({"name": "exec_command"}, {"cmd": "cat .agents/skills/pdf/SKILL.md"}),
        ({"namespace": "mcp__mine", "name": "ping"}, {}),
    ]
    run_codex(winnow, winnow.cwd, calls, prompt="Read the PDF")
    run_codex(winnow, winnow.cwd, [], prompt="Use $csv now")
    write_asks(winnow, [("Read a PDF file", "pdf"), ("Sing", "none")])
    winnow.run("bench", "--asks", "asks.md")

    field = winnow.json("replay")["field"]
    assert field["skipped"] == [] and field["benchRun"] == 1
    assert [(turn["source"], turn["ask"], turn["used"], turn["manual"]) for turn in reversed(field["turns"])] == [
        ("claude-code", awkward, ["pdf", "mcp__mine__ping"], []),
        ("claude-code", "/csv tidy this sheet", [], ["csv"]),
        ("codex", "Read the PDF", ["pdf", "mcp__mine__ping"], []),
        ("codex", "Use $csv now", [], ["csv"]),
    ]
    pdf = field["items"][0]
    assert [pdf[key] for key in ("id", "shown", "nameOnly", "used", "fieldRate", "benchRate")] == [
        "pdf",
        4,
        2,
        2,
        0.5,
        0.5,
    ]
    assert "## Never used: 1\nidle\n" in winnow.text("replay")
    assert winnow.json("replay", "--everywhere")["field"]["asks"] == 5
    assert winnow.json("replay", "--host", "codex")["field"]["asks"] == 2
    assert winnow.json("replay", "--mcp", command)["field"]["turns"][1]["ids"] == ["ping"]

    *_, manual, first = (turn["id"] for turn in field["turns"])
    assert "- pdf: Reads PDF files\n" in winnow.text("replay", first)
    winnow.run("replay", first, "--save", "--asks", "asks.md")
    winnow.run("replay", manual, "--save", "--asks", "asks.md")
    assert "already" in winnow.error("replay", first, "--save", "--asks", "asks.md", status=2)
    with serving(winnow, "--asks", "asks.md") as server:
        assert server.json("/api/tape?everywhere=true")["field"]["asks"] == 4
        saved = server.json("/api/asks")["asks"][2:]
    assert [(ask["n"], ask["ask"], ask["expected"], ask["poison"]) for ask in saved] == [
        (3, awkward, ["pdf"], []),
        (4, "tidy this sheet", ["csv"], []),
    ]


def test_codexs_settings_switch_a_skill_off_and_descriptions_on(winnow):
    make_skills(winnow, {"kept": "Stays", "gone": "Is switched off"}, ".agents/skills")
    switch = '[[skills.config]]\npath = "{}/.agents/skills/{}/SKILL.md"\nenabled = {}\n'
    settings = QUIET_CODEX.replace("[features]\n", "[features]\nomit_skill_descriptions = false\n")
    settings += switch.format(winnow.cwd, "gone", "false") + switch.format(winnow.cwd, "kept", "true")
    write(winnow.home, {".codex/config.toml": settings})
    _, requests = run_codex(winnow, winnow.cwd, [])
    listing = next(text for text in texts(requests[0]["input"]) if "### Available skills" in text)
    sent = re.findall(r"(?m)^- .*\(file: r1/.*", listing)
    assert our_lines(winnow, "codex") == sent == ["- kept: Stays (file: r1/kept/SKILL.md)"]
