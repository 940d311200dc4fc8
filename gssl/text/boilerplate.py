"""What many texts repeat word for word, such as signatures and disclaimers. It says nothing of their subjects."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, takewhile

import numpy as np
from scipy import sparse

from gssl.arrays import Floats
from gssl.text.analyzer import UNSPACED
from gssl.text.markup import without_markup, without_quotes

SAMPLE_CHARACTERS = 2_000_000  # so much of a larger corpus shows what it repeats
LONGEST_COUNTED = 1000  # characters of one text toward that, so that the sample has 2,000 texts or more
MOST_SAMPLED = 20_000  # texts
HEAD = 300  # characters at a text's start, in which banners stand
TAIL = 2000  # characters at its end, in which signatures stand
LEAST_TEXTS = 5  # different ones, for a sentence to count as repeated
LEAST_TEXTS_WITHIN_A_LINE = 10  # people often write the same sentence by chance, but seldom on a line of its own
LONG_SENTENCE = 5  # words; a shorter one within a line may well be what many people have to say
LONG_CLOSING = 8  # words; a shorter one may be a field of a form, such as a category
NEAR_COPIES = 0.5  # the mean cosine of texts that differ in little but their wording
COMPARED = 100  # texts, of those that hold a sentence
LEAST_OWN_WORDS = 3  # with fewer beside it, the repeated part is the message

# One pattern for each mark, since a fixed first character is found far sooner.
_SENTENCE_ENDS = {f"{mark}\0": re.compile(rf"\{mark} +") for mark in ".!?"}
# Where an export has lost its line breaks, these words still show where the signature begins.
_SIGN_OFFS = (
    "Kind regards",
    "Best regards",
    "Best wishes",
    "Regards,",
    "Thanks,",
    "Sincerely",
    "Sent from my",
    "-- ",
    "> ",
)

Lines = list[list[str]]  # a text's lines, each as its sentences


@dataclass(frozen=True)
class Boilerplate:
    """The sentences that a corpus repeats. Only their hashes are kept, so that a saved model holds no text."""

    hashes: frozenset[int] = frozenset()

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Boilerplate":
        """Find the sentences that go with many different messages, whatever those are about."""
        copies = Counter(_sample(texts))
        messages = [_lines(without_quotes(without_markup(text))) for text in copies]
        holders = Counter(chain.from_iterable({*chain.from_iterable(lines)} for lines in messages))
        repeated = {sentence for sentence, count in holders.items() if count >= LEAST_TEXTS}
        openings = Counter(chain.from_iterable(_opening(lines, repeated) for lines in messages))
        greetings = {sentence for sentence, count in openings.items() if count >= LEAST_TEXTS}

        uses: dict[str, _Uses] = defaultdict(_Uses)
        for number, (lines, count) in enumerate(zip(messages, copies.values(), strict=True)):
            if not repeated.isdisjoint(chain.from_iterable(lines)):
                _record_uses(uses, lines, repeated, greetings, number, count)
        size = copies.total()
        suspects = {sentence: use for sentence, use in uses.items() if use.may_be_boilerplate(sentence, size)}

        if not suspects:
            return cls()

        def rest(number: int) -> str:
            return " ".join(sentence for sentence in chain(*messages[number]) if sentence not in suspects)

        groups = [list(map(rest, use.messages[:COMPARED])) for use in suspects.values()]
        cosines, by_chance = _likeness(groups, list(map(rest, range(min(len(messages), 3 * COMPARED)))))
        # A sentence that only like texts repeat, such as an error message, belongs to their subject.
        limits = np.where(
            [use.is_signature for use in suspects.values()], np.maximum(NEAR_COPIES, by_chance), by_chance
        )
        return cls(frozenset(map(_hash, compress(suspects, cosines <= limits))))

    def body(self, text: str) -> str:
        """Return what counts of a text: all but its markup, its quoted replies and the repeated sentences.

        A text of repeated sentences alone keeps its first line, which may be all that its writer had to say.
        """
        text = without_quotes(without_markup(text))
        if not self.hashes:
            return text
        lines = _lines(text)
        kept = [[sentence for sentence in line if _hash(sentence) not in self.hashes] for line in lines]
        if kept == lines:
            return text
        own_lines = [line for line in map(" ".join, kept) if line.strip("-_=*> ")]  # without a signature's rule
        return "\n".join(own_lines or [" ".join(lines[0])])


@dataclass
class _Uses:
    """How the texts use one repeated sentence. The counts are of texts, copies included."""

    messages: list[int] = field(default_factory=list)  # the numbers of the different texts that hold it
    texts: int = 0
    as_message: int = 0  # it is what the text has to say
    beside_little: int = 0  # the text says hardly anything else
    as_opening: int = 0
    on_own_line: int = 0  # with other repeated sentences at most
    in_long_closing: int = 0

    def may_be_boilerplate(self, sentence: str, corpus_size: int) -> bool:
        """Say whether the texts use `sentence` as they would a banner or a signature, and not as their message."""
        if self.as_message >= self.texts / 10 or self.beside_little > self.texts * 3 / 4:
            return False
        if not any(map(str.isalpha, sentence)):
            return False
        is_long = _count_words(sentence) >= LONG_SENTENCE
        if not is_long and sentence[:1].islower() and sentence.endswith("."):  # the end of a wrapped sentence
            return False
        if self.as_opening > self.texts / 2:  # a banner is on many texts, and a title on few
            return is_long and self.texts >= corpus_size / 10
        return self.on_own_line > self.texts / 2 or (is_long and len(self.messages) >= LEAST_TEXTS_WITHIN_A_LINE)

    @property
    def is_signature(self) -> bool:
        """Whether it mostly stands in a long closing. Then it is left out even if its sender keeps to one subject."""
        return self.in_long_closing > self.texts / 2


def _sample(texts: Sequence[str]) -> Iterator[str]:
    """Yield the texts in a random order, until there are enough."""
    characters = 0
    for place in np.random.default_rng(0).permutation(len(texts))[:MOST_SAMPLED].tolist():
        yield texts[place]
        characters += min(len(texts[place]), LONGEST_COUNTED)
        if characters > SAMPLE_CHARACTERS:
            return


def _opening(lines: Lines, repeated: set[str]) -> list[str]:
    """Return the repeated sentences that stand before something which no other text says."""
    opening = list(takewhile(repeated.__contains__, chain.from_iterable(lines)))
    return opening if len(opening) < sum(map(len, lines)) else []


def _record_uses(
    uses: dict[str, _Uses], lines: Lines, repeated: set[str], greetings: set[str], number: int, copies: int
) -> None:
    """Add how one text uses the `repeated` sentences. The `greetings` are those that many texts open with."""
    sentences = list(chain.from_iterable(lines))
    # The text's own part is what no others repeat, or else its first sentence after any greeting.
    own = set(sentences) - repeated or {next((each for each in sentences if each not in greetings), sentences[0])}
    says_little = _count_words(" ".join(sorted(own))[:HEAD]) < LEAST_OWN_WORDS
    on_own_line = {sentence for line in lines if own.isdisjoint(line) for sentence in line}
    last_own_line = max(place for place, line in enumerate(lines) if not own.isdisjoint(line))
    closing = set(chain.from_iterable(lines[last_own_line + 1 :]))
    is_long_closing = _count_words(" ".join(closing)) >= LONG_CLOSING
    for sentence in repeated.intersection(sentences):
        use = uses[sentence]
        use.messages.append(number)
        use.texts += copies
        use.as_message += copies * (sentence in own)
        use.beside_little += copies * says_little
        use.as_opening += copies * (sentence == sentences[0])
        use.on_own_line += copies * (sentence in on_own_line)
        use.in_long_closing += copies * (is_long_closing and sentence in closing)


def _likeness(groups: Sequence[Sequence[str]], any_texts: Sequence[str]) -> tuple[Floats, Floats]:
    """Return the mean cosine between two texts of each group, and the most that a group of any texts would show."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer  # they take two seconds to load

    places = {text: place for place, text in enumerate(dict.fromkeys(chain(any_texts, *groups)))}
    counts = HashingVectorizer(n_features=2**16, binary=True, alternate_sign=False, norm=None).transform(places)
    rows = sparse.csr_array(TfidfTransformer().fit_transform(counts))
    sample = rows[[places[text] for text in any_texts]]
    usual = (sample @ sample.T).toarray()[np.triu_indices(len(any_texts), 1)]

    sizes = np.array([len(group) for group in groups])
    columns = [places[text] for text in chain(*groups)]
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    members = sparse.csr_array((np.ones(len(columns)), columns, offsets), (len(groups), len(places)))
    pairs = sizes * (sizes - 1) / 2
    sums = ((members @ rows).power(2).sum(axis=1) - members @ rows.power(2).sum(axis=1)) / 2
    return sums / pairs, 1.25 * usual.mean() + 3 * usual.std() / np.sqrt(pairs)


def _lines(text: str) -> Lines:
    """Split a text into its lines, and each line into its sentences. The middle of a long text stays in one piece."""
    start = text.find("\n", HEAD)
    stop = text.rfind("\n", 0, max(0, len(text) - TAIL))
    if 0 < start < stop:
        return [*_lines(text[:start]), [text[start + 1 : stop]], *_lines(text[stop:])]
    for words in _SIGN_OFFS:
        if words in text:
            text = text.replace(f" {words}", f"\n{words}")
    for end, pattern in _SENTENCE_ENDS.items():
        text = pattern.sub(end, text)
    return [line.split("\0") for each in text.splitlines() if (line := each.strip(" \t\0"))]


def _count_words(text: str) -> int:
    """Count roughly, without numbers. In a script without spaces, two characters make a word."""
    unspaced = 0 if text.isascii() else sum(map(len, UNSPACED.findall(text)))
    return unspaced // 2 + sum(any(map(str.isalpha, chunk)) for chunk in text.split())


def _hash(sentence: str) -> int:
    """Return the same number in every process, which Python's own `hash` does not. Saved models hold these."""
    data = sentence.encode(errors="replace")
    return len(data) << 32 | zlib.crc32(data)
