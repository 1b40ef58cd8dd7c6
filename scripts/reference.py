#!/usr/bin/env python3
"""Writes docs/reference/commands.md from what the program says of itself: its man page, MCP tools and OpenAPI."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import urllib.request
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/commands.md"
OPENING = """<!-- scripts/reference.py writes this page. To change it, change the program and run `make reference`. -->

# Commands, tools and routes

Here is every command with its flags, and then the [MCP tools](#mcp-tools) and the [HTTP routes](#http-routes).
`winnow COMMAND --help` adds examples, and [the other pages](../README.md) explain the replies."""
# A flag that this many commands take in the same words is explained once.
SHARED_BY = 3
ROFF_ESCAPES = {r"\e": "\\", r"\-": "-", r"\(aq": "'", r"\(ga": "`", r"\(ha": "^", r"\(ti": "~", r"\fB": "", r"\fR": ""}
LIST_TOOLS = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/list",
    "params": {
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    },
}

Item = tuple[str, str]


@dataclass
class Entry:
    """A command, or a section of the man page that has none."""

    usage: str = ""
    paragraphs: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.usage.split()[1]


class Program:
    """Runs winnow in an empty home, so that nothing of this machine gets into the page."""

    def __init__(self, path: Path, home: str) -> None:
        self.path = path.resolve()
        self.home = home
        self.env = {"HOME": home, "PATH": os.defpath}

    def output(self, command: str, stdin: str = "") -> str:
        return subprocess.check_output([self.path, command], input=stdin, cwd=self.home, env=self.env, text=True)

    def tools(self) -> Any:
        return json.loads(self.output("mcp", json.dumps(LIST_TOOLS) + "\n"))["result"]["tools"]

    def routes(self) -> Any:
        command = [str(self.path), "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=self.home, env=self.env, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                [address] = re.findall(r"http://[\d.:]+", server.stdout.readline())
                without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with without_proxy.open(f"{address}/openapi.json", timeout=60) as reply:
                    return json.load(reply)["paths"]
            finally:
                server.terminate()


def from_roff(line: str) -> str:
    return re.sub("|".join(map(re.escape, ROFF_ESCAPES)), lambda found: ROFF_ESCAPES[found[0]], line)


def read_entry(usage: str, lines: list[str]) -> Entry:
    entry = Entry(usage)
    rest = iter(lines)
    for line in rest:
        if line == ".TP":
            entry.items.append((from_roff(next(rest)), from_roff(next(rest))))
        elif not line.startswith("."):
            entry.paragraphs.append(from_roff(line))
    return entry


def read_manual(manual: str) -> tuple[dict[str, Entry], dict[str, list[Entry]]]:
    """Each section's own text by its title, and the commands of those that have any."""
    sections: dict[str, Entry] = {}
    groups: dict[str, list[Entry]] = {}
    for section in manual.split("\n.SH ")[1:]:
        opening, *commands = (part.splitlines() for part in section.split("\n.SS\n"))
        title = opening[0].capitalize()
        sections[title] = read_entry("", opening[1:])
        if commands:
            groups[title] = [read_entry(from_roff(lines[0]), lines[1:]) for lines in commands]
    return sections, groups


def prose(text: str) -> str:
    """Plain text, which Markdown must not take for markup."""
    return re.sub(r"([\\`*<|$~\[])", r"\\\1", text)


def code(text: str) -> str:
    return "`" + text.replace("|", "\\|") + "`"


def table(heads: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heads, ["---"] * len(heads), *rows])


def item_table(head: str, items: list[Item]) -> str:
    return table([head, "Meaning"], [[code(label), prose(meaning)] for label, meaning in items])


def shared_flags(commands: list[Entry]) -> list[Item]:
    """Of two meanings of one flag, only the commoner is shared, so that a name is enough to find it."""
    counts = Counter(item for command in commands for item in command.items if item[0].startswith("--"))
    meanings: dict[str, str] = {}
    for (label, meaning), count in counts.most_common():
        if count >= SHARED_BY:
            meanings.setdefault(label, meaning)
    return sorted(meanings.items())


def describe(command: Entry, shared: list[Item]) -> list[str]:
    summary = command.paragraphs[0]
    blocks = [f"### {command.name}", prose(summary), f"```text\n{command.usage}\n```"]
    if own := [item for item in command.items if item not in shared]:
        blocks.append(item_table("Argument", own))
    if names := [code(item[0].split()[0]) for item in command.items if item in shared]:
        blocks.append(f"[Shared flags](#shared-flags): {', '.join(names)}.")
    return blocks


def arguments(names: list[str], required: list[str]) -> str:
    return ", ".join(f"**{code(name)}**" if name in required else code(name) for name in names)


def schema_arguments(schema: Any) -> str:
    return arguments(list(schema["properties"]), schema.get("required", []))


def route_arguments(route: Any) -> str:
    if "requestBody" in route:
        return schema_arguments(route["requestBody"]["content"]["application/json"]["schema"])
    parameters = route.get("parameters", [])
    return arguments([one["name"] for one in parameters], [one["name"] for one in parameters if one["required"]])


def route_rows(routes: Any) -> list[list[str]]:
    """A path's methods share a row when they take the same keys."""
    rows = []
    for path, methods in routes.items():
        alike: dict[tuple[str, str], list[str]] = {}
        for method, route in methods.items():
            alike.setdefault((prose(route["summary"]), route_arguments(route)), []).append(method.upper())
        rows += [[code(path), ", ".join(names), *cells] for cells, names in alike.items()]
    return rows


def page_of(program: Program) -> str:
    sections, groups = read_manual(program.output("manual"))
    shared = shared_flags([command for commands in groups.values() for command in commands])
    contents = [
        [title, ", ".join(f"[{command.name}](#{command.name})" for command in commands)]
        for title, commands in groups.items()
    ]
    blocks = [OPENING, table(["Group", "Commands"], contents)]
    for title, commands in groups.items():
        blocks.append(f"## {title}")
        for command in commands:
            blocks += describe(command, shared)

    options = sections["Options"]
    blocks += ["## Shared flags", *map(prose, options.paragraphs), item_table("Flag", options.items)]
    blocks += ["Several commands take these:", item_table("Flag", shared)]
    blocks += ["## Environment", item_table("Variable", sections["Environment"].items)]
    blocks += ["## Exit status", *map(prose, sections["Exit status"].paragraphs)]

    tools = [
        [code(tool["name"]), prose(tool["description"]), schema_arguments(tool["inputSchema"])]
        for tool in program.tools()
    ]
    blocks += ["## MCP tools", "Required arguments are in bold. See [MCP](mcp.md) for the rest."]
    blocks.append(table(["Tool", "The model is told", "Arguments"], tools))
    blocks += ["## HTTP routes", "Required keys are in bold. See [HTTP](http.md) for the rest."]
    blocks.append(table(["Route", "Methods", "Purpose", "Keys"], route_rows(program.routes())))
    return "\n\n".join(blocks) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built winnow")
    parser.add_argument("--out", type=Path, default=PAGE, help="where to write the page")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        args.out.write_text(page_of(Program(args.program, home)))


if __name__ == "__main__":
    main()
