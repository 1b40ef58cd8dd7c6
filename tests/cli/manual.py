"""The commands that the README and the guides show."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [
    path.relative_to(ROOT)
    for pattern in ("*.md", "docs/**/*.md", "integrations/*.md", "examples/*/README.md")
    for path in sorted(ROOT.glob(pattern))
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands_of(page):
    """Each line of a `sh` block and each line after a prompt in any other, with whether it is shown to fail."""
    commands = []
    for language, block in BLOCK.findall((ROOT / page).read_text()):
        lines = block.replace("\\\n", " ").splitlines()
        if language == "sh":
            commands += [(re.sub(r"\s+# .*", "", line), False) for line in lines if line]
        else:
            commands += [(line[2:], "Gate: failed" in block) for line in lines if line.startswith("$ ")]
    return commands


def output_of(page):
    """The lines that `console` blocks show a command to print. A line of three dots stands for any others."""
    blocks = [block for language, block in BLOCK.findall((ROOT / page).read_text()) if language == "console"]
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if line not in ("", "...") and not line.startswith("$ ")]


def spans_of(page):
    """The code inside sentences and tables."""
    text = BLOCK.sub("", (ROOT / page).read_text())
    return [" ".join(span.replace("\\|", "|").split()) for span in re.findall(r"`([^`]+)`", text)]


def shown(pattern):
    """What matches, in a block or a span of any page."""
    texts = [text for page in PAGES for text in [*spans_of(page), *dict(commands_of(page))]]
    return sorted({found[0] for text in texts if (found := re.search(pattern, text))})
