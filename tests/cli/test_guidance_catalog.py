"""Reading a ghost package, with the built-in reader and through ghost."""

import pytest
from guidance_support import (
    EXAMPLES,
    NODES,
    install_ghost,
    make_package,
    mock_model,
    node,
    without_ghost,
    write,
)


@pytest.fixture(autouse=True)
def _no_ghost(winnow):
    without_ghost(winnow)


def ids(menu):
    return [entry["id"] for entry in menu["nodes"]]


def test_nodes_are_every_markdown_file_but_the_reserved_ones_and_the_cover(winnow):
    passed_over = [".hidden", ".drafts/a", "materials/a", "checks/a", "glossary"]
    nodes = ["brand", "a/rule.x.y", "a/materials/kept", "a/glossary", "Upper Case", "b_c", "b-c", "b.c", "bc"]
    make_package(winnow, dict.fromkeys(passed_over + nodes, "Anything"), cover="brand")
    menu = winnow.json("catalog")
    assert ids(menu) == ["a/glossary", "a/materials/kept", "a/rule.x.y", "b_c", "b-c", "b.c", "bc", "Upper Case"]
    assert {entry["id"]: entry["kind"] for entry in menu["nodes"] if "kind" in entry} == {
        "a/rule.x.y": "rule",
        "b.c": "b",
    }
    assert (menu["package"]["cover"], menu["reader"], menu["problems"]) == ("brand", "built-in", [])


def test_the_menu_has_ghosts_layout_with_kinds_in_glossary_order(winnow):
    glossary = "---\nkinds:\n  - name: zone\n  - name: unused\n---\n# zone\n\nWhere it\napplies.\n\nMore.\n"
    nodes = {"plain": "Last", "b.two": None, "a.one": "  Padded  ", "zone.z": "First", "brand": "Cover"}
    make_package(winnow, nodes, {"glossary.md": glossary}, cover="brand")
    prompt = winnow.json("catalog", "--prompt", " Do it ")
    blocks = prompt["user"].split("\n\n")
    assert blocks[:3] == ["# Guidance for this task", "Task: Do it", "## Available guidance"]
    assert blocks[4:] == [
        *["### zone", "- `zone.z`\n  - Applies when: First"],
        *["### a", "- `a.one`\n  - Applies when: Padded"],
        *["### b", "- `b.two`"],
        *["### Other guidance", "- `plain`\n  - Applies when: Last\n"],
    ]
    assert winnow.json("catalog")["kinds"][0] == {"name": "zone", "purpose": "Where it applies."}


def test_the_prompt_that_is_shown_is_the_prompt_that_is_sent(winnow, tiktoken_encoding):
    make_package(winnow)
    with mock_model(winnow, ["[]"]) as model:
        winnow.run("bench", "An ask", "--trials", 1)
    prompt = winnow.json("catalog", "--prompt", "An ask")
    messages = [{"role": role, "content": prompt[role]} for role in ("system", "user")]
    assert model.requests[0]["body"] == {"model": "mock", "messages": messages}
    assert prompt["tokens"] == sum(len(tiktoken_encoding("o200k_base").encode(m["content"])) for m in messages)


