// Your own nodes with their documents
// For a corpus that was read with --nodes. A document's `name` is the node's id as a string. Its `id` is only a number
// that gssl counts with, so a join on `id` finds some other document.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  null AS document // a node's id; without one, any nodes
MATCH (c:Corpus {name: corpus, gssl: true}) WHERE c.node_label <> ''
MATCH (node) WHERE c.node_label IN labels(node) AND node.gssl IS NULL
WITH corpus, document, node, CASE c.node_key WHEN 'elementId()' THEN elementId(node) ELSE node[c.node_key] END AS id
// gssl reads the number 7.0 as the id '7'.
WITH corpus, document, node,
  trim(toStringOrNull(CASE WHEN id IS :: FLOAT AND id = toInteger(id) THEN toInteger(id) ELSE id END)) AS name
WHERE name = coalesce(document, name)
MATCH (d:Document {corpus: corpus, gssl: true, name: name})
RETURN d.name AS document, elementId(node) AS node, coalesce(d.label, d.predicted_label) AS label,
  d.confidence AS confidence, left(d.text, 100) AS text
LIMIT 10
