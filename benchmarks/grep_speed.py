"""Times `winnow grep` beside ripgrep on Django, each as a whole process. winnow's index is made first."""

import subprocess
import tempfile

from code_corpora import fetch_django
from common import WINNOW, work_folder
from measure import Command, measure, print_results

RUNS = 21
PATTERNS = {
    "A literal": "rotate_token",
    "An alternation": "get_formset|can_delete|InlineModelAdmin|rotate_token",
    "The same, as whole words": r"\b(get_formset|can_delete|InlineModelAdmin|rotate_token)\b",
    "No literal": r"[A-Z]{5}\d",
    "No literal, and repeats": r"\w+\s+\w+\s+\d{4}",
    "No literal, and a negated class": r"[^ ]{200}",
    "A literal after a repeat": r"\w+_queryset\(",
    "A flood": "self",
}


def main() -> None:
    root = fetch_django(work_folder(__doc__))
    with tempfile.TemporaryDirectory() as data_dir:
        subprocess.run([WINNOW, "index", "--data-dir", data_dir], cwd=root, check=True, capture_output=True)
        cases = {}
        for name, pattern in PATTERNS.items():
            ripgrep = Command("ripgrep", ["rg", "--line-number", pattern, "."], cwd=root)
            winnow = Command("winnow", [WINNOW, "grep", pattern, "--data-dir", data_dir], cwd=root)
            cases[f"{name}: `{pattern.replace('|', ' or ')}`"] = measure([ripgrep, winnow], RUNS)
    print_results(cases)


if __name__ == "__main__":
    main()
