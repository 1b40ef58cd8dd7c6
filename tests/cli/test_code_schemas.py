"""Tables, models, types, blocks, styles and config keys are found by name."""

import re

import pytest

MIGRATIONS = {
    "db/1_init.sql": (
        '-- Who may sign in.\nCREATE TABLE IF NOT EXISTS public."people" (\n  id serial,\n  mail text,\n'
        "  age numeric(3, 0),\n  key text,\n  PRIMARY KEY (id)\n);\n"
    ),
    "db/2_rename.sql": "ALTER TABLE people RENAME TO users;\nALTER TABLE users RENAME COLUMN mail TO email;\n",
    "db/2_rename.down.sql": "ALTER TABLE users RENAME TO people;\n",
    "db/10_more.sql": (
        "-- +goose Up\nALTER TABLE users\nADD COLUMN name text,\nDROP COLUMN age;\n-- +goose Down\nDROP TABLE users;\n"
    ),
}


def headings(repo, *args):
    return re.findall("^## (.*)", repo.text(*args), re.M)


def places(repo, *targets):
    results = repo.json("read", "--", *targets)["results"]
    return [f"{r['path']}:{r['start_line']}-{r['end_line']}" if "path" in r else r["status"] for r in results]


def test_a_table_comes_with_its_changes_in_migration_order(repo):
    assert headings(repo.write(MIGRATIONS), "read", "users") == [
        "db/1_init.sql:1-8  public.people  (1 of 4 in migration order; the last: altered at db/10_more.sql:2-4)",
        "db/2_rename.sql:1  users  (renamed from people)",
        "db/2_rename.sql:2  users  (altered)",
        "db/10_more.sql:1-4  users  (altered)",
    ]
    assert places(repo, "public.users") == places(repo, "USERS") == places(repo, "users")
    assert repo.json("symbol", "users")["results"][0]["kind"] == "Schema"


def test_a_column_is_followed_through_renamings_and_to_its_end(repo):
    repo.write(MIGRATIONS)
    assert places(repo, "users.email") == ["db/1_init.sql:4-4", "db/2_rename.sql:2-2"]
    assert places(repo, "users.key") == ["db/1_init.sql:6-6"]
    assert headings(repo, "read", "users.name") == ["db/10_more.sql:2-3  users.name  (added)"]
    assert headings(repo, "read", "users.age")[-1] == "db/10_more.sql:4  users.age  (dropped)"
    assert headings(repo, "read", "users.mail")[-1] == "db/2_rename.sql:2  users.mail  (renamed to email)"
    assert places(repo, "users.PRIMARY") == ["missing"]
    assert "public.people.mail" in repo.text("read", "people.maill")


def test_a_table_that_sqlite_rebuilds_supersedes_the_old_one(repo):
    repo.write(
        {
            "m/1.sql": "CREATE TABLE notes (\n  id int,\n  body text\n);\n",
            "m/2.sql": "CREATE TABLE fresh (id int);\nDROP TABLE notes;\nALTER TABLE fresh RENAME TO notes;\n",
        }
    )
    assert "superseded" in headings(repo, "read", "notes")[0]
    assert headings(repo, "read", "notes.body")[-1] == "m/2.sql:1  fresh  (created again without the column)"


@pytest.mark.parametrize(
    "before",
    [
        "CREATE TABLE `a` (b text DEFAULT 'it\\'s', KEY `k` (b)) ENGINE=InnoDB; # don't",
        "INSERT INTO a VALUES ('C:\\', 'x; CREATE TABLE orders (y int);');",
        "CREATE FUNCTION f() RETURNS int AS $body$ BEGIN\nDROP TABLE orders; END $body$ LANGUAGE plpgsql;",
        "DELIMITER $$\nCREATE PROCEDURE p() BEGIN IF x THEN\nDROP TABLE orders; END IF; END$$\nDELIMITER ;",
        "CREATE TABLE [dbo].[old orders] ([id] int)\nGO",
        "COPY a (b) FROM stdin;\nit's\n\\.",
        "DO $$ BEGIN CREATE TYPE mood AS ENUM ('a'); EXCEPTION WHEN others THEN null; END $$;",
        "FROBNICATE ALL (WITH ?? VIGOUR",
        "CREATE TABLE broken (a text DEFAULT 'never closed,\n  b int;",
    ],
)
def test_another_dialect_or_a_broken_statement_costs_only_itself(repo, before):
    line = before.count("\n") + 2
    repo.write({"schema.sql": before + "\nCREATE TABLE orders (\n  total int\n);\n"})
    assert places(repo, "orders", "orders.total") == [
        f"schema.sql:{line}-{line + 2}",
        f"schema.sql:{line + 1}-{line + 1}",
    ]


