"""Prints each name in the units of ./compile_commands.json with what clang says that it means.

code_edges.py has the format. A name counts only where it is written: not where a macro repeats or makes it.
"""

import ctypes
import functools
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

clang = import_module("clang.cindex")  # It has no type stubs.
ROOT = Path.cwd()
FUNCTIONS = {"FUNCTION_DECL", "CXX_METHOD", "FUNCTION_TEMPLATE"}
RECORDS = {"STRUCT_DECL", "UNION_DECL", "CLASS_DECL", "ENUM_DECL", "CLASS_TEMPLATE"}
GLOBALS = {"VAR_DECL", "TYPEDEF_DECL", "TYPE_ALIAS_DECL", "ENUM_CONSTANT_DECL", "MACRO_DEFINITION"}
REFERENCES = {"DECL_REF_EXPR", "MEMBER_REF_EXPR", "TYPE_REF", "TEMPLATE_REF", "MACRO_INSTANTIATION"}

Json = dict[str, Any]


@functools.cache
def own_path(name: str) -> str | None:
    path = Path(name).resolve()
    return str(path.relative_to(ROOT)) if path.is_relative_to(ROOT) else None


@functools.cache
def lines_of(path: str) -> list[str]:
    return (ROOT / path).read_text(errors="replace").split("\n")


def place_of(cursor: Any, name: str) -> Json | None:
    where = cursor.location
    path = own_path(where.file.name) if where.file else None
    return {"path": path, "line": where.line, "name": name} if path else None


def text_at(cursor: Any) -> str:
    """The rest of its line, in a file of the repository."""
    where = cursor.location
    line: str = lines_of(own_path(where.file.name))[where.line - 1]
    return line[where.column - 1 :]


def is_definition(cursor: Any) -> bool:
    kind = cursor.kind.name
    if kind == "MACRO_DEFINITION":
        return len(list(cursor.get_tokens())) > 1  # A bare switch has no value.
    around = cursor.semantic_parent.kind.name if cursor.semantic_parent else ""
    if kind in ("VAR_DECL", "FIELD_DECL"):
        return around in ("TRANSLATION_UNIT", "NAMESPACE") or (around in RECORDS and cursor.spelling.isupper())
    return kind in FUNCTIONS | RECORDS | GLOBALS


def overridden_by(method: Any) -> list[Any]:
    """Directly or not. Python's bindings leave this call out."""
    first, count = ctypes.POINTER(clang.Cursor)(), ctypes.c_uint()
    clang.conf.lib.clang_getOverriddenCursors(method, ctypes.byref(first), ctypes.byref(count))
    found = []
    for i in range(count.value):
        base = clang.Cursor.from_buffer_copy(first[i])
        base._tu = method._tu
        found += [base, *overridden_by(base)]
    return found


class Survey:
    def __init__(self) -> None:
        self.declarations: dict[str, list[Json]] = defaultdict(list)
        self.references: dict[str, tuple[Json, str]] = {}

    def declare(self, cursor: Any) -> str:
        identity: str = cursor.get_usr()
        place = place_of(cursor, cursor.spelling)
        if (
            place
            and is_definition(cursor)
            and text_at(cursor).startswith(cursor.spelling)
            and place not in self.declarations[identity]
        ):
            self.declarations[identity].append(place)
        return identity

    def refer(self, cursor: Any, target: Any, kind: str) -> None:
        place = place_of(cursor, target.spelling)
        # In a template, a name may stay unresolved until it is used.
        if not place or not target.spelling.isidentifier() or target.kind.name == "OVERLOADED_DECL_REF":
            return
        # A macro that is empty here has a value on another platform, and that is where winnow knows it.
        if target.kind.name == "MACRO_DEFINITION" and not is_definition(target):
            return
        rest = text_at(cursor)
        if not re.match(rf"{target.spelling}\b", rest):
            return
        if kind == "use" and rest.removeprefix(target.spelling).startswith("("):
            kind = "call"
        identity = self.declare(target)
        is_value = bool(place_of(target, "")) and not is_definition(target)
        self.references[f"{place} {kind} {identity}"] = ({**place, "kind": kind, "value": is_value}, identity)

    def visit(self, cursor: Any) -> None:
        kind = cursor.kind.name
        if kind in REFERENCES and cursor.referenced is not None:
            self.refer(cursor, cursor.referenced, "use")
        elif kind in FUNCTIONS | RECORDS | GLOBALS:
            self.declare(cursor)
        if kind == "CXX_METHOD" and cursor.is_definition():
            for base in overridden_by(cursor):
                self.refer(cursor, base, "implements")
        for child in cursor.get_children():
            self.visit(child)


def main() -> None:
    builtin = subprocess.run(["cc", "-print-file-name=include"], capture_output=True, text=True, check=True).stdout
    survey = Survey()
    for command in clang.CompilationDatabase.fromDirectory(str(ROOT)).getAllCompileCommands():
        os.chdir(command.directory)
        arguments = [*list(command.arguments)[1:], "-isystem", builtin.strip(), "-w", "-ferror-limit=0"]
        options = clang.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = clang.Index.create().parse(None, arguments, options=options)
        for error in unit.diagnostics:
            print(error, file=sys.stderr)
        for cursor in unit.cursor.get_children():
            if place_of(cursor, ""):
                survey.visit(cursor)
    references = [{**each, "targets": survey.declarations[identity]} for each, identity in survey.references.values()]
    declared = [place for places in survey.declarations.values() for place in places]
    files = sorted({place["path"] for place in references + declared})
    print(json.dumps({"checker": f"libclang {metadata.version('libclang')}", "files": files, "references": references}))


if __name__ == "__main__":
    main()
