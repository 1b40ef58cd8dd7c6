"""Prints each call under the current directory with what jedi says that it calls. code_edges.py has the format."""

import ast
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

jedi = import_module("jedi")  # It has no type stubs.
ROOT = Path.cwd()


def is_definition(name: Any) -> bool:
    if name.type == "statement":
        return bool(name.parent().type == "module")
    return name.type in ("function", "class")


def main() -> None:
    project = jedi.Project(ROOT, sys_path=[str(ROOT / "src"), *sys.path])
    environment = jedi.InterpreterEnvironment()
    files = sorted(path for path in ROOT.rglob("*.py") if not any(p.startswith(".") for p in path.parts))
    calls = []
    for path in files:
        text = path.read_text()
        lines = text.split("\n")
        script = jedi.Script(text, path=path, project=project, environment=environment)
        for node in ast.walk(ast.parse(text)):
            bare_decorators = getattr(node, "decorator_list", [])
            for callee in [node.func] if isinstance(node, ast.Call) else bare_decorators:
                if not isinstance(callee, ast.Name | ast.Attribute) or callee.end_lineno is None:
                    continue
                column = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
                found = script.goto(callee.end_lineno, column - 1, follow_imports=True)
                if not found:
                    continue
                ours = [name for name in found if name.module_path and name.module_path.is_relative_to(ROOT)]
                targets = [
                    {"path": str(name.module_path.relative_to(ROOT)), "line": name.line, "name": name.name}
                    for name in ours
                    if is_definition(name)
                ]
                calls.append(
                    {
                        "path": str(path.relative_to(ROOT)),
                        "line": callee.end_lineno,
                        "name": callee.id if isinstance(callee, ast.Name) else callee.attr,
                        "targets": targets,
                        "value": bool(ours) and not targets,
                    }
                )
    names = [str(path.relative_to(ROOT)) for path in files]
    print(json.dumps({"checker": f"jedi {jedi.__version__}", "files": names, "calls": calls}))


if __name__ == "__main__":
    main()