def test_views_routines_and_other_quotes(repo):
    repo.write(
        {
            "a.sql": (
                "CREATE OR REPLACE VIEW\u00a0recent AS\nSELECT 1;\n"
                "CREATE TRIGGER touch AFTER UPDATE ON t BEGIN\n  UPDATE t SET a = CASE WHEN b THEN 1 END;\nEND;\n"
                "CREATE FUNCTION audit.total() RETURNS int AS $$\n  SELECT 1;\n$$ LANGUAGE sql;\n"
                "CREATE TABLE [dbo].[line items] ([unit price] int);\n"
                "ALTER TABLE `cart` CHANGE `qty` `quantity` int;\n"
            )
        }
    )
    assert places(repo, "recent", "touch", "audit.total", "line items.unit price", "cart.quantity") == [
        f"a.sql:{lines}" for lines in ["1-2", "3-5", "6-8", "9-9", "10-10"]
    ]


FORMATS = {
    "schema.prisma": "model Bad {\n  ((\n\nmodel User {\n  id Int\n  posts Post[]\n}\nenum Role {\n  ADMIN\n}\n",
    "a.graphql": "extend type Query {\n  me: Account\n}\nquery Home($n: Int) {\n  me { id }\n}\nfragment Bits on A { id }\n",
    "b.graphql": 'type Query {\n  """\n  All.\n  """\n  accounts(\n    first: Int\n  ): [Account!]\n  type: String\n}\n',
    "main.tf": (
        'broken "x" {\n  y = =\n}\nresource "aws_s3_bucket" "logs" {\n  bucket = "l"\n}\nvariable "region" {}\n'
        'module "vpc" {\n  source = "./vpc"\n}\ndata "aws_ami" "base" {}\nlocals {\n  zone = 1\n}\n'
    ),
    "site.css": (
        ":root { --brand: red; }\n@media print {\n  a.btn-primary:not(.quiet),\n  #top { background: url(//a/b;c) }\n}\n"
        "@keyframes spin {\n  from { top: 0 }\n}\n"
    ),
    "card.scss": "$gap: 4px; // it's\n.card {\n  &-title { width: #{$gap}; }\n}\n@mixin round($r) { top: $r }\n",
    "compose.yml": "services:\n  db:\n    image: pg\n    command: |\n      run\n\n  web:\n    ports: [\n      80\n    ]\n",
    "bad.yaml": "first: 1\nwrong: [a,\nsecond: }\nlast:\n  inner: 2\n",
    "pyproject.toml": '[tool.ruff]\nline-length = 120\nselect = [\n  "E",\n]\n\n[project]\nname = "a"\n',
    "package.json": '{\n  // c\n  "scripts": {\n    "build": "tsc"\n    "test:unit": "t",\n  },\n  "editor.tabSize": 2\n}\n',
}


