"""What each grammar yields, and how references are bound.

Each case is a small project that states its own answers. A line with `=> X` in a comment uses X for certain, and one
with `~> X` by name only. For every X that a case names, those lines must be all of its users.
"""

import json
import re
import textwrap
from collections import defaultdict

import pytest
from code_projects_compiled import C_BODIES, CPP, CSHARP, GO, HASKELL, JAVA, KOTLIN, RUST, SCALA, SWIFT, ZIG, C
from code_projects_scripting import BASH, ELIXIR, JAVASCRIPT, LUA, PHP, PYTHON, RUBY, TYPESCRIPT

PYTHON_SCOPES = {
    "kit/__init__.py": "",
    "kit/tools.py": """
        from typing import Optional, Self
        def cut(): pass
        def glue(): pass
        class Lock:
            def __enter__(self) -> Self: pass
            def release(self): pass
        class Latch(Lock):
            def jam(self): pass
        class Door:
            def __enter__(self): pass
            def release(self): pass
        def hold(maybe: Optional[Lock], quoted: Optional["Door"]):
            maybe.release()  # => Lock.release
            quoted.release()  # => Door.release
            with Lock() as lock, Door() as unknown:
                lock.release()  # => Lock.release
                unknown.release()  # ~> Lock.release ~> Door.release
            with Latch() as latch:
                latch.jam()  # => Latch.jam
    """,
    "kit/jobs.py": """
        def first():
            from .tools import cut as tool
            tool()  # => cut
        def second():
            from .tools import glue as tool
            tool()  # => glue
    """,
}

TYPESCRIPT_OBJECTS = {
    "tsconfig.json": '{"extends": ["library/tsconfig", "./config/base"], /* "paths": {} */}',
    "config/base.json": """
        {
          "extends": "../tsconfig.json", // a circle
          "compilerOptions": {"paths": {"@in/*": ["../gone/*", "../src/*"], "@in/deep/*": ["${configDir}/src/other/*"],},},
        }
    """,
    "src/text.ts": "export function trim() {}\nexport class Pen { draw() {} }\nexport class Desk { pen: Pen }\n",
    "src/deep/text.ts": "export function pad() {}\n",
    "src/other/text.ts": "export function pad() {}\n",
    "src/watch.ts": "export function watch(source) { source.listen({ stop() {} }); }\n",
    "test/server.ts": """
        import { trim, Desk } from '@in/text';
        import { pad } from '@in/deep/text';
        function serve() {
          return {
            trim: () => {
              trim();  // => src/text.ts:trim
            },
            stop() {
              stop();
            },
          };
        }
        function run(desk: Desk) {
          serve().stop();  // ~> test/server.ts:stop
          const { stop: halt } = serve();
          halt();  // ~> test/server.ts:stop
          const { pen } = desk;
          pen.draw();  // => Pen.draw
          pad();  // => src/other/text.ts:pad
        }
    """,
}

GO_RECEIVERS = {
    "pipe.go": """
        package pipe
        type inner struct{}
        func (inner) Flush() {}
        func (inner) Close() {}
        type outer struct{ *inner }  // => inner
        func (o outer) Flush() { o.inner.Flush() }  // => inner.Flush
        func drain(value any) {
            if o, ok := value.(*outer); ok {
                o.Flush()  // => outer.Flush
                o.Close()  // => inner.Close
            }
        }
    """,
}

PROJECTS = {
    "python_scopes": PYTHON_SCOPES,
    "typescript_objects": TYPESCRIPT_OBJECTS,
    "go_receivers": GO_RECEIVERS,
    "csharp": CSHARP,
    "ruby": RUBY,
    "php": PHP,
    "kotlin": KOTLIN,
    "swift": SWIFT,
    "scala": SCALA,
    "bash": BASH,
    "lua": LUA,
    "elixir": ELIXIR,
    "haskell": HASKELL,
    "zig": ZIG,
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "typescript": TYPESCRIPT,
    "go": GO,
    "rust": RUST,
    "c": C,
    "c bodies": C_BODIES,
    "cpp": CPP,
    "java": JAVA,
}


@pytest.mark.parametrize("language", PROJECTS)
def test_references_bind_as_the_language_binds_them(repo, language):
    repo.write(PROJECTS[language])
    expected = defaultdict(list)
    for path, source in PROJECTS[language].items():
        for number, line in enumerate(textwrap.dedent(source).lstrip("\n").splitlines(), 1):
            for arrow, target in re.findall(r"([=~])> (\S+)", "".join(re.split("(?:#|//|--) ", line, maxsplit=1)[1:])):
                expected[target].append(f"{path}:{number}{'?' if arrow == '~' else ''}")
    assert len(expected) >= 4
    found = {target: sorted(repo.users(target) + repo.users(target, "EXTENDS")) for target in expected}
    assert found == {target: sorted(places) for target, places in expected.items()}
    assert "syntax_error" not in repo.status()["warnings"]


