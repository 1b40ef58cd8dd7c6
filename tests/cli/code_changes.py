"""Random changes to a scratch repository."""

import shutil

SETTLE_SECONDS = 0.03  # after this, a time stamp is trusted and the index takes its short cuts
NAMES = ["alpha", "beta", "gamma", "delta", "omega"]
DIRECTORIES = ["", "a/", "a/b/", "a/b/c/", "d/", "build/"]
RULES = [
    "*.md",
    "build/",
    "/a/b",
    "!alpha.*",
    "beta*",
    "a/**/c",
    "**/b/*.py",
    "!build/",
    "[dg]*.py",
    "d/*",
    "!d/omega.py",
    "a/ ",
]


def change_something(repo, rng):
    files = [p for p in repo.root.rglob("*") if p.is_file() and ".git" not in p.parts]
    path = rng.choice(DIRECTORIES) + rng.choice(NAMES) + rng.choice([".py", ".py", ".md"])
    action = rng.choice(
        ["write"] * 5 + ["delete", "rename", "rules", "rules", "remove_tree", "mkdir", "track", "exclude"]
    )
    if action == "write":
        defined, called = rng.sample(NAMES, 2)
        body = (
            f"from {called} import {called}\n"
            + "\n" * rng.randrange(3)
            + f"def {defined}():\n    {called}()  # marker\n"
        )
        repo.write({path: body + f"    # {rng.choice(NAMES)}\n" * rng.randrange(4)})
    elif action == "delete" and files:
        rng.choice(sorted(files)).unlink()
    elif action == "rename" and files:
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        rng.choice(sorted(files)).rename(repo.root / path)
    elif action in ("rules", "exclude"):
        name = ".git/info/exclude" if action == "exclude" else rng.choice(DIRECTORIES) + ".gitignore"
        repo.write({name: "# marker\n" + "\n".join(rng.sample(RULES, 2))})
    elif action == "remove_tree":
        shutil.rmtree(repo.root / rng.choice(DIRECTORIES[2:]), ignore_errors=True)
    elif action == "mkdir":
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    elif action == "track" and files:
        repo.git("add", "-f", rng.choice(sorted(files)))
