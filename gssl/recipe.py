"""The numbers of the default method. docs/method.md says where each is used."""

from dataclasses import dataclass

Prior = tuple[float, float]  # a view's weight if the classes are of about equal size, and if they are not


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """One set for every corpus. A benchmark measures a part by changing its number."""

    # Terms
    small_corpus: int = 500_000  # (document, word) pairs; past this, pieces and phrases only cost time
    short_text: int = 20  # distinct words; texts this short need their phrases in a corpus of any size
    shortest_text: int = 12  # distinct words; in texts this short, stop words say as much as any other
    least_stop_weight: float = 0.2  # lighter stop words are left out, which saves most of the entries
    stop_power: float = 0.75  # coherence lowers stop words too, so their own weight is softened
    piece_letters: int = 4  # long enough to hold a stem, short enough to survive a misspelling
    phrase_documents: int = 3  # a rarer phrase joins too few documents to pay for its column
    phrase_weight: float = 0.7  # a phrase partly repeats its two words
    coarse_topics: int = 16  # few enough that two documents on one subject agree in them
    coherence_power: float = 0.7  # how strongly words that keep to one subject are preferred
    least_coherence: float = 0.02  # so that no shared word counts for nothing

    # Neighbours and topics
    neighbours: int = 15  # enough to join a class's parts, few enough to stay inside a small class
    topics: int = 96  # more than most corpora have classes
    topic_smoothing: int = 4  # steps over the neighbours, which even out the noise of a short text

    # Views
    seed_documents: int = 100  # at most this many stand for a seed word, so that a common one stays sharp
    seed_worth: float = 5  # in labels; a word is a looser sign of a class than a label is
    walk: tuple[float, int] = 0.93, 12  # the share that moves on, and steps: far enough to cross a class
    round_walk: tuple[float, int] = 0.5, 2  # the same after a round, where it only smooths
    ridge_penalty: float = 0.5  # for each matrix of unit rows
    sharpness: float = 3  # from standardised scores to probabilities
    rounds: tuple[int, int, int] = 5, 3, 3  # even, free and wording; further ones drift from the examples
    anchors: tuple[float, float, float] = 0.05, 0.01, 0.2  # the examples' least share of the corpus in those
    size_power: float = 0.7  # of a class's size in the free rounds; at 1 the largest class swallows the others
    wording_pull: float = 0.22  # toward equal sizes; weak, as kinds of text are seldom equally common
    topic_weight: float = 2  # over the number of classes: topics steady a few classes, but blur many
    embedding_weight: float = 0.25  # of embeddings beside words, in a round
    most_clusters: int = 10  # with more classes, clusters and classes rarely coincide

    # The blend
    walk_prior: Prior = 0.1, 0.0
    topic_ridge_prior: Prior = 0.0, 0.9
    word_ridge_prior: Prior = 0.0, 0.1
    wording_ridge_prior: Prior = 0.0, 0.05
    even_rounds_prior: Prior = 1.55, 0.0
    free_rounds_prior: Prior = 0.1, 0.8
    wording_rounds_prior: Prior = 0.15, 0.0
    embedding_ridge_prior: Prior = 0.3, 0.5
    embedding_centroids_prior: Prior = 0.3, 0.0
    link_prior: Prior = 1.0, 1.0  # its scores are log odds already
    evenness: tuple[float, float, float] = 6, 100, 15  # log odds of equal sizes, less these times loss and skew
    caution: float = 0.2  # among many classes the best score is higher, without being right more often
    pull: float = 1.2  # toward the priors, so that a few held-out labels cannot overrule them
    rarity_bonus: float = 0.8  # over a class's examples: a few show only part of it, so the rest scores too low
    folds: int = 3  # each costs a run of all views