@pytest.mark.parametrize(
    ("language", "name", "kind", "lines", "signature", "doc"),
    [
        ("python", "Cart", "Class", (5, 17), "class Cart(Model)", "Holds items."),
        ("python", "Cart.save", "Method", (10, 17), "def save(self)", ""),
        ("python", "LIMIT", "Variable", (4, 4), "LIMIT = 10", ""),
        ("javascript", "open", "Function", (6, 6), "open = (name) =>", ""),
        ("javascript", "Queue.push", "Method", (2, 2), "Queue.prototype.push = function ()", ""),
        ("typescript", "Id", "Class", (5, 5), "type Id = string", ""),
        ("typescript", "Mode", "Class", (6, 6), "enum Mode", ""),
        ("go", "store/store.go:Store", "Class", (6, 8), "Store struct", "Store keeps things."),
        ("go", "Size", "Variable", (9, 9), "Size = 3", ""),
        ("rust", "Pool", "Class", (2, 3), "pub struct Pool", "Holds connections."),
        ("rust", "MAX", "Variable", (11, 11), "pub const MAX: u8 = 9", ""),
        ("c", "list_t", "Class", (5, 7), "typedef struct list", ""),
        ("c", "LIST_MAX", "Variable", (3, 3), "#define LIST_MAX 8", ""),
        ("cpp", "Box", "Class", (9, 12), "class Box : public Shape", ""),
        ("java", "Text", "Class", (3, 8), "public class Text", "Helps with text."),
        ("java", "Print.run", "Method", (6, 10), "public void run()", ""),
    ],
)
def test_definitions_have_their_kind_lines_signature_and_doc(repo, language, name, kind, lines, signature, doc):
    node = repo.write(PROJECTS[language]).json("symbol", name)["results"][0]
    assert (node["kind"], (node["start_line"], node["end_line"])) == (kind, lines)
    assert (node["signature"].split("  //")[0].split(" # ")[0].rstrip(": "), node["doc"]) == (signature, doc)


def test_overloads_that_only_types_tell_apart_are_matched_by_name(repo):
    repo.write({"O.java": 'class O {\nvoid put(int a) {}\nvoid put(String a) {}\nvoid f() { put("s"); }\n}\n'})
    repo.write({"o.cc": "namespace a { void run() {} }\nnamespace b { void run() {} }\nvoid f() { b::run(); }\n"})
    assert repo.users("O.java:2") == repo.users("O.java:3") == ["O.java:4?"]
    assert repo.users("o.cc:1") == repo.users("o.cc:2") == ["o.cc:3?"]


def test_each_platforms_definition_has_the_callers_of_the_declaration(repo):
    repo.write({"api.h": "int run(void);\n", "main.c": "int main(void) { return run(); }\n"})
    repo.write({f"{platform}/run.c": "int run(void) { return 0; }\n" for platform in ("unix", "win")})
    assert repo.users("unix/run.c:1") == repo.users("win/run.c:1") == ["main.c:1"]


def test_the_product_does_not_call_a_stand_in_of_its_tools(repo):
    caller = "void f(void) { lock(); }\n"
    repo.write({"include/lock.h": "static inline void lock(void) {}\n", "net/a.c": caller})
    repo.write({"tools/lock.h": "void lock(void);\n", "tools/lock.c": "void lock(void) {}\n", "tools/a.c": caller})
    assert repo.users("include/lock.h:1") == ["net/a.c:1"]
    assert repo.users("tools/lock.c:1") == ["tools/a.c:1"]


def test_conditionals_inside_a_statement_do_not_derail_c(repo):
    source = "int f(int a) {\n#ifdef X\n if (a) {\n#else\n if (!a) {\n#endif\n g(); }\n}\n"
    source += "#if 0\nit's off {\n#endif\nint g(void) {}\n"
    assert repo.write({"a.c": source}).users("g") == ["a.c:7"] and not repo.status()["warnings"]


def test_a_file_knows_who_imports_it(repo):
    repo.write(PYTHON | JAVASCRIPT | C)
    assert repo.users("shop/base.py", "IMPORTS") == ["shop/cart.py:2"]
    assert repo.users("lib/store.js", "IMPORTS") == ["app.jsx:1", "lib/index.js:1"]
    assert repo.users("include/list.h", "IMPORTS") == ["src/list.c:1", "src/main.c:1"]


