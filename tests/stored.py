"""What is stored, read with plain Cypher, and what should be, counted in plain Python."""

import random
from collections import Counter
from itertools import pairwise

from gssl.graph import END, START
from gssl.text import Analyzer, TextSettings


def rows(driver, text, **parameters):
    return driver.execute_query(text, parameters).records


def nodes(driver, corpus, label):
    """Properties by name or word."""
    found = rows(driver, f"MATCH (n:{label} {{corpus: $c, gssl: true}}) RETURN collect(properties(n))", c=corpus)[0][0]
    by_key = {node.get("name", node.get("word")): node for node in found}
    assert len(by_key) == len(found), "a node is stored twice"
    return by_key


def edges(driver, corpus, edited_by_hand=False):
    """(weight, norm_weight) by (word, type, target). It also checks every `probability` of a whole, unedited corpus."""
    text = """MATCH (f:Feature {corpus: $c, gssl: true})-[r]->(t)
              WITH collect([f.word, type(r), coalesce(t.name, t.word), r.weight, r.norm_weight, r.probability]) AS found
              RETURN found, COLLECT { MATCH (c:Corpus {name: $c, gssl: true})
                                      RETURN c.format_version >= 5 AND c.state = 'ready' }"""
    found, is_current = rows(driver, text, c=corpus)[0]
    by_ends = {tuple(row[:3]): tuple(row[3:5]) for row in found}
    assert len(by_ends) == len(found), "an edge is stored twice"
    pairs = [row for row in found if row[1] == "followed_by"]
    uses = Counter()
    for word, _, _, weight, _, _ in pairs:
        uses[word] += weight
    wrong = [row for row in pairs if row[5] != row[3] / uses[row[0]]]
    assert edited_by_hand or is_current != [True] or not wrong, (
        f"these are not the chances of the next word: {wrong[:5]}"
    )
    return by_ends


def memberships(driver, corpus):
    text = """MATCH (g:Group {corpus: $c}) OPTIONAL MATCH (d)-[:in_group]->(g)
              RETURN g.column, g.value, coalesce(d.name, '(empty)')"""
    return sorted(map(tuple, rows(driver, text, c=corpus)))


def everything(driver, corpus, edited_by_hand=False):
    documents, features = nodes(driver, corpus, "Document"), nodes(driver, corpus, "Feature")
    return {
        "documents": documents,
        "features": features,
        "edges": edges(driver, corpus, edited_by_hand),
        "groups": memberships(driver, corpus),
    }


def counts(driver, corpus):
    weights = {
        (label, key): (node["in_weight"], node["out_weight"])
        for label in ("Document", "Feature")
        for key, node in nodes(driver, corpus, label).items()
    }
    return weights, edges(driver, corpus)


def expected_counts(texts, **settings):
    """The value of `counts` for texts by name."""
    analyzer, weights = Analyzer(TextSettings(**settings)), Counter()
    for name, text in texts.items():
        for sentence in analyzer.sentences(text):
            words = [START, *sentence, END]
            weights.update((word, "is_in", name) for word in words)
            weights.update((word, "followed_by", successor) for word, successor in pairwise(words))
    label_of_target = {"is_in": "Document", "followed_by": "Feature"}
    incoming, outgoing = Counter(), Counter()
    for (word, kind, target), weight in weights.items():
        incoming[label_of_target[kind], target] += weight
        outgoing["Feature", word] += weight
    keys = {*outgoing, *(("Document", name) for name in texts)}
    return (
        {key: (incoming[key], outgoing[key]) for key in keys},
        {edge: (weight, weight / incoming[label_of_target[edge[1]], edge[2]]) for edge, weight in weights.items()},
    )


def topical(count, seed=0, first=0, labelled=6, vocabulary=40):
    """Generated rows whose class is their number modulo 3. The first few have their label."""
    chance = random.Random(seed)

    def sentence(topic):
        stems = chance.choices([topic, topic, "common"], k=chance.randint(3, 9))
        return " ".join(f"{stem}{int(vocabulary * chance.random() ** 2)}" for stem in stems) + "."

    return [
        {
            "id": f"d{number}",
            "text": " ".join(sentence(topic_of(number)) for _ in range(3)),
            "label": topic_of(number) if number < labelled else None,
        }
        for number in range(first, first + count)
    ]


def topic_of(number):
    return ["red", "green", "blue"][number % 3]


def texts_of(documents):
    return {row["id"]: row["text"] for row in documents}


def tagged(count, seed=0, first=0):
    """Pairs of a text and its tags, which are any of red, green and blue. Each tag has words of its own."""
    chance, found = random.Random(seed), []
    for number in range(first, first + count):
        tags = [tag for bit, tag in enumerate(["blue", "green", "red"]) if number >> bit & 1]
        words = [f"{tag}{chance.randrange(4)}" for tag in tags * 4] + [
            f"common{chance.randrange(12)}" for _ in range(5)
        ]
        found.append((" ".join(chance.sample(words, len(words))), tags))
    return found
