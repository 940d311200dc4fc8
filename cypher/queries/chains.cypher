// The likeliest chains of words
// Three steps from a word, within a sentence. `probability` is the product of the steps' forward chances.
// The search goes on from the 20 likeliest chains after each step.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  '$Start$' AS word // the first word; $Start$ stands before each sentence
MATCH (a:Feature {corpus: corpus, gssl: true, word: word})-[r:followed_by]->(b)
WHERE b.word <> '$End$'
WITH a, b, r.probability AS p
ORDER BY p DESC, b.word LIMIT 20
MATCH (b)-[r:followed_by]->(c)
WHERE c.word <> '$End$'
WITH a, b, c, p * r.probability AS p
ORDER BY p DESC, b.word, c.word LIMIT 20
// Chains often meet in one frequent word, whose edges are then read only once.
WITH c, collect({words: a.word + ' ' + b.word + ' ' + c.word, p: p}) AS beginnings
CALL (c) {
  MATCH (c)-[r:followed_by]->(d)
  RETURN d, r.probability AS step ORDER BY step DESC, d.id LIMIT 20
}
UNWIND beginnings AS beginning
RETURN beginning.words + ' ' + d.word AS chain, round(beginning.p * step, 8) AS probability
ORDER BY probability DESC, chain
LIMIT 20
