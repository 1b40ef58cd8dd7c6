"""`winnow tokens` against tiktoken itself."""

import os
import random

import pytest

ENCODINGS = ["o200k_base", "cl100k_base"]
# Something from every class that the patterns tell apart, and every literal that they name.
ATOMS = [
    *"aeszAESZ019 \t\r\n'/.,-_\"{}<|\x00\x0b\x1c\x7f",
    *"\x85\xa0\u2028\u3000\ufeff\u200d\u0301\u0903\u20dd\u01c5\u02b0\u017f\u212a\u00b2\u2167\u0663éÉяЯ中あ한ก😀𝐀",
    *["'s", "'T", "'re", "'VE", "'m", "'lL", "'d", "'\u017f", "  ", "\r\n", " the", "HTTP", "<|endoftext|>", "12345"],
]


def random_text(rng):
    def character():
        code = rng.randrange(rng.choice([0x80, 0x800, 0x10000, 0x20000, 0x110000]))
        return "?" if 0xD800 <= code <= 0xDFFF else chr(code)

    atoms = [rng.choice(ATOMS) if rng.random() < 0.8 else character() for _ in range(rng.randrange(16))]
    text = "".join(atom * rng.choice([1, 1, 1, 1, 2, 5]) for atom in atoms)
    # Text that is half NULs would be read as UTF-16.
    return "éé" * len(text) + text if text.count("\x00") * 3 > len(text) else text


def write_texts(folder, texts):
    for number, text in enumerate(texts):
        descriptor = os.open(folder / str(number), os.O_WRONLY | os.O_CREAT)
        os.ftruncate(descriptor, os.write(descriptor, text.encode()))
        os.close(descriptor)


def assert_counts_equal(winnow, tiktoken_encoding, texts):
    write_texts(winnow.cwd, texts)
    for name in ENCODINGS:
        files = winnow.json("tokens", "--encoding", name, *range(len(texts)))["files"]
        encode = tiktoken_encoding(name).encode_ordinary
        wrong = [text[:80] for text, file in zip(texts, files, strict=True) if file["tokens"] != len(encode(text))]
        assert wrong == [], name


def test_counts_equal_tiktoken_on_100000_random_strings(winnow, tiktoken_encoding):
    rng = random.Random(1)
    for _ in range(50):
        assert_counts_equal(winnow, tiktoken_encoding, [random_text(rng) for _ in range(2000)])


def test_every_assigned_plane_is_classed_as_tiktoken_classes_it(winnow, tiktoken_encoding):
    codes = [*range(0x80, 0xD800), *range(0xE000, 0x20000), *range(0x20000, 0x110000, 61)]
    texts = [
        "".join(f"a{chr(code)}'s {chr(code)}12 {chr(code)}the\n" for code in codes[start : start + 128])
        for start in range(0, len(codes), 128)
    ]
    assert_counts_equal(winnow, tiktoken_encoding, texts)


def test_long_pieces_count_as_tiktoken_counts_them(winnow, tiktoken_encoding):
    rng = random.Random(2)
    runs = [unit * size for unit in ["a", " ", "\n", "=", "ab", "中", "-=", "A"] for size in (65, 4096, 4097, 13001)]
    mixed = ["".join(rng.choices(letters, k=20000)) for letters in ["ab", "acgt", "etaoinshr", " \t", "-=*#", "中文字"]]
    assert_counts_equal(winnow, tiktoken_encoding, runs + mixed)


def test_long_texts_count_as_tiktoken_counts_them(winnow, tiktoken_encoding):
    """Long enough for blocks, for the cache to grow and overflow, and, in the last, for threads."""
    rng = random.Random(3)
    ascii_atoms = [atom for atom in ATOMS if atom.isascii() and atom != "\x00"]
    texts = ["".join(rng.choices(ascii_atoms, k=rng.randrange(600))) for _ in range(500)]
    words = ["".join(rng.choices("etaoinshrdlué", k=rng.choice([3, 6, 12, 13, 30, 90]))) for _ in range(60000)]
    texts.append("".join(rng.choice(words) + rng.choice(ascii_atoms) for _ in range(100000)))
    assert len(texts[-1]) > 2 << 20
    assert_counts_equal(winnow, tiktoken_encoding, texts)


def test_a_run_of_megabytes_is_counted(winnow, tiktoken_encoding):
    (winnow.cwd / "run").write_text("a" * 2_000_000)
    per_thousand = len(tiktoken_encoding("o200k_base").encode_ordinary("a" * 1000))
    assert winnow.json("tokens", "run")["tokens"] == 2000 * per_thousand


def test_text_lists_each_file_and_a_total(winnow):
    (winnow.cwd / "a.txt").write_text("hello world")
    (winnow.cwd / "empty").write_text("")
    assert winnow.text("tokens", "a.txt") == "2 a.txt\n"
    assert winnow.text("tokens", "a.txt", "empty") == "2 a.txt\n0 empty\n2 total\n"


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "cp1252"])
def test_other_character_sets_count_as_their_text(winnow, tiktoken_encoding, codec):
    text = "The café opens at nine – most days.\n"
    (winnow.cwd / "saved").write_bytes(text.encode(codec))
    assert winnow.json("tokens", "saved")["tokens"] == len(tiktoken_encoding("o200k_base").encode_ordinary(text))


def test_a_bad_file_is_named_and_the_rest_are_counted(winnow):
    (winnow.cwd / "a.txt").write_text("hello world")
    (winnow.cwd / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
    reply = winnow.json("tokens", "missing", "image.png", "a.txt", status=1)
    assert (reply["ok"], reply["tokens"]) == (False, 2)
    assert "missing" in reply["files"][0]["error"]
    assert reply["files"][1]["error"] == "image.png is binary, not text"
    assert "not a regular file" in winnow.error("tokens", ".")


def test_a_dash_is_standard_input(winnow):
    assert winnow.json("tokens", "-", stdin="hello world")["tokens"] == 2
