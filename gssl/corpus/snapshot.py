"""A stored corpus, read into memory for learning."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from scipy import sparse

from gssl.corpus.staleness import Said, has_tags
from gssl.features import Features
from gssl.features.languages import LanguageVotes
from gssl.features.links import Linked
from gssl.features.terms import Terms
from gssl.graph.blocks import Blocks, memberships
from gssl.graph.weighting import Weighting
from gssl.recipe import Recipe
from gssl.store.access import Reader
from gssl.store.documents import digest
from gssl.store.groups import Links, read_links
from gssl.store.ledger import Ledger
from gssl.store.nodes import Nodes, all_nodes
from gssl.text import TextSettings
from gssl.text.boilerplate import Boilerplate
from gssl.trust.check import Check

KEPT_TYPES = Blocks, Boilerplate, LanguageVotes, Linked, Nodes, Recipe, Terms, TextSettings, Weighting
_HOLD_TEXTS = "texts", "counted_tokens", "tokens", "shortened", "shortened_tokens"


@dataclass(frozen=True)
class Snapshot:
    documents: Nodes
    words: Nodes
    links: Links
    ledger: Ledger
    check: Check
    features: Features
    edited_by_hand: bool  # a text was changed, or a document deleted, and the counts were not
    stamp: tuple[str, list[int]]  # the corpus's revision, and the database's numbers of edges
    fingerprint: list[int]  # each text's digest

    @property
    def said(self) -> Said:
        documents, words = (
            dict(zip(compress(nodes.keys, nodes.labels), filter(None, nodes.labels), strict=True))
            for nodes in (self.documents, self.words)
        )
        return Said(documents, words, self.ledger.classes.wordings, has_tags(self.ledger, documents.values()))

    def to_keep(self) -> dict[str, Any]:
        """Return what is worth keeping on disk: all that was computed, but no text and no label."""
        return {
            "features": {name: value for name, value in vars(self.features).items() if name not in _HOLD_TEXTS},
            "documents": replace(self.documents, labels=[]),
            "words": replace(self.words, labels=[]),
            "links": self.links,
            "edited_by_hand": self.edited_by_hand,
            "stamp": self.stamp,
            "fingerprint": self.fingerprint,
        }

    @classmethod
    def from_kept(cls, kept: dict[str, Any]) -> "Snapshot":
        """Make a snapshot without texts and labels from what `to_keep` gave."""
        others = dict(kept)
        computed = others.pop("features")
        features = Features(computed["blocks"], computed["settings"], [])
        vars(features).update(computed)
        return cls(features=features, ledger=Ledger(), check=Check(), **others)


def just_stored(reader: Reader, features: Features, words: Nodes) -> Snapshot:
    """From the features that a new corpus was written from. No stamp matches its own, so its first use compares it."""
    documents, words = all_nodes(reader, "documents"), words.sorted_by(words.keys)
    links, fingerprint = read_links(reader, documents.handles), list(map(digest, features.texts))
    stamp = "", reader.value("edges.totals")
    return Snapshot(documents, words, links, Ledger.read(reader), Check(), features, False, stamp, fingerprint)


def group_matrices(links: Links) -> dict[str, sparse.csr_array]:
    return {column: memberships(list(map(list, values)))[1] for column, values in sorted(links.items()) if any(values)}
