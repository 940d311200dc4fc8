"""The numbers of the default method. docs/method.md says where each is used."""

from dataclasses import dataclass

Prior = tuple[float, float]  # a view's weight if the classes are of about equal size, and if they are not
Choices = tuple[tuple[float, float], ...]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """One set for every corpus. A benchmark measures a part by changing its number."""

    # Terms
    small_corpus: int = 500_000  # (document, word) pairs; past this, pieces and phrases only cost time
    detailed_corpus: int = 3_000_000  # the same, for the features that find one class
    detail: tuple[float, float] = 0.5, 0.6  # there, the weights of words with phrases, and of runs of letters
    short_text: int = 20  # distinct words; texts this short need their phrases in a corpus of any size
    shortest_text: int = 12  # distinct words; in texts this short, stop words say as much as any other
    few_documents: int = 100  # in fewer, a stop word seems coherent by chance, so it weighs less
    least_stop_weight: float = 0.2  # lighter stop words are left out, which saves most of the entries
    stop_power: float = 0.75  # coherence lowers stop words too, so their own weight is softened
    piece_letters: int = 4  # long enough to hold a stem, short enough to survive a misspelling
    phrase_documents: int = 3  # a rarer phrase joins too few documents to pay for its column
    phrase_weight: float = 0.7  # a phrase partly repeats its two words
    coarse_topics: int = 16  # few enough that two documents on one subject agree in them
    coherence_power: float = 0.7  # how strongly words that keep to one subject are preferred
    least_coherence: float = 0.02  # so that no shared word counts for nothing
    light_entry: float = 0.08  # in a unit row; lighter ones are half of the entries, and add only time to the views

    # Neighbours and topics
    neighbours: int = 15  # enough to join a class's parts, few enough to stay inside a small class
    topics: int = 96  # more than most corpora have classes
    topic_smoothing: int = 4  # steps over the neighbours, which even out the noise of a short text

    # Sizes. A tuple of pairs lists the values that a number may have, each with its prior chance.
    likeness: tuple[float, ...] = 0.29, 0.21, 0.3, 0.2  # weights of the walk, T, the topics and A
    steepness: float = 1.5  # of the fall in membership along the ranks' log odds, usually
    steepnesses: tuple[float, ...] = 0.9, 1.1, 1.4, 1.8, 2.4, 3.2  # those that are tried
    strays: Choices = (0.03, 0.8), (0.2, 0.2)  # the share of a class's labels that rank anywhere
    size_blur: float = 0.45  # in log odds
    size_spreads: Choices = (0.1, 0.5), (0.5, 0.27), (1.1, 0.23)  # the deviation of the classes' log sizes
    count_powers: Choices = (0, 0.15), (1.1, 0.85)  # of the number of labels in a size: they mostly show it
    broad_class: float = 0.5  # about the chance that one class is far larger than the others
    broad_class_if_partial: float = 0.02
    broad_none: float = 0.5  # the same for the label `(none)`
    enough_labels: float = 8  # in a class, for its held-out ones to count in full
    closure: float = 0.15  # how far the log of the sizes' sum may be from 0 in a closed corpus
    open_corpus: tuple[float, float] = 0.44, 2.5  # a and b of the weight a * sum ** b, beside that of a closed one
    open_if_partial: tuple[float, float] = 0.3, 0
    slip_surprises: tuple[float, float] = 0.5, 0.8  # at a class's few labels: a faint one, and a clear one
    slip_powers: tuple[float, float] = 2, 0.5  # of those, so that the first counts less and the second more
    slip_size: float = 0.01  # the share of the corpus that a mistyped label's class gets
    growth_rounds: int = 4  # for a doubtful class to find a subject of its own
    rival_steepness: float = 3.2  # grown classes have sharp edges
    rival_stray: float = 0.1
    rival_weight: float = 2.4  # so that a few dozen labels can overcome the prior against a lone one

    # Cores
    usual_size: float = 0.4  # a quantile of the sizes; of two classes, the smaller is taken
    widest_core: float = 1.35  # times the usual size
    most_cores: float = 0.72  # of the corpus, in the open rounds, so that unnamed subjects have room
    most_unnamed: int = 40  # subjects; each costs as much as a class
    open_rounds: int = 3
    open_anchor: float = 0.2  # as `anchors`; high, or a class drifts to an unnamed subject
    open_pull: float = 0.5  # toward the expected sizes
    by_rank: float = 0.8  # the weight of likeness beside the open rounds
    core_walk: tuple[float, int] = 0.7, 5
    core_scales: tuple[float, ...] = 0.6, 1, 1.6  # of the cores' sizes, in the folds
    core_steepnesses: tuple[float, ...] = 2, 3.5, 6, 10
    # The share of labels that rank anywhere, with its prior chance in a closed corpus and in an open one.
    core_strays: tuple[tuple[float, float, float], ...] = (0.02, 0.6, 0.6), (0.1, 0.0025, 0.25), (0.3, 0.0015, 0.15)
    core_temper: float = 0.55  # the survey has used these labels already
    core_labels: float = 35  # more labels of a class add nothing, as the curves are only roughly right
    broad_takes: float = 3  # log odds against none, if broad classes fill all that the cores leave
    closed_temper: float = 0.5  # again, among closed draws
    leak: float = 0.15  # times its core's size: a tight class's share of what lies outside
    least_open: float = 0.3  # a lower chance that the corpus is open counts as none
    gap_power: float = 6  # of the cut at the classes' edge
    trust_floor: float = 0.05  # so that one hopeless label does not decide

    # Views
    seed_documents: int = 100  # at most this many stand for a seed word, so that a common one stays sharp
    seed_worth: float = 5  # in labels; a word is a looser sign of a class than a label is
    walk: tuple[float, int] = 0.93, 12  # the share that moves on, and steps: far enough to cross a class
    round_walk: tuple[float, int] = 0.5, 1  # the same after a round, where it only smooths
    ridge_penalty: float = 0.5  # for each matrix of unit rows
    sharpness: float = 3  # from standardised scores to probabilities
    rounds: tuple[int, int, int] = 5, 3, 3  # even, free and wording; further ones drift from the examples
    anchors: tuple[float, float, float] = 0.05, 0.01, 0.2  # the examples' least share of the corpus in those
    size_power: float = 0.7  # of a class's size in the free rounds; at 1 the largest class swallows the others
    wording_pull: float = 0.22  # toward the cores' sizes; weak, as kinds of text are seldom equally common
    topic_weights: Choices = (4, 0.5), (8, 0.25), (16, 0)  # by the number of classes: topics steady few, but blur many
    embedding_weight: float = 0.25  # of embeddings beside words, in a round
    wording_embedding_weight: float = 0.5  # the same in the wording rounds
    match_sharpness: float = 3  # of the match between clusters and classes
    match_stray: float = 0.15  # the chance that an example lies in any cluster, so that none decides the match alone
    most_clusters: int = 10  # with this many classes the match counts half; with more, the two rarely coincide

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
    size_offset: float = 0.45  # times a class's log size; at 1, small classes would vanish
    slip_offset: float = 0.8  # added to that for a doubtful class
    count_offset: float = 0.65  # times the log size that its number of labels suggests
    folds: int = 3  # each costs a run of all views
    steadying: float = 0.8  # the folds' share of the result if no class had a label; none from `enough_labels` on

    # Class names
    stem_letters: int = 4  # with which a word must begin as the name's does, to count as one of its forms
    name_views: tuple[float, ...] = 0.5, 1, 0.5, 1.5  # weights of the name's words, a walk, the topics and shared words
    name_walk: tuple[float, int] = 0.8, 8
    name_embedding: float = 3  # the weight of its embedding beside those
    name_share: float = 0.5  # of the documents nearest to a name, the best that stand for it
    name_documents: int = 100  # spread over those
    name_deviations: float = 2.5  # above the mean, for a document to stand for a name that need not win it
    name_worth: float = 3  # in labels
    name_fading: float = 3  # the power of its share of the class's examples, by which it fades as labels come

    # Tags
    tag_folds: int = 5
    tag_parts: tuple[float, ...] = 0.7, 0.45, 0.7, 0.22  # beside the detail: X, the topics or else V, and a constant
    tag_penalties: tuple[float, float] = 0.3, 0.5  # of the ridge that all tags share, and of each one's own
    least_relevance: float = 0.1  # so that a term can still speak against a tag
    tag_priors: tuple[float, ...] = 5, 6, 1  # log odds for a score of 1 by those two, and among the neighbours
    tag_link_prior: float = 0.25
    tag_intercept: float = -4.7  # so that a score of about 0.4 is an even chance
    tag_bonus: float = 2  # over a tag's examples: by how much its scores are raised
    tag_pull: float = 0.3  # toward those
    tag_spread: float = 0.7  # the deviation of each tag's own intercept
    tag_shift: float = 0.7  # how far a tag's odds move from its share of the labels to its share of the corpus
    hint_weight: float = 5  # a regression needs as much of a document that stands for a word as of a label
    stand_ins: tuple[int, float] = 300, 50  # random documents that lack every tag, and their worth before any label
    least_cutoff: float = 0.25
