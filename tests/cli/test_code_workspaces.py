"""An import leads to the source that a workspace's manifests and aliases name."""

import json

import pytest

SOURCE = "export function weigh() {}\n"
# Beside every case, so that no import can be bound by its name alone.
DECOY = {"packages/decoy/src/scale.ts": SOURCE}


def user(module):
    return f"import {{ weigh }} from '{module}';\nweigh();\n"


def package(**fields):
    return {"packages/farm/package.json": json.dumps({"name": "@acme/farm", **fields})}


CASES = {
    "a subpath unlike the file's name": (package(exports={"./kg": "./src/a/scale.ts"}), "@acme/farm/kg"),
    "the only export": (package(exports="./src/a/scale.ts"), "@acme/farm"),
    "conditions": (package(exports={"types": "./x.d.ts", "node": {"import": "./src/a/scale.ts"}}), "@acme/farm"),
    "a list of fallbacks": (package(exports={"./kg": [None, "./gone.js", "./src/a/scale.ts"]}), "@acme/farm/kg"),
    "the longest wildcard": (package(exports={"./*": "./no/*.ts", "./t/*": "./src/a/*.ts"}), "@acme/farm/t/scale"),
    "a wildcard inside a name": (package(exports={"./*": "./src/a/sc*.ts"}), "@acme/farm/ale"),
    "a wildcard for a folder": (package(exports={"./*": "./src/*/scale.ts"}), "@acme/farm/a"),
    "an unbuilt target": (package(exports={"./kg": {"import": "./dist/esm/a/scale.mjs"}}), "@acme/farm/kg"),
    "a built target": (
        package(exports={"./kg": "./build/a/scale.js"}) | {"packages/farm/build/a/scale.js": SOURCE},
        "@acme/farm/kg",
    ),
    "main": (package(main="lib/a/scale.js"), "@acme/farm"),
    "types": (package(types="dist/a/scale.d.ts"), "@acme/farm"),
    "a linked folder": (
        package(main="src/a/scale.ts") | {"app/package.json": '{"dependencies": {"farm": "link:../packages/farm"}}'},
        "farm",
    ),
    "a workspace alias": (
        package(main="src/a/scale.ts") | {"app/package.json": '{"dependencies": {"farm": "workspace:@acme/farm@*"}}'},
        "farm",
    ),
    "a private name for another package": (
        package(exports={"./*": "./src/a/*.ts"}) | {"app/package.json": '{"imports": {"#farm/*": "@acme/farm/*"}}'},
        "#farm/scale",
    ),
    "a whole alias at the root": (
        {"tsconfig.json": '{"compilerOptions": {"paths": {"@kg": ["./packages/farm/src/a/scale.ts"]}}}'},
        "@kg",
    ),
    "a config that extends a package's": (
        {
            "app/tsconfig.json": '{"extends": "@acme/config/web"}',
            "packages/config/package.json": '{"name": "@acme/config"}',
            "packages/config/web.json": '{"compilerOptions": {"paths": {"farm/*": ["../farm/src/a/*"]}}}',
        },
        "farm/scale",
    ),
    "a config that lists its parts": (
        {
            "app/tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
            "app/tsconfig.app.json": '{"compilerOptions": {"paths": {"farm/*": ["../packages/farm/src/a/*"]}}}',
        },
        "farm/scale",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_package_is_followed_to_its_source(repo, case):
    files, module = CASES[case]
    source = "packages/farm/src/a/scale.ts"
    repo.write(DECOY | files | {source: SOURCE, "app/main.ts": user(module)})
    assert repo.users(f"{source}:weigh") == ["app/main.ts:2"]
    assert repo.users(source, "IMPORTS") == ["app/main.ts:1"]


@pytest.mark.parametrize(
    ("module", "source", "importer"),
    [
        ("#kg", "web/src/a/scale.ts", "web/src/main.ts"),
        ("#parts/scale.js", "web/src/a/scale.ts", "web/src/main.ts"),
        ("$lib/a/scale", "web/src/lib/a/scale.ts", "web/src/routes/+page.ts"),
        ("$lib", "web/src/lib/index.ts", "web/src/routes/+page.ts"),
        ("~/utils/scale", "web/app/utils/scale.ts", "web/server/api/a.ts"),
        ("@/utils/scale.js", "web/utils/scale.ts", "web/pages/a.ts"),
        ("~~/shared/scale", "web/shared/scale.ts", "web/app/pages/a.ts"),
    ],
)
def test_a_private_name_or_a_framework_alias_is_followed(repo, module, source, importer):
    manifest = json.dumps({"imports": {"#kg": {"default": "./src/a/scale.ts"}, "#parts/*.js": "./dist/a/*.js"}})
    repo.write(DECOY | {"web/package.json": manifest, source: SOURCE, importer: user(module)})
    assert repo.users(f"{source}:weigh") == [f"{importer}:2"]
    assert repo.users(source, "IMPORTS") == [f"{importer}:1"]


def test_a_fixture_does_not_stand_in_for_a_library(repo):
    fake = "tests/fixtures/scales"
    repo.write({f"{fake}/package.json": '{"name": "scales"}', f"{fake}/index.js": SOURCE, "src/a.js": user("scales")})
    assert repo.users("weigh") == []


def test_a_broken_manifest_costs_only_itself(repo):
    deep = '{"name": "deep", "exports": ' + '{"a":' * 200 + '"./x.ts"' + "}" * 201
    files = {"a/package.json": '{"name": ', "b/package.json": deep, "app/deep.ts": user("deep")}
    files |= {"app/tsconfig.json": '{"extends": "./tsconfig.json"}', "app/main.ts": user("@acme/farm")}
    repo.write(files | package(main="src/scale.ts") | {"packages/farm/src/scale.ts": SOURCE})
    assert repo.users("weigh") == ["app/deep.ts:2?", "app/main.ts:2"]


def test_go_follows_a_replacement(repo):
    repo.write(
        {
            "app/go.mod": "module app\nreplace (\n\texample.com/scales v1.0.0 => ../fork\n)\n",
            "app/main.go": 'package main\nimport "example.com/scales"\nfunc main() { scales.Weigh() }\n',
            "fork/go.mod": "module example.com/other\n",
            "fork/a.go": "package scales\nfunc Weigh() {}\n",
        }
    )
    assert repo.users("Weigh") == ["app/main.go:3"]
    assert repo.users("fork/a.go", "IMPORTS") == ["app/main.go:2"]


def test_cargo_follows_a_renamed_dependency(repo):
    repo.write(
        {
            "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nk-g = { package = "scales", path = "../s" }\n',
            "app/src/main.rs": "use k_g::weigh;\nfn main() { weigh(); }\n",
            "s/Cargo.toml": '[package]\nname = "scales"\n',
            "s/src/lib.rs": "pub fn weigh() {}\n",
        }
    )
    assert repo.users("weigh") == ["app/src/main.rs:2"]
