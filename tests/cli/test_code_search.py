"""How queries are read and ranked."""

import re

import pytest

FILES = {
    "app/upload.py": '''
        from app.backoff import next_delay


        class Uploader:
            def send(self, blob):
                """Retries until the server takes it."""
                for attempt in range(3):
                    next_delay(attempt)
                raise OSError("giving up on %s after three attempts, check the endpoint" % blob)

            def resume(self):
                self.send(None)
    ''',
    "app/backoff.py": "import random\n\n\ndef next_delay(attempt):\n    return 1 / attempt\n",
    "app/mail.py": "class Mailer:\n    def send(self, letter):\n        can_delete_extra = parseHTTPHeaders(letter)\n",
    "app/attempts.py": "def check(endpoint):\n    # three attempts, giving each endpoint a check after it is up\n    pass\n",
    "tests/test_upload.py": "def test_uploader_retries():\n    # retries until the server takes it\n    pass\n",
    "web/form.js": "export function submitForm() {\n  throw new Error('x');\n}\n",
    "src/com/acme/Job.java": "package com.acme;\nclass Job {\n  void run() {\n    fail();\n  }\n}\n",
    "docs/café.md": "# Résumé\n\n重试上传失败的文件\n",
}
PARAGRAPH = "The mailer sends a letter and then something goes wrong with the form and its headers. " * 60


@pytest.fixture
def project(repo):
    return repo.write(FILES)


@pytest.mark.parametrize(
    ("query", "qname"),
    [
        ("retrying servers", "app.upload.Uploader.send"),
        ("deletable extras", "app.mail.Mailer.send"),
        ("parse http header", "app.mail.Mailer.send"),
        ("nextDelay", "app.backoff.next_delay"),
        ("Mailer.send", "app.mail.Mailer.send"),
        ("Uploader::send()", "app.upload.Uploader.send"),
        ("why is `Uploader#resume` slow", "app.upload.Uploader.resume"),
        (PARAGRAPH + " It started with Uploader.resume.", "app.upload.Uploader.resume"),
        ("OSError: giving up on a.png after three attempts, check the endpoint", "app.upload.Uploader.send"),
        ("test for uploader retries", "tests.test_upload.test_uploader_retries"),
        ("app/backoff.py", "app/backoff.py"),
        ("RESUME\u0301 文件", "docs/café.md#résumé"),
        ("上传", "docs/café.md#résumé"),
    ],
    ids=lambda value: value[-30:],
)
def test_the_best_hit(project, query, qname):
    assert project.first(query) == qname