def test_a_package_as_the_root_resolves_imports_of_its_own_name(repo):
    repo.write({"__init__.py": "", "json.py": "def loads(): pass\n"})
    repo.write({"a.py": "import json\nfrom project import json as own\njson.loads()\nown.loads()\n"})
    assert repo.users("loads") == ["a.py:4"]


def test_calling_a_class_calls_its_constructor(repo):
    assert repo.write(PYTHON).users("Cart.__init__") == ["main.py:4"]


def test_cycles_of_imports_aliases_and_bases_end(repo):
    repo.write({"a.py": "from b import *\nfrom b import B\nclass A(B): pass\nx = y\ny = x\nA().f()\nx.f()\ng()\n"})
    repo.write({"b.py": "from a import *\nclass B(A): pass\nclass C:\n    def f(self): pass\n"})
    repo.write({"c.ts": "type P = Q; type Q = P;\nclass R { f() {} }\nfunction g(p: P) { p.f(); }\n"})
    assert repo.users("C.f") == ["a.py:6?", "a.py:7?"]
    assert repo.users("R.f") == ["c.ts:3?"]


def test_markdown_is_cut_at_headings_but_not_inside_code(repo):
    repo.write(
        {"guide.md": "---\ntitle: x\n---\n# Install\n\n```sh\n# not a heading\n```\n\nUpgrading\n---------\nUse apt.\n"}
    )
    sections = [n["node"] for n in repo.json("neighbors", "guide.md")["outgoing"]]
    assert [(n["qname"], n["kind"], n["start_line"], n["end_line"]) for n in sections] == [
        ("guide.md#install", "DocSection", 4, 8),
        ("guide.md#upgrading", "DocSection", 10, 12),
    ]


def test_other_text_is_found_by_the_window_that_holds_it(repo):
    repo.write({"settings.yaml": "".join(f"key{n}: {'needle' if n == 300 else 'hay'}\n" for n in range(1, 500))})
    node = repo.json("search", "needle")["results"][0]
    assert node["kind"] == "ConfigFile"
    assert node["start_line"] <= 300 <= node["end_line"] < node["start_line"] + 50


def test_a_checkout_named_after_its_package_does_not_hide_it(repo):
    name = repo.root.name
    repo.write({f"src/{name}/__init__.py": "def start(): pass\n", "tests/use.py": f"import {name}\n{name}.start()\n"})
    assert repo.users("start") == ["tests/use.py:2"]


def test_a_callback_in_an_argument_is_not_guessed_from_other_files(repo):
    repo.write(TYPESCRIPT_OBJECTS)
    assert repo.users("src/watch.ts:stop") == []


def test_a_base_url_makes_an_import_a_path(repo):
    repo.write(
        {
            "web/jsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}',
            "web/lib/api.js": "export function load() {}\n",
        }
    )
    repo.write(dict.fromkeys(("web/page.js", "outside.js"), "import { load } from 'api';\nload();\n"))
    assert repo.users("load") == ["web/page.js:2"]


def test_a_script_is_known_by_its_first_line(repo):
    repo.write({"bin/deploy": "#!/usr/bin/env python3\ndef roll_out(): pass\n"})
    assert repo.json("symbol", "roll_out")["results"][0]["kind"] == "Function"


@pytest.mark.parametrize("name", ["Card.vue", "Card.svelte"])
def test_a_components_script_is_code_and_its_markup_is_text(repo, name):
    repo.write({"api.ts": "export function load() {}\n"})
    repo.write(
        {
            name: '<p>greeting</p>\n<script lang="ts">\n'
            "import { load } from './api'\nfunction refresh() { load() }\n</script>\n"
        }
    )
    assert repo.users("load") == [f"{name}:4"] and repo.paths("greeting") == {name}


def test_a_notebooks_code_keeps_the_line_numbers_of_its_file(repo):
    cells = [
        {"cell_type": "markdown", "source": ["Trains the model"]},
        {
            "cell_type": "code",
            "outputs": [{"text": ["noise"]}],
            "source": ["%time\n", "def train():\n", '    print("a")'],
        },
    ]
    text = json.dumps({"cells": cells}, indent=1)
    line = next(number for number, content in enumerate(text.splitlines(), 1) if "def train" in content)
    pack = repo.write({"run.ipynb": text}).text("context", "train")
    assert f'{line} def train():\n{line + 1}     print("a")\n' in pack and repo.paths("noise") == set()


