"""A corpus as the methods see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Generic, TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gssl.arrays import TINY, Floats, Mask, Places, common_first, holders, presence, scaled, unit, with_rows
from gssl.errors import InputError
from gssl.features import terms, topics
from gssl.features.languages import LanguageVotes
from gssl.features.links import Linked, along_links
from gssl.features.map import Map, lay_out
from gssl.features.model_files import DEFAULT_REPOSITORY
from gssl.features.neighbours import most_alike, neighbour_graph
from gssl.features.terms import Terms
from gssl.graph import Blocks, Tokens, count, tokenize
from gssl.graph.weighting import Weighting, weigh
from gssl.recipe import Recipe
from gssl.text import TextSettings, stop_words
from gssl.text.boilerplate import Boilerplate
from gssl.text.phrases import count_phrases
from gssl.threads import one_blas_thread

T = TypeVar("T")


class _kept(Generic[T]):
    """A property of Features that is computed on first use, and then kept in their dictionary `computed`.

    Python 3.11's cached_property would make one corpus wait for another, since all instances share its lock.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, features: "Features", _: type | None = None) -> T:
        name = self._compute.__name__
        if name not in features.computed:
            # The last bits depend on the number of threads, which must not depend on who asks first.
            with one_blas_thread():
                features.computed[name] = self._compute(features)
        return features.computed[name]


