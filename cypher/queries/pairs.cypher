// The strongest word pairs
// `strength` is Dice's coefficient: 1 for two words that are only ever used as this pair.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  5 AS min_count, // the fewest uses of a pair
  20 AS limit // the most rows
MATCH (a:Feature {corpus: corpus, gssl: true})
WHERE a.word IS NOT NULL AND a.in_weight >= min_count
// Each successor takes at least one use, which bounds the count of a word's best pair without reading its edges.
WITH min_count, limit, a, a.in_weight + 1 - COUNT { (a)-[:followed_by]->() } AS most
WHERE most >= min_count
WITH min_count, limit, collect({node: a, bound: 2.0 * most / (a.in_weight + most), few: a.in_weight - most < 10}) AS words
// The words with few successors are quick to read, and give a strength that the answer must reach.
WITH min_count, limit, words, COLLECT {
  UNWIND [word IN words WHERE word.few | word.node] AS a
  MATCH (a)-[r:followed_by]->(b)
  WHERE r.weight >= min_count AND b.word <> '$End$'
  RETURN 2.0 * r.weight / (a.in_weight + b.in_weight) AS strength ORDER BY strength DESC
}[limit - 1] AS floor
UNWIND [word IN words WHERE word.bound >= coalesce(floor, 0) | word.node] AS a
MATCH (a)-[r:followed_by]->(b)
WHERE r.weight >= min_count
WITH limit, a.word AS first, b.word AS second, r.weight AS count, 2.0 * r.weight / (a.in_weight + b.in_weight) AS strength
WHERE second <> '$End$'
WITH * ORDER BY strength DESC, count DESC, first, second
WITH limit, collect([first, second, count, strength]) AS pairs
UNWIND pairs[..limit] AS pair
RETURN pair[0] AS first, pair[1] AS second, pair[2] AS count, round(pair[3], 4) AS strength
LIMIT 100000
