"""No command shows a file of secrets, or a token in any other file. Every token here is made up as the test runs."""

import json
import random
import string

import pytest
from agents_support import ROWS, connected
from guidance_support import serving
from installed_packages import wheel
from remote_support import as_zoekt, listening

RNG = random.Random(1)
NOTE = "Never write it to a file."


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(RNG.choices(alphabet, k=length))


BODY = noise(36)
TOKEN = "ghp_" + BODY
SOURCE = f'def connect():\n    token = "{TOKEN}"\n    return token\n\n\ndef main():\n    connect("{TOKEN}")\n'
SECRET_FILES = [
    "terraform.tfstate.backup",
    "infra/a.tfstate.1712.backup",
    ".aws/credentials",
    ".aws/sso/cache/a.json",
    ".dev.vars.staging",
    ".envs/.production/.django",
    ".streamlit/secrets.toml",
    ".kube/config",
    ".docker/config.json",
    "client_secret_12-a.json",
    "prod.tfvars",
    "resample.tfvars",
    "sample-api.env",
    "example.com.env",
    "a.auto.tfvars.json",
    "config/secrets.yml",
    "id_rsa.bak",
    ".netrc~",
    "prod.env.local",
    "home/.config/gh/hosts.yml",
]
ORDINARY_FILES = [
    ".env.example",
    "credentials.py",
    "secrets.go",
    "terraform.tfvars.example",
    "example.tfvars",
    "prod_sample.env",
    "app/config",
    "config.json",
    "docs/secrets.md",
    "chart/templates/secrets.yaml",
    "locales/en/credentials.json",
    ".envs/tool.py",
    "client_secret.py",
    ".aws/config",
]


@pytest.mark.parametrize(("root", "path"), [(".kube", "config"), (".envs", ".local/db"), (".envs/.local", "db")])
def test_a_folder_of_secrets_is_one_as_the_root_too(repo, root, path):
    repo.write({f"{root}/{path}": "token: hunter2\n"})
    for command in (["grep", "token"], ["read", f"{path}:1"], ["context", "token"], ["grep", "token"]):
        done = repo.winnow.run(*command, "--repo", root, cwd=repo.root, status=None)
        assert b"hunter2" not in done.stdout and (command[0] == "context" or b"secret" in done.stdout + done.stderr)


def test_files_of_secrets_are_told_from_source_and_examples(repo):
    repo.write({"a.py": "pass\n"}).commit()
    repo.write(dict.fromkeys(SECRET_FILES, 'marker = "hunter2"\n') | dict.fromkeys(ORDINARY_FILES, "marker = 1\n"))
    files = repo.json("grep", "marker")["files"]
    assert {file["path"] for file in files if "secret" in file} == set(SECRET_FILES)
    assert {file["path"] for file in files if "secret" not in file} == set(ORDINARY_FILES)
    assert repo.paths("hunter2") == set()
    for command in ("grep marker", "context marker", "context --diff", "map", "impact marker"):
        assert "hunter2" not in repo.text(*command.split(), "--budget", 9000, status=None), command
    assert "may hold secrets" in repo.winnow.error("read", ".kube/config", cwd=repo.root)
    repo.commit().git("mv", "prod.tfvars", "notes.txt")
    (repo.root / ".aws/credentials").unlink()
    review = repo.text("context", "--diff")
    assert "hunter2" not in review and review.count("may hold secrets") == 2


