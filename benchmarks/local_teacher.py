"""A real local model as the teacher: flan-t5-base is asked about 5% of the documents, from the classes' names alone.

python benchmarks/local_teacher.py --corpora DIR --python PYTHON

PYTHON runs flan_teacher.py. It belongs to another environment, since transformers needs an older tokenizers than gssl.
The teacher would take long on all documents, so all three accuracies are those on one random sample of them.
"""

import json
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from draws import parser
from teachers import SHARE, accuracy

from gssl import GraphClassifier, sources

SAMPLE = 400
QUESTIONS = {"agnews": "What is this news about?", "trec": "What kind of answer does this question ask for?"}


def ask(process: subprocess.Popen, question: str, texts: list[str], classes: dict[str, str]) -> list[str]:
    answers = []
    for text in texts:
        print(json.dumps([question, text, list(classes)]), file=process.stdin, flush=True)
        answers.append(process.stdout.readline().strip())
    return answers


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--python", required=True)
    args = options.parse_args()
    command = [args.python, Path(__file__).with_name("flan_teacher.py")]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    print("corpus | names alone | the teacher | gssl | texts asked")
    for name, question in QUESTIONS.items():
        documents = sources.read(args.corpora / f"{name}.jsonl.gz")
        texts = documents.texts
        truth = np.array(documents.single_labels, object)
        classes = dict.fromkeys(np.unique(truth), "")
        sample = np.random.default_rng(args.seed).permutation(len(texts))[:SAMPLE]
        teacher = partial(ask, process, question)

        by_names = GraphClassifier(classes=classes, embedding="default").fit_predict(texts)[sample]
        by_teacher = teacher([texts[place] for place in sample], classes)
        budget = round(SHARE * len(texts))
        taught = GraphClassifier(classes=classes, embedding="default", teacher=teacher, budget=budget).fit(texts)
        scores = [accuracy(found, truth[sample]) for found in (by_names, by_teacher, taught.transduction_[sample])]
        print(" | ".join([name, *(f"{score:.1f}" for score in scores), str(len(taught.answers_))]), flush=True)


if __name__ == "__main__":
    main()
