"""The default sentence model beside its 32-bit original, and `gssl run` with and without it.

python benchmarks/embedding.py --corpora DIR
"""

import shutil
from functools import partial
from statistics import median

import numpy as np
import onnxruntime
import tokenizers
from draws import parser
from measuring import gssl, scratch_home, seconds, with_few_labels

from gssl import sources
from gssl.features.embedding import embed
from gssl.features.model_files import DEFAULT_REPOSITORY, ModelName
from gssl.home import embeddings_home
from gssl.sources.tables import write_table

SAMPLES = {"banking77": 2000, "patients": 2000, "20ng-train": 300}
BATCH = 32
RUNS = 3


class InBatches:
    """The 32-bit model as sentence-transformers runs it: padded batches of like length, on all cores."""

    def __init__(self) -> None:
        files = ModelName.of(DEFAULT_REPOSITORY).files()
        self.tokenizer = tokenizers.Tokenizer.from_file(str(files.folder / "tokenizer.json")).compile()
        self.session = onnxruntime.InferenceSession(files.folder / files.weights)

    def __call__(self, texts: list[str]) -> None:
        encodings = self.tokenizer.encode_batch(texts, padding=None, truncation=tokenizers.Truncation(256))
        by_length = sorted((encoding.ids for encoding in encodings), key=len)
        for start in range(0, len(texts), BATCH):
            batch = by_length[start : start + BATCH]
            ids = np.array([np.pad(row, (0, len(batch[-1]) - len(row))) for row in batch], np.int64)
            self.session.run(None, {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids})


def main() -> None:
    corpora = parser(__doc__).parse_args().corpora
    in_batches = InBatches()
    embed(["to load the model"], "default", keep=False)
    for name, size in SAMPLES.items():
        texts = list(dict.fromkeys(sources.read(corpora / f"{name}.jsonl.gz").texts))[:size]
        ours = seconds(partial(embed, texts, "default", keep=False))
        theirs = seconds(partial(in_batches, texts))
        print(f"{size} texts of {name}: {ours:.1f} s, in batches {theirs:.1f} s: {theirs / ours:.2f}", flush=True)

    with scratch_home() as home:
        answers = with_few_labels(sources.read(corpora / "patients.jsonl.gz"), 20)
        file = home / "answers.csv"
        write_table(
            ("id", "text", "label"), list(zip(answers.ids, answers.texts, answers.single_labels, strict=True)), file
        )
        gssl("run", file, "--corpus", "warm-up", "--embedding", "none")
        times = []
        for run in range(RUNS):
            shutil.rmtree(embeddings_home(), ignore_errors=True)
            words = gssl("run", file, "--corpus", f"words {run}", "--embedding", "none").seconds
            first = gssl("run", file, "--corpus", f"first {run}").seconds
            again = gssl("run", file, "--corpus", f"again {run}").seconds
            times.append((words, first, again))
        words, first, again = map(median, zip(*times, strict=True))
        print(f"gssl run on patients: {words:.1f} s with words alone; {first:.1f} s by default: {first / words:.2f}")
        print(f"with the vectors kept from an earlier run {again:.1f} s: {again / words:.2f}")


if __name__ == "__main__":
    main()