def test_each_format_names_its_entries(repo):
    expected = {
        "User": "schema.prisma:4-7",
        "User.posts": "schema.prisma:6-6",
        "Role.ADMIN": "schema.prisma:9-9",
        "Query.accounts": "b.graphql:2-7",
        "Query.type": "b.graphql:8-8",
        "Query.me": "a.graphql:2-2",
        "Home": "a.graphql:4-6",
        "Bits": "a.graphql:7-7",
        "aws_s3_bucket.logs": "main.tf:4-6",
        "aws_s3_bucket.logs.bucket": "main.tf:5-5",
        "var.region": "main.tf:7-7",
        "module.vpc": "main.tf:8-10",
        "data.aws_ami.base": "main.tf:11-11",
        "local.zone": "main.tf:13-13",
        "--brand": "site.css:1-1",
        ".btn-primary": "site.css:3-4",
        "btn-primary": "site.css:3-4",
        "#top": "site.css:3-4",
        "quiet": "missing",
        "spin": "site.css:6-8",
        "$gap": "card.scss:1-1",
        ".card-title": "card.scss:3-3",
        "round": "card.scss:5-5",
        "services.db": "compose.yml:2-5",
        "db.image": "compose.yml:3-3",
        "services.web.ports": "compose.yml:8-10",
        "last.inner": "bad.yaml:5-5",
        "tool.ruff": "pyproject.toml:1-5",
        "tool.ruff.line-length": "pyproject.toml:2-2",
        "scripts": "package.json:2-6",
        "scripts.test:unit": "package.json:5-5",
        "package.json:scripts.build": "package.json:4-4",
        "editor.tabSize": "package.json:7-7",
    }
    assert dict(zip(expected, places(repo.write(FORMATS), *expected), strict=True)) == expected
    assert places(repo, "Query") == ["b.graphql:1-9", "a.graphql:1-3"]
    assert repo.json("symbol", "scripts.build")["results"][0]["kind"] == "ConfigFile"


def test_a_miss_says_what_could_not_be_followed(repo):
    repo.write({"bad.yaml": "first:\n  a: b: c\n  hidden: 1\n"})
    assert "could not follow the syntax at bad.yaml:2" in repo.text("read", "first.hidden")
    assert "bad.yaml" in repo.text("status", "--repo", ".")


def test_a_key_never_rivals_a_function(repo):
    repo.write({"app.py": "def build():\n    return 1\n\n\ndef main():\n    build()\n"})
    asks = [[command, "build"] for command in ["read", "symbol", "impact"]]
    before = [repo.text(*ask) for ask in asks]
    repo.write({"package.json": '{"build": "tsc", "scripts": {"build": "x"}}\n', "a.css": ".build { top: 0 }\n"})
    assert [repo.text(*ask) for ask in asks[:2]] == before[:2]
    assert headings(repo, "impact", "build")[0] == re.findall("^## (.*)", before[2], re.M)[0]
    assert not re.search("package.json|a.css", "".join(headings(repo, "impact", "build")))
    assert repo.first("build") == "app.build"
    assert places(repo, "scripts.build", ".build") == ["package.json:1-1", "a.css:1-1"]


def test_a_table_stands_beside_a_function_of_its_name(repo):
    repo.write({"app.py": "def users():\n    return []\n", "a.sql": "CREATE TABLE users (id int);\n"})
    assert places(repo, "users") == ["app.py:1-2", "a.sql:1-1"]
    assert headings(repo, "context", "the users table")[0].startswith("a.sql:1  users")


def test_context_and_map_name_the_schemas(repo):
    repo.write(MIGRATIONS | FORMATS)
    assert [line.split()[0] for line in headings(repo, "context", "users.email")[:2]] == [
        "db/1_init.sql:4",
        "db/2_rename.sql:2",
    ]
    assert headings(repo, "context", "services.db.image")[0].startswith("compose.yml:3  services.db.image")
    assert repo.json("search", "var.region", "--explain")["results"][0]["name"] == "region"
    notes = {sign["path"]: sign.get("note") for sign in repo.json("map")["schemas"]}
    assert (notes["db"], notes["schema.prisma"]) == ("users", "User, Role")
    assert "tool.ruff:1" in repo.text("map", "pyproject.toml")


def test_data_gets_no_keys_and_a_private_key_stays_out(repo):
    many = "{" + ",\n".join(f'"word{n}": 1' for n in range(1001)) + "}"
    repo.write(
        {
            "package-lock.json": '{"locked": 1}',
            "locales/en.yml": "greeting: hi\n",
            "rows.json": '[{"row": 1}]',
            "words.json": many,
            "wide.json": '{"outer": ' + many + "}",
            "deep.yaml": "deep: " + "[\n " * 5000,
            "account.json": '{"private_key": "-----BEGIN PRIVATE KEY-----"}',
        }
    )
    assert set(places(repo, "locked", "greeting", "row", "word7", "private_key")) == {"missing"}
    assert places(repo, "outer", "deep") == ["wide.json:1-1001", "deep.yaml:1-1"]
    assert "account.json" not in repo.paths("private_key")
