"""flan-t5-base as a process: each line of input is JSON with a question, a text and class names, and gets a class.

It needs torch, transformers and sentencepiece, and not gssl. It answers with the name that the model finds likeliest.
"""

import json
import sys

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-base"


@torch.inference_mode()
def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    for question, text, names in map(json.loads, sys.stdin):
        options = "".join(f"\n- {name}" for name in names)
        prompt = tokenizer(f"{text}\n\n{question}\nOPTIONS:{options}", return_tensors="pt", truncation=True)
        encoded = model.encoder(**prompt).last_hidden_state.expand(len(names), -1, -1)
        targets = tokenizer(names, return_tensors="pt", padding=True)
        logits = model(encoder_outputs=(encoded,), labels=targets.input_ids).logits
        log_chances = logits.log_softmax(-1).gather(-1, targets.input_ids[..., None])[..., 0] * targets.attention_mask
        print(names[int(log_chances.sum(1).argmax())], flush=True)


if __name__ == "__main__":
    main()