@pytest.mark.parametrize(
    ("name", "source", "route"),
    [
        ("flask.py", "@app.route('/users')\n@cached\ndef users(): pass\n", "ANY /users"),
        ("fast.py", "@router.post('/users/{id}')\ndef users(): pass\n", "POST /users/{id}"),
        ("urls.py", "class users: pass\nurlpatterns = [path('users/', users.as_view())]\n", "ANY /users/"),
        ("app.js", "function users() {}\napp.get('/users', auth, users);\naxios.get('/other', users);\n", "GET /users"),
        ("chi.go", 'package p\nfunc users() {}\nfunc set() {\n r.Delete("/users", users)\n}\n', "DELETE /users"),
        (
            "std.go",
            'package p\nfunc users() {}\nfunc set() {\n http.HandleFunc("PUT /users", users)\n}\n',
            "PUT /users",
        ),
    ],
)
def test_a_route_leads_to_its_handler(repo, name, source, route):
    (result,) = repo.write({name: source}).json("impact", "users")["results"]
    assert [entry["node"]["qname"] for entry in result["blast_radius"]["entrypoints"]] == [f"route:{route}"]


def test_a_variable_named_cls_is_not_the_enclosing_class(repo):
    assert repo.write({"a.py": "class A:\n    def f(self):\n        cls = self.kind\n        cls()\n"}).users("A") == []


def test_a_lua_function_is_found_by_the_names_that_its_callers_use(repo):
    repo.write(LUA)
    assert [repo.json("symbol", name)["results"][0]["name"] for name in ("Util.clean", "M:reset")] == ["clean", "reset"]
    assert "M.clean:3" in repo.text("map")


@pytest.mark.parametrize(
    "manifest",
    [
        '[package]\nname = "my-core"\n\n[lib]\nname = "the_engine"\n',
        '[[bin]]\nname = "tool"\n\n[package]\nname = "the-engine"\n',
        "[package]\n  name='the-engine' # indented\n",
        'package = { name = "the\\u002Dengine" }\n',
        '[package]\nreadme = """\nname = "not-this"\n"""\nname = "the-engine"\n',
        '[package]\nname = "the-engine"\n\n[dependencies]\nhalf = \n',
    ],
)
def test_a_crate_is_imported_by_the_name_of_its_library(repo, manifest):
    repo.write({"core/Cargo.toml": manifest, "core/src/lib.rs": "pub fn ignite() {}\n"})
    repo.write({"cli/src/main.rs": "fn main() { the_engine::ignite(); }\n"})
    assert repo.users("ignite") == ["cli/src/main.rs:1"]


@pytest.mark.parametrize(
    ("name", "source", "label", "line"),
    [
        ("a.c", "int ONE, TWO, LAST;\n", "LAST", 1),
        ("a.go", "package a\nvar ONE, TWO, LAST = 1, 2, 3\n", "LAST", 2),
        ("a.java", "class A {\n  static final int ONE = 1,\n    TWO = 2,\n    LAST = 3;\n}\n", "A.LAST", 4),
        ("a.cs", "class A {\n  const int ONE = 1, TWO = 2, LAST = 3;\n}\n", "A.LAST", 2),
        ("a.py", "ONE = TWO = LAST = 1\n", "LAST", 1),
    ],
)
def test_every_name_of_a_declaration_is_defined(repo, name, source, label, line):
    (node,) = repo.write({name: source}).json("symbol", "LAST")["results"]
    assert (node["qname"], node["kind"], node["start_line"]) == (f"a.{label}", "Variable", line)


def test_a_php_files_later_namespace_does_not_hide_its_first(repo):
    repo.write({"a.php": "<?php\nnamespace One;\nclass Early { static function go() {} }\nnamespace Two;\n"})
    repo.write({"b.php": "<?php\nnamespace App;\nuse One\\Early;\nEarly::go();\n"})
    assert repo.users("Early.go") == ["b.php:4"]


def test_an_import_with_an_extension_leads_to_that_file_and_not_its_neighbour(repo):
    repo.write({"Button.ts": "export default function helper() {}\n", "count.svelte.ts": "export function bump() {}\n"})
    repo.write({"Button.vue": "<script>\nexport default function shown() {}\n</script>\n"})
    repo.write({"use.ts": 'import B from "./Button.vue";\nimport { bump } from "./count.svelte";\nB();\nbump();\n'})
    assert (repo.users("helper"), repo.users("shown"), repo.users("bump")) == ([], ["use.ts:3"], ["use.ts:4"])


def test_a_docstring_is_found_under_comments(repo):
    repo.write({"a.py": '# one\n# two\n"""Tends hives."""\n', "b.py": "# only a comment\n"})
    assert [repo.json("symbol", name)["results"][0]["doc"] for name in ("a.py", "b.py")] == ["Tends hives.", ""]
