"""Prints each name under the current directory with what jedi says that it means. code_edges.py has the format."""

import ast
import json
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

jedi = import_module("jedi")  # It has no type stubs.
ROOT = Path.cwd()
CONSTRUCTORS = ("__init__", "__new__")

Json = dict[str, Any]
Place = tuple[str, int]


def is_definition(name: Any) -> bool:
    if name.type == "statement":
        around = name.parent().type
        return bool(around == "module" or (around == "class" and name.name.isupper()))
    if name.type == "instance":
        return bool(name.name.isupper())  # A member of an enum.
    return name.type in ("function", "property", "class")


def describe(script: Any, lines: list[str], node: ast.Name | ast.Attribute) -> Json | None:
    line = node.end_lineno or node.lineno
    column = len(lines[line - 1].encode()[: node.end_col_offset].decode())
    found = script.goto(line, column - 1, follow_imports=True)
    if not found:
        return None
    ours = [name for name in found if name.module_path and name.module_path.is_relative_to(ROOT)]
    targets = [
        {"path": str(name.module_path.relative_to(ROOT)), "line": name.line, "name": name.name}
        for name in ours
        if is_definition(name)
    ]
    name = node.id if isinstance(node, ast.Name) else node.attr
    return {"line": line, "name": name, "targets": targets, "value": bool(ours) and not targets}


class Classes:
    """Each class's methods and bases, by the place of its name."""

    def __init__(self) -> None:
        self.methods: dict[Place, list[Json]] = {}
        self.bases: dict[Place, list[Place]] = {}

    def add(self, path: str, node: ast.ClassDef, meanings: dict[ast.AST, Json]) -> None:
        functions = [each for each in node.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)]
        self.methods[path, node.lineno] = [{"path": path, "line": f.lineno, "name": f.name} for f in functions]
        written = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        targets = [target for base in written for target in meanings.get(base, {}).get("targets", [])]
        self.bases[path, node.lineno] = [(target["path"], target["line"]) for target in targets]

    def ancestors(self, place: Place) -> list[Place]:
        found = [place]
        for each in found:
            found += [base for base in self.bases.get(each, []) if base not in found]
        return found[1:]

    def overrides(self) -> Iterator[Json]:
        for place, methods in self.methods.items():
            for method in (method for method in methods if method["name"] not in CONSTRUCTORS):
                for base in self.ancestors(place):
                    targets = [other for other in self.methods.get(base, []) if other["name"] == method["name"]]
                    if targets:
                        yield {**method, "kind": "implements", "targets": targets, "value": False}


def main() -> None:
    project = jedi.Project(ROOT, sys_path=[str(ROOT / "src"), str(ROOT), *sys.path])
    environment = jedi.InterpreterEnvironment()
    paths = (path.relative_to(ROOT) for path in ROOT.rglob("*.py"))
    files = sorted(str(path) for path in paths if not any(part.startswith(".") for part in path.parts))
    references = []
    classes = Classes()
    for path in files:
        text = (ROOT / path).read_text()
        lines = text.split("\n")
        script = jedi.Script(text, path=ROOT / path, project=project, environment=environment)
        nodes = list(ast.walk(ast.parse(text)))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        meanings: dict[ast.AST, Json] = {}
        for node in nodes:
            if not isinstance(node, ast.Name | ast.Attribute):
                continue
            is_defined_here = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if not is_defined_here and (meaning := describe(script, lines, node)):
                meanings[node] = meaning
                references.append({"path": path, "kind": "call" if node in called else "use", **meaning})
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                classes.add(path, node, meanings)
    references += classes.overrides()
    print(json.dumps({"checker": f"jedi {jedi.__version__}", "files": files, "references": references}))


if __name__ == "__main__":
    main()
