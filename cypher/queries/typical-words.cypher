// Each class's typical words
// The words that the last propagation gave to each class, by their confidence above chance and their count.
// Numbers, single letters and masks such as xxxx are left out.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  10 AS per_class, // words for each class
  3 AS min_count // the fewest uses of a word
MATCH (w:Feature {corpus: corpus, gssl: true})
WHERE w.word IS NOT NULL AND w.predicted_label IS NOT NULL
WITH per_class, min_count, collect(w) AS words, 1.0 / count(DISTINCT w.predicted_label) AS chance
UNWIND [w IN words WHERE w.in_weight >= min_count AND NOT w.word =~ '[0-9].*|[a-z]|xx|([a-z])\\1\\1+'] AS w
WITH per_class, w ORDER BY (w.confidence - chance) * sqrt(abs(w.confidence - chance) * abs(w.in_weight - 1)) DESC, w.word
WITH per_class, w.predicted_label AS label, collect(w) AS words
UNWIND range(1, size(words[..per_class])) AS rank
WITH label, rank, words[rank - 1] AS w
RETURN label, rank, w.word AS word, w.in_weight AS count, round(w.confidence, 4) AS confidence
ORDER BY label, rank
LIMIT 1000