def test_each_shape_is_masked_and_placeholders_are_not(repo):
    key = [noise(64), noise(64), noise(10) + "=="]
    begin, end = (f"-----{word} RSA PRIVATE " + "KEY-----" for word in ("BEGIN", "END"))
    mask = "[masked:private-key]"
    cases = {
        "AKIA" + noise(16, string.ascii_uppercase): "[masked:aws-key]",
        "aws_secret_access_key = /" + noise(39): "aws_secret_access_key = [masked:aws-secret]",
        "AIza" + noise(35): "[masked:google-key]",
        f"a\\n{TOKEN}.": "a\\n[masked:github-token].",
        f"?t%3D{TOKEN}&": "?t%3D[masked:github-token]&",
        "glpat-" + noise(20): "[masked:gitlab-token]",
        "sk-ant-api03-" + noise(95): "[masked:anthropic-key]",
        "sk-proj-" + noise(150): "[masked:openai-key]",
        f"AccountKey={noise(86)}==;": "AccountKey=[masked:azure-key];",
        f"eyJ{noise(17)}.eyJ{noise(40)}.{noise(43)}": "[masked:jwt]",
        f"postgres://app:{noise(9)}@x1@db/app": "postgres://app:[masked:url-password]@db/app",
        f"https://x:{TOKEN}@host": "https://x:[masked:github-token]@host",
        "\\n".join([begin, *key, end]): "\\n".join([begin, mask, mask, mask, end]),
        '" +\n# "'.join([begin, *key, end]): '" +\n# "'.join([begin, mask, mask, mask, end]),
    }
    kept = ["AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + "x" * 36, "postgres://app:${PASSWORD}@db", "ftp://me:password@host"]
    kept += ["http://host:8080/a@b", "sk-" + "a-long-class-name-" * 4, f"{begin} or {end}", "sha = " + noise(40)]
    repo.write({"a.py": "".join(f"# {line}\n" for line in [*cases, *kept])})
    lines = "".join(f"# {line}\n" for line in [*cases.values(), *kept])
    assert lines in repo.text("read", "a.py")


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_every_command_masks_and_says_so_within_its_budget(repo, tiktoken_encoding, form):
    repo.write({"a.py": "pass\n"}).commit().write({"a.py": SOURCE + "    connect()\n" * 60})
    encoding = tiktoken_encoding("o200k_base")
    for command in ("read a.py", "grep token", "context connect", "context --diff", "impact connect", "search connect"):
        for budget in (200, 300, 5000):
            reply = repo.text(*command.split(), *form, "--budget", budget)
            assert BODY[:8] not in reply and len(encoding.encode(reply)) <= budget, command
            assert ("[masked:github-token]" in reply) == (NOTE in reply)
            assert not form or json.loads(reply)["ok"]
        assert NOTE in reply or command.startswith(("impact", "search")), command


def test_no_pattern_tells_anything_of_a_masked_value(repo):
    repo.write({"a.py": SOURCE, "big.min.js": f"x='{TOKEN}';" * 200})
    for pattern in ("{}", r'"(\[masked|ghp_{})', '"(?!ghp_{})'):
        right, wrong = (repo.json("grep", pattern.format(guess), status=None) for guess in (BODY[:6], "zzzzzz"))
        assert (right["total"], right["files"]) == (wrong["total"], wrong["files"])
    assert repo.paths(BODY) == set()
    assert all(BODY.encode() not in path.read_bytes() for path in repo.winnow.data_dir.glob("code/*"))


def test_a_review_tells_of_a_replaced_token_and_masks_a_removed_one(repo):
    repo.write({"a.py": SOURCE, "b.py": f"B = '{TOKEN}'\n"}).commit()
    repo.write({"a.py": SOURCE.replace(BODY, noise(36)), "b.py": "B = None\n"})
    review = repo.text("context", "--diff")
    assert "its masked secrets differ" in review and "B = '[masked:github-token]'" in review and BODY not in review


def test_data_is_masked_when_it_is_read_and_not_when_it_is_converted(repo):
    repo.write({"rows.json": json.dumps([row | {"key": TOKEN} for row in ROWS], indent=2)})
    for budget in (400, 9000):
        assert BODY[:8] not in repo.text("read", "rows.json", "--budget", budget)
    assert TOKEN in repo.text("query", "rows.json", "select key from rows limit 1")


def test_servers_packages_and_remotes_mask_too(repo, winnow):
    repo.write({"a.py": SOURCE} | wheel("wire", "2.0", {"wire.py": SOURCE}))
    with connected(winnow, repo.root) as server:
        replies = [server.call("read", targets=["a.py"]), server.call("read", targets=["wire@2.0/wire.py"])]
    with serving(winnow, "--root", repo.root) as server:
        replies.append(json.dumps(server.json("/context", {"repo": str(repo.root), "query": "connect"})))
    with listening(as_zoekt({"far.py": SOURCE})) as node:
        replies.append(repo.text("read", "acme/api@1a2b3c4d/far.py", "--remote", node.url))
    for reply in replies:
        assert BODY not in reply and "[masked:github-token]" in reply and NOTE in reply
