// The strongest word pairs
// `strength` is Dice's coefficient: 1 for two words that are only ever used as this pair.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN min(c.name) }[0] AS corpus // the first by name, or one in quotes
WITH corpus,
  5 AS min_count // the fewest uses of a pair
MATCH (a:Feature {corpus: corpus, gssl: true})
WHERE a.word IS NOT NULL AND a.in_weight >= min_count
MATCH (a)-[r:followed_by]->(b)
WHERE r.weight >= min_count
WITH a, b, r, 2.0 * r.weight / (a.in_weight + b.in_weight) AS strength
WHERE b.word <> '$End$'
RETURN a.word AS first, b.word AS second, r.weight AS count, round(strength, 4) AS strength
ORDER BY strength DESC, count DESC, first, second
LIMIT 20
