"""The limits on what one query asks of remote repositories."""

from remote_support import COMMIT, as_zoekt, configure, listening
from test_limits import LIMITS, tenfold

FILES = {"refund.py": "def issue_refund(order):\n    return order.total\n"}


def as_many(count, whole_copies=1, files=FILES):
    """A node with `count` repositories that hold the same files. A fetch repeats all files but the last."""
    names = [f"acme/r{number}" for number in range(count)]

    class Replies:
        def __init__(self, request):
            self.path, self.question, self.all = request.path, request.question, []

        def reply(self, body):
            self.all.append(body)

    def respond(request):
        replies = Replies(request)
        asked = [name for name in names if name.removeprefix("acme/") in request.question["Q"]]
        for name in asked or names:
            as_zoekt(files, name)(replies)
        if request.path.endswith("/api/list"):
            return request.reply({"List": {"Repos": [body["List"]["Repos"][0] for body in replies.all]}})
        found = [file for body in replies.all for file in body["Result"]["Files"]]
        copies = whole_copies if request.question["Opts"]["Whole"] else 1
        sent = found[:-1] * copies + found[-1:]
        return request.reply({"Result": {"Files": sent, "FileCount": len(found), "ShardFilesConsidered": 1}})

    return respond


def test_too_many_nodes_are_refused_before_any_is_asked(winnow, repo):
    with listening(as_zoekt(FILES)) as node:
        configure(winnow, *(f"{node.url}/{number}" for number in range(tenfold("REMOTE_NODES"))))
        said = winnow.error("grep", "refund", cwd=repo.write({"a.py": ""}).root)
    assert f"are too many: the limit is {LIMITS['REMOTE_NODES']}" in said and not node.seen


def test_a_grep_takes_only_so_many_files_and_counts_the_rest(repo):
    with listening(as_zoekt(FILES, FileCount=tenfold("REMOTE_FILES"))) as node:
        reply = repo.write({"a.py": ""}).text("grep", "refund", "--remote", node.url)
    assert "def issue_refund" in reply and "0000 more remote files may match" in reply


def test_only_a_few_repositories_that_define_a_name_are_fetched_whole(repo):
    repo.write({"a.py": ""})
    for count, is_partial in [(LIMITS["REMOTE_WHOLE"], False), (tenfold("REMOTE_WHOLE"), True)]:
        with listening(as_many(count)) as node:
            reply = repo.text("impact", "issue_refund", "--remote", node.url, "--budget", 5000)
        assert ("only the remote files that have this name were read" in reply) == is_partial, reply


def test_one_query_fetches_only_so_many_bytes(repo):
    size, repositories = 1 << 19, 6
    copies = LIMITS["REMOTE_FETCH_BYTES"] // size // (repositories - 2)
    # In whatever order the replies are read, the last small file comes after all the large ones.
    files = {"a.txt": "refund\n".ljust(size, "\n"), "b.txt": "refund\n"}
    configure(repo.winnow, more="[zoekt]\ntimeout_ms = 100000\n")
    with listening(as_many(repositories, copies, files)) as node:
        reply = repo.write({"a.py": ""}).text("grep", "refund", "--remote", node.url, "-c")
    assert COMMIT[:8] in reply and "too many bytes for one query: ask again" in reply, reply
