"""Why a document has its label: its runner-up, the words for each, and the labelled documents that weighed most."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gssl.arrays import Floats, Mask
from gssl.errors import InputError, NotFoundError
from gssl.labels.label import listed
from gssl.limits import NONE
from gssl.methods.base import class_numbers
from gssl.model.decision import none_tells
from gssl.model.model import Model
from gssl.model.results import Example, Explanation, Id, TagReasons
from gssl.model.tasks.tags import Tags, given_tags
from gssl.review.reasons import heaviest, influence, tag_odds, word_odds


def explain(model: Model, id: Id, top: int = 10) -> Explanation:
    """Explain the label of the document with that id, by at most `top` words on each side and `top` documents."""
    if id not in model.ids:
        raise NotFoundError(f"The corpus has no document with the id {id!r}.")
    document = model.ids.index(id)
    if not model.probabilities[document].any():
        raise InputError(f"No chain of shared words leads from {id!r} to a label, so there is nothing to explain.")
    if isinstance(model.task, Tags):
        why = _explain_tags(model, model.task, document, top)
    else:
        why = _explain_class(model, document, top)
    return replace(why, answer=listed(tuple(model.labels.answer_of(document)), model.labels.tags))


def _explain_class(model: Model, document: int, top: int) -> Explanation:
    probabilities = model.probabilities
    none = len(model.outcomes) - 1
    ranked = np.lexsort((-_without_label(model, document), -probabilities[document]))
    if ranked[0] != none and not none_tells(probabilities):
        ranked = ranked[ranked < none]  # hardly any document is none, so no word speaks for it
    winner, runner_up = np.append(ranked[probabilities.sum(axis=0)[ranked] > 0], none)[:2]
    words, odds = word_odds(model.features, model.labels, probabilities, document, [winner, runner_up])
    label = model.outcomes[winner]
    return Explanation(
        id=model.ids[document],
        text=model.features.texts[document],
        body=model.features.body(document),
        given=label if model.labels.observed[document] else None,
        label=label,
        confidence=round(float(probabilities[document, winner]), 4),
        runner_up=model.outcomes[runner_up],
        runner_up_confidence=round(float(probabilities[document, runner_up]), 4),
        words=heaviest(words, odds, top),
        against=heaviest(words, -odds, top),
        documents=_examples(model, document, class_numbers(model.labels.documents) == winner, top),
    )


def _explain_tags(model: Model, task: Tags, document: int, top: int) -> Explanation:
    named = task.named
    chances = model.probabilities[document, :-1]
    ranked = np.lexsort((-_without_label(model, document)[:-1], -chances)).tolist()
    chosen = [tag for tag in ranked if chances[tag] >= task.cutoffs[tag]]
    runners_up = [tag for tag in ranked if tag not in chosen and named[tag] not in model.idle_classes]
    shown = chosen + runners_up[:1]
    odds = tag_odds(model.features, model.labels, model.probabilities, document, shown)

    cutoffs = task.shown_cutoffs
    tags = [
        TagReasons(named[tag], round(float(chances[tag]), 4), cutoffs[named[tag]], tag in chosen, _words([words], top))
        for tag, words in zip(shown, odds, strict=True)
    ]
    given = given_tags(model.labels)
    agrees = given[:, chosen].sum(axis=1) > 0 if chosen else given.sum(axis=1) == 0
    label = [named[tag] for tag in sorted(chosen)]
    return Explanation(
        id=model.ids[document],
        text=model.features.texts[document],
        body=model.features.body(document),
        given=label if model.labels.observed[document] else None,
        label=label,
        confidence=round(float(model.documents.confidence[document]), 4),
        runner_up=tags[-1].tag if runners_up else NONE,
        runner_up_confidence=tags[-1].confidence if runners_up else 0,
        words=_words(odds[: len(chosen)], top),
        against=_words(odds[len(chosen) :], top),
        documents=_examples(model, document, agrees, top),
        tags=tags,
    )


def _words(odds: Sequence[Mapping[str, float]], top: int) -> list[tuple[str, float]]:
    """Return the heaviest words, each with its highest log odds for any of several tags."""
    weights = {word: max(each.get(word, 0) for each in odds) for of_tag in odds for word in of_tag}
    return heaviest(list(weights), np.array(list(weights.values())), top)


def _examples(model: Model, document: int, agrees: Mask, top: int) -> list[Example]:
    """Return the labelled documents that weighed most, among those whose label `agrees`."""
    weights = influence(model.features, model.labels, document) * agrees
    return [
        Example(model.ids[other], model.documents.labels[other], weight, model.features.texts[other])
        for other, weight in heaviest(range(len(weights)), weights, top)
    ]


def _without_label(model: Model, document: int) -> Floats:
    """A given label leaves the other classes tied at zero. Its held-out scores rank them, or its neighbours'."""
    held_out = model.held_out[model.labels.given == document]
    return (held_out if held_out.any() else model.features.graph[[document]] @ model.probabilities).ravel()