@dataclass(frozen=True, eq=False)
class Features:
    """All that the methods know of a corpus without any label: its term matrices, topics and neighbour graph.

    Each property is computed on first use and then kept, so learning from other labels skips that work. The docstrings
    use the letters of the equations: X is `topical`, G `heavy_terms`, A `wording`, V `meanings`, T `smooth_topics` and
    S `graph`.
    """

    blocks: Blocks
    settings: TextSettings
    texts: Sequence[str]
    groups: Mapping[str, sparse.csr_array] = field(default_factory=dict)  # (documents, groups) for each linked column
    vectors: Floats | None = None  # (documents, dimensions) sentence embeddings
    weighting: Weighting = field(default_factory=Weighting)
    recipe: Recipe = field(default_factory=Recipe)
    counted_tokens: Tokens | None = None  # those that `blocks` came from, if they are at hand
    model_name: str | None = None  # the pinned name of the model that gave the vectors, if one did
    reads_whole_texts: bool = False  # as the thesis does; otherwise signatures and quotes do not count
    known_boilerplate: Boilerplate | None = None  # found earlier, perhaps in a corpus of which this is a part
    computed: dict[str, Any] = field(default_factory=dict, init=False, repr=False)  # the properties so far, by name

    @classmethod
    def from_texts(cls, texts: Sequence[str], settings: TextSettings, **more: Any) -> "Features":
        """Count the words of these texts. `more` holds any further fields, such as `vectors`."""
        tokens = tokenize(texts, settings)
        return cls(count(tokens), settings, texts, counted_tokens=tokens, **more)

    def __len__(self) -> int:
        return len(self.texts)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out what can be computed again."""
        return {given.name: getattr(self, given.name) for given in fields(self)} | {"computed": {}}

    def only(self, documents: Places) -> "Features":
        """Return the features of a corpus that has only these documents, in this order."""
        return replace(
            self,
            blocks=replace(self.blocks, DF=self.blocks.DF[documents], sentences=self.blocks.sentences[documents]),
            texts=[self.texts[i] for i in documents.tolist()],
            groups={column: members[documents] for column, members in self.groups.items()},
            vectors=None if self.vectors is None else self.vectors[documents],
            counted_tokens=None,
            known_boilerplate=self.boilerplate,
        )

    @_kept
    def boilerplate(self) -> Boilerplate | None:
        """What is left out of each text, or None if all of it counts."""
        if self.reads_whole_texts or self.settings.preset == "thesis":
            return None
        return self.known_boilerplate or Boilerplate.of(self.texts)

    def body(self, document: int) -> str:
        """Return what counts of a document's text."""
        text = self.texts[document]
        return self.boilerplate.body(text) if self.boilerplate else text

    @_kept
    def shortened(self) -> dict[int, str]:
        """By document, the body of each text that has boilerplate: that is the text without it."""
        if not self.boilerplate:
            return {}
        return {place: body for place, text in enumerate(self.texts) if (body := self.boilerplate.body(text)) != text}

    @property
    def bodies(self) -> Sequence[str]:
        """What counts of each text."""
        shortened = self.shortened
        return [shortened.get(place, text) for place, text in enumerate(self.texts)] if shortened else self.texts

    @_kept
    def shortened_tokens(self) -> Tokens:
        """The words of the texts that have boilerplate, in their order and without it."""
        return tokenize(list(self.shortened.values()), self.settings)

    @_kept
    def counts(self) -> sparse.csr_array:
        """(documents, words of the blocks) how often each body has each word. The stored graph counts whole texts."""
        if not self.shortened:
            return self.blocks.DF
        places = np.array(list(self.shortened))
        return with_rows(self.blocks.DF, places, self.shortened_tokens.over(self.blocks.words).counts)

    @_kept
    def tokens(self) -> Tokens:
        """The words of all texts in their order, without boilerplate. The blocks have only their counts."""
        whole = self.counted_tokens or tokenize(self.texts, self.settings)
        return whole.replacing(np.array(list(self.shortened)), self.shortened_tokens) if self.shortened else whole

    @_kept
    def weighted(self) -> Blocks:
        """The blocks, with the bodies' `counts` under `weighting` as DF. Only counts have an integer dtype."""
        counted = replace(self.blocks, DF=self.counts)
        return replace(counted, DF=weigh(counted, lambda: self.tokens, self.weighting))

    @_kept
    def words(self) -> Terms:
        """Every word, at 1 + log(count), or at the weight that replaced its count."""
        names, rows = terms.split_unspaced(self.blocks.words, self.weighted.DF)
        strength = 1 + np.log(rows.data.astype(np.float32)) if self.weighted.has_counts else rows.data
        rows = sparse.csr_array((strength, rows.indices, rows.indptr), shape=rows.shape, dtype=np.float32)
        return Terms(names, rows if strength.all() else rows.multiply(rows != 0).tocsr())

    @_kept
    def stop_words(self) -> frozenset[str]:
        """Kept, since the English list comes with scikit-learn, which takes long to load."""
        return stop_words(self.settings)

    @_kept
    def is_stop_word(self) -> Mask:
        """A mask over `words` that marks the stop words. A corpus that has nothing else is refused."""
        found = np.array([name in self.stop_words for name in self.words.names], bool)
        if found.all() and (self.vectors is None or not self.vectors.any()):
            raise InputError("The documents hold no word other than stop words. Add longer or more texts.")
        return found

    @_kept
    def languages(self) -> LanguageVotes | None:
        """The language that each document's words vote for, or None if its vectors may join languages.

        The vectors of any model but the default one may do that.
        """
        if self.vectors is not None and not (self.model_name or "").startswith(DEFAULT_REPOSITORY):
            return None
        return LanguageVotes.of(self.blocks.words, self.counts, self.settings)

    @_kept
    def mean_length(self) -> float:
        """Distinct words in a document that has any."""
        return self.words.rows.nnz / max(1, np.count_nonzero(np.diff(self.words.rows.indptr)))

    @_kept
    def phrases(self) -> Terms:
        """The frequent `followed_by` pairs, where the corpus is small or its texts are short."""
        if self.words.rows.nnz > self.recipe.small_corpus and self.mean_length > self.recipe.short_text:
            return Terms([], self.words.rows[:, :0])
        return terms.word_pairs(self.tokens, self.recipe.phrase_documents)

    def phrase_counts(self, phrases: Sequence[str]) -> sparse.csr_array:
        """(documents, phrases) for phrases of any length, such as seeds. The texts are read only for a new one."""
        counted = self._counted_phrases
        if new := [phrase for phrase in phrases if phrase not in counted]:
            columns = count_phrases(self.bodies, self.settings, new).tocsc()
            counted.update({phrase: columns[:, [place]] for place, phrase in enumerate(new)})
        nothing = sparse.csc_array((len(self), 0), dtype=np.int32)
        return sparse.hstack([nothing, *map(counted.get, phrases)], "csr")

    @_kept
    def _counted_phrases(self) -> dict[str, sparse.csc_array]:
        return {}

    @_kept
    def mass(self) -> Floats:
        """(documents,) 1 / copies, so that a text counts once however often it is repeated."""
        fingerprints = self.first_copies.astype(np.float64)
        if self.vectors is not None:  # texts without a word may differ in these
            fingerprints += self.vectors[:, :8] @ np.random.default_rng(0).random(min(8, self.vectors.shape[1]))
        first = _first_equal(fingerprints)
        return (1 / np.bincount(first)[first]).astype(np.float32)

    @_kept
    def first_copies(self) -> Places:
        """(documents,) for each, the first document with the same word counts."""
        counts = self.counts if self.counts.has_sorted_indices else self.counts.sorted_indices()
        return _first_equal(counts @ np.random.default_rng(0).random(counts.shape[1]))

    @_kept
    def sample(self) -> Places:
        """The documents in a random order, with about one of each text's copies."""
        rng = np.random.default_rng(0)
        order = rng.permutation(len(self))
        kept = order[rng.random(len(self)) < self.mass[order]]
        return kept if len(kept) > 1 else order

    def idf(self, rows: sparse.csr_array) -> Floats:
        """(terms,) for rows of (documents, terms)."""
        return np.log((1 + self.mass.sum()) / (1 + self.mass @ presence(rows))) + 1

    @property
    def topical(self) -> sparse.csr_array:
        """X: (documents, shared words and pieces) in unit rows. Terms that keep to one subject weigh most."""
        return self._topical[0]

    @property
    def word_weights(self) -> Floats:
        """The weight in X of each of `words`; zero if it is left out."""
        return self._topical[1]

    @_kept
    def _topical(self) -> tuple[sparse.csr_array, Floats]:
        recipe = self.recipe
        rows = self.words.rows
        if rows.nnz <= recipe.small_corpus:
            pieces = terms.pieces(self.words, self.stop_words, recipe.piece_letters)
            rows = sparse.hstack([rows, pieces], "csr")
        stop_weight = min(1, recipe.shortest_text / max(1, self.mean_length), len(self) / recipe.few_documents)
        prior = np.ones(rows.shape[1], np.float32)
        prior[np.flatnonzero(self.is_stop_word)] = stop_weight * (stop_weight >= recipe.least_stop_weight)
        kept = (holders(rows) > 1) & (prior > 0)
        rows = rows[:, kept]
        prior = prior[kept]
        rarity = self.idf(rows) ** self.weighted.has_counts  # a weighting brings its own
        coarse = topics.leading(unit(scaled(rows, prior * rarity)), self.mass, recipe.coarse_topics)
        coherence = topics.coherence(rows, coarse, self.mass) + recipe.least_coherence
        weights = np.zeros(len(kept), np.float32)
        weights[kept] = prior**recipe.stop_power * np.sqrt(rarity) * coherence**recipe.coherence_power
        return unit(scaled(rows, weights[kept])), weights[: len(self.words.names)]

    @_kept
    def heavy_terms(self) -> sparse.csr_array:
        """The matrix G: `topical` without its light entries, which makes EM quicker.

        However long a text is, the entries of at least its usual weight stay.
        """
        rows = self.topical
        counts = np.diff(rows.indptr)
        least = np.minimum(self.recipe.light_entry, 0.999 / np.sqrt(counts.clip(1), dtype=np.float32))
        kept = np.flatnonzero(rows.data >= np.repeat(least, counts))
        offsets = np.searchsorted(kept, rows.indptr).astype(rows.indptr.dtype)
        rows = sparse.csr_array((rows.data[kept], rows.indices[kept], offsets), shape=rows.shape)
        return common_first(rows, least=2)

    @_kept
    def wording(self) -> sparse.csr_array:
        """A: (documents, shared words and phrases) in unit rows, with stop words. It tells kinds of text apart."""
        words = presence(self.words.rows[:, holders(self.words.rows) > 1])
        phrases = self.phrases.rows
        weights = np.concatenate([np.sqrt(self.idf(words)), self.recipe.phrase_weight * np.sqrt(self.idf(phrases))])
        return common_first(unit(scaled(sparse.hstack([words, phrases], "csr"), weights)))

    @_kept
    def detail(self) -> sparse.csr_array:
        """(documents, words, phrases and runs of letters as written), with the rare ones weighing most.

        It finds a class's last, untypical members sooner than X does. A large corpus gets A in its place.
        """
        if self.words.rows.nnz > self.recipe.detailed_corpus:
            return self.wording
        words = sparse.hstack([self.words.rows[:, holders(self.words.rows) > 1], self.phrases.rows], "csr")
        parts = zip((words, terms.letter_runs(self.bodies, self.recipe.piece_letters)), self.recipe.detail, strict=True)
        return sparse.hstack(
            [unit(scaled(rows, self.idf(rows))) * np.float32(weight**0.5) for rows, weight in parts], "csr"
        )

    @property
    def affordable_detail(self) -> sparse.csr_array:
        """The terms for the wording regression. Runs of letters are worth their time only in a small corpus."""
        return self.detail if self.words.rows.nnz <= self.recipe.small_corpus else self.wording

    @_kept
    def meanings(self) -> Floats | None:
        """V: (documents, dimensions) the sentence embeddings, centred."""
        return None if self.vectors is None else topics.centred(self.vectors.copy(), self.mass)

    @_kept
    def graph(self) -> sparse.csr_array:
        """S: (documents, documents) the nearest neighbours in X and in V, symmetric and normalised by degree."""
        by_words = neighbour_graph(self.topical, self.recipe.neighbours)
        if self.meanings is None:
            return by_words
        return 0.5 * (by_words + neighbour_graph(self.meanings, self.recipe.neighbours))

    @_kept
    def neighbours(self) -> sparse.csr_array:
        """(documents, documents) for each, the most alike of those that S joins it to, with how alike they are.

        That is their cosine in X, or with embeddings the mean of that and their cosine in V.
        """
        spaces = [self.topical] if self.meanings is None else [self.topical, self.meanings]
        return most_alike(self.graph, spaces, self.recipe.neighbours)

    @_kept
    def linked(self) -> list[Linked]:
        """For each linked column, the topics of the words and any embeddings, averaged along its links."""
        if not self.groups:
            return []
        vectors = [self._word_topics()] + ([] if self.meanings is None else [self.meanings])
        return [along_links(members, vectors, self.graph, self.recipe.link_share) for members in self.groups.values()]

    @_kept
    def topics(self) -> Floats:
        """(documents, topics) in unit rows, or V if there is one. A document that shares no word has zeros."""
        return self._word_topics() if self.meanings is None else self.meanings

    def _word_topics(self) -> Floats:
        vectors = topics.leading(self.topical, self.mass, self.recipe.topics)
        vectors /= (np.einsum("i,ij,ij->j", self.mass, vectors, vectors) + TINY) ** 0.25  # or large ones drown the rest
        return unit(vectors)

    @_kept
    def smooth_topics(self) -> Floats:
        """T: the topics, averaged over each document's neighbours."""
        vectors = self.topics
        for _ in range(self.recipe.topic_smoothing):
            vectors = topics.centred(self.graph @ vectors, self.mass)
        return vectors

    @_kept
    def map(self) -> Map:
        """Positions in the plane for a sample of the documents, with like ones together."""
        return lay_out(self.topics, self.smooth_topics)

    @_kept
    def components(self) -> Places:
        """(documents,) one number for all that are joined by a chain of shared words, other than stop words."""
        links = presence(self.words.rows[:, ~self.is_stop_word])
        if self.vectors is not None:  # all documents with an embedding are joined
            links = sparse.hstack([links, sparse.csr_array(self.vectors.any(axis=1, keepdims=True))], "csr")
        size = sum(links.shape)
        offsets = np.pad(links.indptr, (0, links.shape[1]), "edge")
        documents_then_words = sparse.csr_array((links.data, links.indices + len(self), offsets), shape=(size, size))
        return connected_components(documents_then_words, directed=False)[1][: len(self)]


def _first_equal(values: Floats) -> Places:
    """Return for each value the place of the first one that equals it."""
    _, first, distinct = np.unique(values, return_index=True, return_inverse=True)
    return first[distinct]
