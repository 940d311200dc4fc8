"""The thesis's method from end to end: known labels in, scores for documents and words out."""

import numpy as np
import psutil
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import f1_score

from gssl.arrays import shares
from gssl.errors import InputError, some
from gssl.features import Features
from gssl.graph.transitions import MARKERS
from gssl.methods.base import UNKNOWN, Abilities, Labels, Scores, class_numbers
from gssl.methods.thesis.diffusion import diffuse
from gssl.methods.thesis.kernels import Kernel, build_kernel, exact_gigabytes
from gssl.methods.thesis.matrix import documents_with_words, weight_matrix
from gssl.methods.thesis.options import ThesisOptions
from gssl.progress import note

FOLDS = 3
GAMMAS = (5.0, 3.0, 7.5, 10.0, 1.5, 0.5, 0.15)  # the thesis's interval; of equals the first wins
_BYTES_A_SCORE = 5 * 8 * (1 + FOLDS)  # at most five float64 copies for each labelling


class Thesis(ThesisOptions):
    """The method of Widmann (2017): labels spread over a kernel of the rows of W, to documents and words alike.

    Its three steps are these, with the one-hot labels Y and the normalised kernel T:

        W = [[DD, DF], [DF', FF]]                 has a row for each document and each word
        K[i, j] = exp(-gamma |w[i] - w[j]|^2)     for the rows w of W
        F = alpha T F + (1 - alpha) Y             repeated for label spreading; or F = T F with the known rows reset

    `weight_matrix`, `build_kernel` and `diffuse` state the variants that the options choose.
    """

    abilities = Abilities(reads_whole_texts=True)

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return each class's share of the scores of every document and word, and of each given label while hidden.

        A document that no chain of shared words joins to a label gets zeros. Seed phrases are refused.
        """
        if features.stop_words.issuperset(features.blocks.words):
            raise InputError("The documents hold no word other than stop words. Add longer or more texts.")
        if labels.phrases:
            raise InputError(
                f"The thesis's method labels only the graph's words, and so not {some(labels.phrases)}. "
                "Choose 'default', or give single words."
            )
        documents = documents_with_words(features.weighted)
        n_classes = len(labels.classes)
        n_markers = MARKERS * self.sentence_count
        seeds = class_numbers(labels.words)
        _check_room(len(features) + len(seeds), n_classes)
        folds = np.zeros(len(features), np.int64)  # from 1; 0 for a document that is never hidden
        for number, fold in enumerate(labels.folds(FOLDS), 1):
            folds[fold] = number
        # The scores from all the labels, and then with each fold's hidden.
        by_document = np.zeros((len(features), 1 + FOLDS, n_classes), np.float32)
        by_word = np.zeros((len(seeds), n_classes), np.float32)
        if len(documents):
            node_labels = np.concatenate(
                [class_numbers(labels.documents)[documents], np.full(n_markers, UNKNOWN), seeds]
            )
            node_folds = np.pad(folds[documents], (0, n_markers + len(seeds)))
            scores = _best_scores(features, node_labels, node_folds, n_classes, self)
            by_document[documents] = scores[: len(documents)]
            by_word[:] = scores[len(documents) + n_markers :, 0]
        held_out = by_document[labels.given, folds[labels.given]] * (folds[labels.given, None] > 0)
        return Scores(by_document[:, 0].copy(), by_word, held_out)


def fits_exactly(n_documents: int, n_words: int, options: ThesisOptions) -> bool:
    """Say whether the exact kernel fits in `options.memory`. If not, note that its sparse form is used.

    The two forms give different scores, so the choice depends on the sizes and the options alone. If the exact form
    is chosen and the machine has too little free memory for it, an `InputError` is raised.
    """
    needed = exact_gigabytes(n_documents, n_words, options)
    if needed > options.memory:
        note(
            f"The exact kernel needs {needed:.1f} GB and may take {options.memory:.1f} (--memory). "
            "Using its sparse form."
        )
        return False
    free = _free_gigabytes()
    if needed > free:
        raise InputError(
            f"The exact kernel needs {needed:.1f} GB, and {free:.1f} GB are free. Free some memory, or give "
            "--memory 0 for the sparse form, whose scores differ a little."
        )
    return True


def _free_gigabytes() -> float:
    return psutil.virtual_memory().available / 1e9


def _check_room(n_nodes: int, n_classes: int) -> None:
    needed = _BYTES_A_SCORE * n_nodes * n_classes / 1e9
    free = _free_gigabytes()
    if needed > free:
        raise InputError(
            f"The thesis's method needs {needed:.0f} GB to score {n_nodes:,} documents and words in {n_classes} "
            f"classes, and {free:.0f} GB are free. Use fewer classes, or fewer words (the preset 'thesis')."
        )


def _best_scores(
    features: Features, labels: NDArray[np.int64], folds: NDArray[np.int64], n_classes: int, options: ThesisOptions
) -> NDArray[np.float32]:
    """Class shares (nodes, 1 + FOLDS, classes) at the given gamma, or at the one with the best held-out macro-F1."""
    n_documents = len(documents_with_words(features.weighted))
    searches_gamma = options.gamma == "auto" and "rbf" in options.steps
    held_out = np.flatnonzero(folds)
    if searches_gamma and not len(held_out):
        raise InputError("gamma 'auto' needs a class with 2 or more labelled documents. Label more, or give a number.")
    exact = fits_exactly(n_documents, len(labels) - n_documents, options)
    matrix = weight_matrix(features, options, exact=exact)
    labellings = np.column_stack([labels, *(np.where(folds == k, UNKNOWN, labels) for k in range(1, 1 + FOLDS))])
    reached = _reached(features, labellings, MARKERS * options.sentence_count)

    def scores_at(gamma: float) -> NDArray[np.float32]:
        kernel = build_kernel(matrix, options.steps, gamma, exact=exact)
        scores = shares(_diffuse_both_kinds(kernel, labellings, n_documents, n_classes, options))
        return (scores * reached[:, :, None]).astype(np.float32)

    if not searches_gamma:
        return scores_at(GAMMAS[0] if options.gamma == "auto" else float(options.gamma))
    trials = ((gamma, scores_at(gamma)) for gamma in GAMMAS)
    gamma, scores = max(
        trials,
        key=lambda trial: f1_score(
            labels[held_out], trial[1][held_out, folds[held_out]].argmax(axis=1), average="macro"
        ),
    )
    note(f"{FOLDS}-fold cross-validation on the known labels chose gamma {gamma:g}.")
    return scores


def _diffuse_both_kinds(
    kernel: Kernel, labellings: NDArray[np.int64], n_documents: int, n_classes: int, options: ThesisOptions
) -> NDArray[np.float64]:
    """Labelled documents, and seed words if there are any.

    A word's row of the kernel can outweigh a document's, or another word's, a million times. So with seed words each
    kind is diffused alone, and every class is given the same total over the unlabelled documents.
    """
    if (labellings[n_documents:] == UNKNOWN).all():
        return diffuse(kernel, labellings, n_classes, options)
    is_document = (np.arange(len(labellings)) < n_documents)[:, None]
    counted = (is_document & (labellings == UNKNOWN))[:, :, None]

    def levelled(scores: NDArray[np.float64]) -> NDArray[np.float64]:
        totals = (scores * counted).sum(axis=0)
        return scores / np.where(totals > 0, totals, 1)

    by_documents, by_words = (
        levelled(diffuse(kernel, np.where(kind, labellings, UNKNOWN), n_classes, options))
        for kind in (is_document, ~is_document)
    )
    return levelled(by_documents + by_words)


def _reached(features: Features, labellings: NDArray[np.int64], markers: int) -> NDArray[np.bool_]:
    """Whether a chain of shared words leads to a label. The RBF kernel joins even nodes that have nothing in common."""
    df = features.weighted.DF[documents_with_words(features.weighted)]
    df = sparse.hstack([sparse.csr_array((df.shape[0], markers)), df])
    graph = sparse.block_array([[None, df], [df.T, None]], format="csr")
    components = connected_components(graph, directed=False)[1]
    return np.column_stack([np.isin(components, components[labels != UNKNOWN]) for labels in labellings.T])
