"""A real local model as the teacher: flan-t5-base is asked about 5% of the documents, from the classes' names alone.

python benchmarks/local_teacher.py --corpora DIR

It needs torch, transformers and sentencepiece. The teacher would take long on all documents, so all three accuracies
are those on one random sample of them.
"""

import numpy as np
import torch
from draws import parser
from teachers import SHARE, accuracy
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from gssl import GraphClassifier, sources

MODEL = "google/flan-t5-base"
SAMPLE = 400
QUESTIONS = {"agnews": "What is this news about?", "trec": "What kind of answer does this question ask for?"}


class FlanTeacher:
    """Answers with the class whose name the model finds likeliest, token by token."""

    def __init__(self, question: str) -> None:
        self.question = question
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)

    def __call__(self, texts: list[str], classes: dict[str, str]) -> list[str]:
        return [self._choice(text, list(classes)) for text in texts]

    @torch.inference_mode()
    def _choice(self, text: str, names: list[str]) -> str:
        options = "".join(f"\n- {name}" for name in names)
        prompt = self.tokenizer(f"{text}\n\n{self.question}\nOPTIONS:{options}", return_tensors="pt", truncation=True)
        encoded = self.model.encoder(**prompt).last_hidden_state.expand(len(names), -1, -1)
        targets = self.tokenizer(names, return_tensors="pt", padding=True)
        logits = self.model(encoder_outputs=(encoded,), labels=targets.input_ids).logits
        log_chances = logits.log_softmax(-1).gather(-1, targets.input_ids[..., None])[..., 0] * targets.attention_mask
        return names[int(log_chances.sum(1).argmax())]


def main() -> None:
    args = parser(__doc__).parse_args()
    print("corpus | names alone | the teacher | gssl | texts asked")
    for name, question in QUESTIONS.items():
        documents = sources.read(args.corpora / f"{name}.jsonl.gz")
        texts = documents.texts
        truth = np.array(documents.single_labels, object)
        classes = dict.fromkeys(np.unique(truth), "")
        sample = np.random.default_rng(args.seed).permutation(len(texts))[:SAMPLE]
        teacher = FlanTeacher(question)

        by_names = GraphClassifier(classes=classes, embedding="default").fit_predict(texts)[sample]
        by_teacher = teacher([texts[place] for place in sample], classes)
        budget = round(SHARE * len(texts))
        taught = GraphClassifier(classes=classes, embedding="default", teacher=teacher, budget=budget).fit(texts)
        scores = [accuracy(found, truth[sample]) for found in (by_names, by_teacher, taught.transduction_[sample])]
        print(" | ".join([name, *(f"{score:.1f}" for score in scores), str(len(taught.answers_))]), flush=True)


if __name__ == "__main__":
    main()
