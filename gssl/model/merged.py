"""Learning a merged class as the subjects that it is made of, where one of them has only a name to go by.

The default method takes a class for one subject. It would follow the labels, or the stronger name, and hand the
documents of the other name to a third class.
"""

from dataclasses import replace

import numpy as np

from gssl.arrays import Floats
from gssl.methods.base import Labels


def in_subjects(labels: Labels) -> tuple[Labels, Floats]:
    """Give each further wording of a class a class of its own, which has no hints yet.

    Also returns the matrix that adds up the probabilities of these classes, and of none of them, to the user's own.
    """
    named = labels.named
    has_examples = replace(labels, hints=None).is_in_use
    declared = {}
    further: list[int] = []  # the number of each new class's owner
    for name, wordings in labels.declared.items():
        number = named.index(name)
        own, *others = wordings if wordings[0] or has_examples[number] else wordings[1:]
        declared[name] = (own,)
        for words in others:
            declared[name, len(further)] = (words,)
            further.append(number)

    added = [name for name in declared if name not in named]
    classes = [*named, *added, *labels.classes[len(named) :]]
    parted = replace(
        labels.widened(classes),
        declared=declared,
        hints=None,
        parents={**labels.parents, **{name: labels.parents.get(name[0], name[0]) for name in added if labels.parents}},
    )
    return parted, np.eye(len(named) + 1, dtype=np.float32)[[*range(len(named)), *further, len(named)]]
