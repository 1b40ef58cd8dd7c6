"""Measures how the time and memory of `impact` and `trace` grow in the shapes that can make them quadratic.

Each shape is written at two sizes, ten times apart, and indexed before it is timed. Linear cost is a ratio of 10.
The net ratio leaves out what the same command takes at size 2, which is mostly the program's start.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import WINNOW
from measure import Command, format_bytes, format_seconds, measure, print_table

Files = dict[str, str]
EVERY_NODE = ("--max-nodes", "10000")


def static_namesakes(count: int) -> Files:
    return {
        f"d{i}/m.c": f"static int init(void) {{ return {i}; }}\nint run{i}(void) {{ return init(); }}\n"
        for i in range(count)
    }


def linked_namesakes(count: int) -> Files:
    files = {f"d{i}/m.c": f"int init(void) {{ return {i}; }}\n" for i in range(count)}
    return files | {f"d{i}/use.c": f"int init(void);\nint run{i}(void) {{ return init(); }}\n" for i in range(count)}


def overrides(count: int) -> Files:
    heir = "class H{0} extends Base {{ void run() {{ super.run(); }} void go{0}(Base b) {{ b.run(); }} }}\n"
    return {"Base.java": "class Base { void run() {} }\n"} | {f"H{i}.java": heir.format(i) for i in range(count)}


def go_implementations(count: int) -> Files:
    one = 'package p{0}\nimport "ex"\ntype T struct{{}}\nfunc (T) Run() {{}}\nfunc Go(r ex.Runner) {{ r.Run() }}\n'
    files = {
        "go.mod": "module ex\n",
        "a.go": "package ex\ntype Runner interface{ Run() }\nfunc Start(r Runner) { r.Run() }\n",
    }
    return files | {f"p{i}/t.go": one.format(i) for i in range(count)}


def definitions(count: int) -> Files:
    one = "class C{0}:\n    def m(self): f{0}()\ndef f{0}(): f{1}(); C{1}().m()\n"
    return {"big.py": "".join(one.format(i, (i + 1) % count) for i in range(count))}


def overloads(count: int) -> Files:
    visits = "".join(f"    public void visit(N{i} n) {{}}\n" for i in range(count))
    node = "class N{0} {{ void accept(Visitor v) {{ v.visit(this); }} }}\n"
    files = {
        "Visitor.java": f"class Visitor {{\n{visits}}}\n",
        "Printer.java": f"class Printer extends Visitor {{\n{visits}}}\n",
    }
    return files | {f"N{i}.java": node.format(i) for i in range(count)}


def wide_interface(count: int) -> Files:
    wanted = "".join(f"M{i}()\n" for i in range(count))
    methods = "".join(f"func (T) M{i}() {{}}\n" for i in range(count))
    return {"a.go": f"package ex\ntype Wide interface {{\n{wanted}}}\ntype T struct{{}}\n{methods}"}


def rails_routes(count: int) -> Files:
    routes = "".join(f'  get "/p{i}/list" => "c{i}#index"\n' for i in range(count))
    controller = "class C{0}Controller\n  def index\n    Log.note\n  end\nend\n"
    files = {
        "config/routes.rb": f"Rails.application.routes.draw do\n{routes}end\n",
        "log.rb": "class Log\n  def self.note; end\nend\n",
        "page.js": "".join(f"function load{i}() {{ fetch('/p{i}/list'); }}\n" for i in range(count)),
    }
    return files | {f"app/controllers/c{i}_controller.rb": controller.format(i) for i in range(count)}


SHAPES: list[tuple[str, Callable[[int], Files], tuple[str, ...]]] = [
    ("C files with a static `init`", static_namesakes, ("impact", "init")),
    ("C files that define `init`, and that call it", linked_namesakes, ("impact", "init", *EVERY_NODE)),
    ("Java overrides of one method", overrides, ("impact", "Base.run", *EVERY_NODE)),
    ("The same, from one override", overrides, ("impact", "H1.run", *EVERY_NODE)),
    ("Go types that implement one interface", go_implementations, ("impact", "Runner.Run", *EVERY_NODE)),
    ("The same, traced", go_implementations, ("trace", "Start")),
    ("Classes and functions in one file", definitions, ("impact", "big.py", *EVERY_NODE)),
    ("The same, along their chain", definitions, ("impact", "f0", *EVERY_NODE)),
    ("Java overloads of one method, each overridden", overloads, ("impact", "Visitor.visit", *EVERY_NODE)),
    ("Methods of one Go interface", wide_interface, ("impact", "Wide", *EVERY_NODE)),
    ("Routes, each with a request, that reach one method", rails_routes, ("impact", "Log.note", *EVERY_NODE)),
]


def prepare(folder: Path, files: Files, arguments: tuple[str, ...]) -> Command:
    for path, text in files.items():
        (folder / "repo" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "repo" / path).write_text(text)
    place = ("--repo", folder / "repo", "--data-dir", folder / "data")
    subprocess.run([WINNOW, "index", *place], check=True, stdout=subprocess.DEVNULL)
    return Command(folder.name, [WINNOW, *arguments, *place])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=2000, help="the larger size (default: 2000)")
    size = parser.parse_args().size
    rows = []
    for name, shape, arguments in SHAPES:
        with tempfile.TemporaryDirectory() as work:
            commands = [prepare(Path(work, str(count)), shape(count), arguments) for count in (2, size // 10, size)]
            least, small, large = measure(commands)
        times, memory = f"{large.cpu / small.cpu:.1f}", f"{large.memory / small.memory:.1f}"
        net = f"{(large.cpu - least.cpu) / (small.cpu - least.cpu):.1f}"
        rows.append([name, format_seconds(large.cpu), times, net, format_bytes(large.memory), memory])
    print_table(["Shape", f"CPU at {size}", "Ratio", "Net", "Memory", "Ratio"], rows)


if __name__ == "__main__":
    main()
