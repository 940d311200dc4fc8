"""The numbers of the default method. docs/method.md says where each is used."""

from dataclasses import dataclass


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
    link_share: float = 0.8  # of a walk along links that moves on at each step

    # Examples
    seed_documents: int = 100  # at most this many stand for a seed word, so that a common one stays sharp
    seed_worth: float = 5  # in labels; a word is a looser sign of a class than a label is
    folds: int = 3  # of the labels, each hidden in turn; each costs a run of all views
    stray: float = 0.05  # the chance that a label lies anywhere at all, so that no single one decides a question

    # The random walk and the ridge regression
    walk_share: float = 0.93  # of a walk that moves on at each step
    walk_steps: int = 12  # far enough to cross a class
    ridge_penalty: float = 0.5  # the L2 penalty on the regression's coefficients
    least_relevance: float = 0.1  # of a term that goes with no class or tag, which may still speak against one
    topic_weight: float = 0.3  # of the topics or embeddings beside the words, in the regression and in EM

    # EM
    rounds: int = 2  # further ones drift from the examples
    even_rounds: int = 5  # equal sizes prevent that drift, so this EM goes further
    sharpness: float = 3  # from standardised scores to log odds
    size_power: float = 0.4  # of a class's size in its prior; at 1, the largest class swallows the others

    # The stack
    main_weight: float = 1.5  # the prior weight of even EM if the classes are of one size, or else of the regression
    minor_weight: float = 0.2  # that of every other view
    link_weight: float = 20  # that of the regression along links, if linked documents are as alike as neighbours
    even_odds: float = 4  # the log odds that the classes are of one size, before the graph is asked
    even_cut_cost: float = 100  # less this times the assortativity that equal sizes lose
    weight_penalty: float = 0.5  # the L2 penalty that keeps the views' weights near their priors
    ease_power: float = 5  # how quickly held-out labels lose their say as they prove easier than the corpus
    sound_agreement: float = 0.75  # where views and neighbours back labels this far, as many are right; below, fewer

    # Sizes
    bias_power: float = 5  # how quickly the counts of labels lose their say as they look less like a random sample
    quota_dispersion: float = 2  # counts that differ by less than this times chance are a quota, and say nothing
    slip_odds: float = 2.5  # the log odds that a lone label among well-labelled classes is mistyped

    # Documents outside the classes
    broad_odds: float = 0.3  # that some class is a broad one, such as "other"
    coherence_noise: float = 0.5  # the deviation of a broad class's coherence from zero
    coherence_spread: float = 0.3  # the relative deviation between the coherences of two usual classes
    graph_weight: float = 12  # log odds for a fit in which the classes keep all of their neighbours
    partial_power: float = 1.2  # of the number of subjects in a fit's prior, if the classes are partial
    example_worth: float = 1.5  # in answers: all examples together, as evidence of where the classes end
    broad_worth: float = 10  # the same for the examples of a broad class
    broad_fading: float = 0.2  # the power of its further examples, by which a broad class is left to the stack
    likeness_slope: float = 10  # with partial classes, from the scores of the kernel regression to log odds

    # Two levels
    theme_weight: float = 0.3  # of a run on the themes, beside the sums of their sub-themes

    # A teacher's answers
    answer_worth: float = 0.25  # in a person's labels
    answer_share: float = 0.4  # of its own document's probabilities, so a rival must lead by 2/3 to overrule it

    # Class names
    stem_letters: int = 4  # with which a word must begin as the name's does, to count as one of its forms
    name_views: tuple[float, ...] = 0.5, 1, 0.5, 1.5  # weights of the name's words, a walk, the topics and shared words
    name_walk: tuple[float, int] = 0.8, 8  # the share of that walk that moves on at each step, and its steps
    name_embedding: float = 3  # the weight of its embedding beside those
    name_share: float = 0.5  # of the documents nearest to a name, the best that stand for it
    name_documents: int = 100  # spread over those
    name_deviations: float = 2.5  # above the mean, for a document to stand for a name that need not win it
    name_worth: float = 3  # in labels
    name_fading: float = 3  # the power of its share of the class's examples, by which it fades as labels come

    # Tags
    tag_folds: int = 5  # of the labels, each hidden in turn
    tag_parts: tuple[float, ...] = 0.7, 0.45, 0.7, 0.22  # beside the detail: X, the topics or else V, and a constant
    tag_penalties: tuple[float, float] = 0.3, 0.5  # of the ridge that all tags share, and of each one's own
    tag_priors: tuple[float, ...] = 5, 6, 1  # log odds for a score of 1 by those two, and among the neighbours
    tag_link_prior: float = 0.25  # the prior weight of each view along links
    tag_intercept: float = -4.7  # so that a score of about 0.4 is an even chance
    tag_bonus: float = 2  # over a tag's examples: by how much its scores are raised
    tag_pull: float = 0.3  # the L2 penalty that keeps the views' weights near their priors
    tag_spread: float = 0.7  # the deviation of each tag's own intercept
    tag_shift: float = 0.7  # how far a tag's odds move from its share of the labels to its share of the corpus
    hint_weight: float = 5  # a regression needs as much of a document that stands for a word as of a label
    stand_ins: tuple[int, float] = 300, 50  # random documents that lack every tag, and their worth before any label
    least_cutoff: float = 0.25  # the lowest probability from which a tag may be given
