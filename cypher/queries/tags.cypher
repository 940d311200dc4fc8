// Tags that come together
// For each pair of tags, the documents that have both, given or predicted. `share` is of those that have the rarer one.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
MATCH (d:Document {corpus: corpus, gssl: true})
WHERE d.name IS NOT NULL AND d.predicted_label IS NOT NULL
WITH [] + coalesce(d.label, d.predicted_label) AS tags
UNWIND tags AS first
UNWIND tags AS second
WITH first, second, count(*) AS documents
WITH first, max(documents) AS size, collect([second, documents]) AS pairs
UNWIND pairs AS pair
WITH first, pair[0] AS second, pair[1] AS documents, size WHERE first <> second
WITH CASE WHEN first < second THEN [first, second] ELSE [second, first] END AS both, documents, min(size) AS rarer
RETURN both[0] AS first, both[1] AS second, documents, round(1.0 * documents / rarer, 4) AS share
ORDER BY documents DESC, first, second
LIMIT 50
