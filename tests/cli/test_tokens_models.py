"""Which tokenizer a model gets, whether its counts are called exact, and tokenizer.json files."""

import json
import random

import pytest
from data_support import ORDERS, select, write
from test_tokens_count import random_text, write_texts

LLAMA_3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN = LLAMA_3.replace("{1,3}", "")
GPT_2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
STAND_INS = {byte: 256 + n for n, byte in enumerate(sorted(set(range(256)) - set(PRINTABLE)))}


def spell(token):
    return token.decode("latin-1").translate(STAND_INS)


def tokenizer_file(merges, pattern=LLAMA_3, **model):
    tokens = [spell(bytes([byte])) for byte in range(256)] + [left + right for left, right in merges]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": pattern == GPT_2}
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    vocab = {token: rank for rank, token in enumerate(dict.fromkeys(tokens))}
    return {
        "pre_tokenizer": byte_level if pattern == GPT_2 else {"type": "Sequence", "pretokenizers": [split, byte_level]},
        "model": {"type": "BPE", "vocab": vocab, "merges": merges, **model},
    }


def environment(winnow, tokenizer):
    return {"CONTEXT_OPTIMIZER_TOKENIZER_JSON": str(write(winnow, "tokenizer.json", json.dumps(tokenizer)))}


def counts(winnow, tokenizer, *texts):
    write_texts(winnow.cwd, texts)
    reply = winnow.json("tokens", "--model", "llama-3", *range(len(texts)), env=environment(winnow, tokenizer))
    return [file["tokens"] for file in reply["files"]]


@pytest.mark.parametrize(
    ("model", "encoding", "label"),
    [
        ("gpt-5.4-mini", "o200k_base", "exact"),
        ("openai/GPT-4o-2024-08-06", "o200k_base", "exact"),
        ("gpt-4.1-nano", "o200k_base", "exact"),
        ("o3", "o200k_base", "exact"),
        ("gpt-4-turbo", "cl100k_base", "exact"),
        ("ft:gpt-3.5-turbo:org:x", "cl100k_base", "exact"),
        ("claude-opus-4-6", "o200k_base", "estimated"),
        ("gemini-2.5-pro", "o200k_base", "estimated"),
        ("llama-3.1-8b", "o200k_base", "estimated"),
        ("gpt-7", "o200k_base", "estimated"),
        ("o1ympus", "o200k_base", "estimated"),
    ],
)
def test_a_count_is_exact_only_under_the_models_own_tokenizer(winnow, tiktoken_encoding, model, encoding, label):
    source = write(winnow, "orders.json", ORDERS)
    report = winnow.json("select", source, "--model", model, "--verify-report")
    result = report["results"][0]
    assert (report["model_profile"]["encoding"], result["token_counter_label"]) == (encoding, label)
    assert result["raw_tokens"] == len(tiktoken_encoding(encoding).encode(source.read_text()))


def test_the_encoding_variable_changes_estimates_only(winnow):
    path = write(winnow, "a.txt", "text")
    env = {"CONTEXT_OPTIMIZER_TIKTOKEN_ENCODING": "cl100k_base"}
    assert winnow.text("tokens", path, "--model", "mine", env=env).endswith("estimated, with cl100k_base\n")
    assert winnow.json("tokens", path, "--model", "gpt-5", env=env)["encoding"] == "o200k_base"
    assert "'p50k' is not built in" in winnow.error("select", path, "--model", "mine", env=dict.fromkeys(env, "p50k"))


@pytest.mark.parametrize("pattern", [LLAMA_3, QWEN, GPT_2], ids=["llama", "qwen", "gpt2"])
def test_a_file_made_from_ranks_counts_as_tiktoken_does_with_them(winnow, tiktoken_encoding, pattern):
    import tiktoken

    ranks = {tiktoken_encoding("cl100k_base").decode_single_token_bytes(rank): rank for rank in range(20000)}
    splits = ((token[:cut], token[cut:]) for token in ranks for cut in range(1, len(token)))
    merges = [(spell(left), spell(right)) for left, right in splits if left in ranks and right in ranks]
    reference = tiktoken.Encoding("reference", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    rng = random.Random(3)
    texts = [random_text(rng) for _ in range(2000)]
    expected = [len(reference.encode_ordinary(text)) for text in texts]
    assert counts(winnow, tokenizer_file(merges, pattern, ignore_merges=True), *texts) == expected


def test_only_listed_merges_apply_in_their_order(winnow):
    merges = [("b", "c"), ("a", "b"), ("ab", "c")]
    assert counts(winnow, tokenizer_file(merges), "abc", "ab") == [2, 1]
    assert counts(winnow, tokenizer_file(merges, ignore_merges=True), "abc") == [1]
    as_strings = tokenizer_file(merges[1:])
    as_strings["model"]["merges"] = ["a b", "ab c"]
    assert counts(winnow, as_strings, "abc") == [1]


def test_added_tokens_and_normalization_apply(winnow):
    tokenizer = tokenizer_file([]) | {"normalizer": {"type": "NFC"}}
    tokenizer["added_tokens"] = [{"content": "<a>"}, {"content": "<a>>"}, {"content": "<m>", "lstrip": True}]
    assert counts(winnow, tokenizer, "x<a>>y<a>", "x  <m> ", "e\u0301") == [4, 3, 2]


def test_a_byte_that_the_vocabulary_lacks_is_dropped_as_its_library_drops_it(winnow):
    tokenizer = tokenizer_file([("+", "-")])
    del tokenizer["model"]["vocab"]["~"]
    assert counts(winnow, tokenizer, "~", "+~-", "a~") == [0, 1, 1]


def test_a_tokenizer_file_is_exact_unless_it_cannot_be_the_models_and_is_used_again_to_verify(winnow):
    env = environment(winnow, tokenizer_file([]))
    for flags, label in [(["--model", "qwen3"], "exact"), ([], "exact"), (["--model", "claude-4"], "estimated")]:
        result = select(winnow, "orders.json", ORDERS, *flags, "--report-out", "report.json", env=env)
        assert (result["raw_tokens"], result["token_counter_label"]) == (result["bytes"], label)
        winnow.run("verify", "report.json", "--check-files")


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"model": {"type": "Unigram", "vocab": []}}, "'Unigram'"),
        ({"model": {"vocab": {"a": 0}}}, "'WordPiece'"),
        ({"model": {"type": "BPE", "byte_fallback": True}}, "'byte_fallback'"),
        ({"pre_tokenizer": {"type": "Metaspace"}}, "'Metaspace'"),
        ({"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}]}}, "'NFKC'"),
        ({"pre_tokenizer": tokenizer_file([], r"\w+")["pre_tokenizer"]}, r"pattern '\w+'"),
        ({"model": {"type": "BPE", "vocab": {"a": 0}, "merges": ["a a"]}}, "model.merges[0]"),
    ],
)
def test_other_kinds_of_tokenizer_are_refused_by_name(winnow, change, name):
    message = winnow.error("select", "a.json", env=environment(winnow, tokenizer_file([]) | change))
    assert name in message and "tokenizer.json" in message