def test_coverage_counts_concrete_and_invisible_nodes(winnow):
    files = {
        "material.md": "---\nfor: A\nmaterials:\n  - a.css\n  - {locator: 'figma:x', note: Look}\n---\n",
        "example.md": node("B", "```\n1\n2\n3\n```\n"),
        "short.md": node("C", "```\n1\n2\n```\n"),
        "skeleton.md": node(None, "## Skeleton\n\n```sh\n# not a heading\n2\n3\n```\n"),
    }
    make_package(winnow, {}, files)
    payloads = {"materials": 1, "fencedExamples": 1, "skeletons": 1}
    assert winnow.json("catalog")["coverage"] == {"nodes": 4, "concrete": 3, "payloads": payloads, "withoutFor": 1}
    text = winnow.text("catalog")
    assert "A [2 materials]" in text and "skeleton  INVISIBLE" in text


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("---\nid: x\nfor: a: b: c\n---\n", 3, "holds ': ' needs quotes"),
        ('---\nfor: "open\nmore: 1\n---\n', 2, "quote is never closed"),
        ("---\nfor: a\nfor: b\n---\n", 3, "'for' is given twice"),
        ("---\nfor: *bold*\n---\n", 2, "bad YAML"),
        ("---\nx: " + "[" * 5000 + "\n---\n", 2, "nested too deeply"),
        ("# Title\n", 1, "no frontmatter"),
        ("---\nfor: a\n", 1, "never closed"),
        ('---\nfor: ""\n---\n', 2, "'for' must be some text"),
        ("---\nfor: [a]\n---\n", 2, "'for' must be some text"),
        ("---\nmaterials: a.css\n---\n", 2, "must be a list"),
        ("---\nmaterials:\n  - ../../secret\n---\n", 3, "inside the repository"),
        (b"\x00\x01\x02binary", None, "not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_does_not_load_is_named_with_its_cause_and_the_rest_is_kept(winnow, content, line, cause):
    make_package(winnow, files={"bad.md": content})
    menu = winnow.json("catalog")
    (problem,) = menu["problems"]
    assert ids(menu) == list(NODES)
    assert (problem["file"], problem.get("line"), problem["leftOut"]) == ("bad.md", line, True)
    assert cause in problem["message"]
    assert cause in winnow.error("catalog", "bad")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_node_reads_the_same_however_it_was_saved(winnow, encoding, line_end):
    text = "---\nfor: >\n  Café menus —\n  and more\n---\nBody\n".replace("\n", line_end)
    make_package(winnow, {}, {"a.md": text.encode(encoding)})
    (entry,) = winnow.json("catalog")["nodes"]
    assert entry.items() >= {"id": "a", "for": "Café menus — and more", "concrete": False, "tokens": 15}.items()


def test_yaml_that_a_program_wrote_loads(winnow):
    make_package(winnow, {"emoji": "Rockets 🚀 \\ud83d"}, {"alias.md": "---\nx: &line Shared\nfor: *line\n---\n"})
    assert [entry["for"] for entry in winnow.json("catalog")["nodes"]] == ["Shared", "Rockets 🚀 \\ud83d"]


def test_description_is_read_only_in_a_package_that_has_no_for(winnow):
    folder = make_package(winnow, {}, {"old.md": "---\ndescription: Old words\n---\n"})
    assert winnow.json("catalog")["nodes"][0]["for"] == "Old words"
    write(folder, {"recent.md": node("New words")})
    menu = winnow.json("catalog")
    assert "for" not in menu["nodes"][0] and "rename it to 'for'" in menu["problems"][0]["message"]


@pytest.mark.parametrize(("line", "advice"), [("For: x", "rename it"), ("for:\u00a0x", "space"), ("for:x", "space")])
def test_a_line_that_ghost_would_not_see_is_explained(winnow, line, advice):
    make_package(winnow, {}, {"a.md": f"---\n{line}\n---\n"})
    menu = winnow.json("catalog")
    assert menu["coverage"]["withoutFor"] == 1 and advice in menu["problems"][0]["message"]


def test_a_missing_or_broken_manifest_is_explained(winnow):
    assert "no ghost package at" in winnow.error("catalog")
    write(winnow.cwd, {".ghost/a.md": node("A")})
    assert "no manifest.yml" in winnow.error("catalog")
    write(winnow.cwd, {".ghost/manifest.yml": "id: a\nschema: a: b\n"})
    assert "manifest.yml:2: bad YAML" in winnow.error("catalog")
    write(winnow.cwd, {".ghost/manifest.yml": "schema: ghost.package/v1\nid: a\ncover: gone\nextra: 1\n"})
    text = winnow.text("catalog")
    assert "manifest.yml:4: ghost refuses the key 'extra'" in text and "the cover 'gone' is not a node" in text


def test_a_pull_gives_the_cover_the_node_its_materials_and_then_its_skeleton(winnow):
    write(winnow.home, {"outside": "secret", "repo/src/big.css": "x" * 9000, "repo/src/small.css": "small {}"})
    winnow.cwd = winnow.home / "repo"
    (winnow.cwd / "link").symlink_to(winnow.home / "outside")
    materials = "[materials/a.txt, src/small.css, src/big.css, link, gone, 'https://example.com']"
    body = "Prose.\n\n## Skeleton\n\n```html\n<main>\n```\n\n## After\n"
    files = {"a.md": f"---\nfor: A\nmaterials: {materials}\n---\n{body}", "materials/a.txt": "has ``` in it"}
    make_package(winnow, {"brand": "All"}, files, cover="brand")
    pull = winnow.json("catalog", "a")
    assert [material.get("inlined") or material["reason"] for material in pull["nodes"][0]["materials"]] == [
        *["has ``` in it", "small {}", "too large to inline"],
        *["it lies outside the repository", "no such file", "not a local file"],
    ]
    assert pull["nodes"][0]["body"] == "Prose.\n\n## After"
    assert pull["skeletons"] == [{"nodeId": "a", "info": "html", "content": "<main>"}]
    text = winnow.text("catalog", "a")
    parts = ["# `brand`", "## If no guidance applies", "# `a`", "````txt\nhas ```", "<main>"]
    assert text == pull["markdown"] and sorted(parts, key=text.index) == parts


def test_a_for_line_cannot_steer_the_terminal_or_forge_a_row(winnow):
    make_package(winnow, {"a": "red\x1b[31m\nforged  row"})
    assert "\na  red\\x1b[31m forged row [" in winnow.text("catalog")


def test_the_example_shows_vague_missing_and_unloaded_guidance(winnow):
    menu = winnow.json("catalog", "--package", EXAMPLES)
    assert (menu["coverage"]["withoutFor"], len(menu["problems"])) == (2, 1)
    run = winnow.json("bench", "--package", EXAMPLES, "--asks", EXAMPLES / "asks.md", "--trials", 8)
    assert "foundation.type" in run["coverage"]["dead"] and run["summary"]["poisonRate"] > 0


def test_the_second_example_suite_names_only_nodes_that_ghost_init_creates(winnow):
    chapters = ["color", "composition", "controls", "layout", "motion", "type", "voice"]
    make_package(winnow, dict.fromkeys(["context.conversation", *(f"foundation.{name}" for name in chapters)], "x"))
    assert winnow.json("bench", "--asks", EXAMPLES / "ghost-init-asks.md")["summary"]["asks"] == 8


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_model_gets_ghosts_bytes_and_the_package_is_left_as_it_was(winnow, tmp_path):
    folder = make_package(winnow, files={".events": "the user's tape\n", "materials/a.txt": "kept"})
    before = snapshot(folder)
    (tmp_path / "scratch").mkdir()
    winnow.env["TMPDIR"] = str(tmp_path / "scratch")
    ask = '--help $(touch pwned) `x` "it\'s"\nsecond line'
    with mock_model(winnow, ['["rule.color"]']) as model:
        run = winnow.json("bench", "--ghost", install_ghost(winnow), "--trials", 3, "--", ask)
    assert model.prompts() == [f"# Späte layout\r\n{ask}\n\n\n{'x' * 70000}  "] * 3
    assert run["summary"]["reader"] == "ghost"
    assert winnow.text("catalog", "rule.color") == f"pulled rule.color kept {winnow.cwd}\n"
    assert snapshot(folder) == before
    assert not list((tmp_path / "scratch").iterdir()) and not (winnow.cwd / "pwned").exists()


def test_ghost_in_path_supplies_the_menu_unless_none_is_asked_for(winnow):
    make_package(winnow)
    install_ghost(winnow)
    menu = winnow.json("catalog")
    assert (menu["contract"], menu["nodes"][0]["for"], menu["nodes"][0]["novel"]) == ("ghost's own", "ghost's line", 1)
    assert winnow.json("catalog", "--ghost", "none")["reader"] == "built-in"


def test_files_that_ghost_refuses_or_skips_are_named_and_the_rest_is_benched(winnow):
    make_package(winnow, files={"bad.md": "---\nfor: a: b: c\n---\n", "wide.md": node("Wide").encode("utf-16")})
    install_ghost(winnow)
    menu = winnow.json("catalog")
    assert (menu["reader"], ids(menu)) == ("ghost", list(NODES))
    assert [problem["file"] for problem in menu["problems"]] == ["bad.md", "wide.md"]
    assert "ghost refuses the whole package" in menu["problems"][0]["message"]
    assert winnow.text("catalog", "rule.color").startswith("pulled")


def test_another_program_called_ghost_is_an_error_only_when_it_was_named(winnow):
    make_package(winnow)
    other = install_ghost(winnow, "raise SystemExit('Unknown command: gather')")
    menu = winnow.json("catalog")
    assert (menu["reader"], ids(menu)) == ("built-in", list(NODES))
    assert "Unknown command: gather" in menu["problems"][0]["message"]
    assert "Unknown command: gather" in winnow.error("catalog", "--ghost", other)
    assert "no program 'absent'" in winnow.error("catalog", "--ghost", "absent", status=2)


def test_a_gather_that_fails_costs_only_its_own_ask(winnow):
    make_package(winnow)
    install_ghost(winnow)
    write(winnow.cwd, {"asks.md": "## Ask 1 - a\ncrash\n## Ask 2 - b\nfine\n"})
    with mock_model(winnow, ["[]"]):
        first, second = winnow.json("bench", "--asks", "asks.md")["results"]
    assert (first["counts"]["failed"], second["counts"]["empty"]) == (5, 5)
    assert "ghost fell over" in first["replies"][0]["error"]
