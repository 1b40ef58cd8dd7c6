"""The man page in man, and the completions in the real shells."""

import os
import pty
import re
import select
import signal
import subprocess

import pytest
from manual import ROOT


def commands_of(winnow):
    return re.findall(r"^  ([a-z]+) ", winnow.text("--help"), re.M)


def flags_of(winnow, command):
    return set(re.findall(r"^  (?:-\w, )?(--[a-z0-9-]+)", winnow.text(command, "--help"), re.M))


def test_the_man_page_shows_every_command_and_flag_without_a_warning(winnow):
    shown = subprocess.run(
        ["man", "--warnings=w", "-l", "-"],
        input=winnow.text("manual"),
        env=winnow.env | {"MANWIDTH": "200", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert shown.stderr == ""
    sections = {part.split()[0]: part for part in re.split(r"^   winnow ", shown.stdout, flags=re.M)[1:]}
    assert list(sections) == commands_of(winnow)
    for command, section in sections.items():
        assert flags_of(winnow, command) - set(re.findall(r"--[a-z0-9-]+", section)) <= {"--json", "--data-dir"}
    assert 'eval "$(winnow completion bash)"' in sections["completion"]
    assert "agent's" in shown.stdout
    documented = set(re.findall(r"WINNOW_[A-Z_]+", "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))))
    assert documented == set(re.findall(r"WINNOW_[A-Z_]+", shown.stdout.partition("\nENVIRONMENT\n")[2]))


def typed_with_tab(winnow, command, set_up, lines):
    """What each line has become after a tab, in an interactive shell where winnow only prints its arguments."""
    pid, terminal = pty.fork()
    if not pid:
        os.chdir(winnow.cwd)
        os.execvpe(command[0], command, winnow.env | {"TERM": "dumb"})

    def answer(keys):
        os.write(terminal, keys.encode())
        seen = b""
        while not (found := re.search(rb"<<(.*)>>", seen)):
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096)
        return found[1].decode()

    try:
        answer(set_up + """; winnow() { echo "<""<$*>"">"; }; winnow\n""")
        return [answer(f"winnow {line}\t\n") for line in lines]
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(terminal)


def in_bash(winnow, script, lines):
    return typed_with_tab(winnow, ["bash", "--norc", "--noprofile"], f". {script}", lines)


def in_zsh_by_fpath(winnow, script, lines):
    return typed_with_tab(winnow, ["zsh", "-f"], f"fpath+=({script.parent}); autoload compinit; compinit -Du", lines)


def in_zsh_sourced(winnow, script, lines):
    return typed_with_tab(winnow, ["zsh", "-f"], f"autoload compinit; compinit -Du; . {script}", lines)


def fish_offers(winnow, script, line):
    command = ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, f"winnow {line}"]
    done = subprocess.run(command, cwd=winnow.cwd, env=winnow.env, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return [offer.split("\t")[0] for offer in done.stdout.splitlines()]


def in_fish(winnow, script, lines):
    offers = [fish_offers(winnow, script, line) for line in lines]
    return [" ".join(line.split()[:-1] + found) if found else line for line, found in zip(lines, offers, strict=True)]


def script_for(winnow, shell):
    script = winnow.home / "functions/_winnow"
    script.parent.mkdir()
    script.write_text(winnow.text("completion", shell))
    return script


COMPLETED = {
    "neigh": "neighbors",
    "--vers": "--version",
    "--json neigh": "--json neighbors",
    "context --budg": "context --budget",
    "select --candidate-tier adv": "select --candidate-tier advanced",
    "select --candidate-tier=adv": "select --candidate-tier=advanced",
    "select orde": "select orders.json",
    "select --report-out orde": "select --report-out orders.json",
    "completion zs": "completion zsh",
    # A number is no file, and a flag belongs to its own command.
    "context --budget orde": "context --budget orde",
    "context --candidate-t": "context --candidate-t",
}


@pytest.mark.parametrize(
    ("shell", "complete"), [("bash", in_bash), ("zsh", in_zsh_by_fpath), ("zsh", in_zsh_sourced), ("fish", in_fish)]
)
def test_a_tab_completes_commands_flags_choices_and_files(winnow, shell, complete):
    (winnow.cwd / "orders.json").write_text("[]")
    assert complete(winnow, script_for(winnow, shell), list(COMPLETED)) == list(COMPLETED.values())


def test_help_leads_with_a_few_real_commands(winnow):
    first = re.findall(r"^  \$ winnow (\w+)", winnow.text("--help").partition("\nCode:")[0], re.M)
    assert 3 <= len(first) <= 8 and set(first) <= set(commands_of(winnow))


def test_completions_offer_all_that_help_lists(winnow):
    script = script_for(winnow, "fish")
    assert sorted(fish_offers(winnow, script, "")) == sorted(commands_of(winnow))
    for command in commands_of(winnow):
        assert set(fish_offers(winnow, script, f"{command} --")) == flags_of(winnow, command) | {"--help", "--version"}


def test_an_unknown_shell_and_json_are_wrong_usage(winnow):
    assert "bash" in winnow.error("completion", "csh", status=2)
    assert "no JSON form" in winnow.error("completion", "bash", "--json", status=2)
    assert "no JSON form" in winnow.error("manual", "--json", status=2)
