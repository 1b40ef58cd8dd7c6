"""Usage: semble_model.py FOLDER

Saves semble's embedding model in FOLDER. Where it cannot be downloaded, saves random vectors over a WordPiece
vocabulary in its place, and leaves a file named `stand-in`: that takes about the same time, and finds nothing."""

import importlib
import sys
from pathlib import Path

DIMENSIONS = 256
VOCABULARY = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    folder = Path(sys.argv[1])
    hub, model2vec, numpy, semble, tokenizers = map(
        importlib.import_module, ["huggingface_hub", "model2vec", "numpy", "semble.utils", "tokenizers"]
    )
    try:
        model2vec.StaticModel.from_pretrained(semble.resolve_model_name()).save_pretrained(folder)
    except (OSError, ValueError):
        tokenizer = tokenizers.Tokenizer.from_file(hub.hf_hub_download(VOCABULARY, "tokenizer.json"))
        vectors = numpy.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), DIMENSIONS))
        model2vec.StaticModel(vectors.astype("float32"), tokenizer, normalize=True).save_pretrained(folder)
        (folder / "stand-in").touch()


if __name__ == "__main__":
    main()
