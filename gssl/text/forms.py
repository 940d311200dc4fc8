"""Which of a corpus's words are forms of one word, for a search.

The graph's words are lemmas, but a dictionary leaves a form alone if it is also a word by itself: "won" is a currency,
and "Olympics" a name. A search therefore also takes the words that share a Snowball stem.
"""

from os.path import commonprefix

import snowballstemmer

from gssl.text.languages import NAMES

LEAST_STEM = 3  # letters; shorter stems would join abbreviations to other words, such as "ups" to "up"

# The English verbs and nouns that have a form which neither its lemma nor its stem leads back from.
_IRREGULAR = [
    {"bend", "bent"},
    {"bind", "bound"},
    {"bite", "bit"},
    {"break", "broke"},
    {"drink", "drunk"},
    {"feel", "felt"},
    {"half", "halve"},
    {"leave", "left"},
    {"person", "people"},
    {"ring", "rung"},
    {"rise", "rose"},
    {"shake", "shook"},
    {"shoot", "shot"},
    {"smell", "smelt"},
    {"spell", "spelt"},
    {"think", "thought"},
    {"wife", "wive"},
    {"win", "won"},
]


class WordForms:
    """The forms of one lemma. All of them start with `prefix` or are among `irregular`, so they are quick to find."""

    def __init__(self, lemma: str, language: str) -> None:
        has_stemmer = NAMES[language] in snowballstemmer.algorithms()
        self._stem = snowballstemmer.stemmer(NAMES[language]).stemWord if has_stemmer else str
        self._own_stem = self._stem(lemma)
        self.irregular = {lemma}.union(*(forms for forms in _IRREGULAR if language == "en" and lemma in forms))
        # A stem's last letter may differ from its word's, as in "happi" for "happy".
        self.prefix = commonprefix([lemma, self._own_stem[:-1]]) if len(self._own_stem) >= LEAST_STEM else ""

    def __contains__(self, word: str) -> bool:
        return word in self.irregular or (bool(self.prefix) and self._stem(word) == self._own_stem)
