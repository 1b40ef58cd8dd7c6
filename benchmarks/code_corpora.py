"""The trees that the code job is timed on, and what is asked of each."""

import re
import subprocess
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import pip

DJANGO = "5.2.7"
PAGE_CHARACTERS = 4000
PAGES = 10

DJANGO_QUESTIONS = (
    "where is the CSRF token rotated on login and who calls it",
    "what breaks if I change QuerySet.filter's signature",
    "how are migrations ordered",
    "formset crashes when extra rows are not deletable",
    "where is the session key cycled",
    "how does reverse find a URL by its name",
    "password reset token expiry",
    "how is a template variable resolved",
    "bulk_create",
    "where are file uploads streamed to disk",
    "how does the admin changelist paginate",
    "cache key for a request with vary headers",
    "atomic block rollback to a savepoint",
    "how does prefetch_related batch its queries",
    "ModelForm validation of unique constraints",
    "send an email with attachments over SMTP",
    "how does the autoreloader notice a changed file",
    "Signal.send_robust",
    "JSONField key transform lookups on SQLite",
    "choose the language from the Accept-Language header",
)
LINUX_QUESTIONS = (
    "how does the scheduler pick the next task to run",
    "where is the out of memory killer invoked and who calls it",
    "tcp retransmission timeout backoff",
    "ext4 journal commit of a transaction",
    "copy_process",
    "how is a page fault on an anonymous mapping handled",
    "where does a network driver allocate its receive ring",
    "usb device enumeration after a port reset",
    "how does rcu detect a stalled cpu",
    "read the link status from the phy",
    "inotify event queue overflow",
    "what breaks if I change kmem_cache_create's signature",
    "load firmware for a wireless device",
    "dma mapping error when transmitting a packet",
    "how is a module's signature checked",
    "futex wait and wake",
    "where is the dentry cache shrunk",
    "suspend and resume a pci device",
    "netif_receive_skb",
    "how does the bpf verifier track register bounds",
)


def fetch_django(work: Path) -> Path:
    """The source distribution: the repository with its tests, documents and translations."""
    root = work / f"django-{DJANGO}"
    if not root.exists():
        pip("download", "--no-deps", "--no-binary=django", f"django=={DJANGO}", "--dest", work)
        with tarfile.open(work / f"{root.name}.tar.gz") as archive:
            archive.extractall(work, filter="data")
    return root


def fetch_linux(work: Path) -> Path:
    """The tree that this system's linux-source package depends on."""
    depends = subprocess.check_output(["apt-cache", "depends", "linux-source"], text=True)
    root: Path = work / re.findall(r"linux-source-[\d.]+", depends)[0]
    if not root.exists():
        subprocess.run(["apt-get", "download", "-qq", root.name], cwd=work, check=True)
        unpack = 'dpkg-deb --fsys-tarfile "$1"_*.deb | tar -xO --wildcards "*/$1.tar.xz" | tar -xJ'
        subprocess.run(["sh", "-c", unpack, "sh", root.name], cwd=work, check=True)
    # Debian's rule to ignore everything would leave the peers nothing to index.
    rules = root / ".gitignore"
    if "\n/*\n" in rules.read_text():
        rules.write_text(rules.read_text().replace("\n/*\n", "\n"))
    return root


@dataclass(frozen=True)
class Corpus:
    name: str
    fetch: Callable[[Path], Path]
    folder: str  # the part that is indexed
    documents: str  # where the pasted pages come from
    questions: tuple[str, ...]
    word: str  # for ripgrep
    edited: str
    language: str
    cold_runs: int

    def pages(self, work: Path) -> list[str]:
        """The openings of documents spread evenly over the project's manual."""
        files = sorted(
            path for path in (self.fetch(work) / self.documents).rglob("*") if path.suffix in {".txt", ".rst"}
        )
        long = [path for path in files if path.stat().st_size > 2 * PAGE_CHARACTERS]
        return [long[i * len(long) // PAGES].read_text(errors="replace")[:PAGE_CHARACTERS] for i in range(PAGES)]


CORPORA = (
    Corpus(
        "django", fetch_django, "", "docs", DJANGO_QUESTIONS, "rotate_token", "django/middleware/csrf.py", "python", 4
    ),
    Corpus(
        "linux-net",
        fetch_linux,
        "drivers/net",
        "Documentation/networking",
        LINUX_QUESTIONS,
        "netif_receive_skb",
        "tun.c",
        "c",
        2,
    ),
    Corpus("linux", fetch_linux, "", "Documentation", LINUX_QUESTIONS, "copy_process", "kernel/fork.c", "c", 1),
)