@pytest.mark.parametrize(
    ("pasted", "qname"),
    [
        ("app/upload.py:12", "app.upload.Uploader.resume"),
        ("web/form.js:2:1: warning: unused\napp/upload.py:12:3: error: no", "app.upload.Uploader.resume"),
        (
            "warning: unused\n --> web/form.js:2:1\npanicked at \x1b[1mapp/upload.py\x1b[0m:12:3:",
            "app.upload.Uploader.resume",
        ),
        ("upload.py#L8", "app.upload.Uploader.send"),
        ('File "C:\\Users\\A B\\proj\\app\\upload.py", line 12, in resume', "app.upload.Uploader.resume"),
        ('File "/old/checkout/app/upload.py", line 7, in resume', "app.upload.Uploader.resume"),
        ("    at submitForm (/srv/site/web/form.js:2:9)\n    at x (/srv/site/app/mail.py:2:1)", "web.form.submitForm"),
        ("\tat java.base/java.util.Job.run(Job.java:9)\n\tat com.acme.Job.run(Job.java:4)", "src.com.acme.Job.Job.run"),
        (
            "tests/test_upload.py:2: in test_uploader_retries\napp/backoff.py:5: ZeroDivisionError",
            "app.backoff.next_delay",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_pasted_place_comes_first_after_any_amount_of_text(project, pasted, qname):
    assert project.first(PARAGRAPH + "\n" + pasted) == qname


def test_frames_of_this_repository_come_deepest_first(project):
    traceback = """Traceback (most recent call last):
      File "/srv/x/app/upload.py", line 12, in resume
      File "/srv/x/app/upload.py", line 8, in send
      File "/srv/x/app/backoff.py", line 5, in next_delay
      File "/usr/lib/python3.11/site-packages/other/app/mail.py", line 3, in deliver
      File "/usr/lib/python3.11/attempts.py", line 2, in check
    ZeroDivisionError: division by zero"""
    results = project.json("search", "-", stdin=PARAGRAPH + "\n" + traceback)["results"]
    assert [node["name"] for node in results if node["why"] == "location match"] == ["next_delay", "send", "resume"]
    assert results[0]["name"] == "next_delay"


def test_a_query_of_megabytes_is_read_to_its_end(project):
    noise = " ".join(f"word{n} a.b{n}" for n in range(100_000))
    assert project.first(noise + "\napp/upload.py:12") == "app.upload.Uploader.resume"


@pytest.mark.parametrize(
    ("query", "match", "said"),
    [
        ("kubernetes autoscaler", "none", "No match. No file has: kubernetes, autoscaler.\n"),
        ("kubernetes pod autoscaler for the server", "weak", "Weak match. No file has: kubernetes, pod, autoscaler.\n"),
        ("send_letter_twice", "weak", "Weak match. Nothing here is named send_letter_twice.\n"),
        ("?!", "none", "No match."),
    ],
)
def test_a_miss_is_admitted(project, query, match, said):
    assert project.json("context", query)["match"] == match
    assert project.text("context", query).startswith(said)
    assert project.text("search", query).startswith(said)


def test_libraries_names_follow_local_code(project):
    kinds = [node["kind"] for node in project.json("search", "random")["results"]]
    assert kinds == ["File", "ExternalDependency"]


def test_paths_can_be_excluded(project):
    assert project.paths("retries") == {"app/upload.py", "tests/test_upload.py"}
    for excluded in ["tests", "./tests/", "test_*.py", project.root / "tests/test_upload.py"]:
        assert project.paths("retries", "--exclude-path", excluded) == {"app/upload.py"}


def test_what_the_file_at_hand_uses_ranks_higher(repo):
    repo.write({f"{name}/client.py": "def fetch(): pass\n" for name in "abc"})
    repo.write({"main.py": "from c.client import fetch\n"})
    assert repo.json("context", "fetch")["top_hits"][0]["path"] == "a/client.py"
    assert repo.json("context", "fetch", "--from-path", "main.py")["top_hits"][0]["path"] == "c/client.py"


def test_symbol_takes_any_case_then_a_part_of_a_name(project):
    assert [n["qname"] for n in project.json("symbol", "UPLOADER.SEND")["results"]] == ["app.upload.Uploader.send"]
    assert [n["qname"] for n in project.json("symbol", "app.mail.Mailer.send")["results"]] == ["app.mail.Mailer.send"]
    partial = project.json("symbol", "_dela")
    assert not partial["exact"] and [n["name"] for n in partial["results"]] == ["next_delay"]
    assert project.text("symbol", "nowhere") == "Nothing is named nowhere.\n"


def test_a_word_that_no_file_has_is_named_even_in_a_good_match(project):
    assert project.text("context", "Uploader.send flakiness").startswith("No file has: flakiness.\n## app/upload.py")


def test_explain_gives_parts_that_make_up_the_score(project):
    for hit in project.json("search", "retries until the server", "--explain")["results"]:
        *added, prior, repeat = hit["explain"].values()
        assert sum(added) * prior * repeat == pytest.approx(-hit["rank"], abs=0.01)
    lines = project.text("search", "retries", "--explain").splitlines()
    assert re.fullmatch(r"    full-text match, \d+% likely; from words \d+%.*", lines[1]) and " x " not in lines[1]
    assert lines[2].startswith("tests/") and re.search(r" x prior 0\.\d+$", lines[3])


def test_explain_exports_the_raw_features_that_a_score_is_made_of(repo):
    repo.write(
        {
            "upload.py": 'def retry_upload(blob):\n    """Send a blob again."""\n    return blob\n',
            "tests/test_upload.py": "def test_retry():\n    assert retry_upload(1)\n",
        }
    )
    named, test = repo.json("search", "where is retry_upload", "--explain")["results"][:2]
    assert named["features"].keys() == test["features"].keys()
    assert named["features"]["named"] > 0 == test["features"]["named"]
    assert (named["features"]["is_test"], test["features"]["is_test"]) == (0, 1)
    assert named["features"]["name_covered"] == 1 and test["features"]["name_covered"] == 0.5
    assert named["explain"]["named"] > 0 == test["explain"]["named"]
    assert "features" not in repo.json("search", "retry_upload")["results"][0]
