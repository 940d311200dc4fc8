"""Time every library query on a stored, propagated corpus. Those that take a word also get its most frequent ones.

python benchmarks/queries.py --corpus 20ng-train
"""

import argparse
import time
from statistics import median
from typing import Any

from gssl import Corpus
from gssl.store.library import Query, queries


def seconds(corpus: Corpus, query: Query, values: dict[str, Any]) -> float:
    started = time.perf_counter()
    corpus.read(lambda reader: query.run(reader, values))
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with Corpus(arguments.corpus) as corpus:
        by_count = sorted(corpus.words(), key=lambda word: -word.count)
        words = [word.word for word in by_count[:3] + by_count[30:1000:300]]
        print("| query | slowest case | first run (s) | median after it (s) |\n| --- | --- | --- | --- |")
        for name, query in queries().items():
            cases: list[dict[str, Any]] = [{}]
            if any(parameter.name == "word" for parameter in query.parameters):
                cases += [{"word": word} for word in words]
            runs = [[seconds(corpus, query, case) for _ in range(1 + arguments.repeats)] for case in cases]
            typical, case = max(
                (median(times[1:]), case.get("word", "defaults")) for times, case in zip(runs, cases, strict=True)
            )
            print(f"| `{name}` | {case} | {max(times[0] for times in runs):.2f} | {typical:.2f} |", flush=True)


if __name__ == "__main__":
    main()
