// The user's own nodes. Names come as parameters, but for a label that is one plain word, which takes the place of LABEL.
// name: by_plain_label
MATCH (n:`LABEL`) WHERE n.gssl IS NULL
RETURN elementId(n);

// name: by_any_label
MATCH (n) WHERE $label IN labels(n) AND n.gssl IS NULL
RETURN elementId(n);

// name: labels
CALL db.labels() YIELD label
RETURN collect(label);

// name: types
CALL db.relationshipTypes() YIELD relationshipType
RETURN collect(relationshipType);

// name: keys
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
UNWIND keys(n) AS key
RETURN collect(DISTINCT key);

// name: values
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
RETURN collect([node] + [key IN $keys | n[key]]);

// name: relationships
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
MATCH (n)-[r]-(other)
WHERE type(r) = $type AND other.gssl IS NULL
RETURN collect([elementId(startNode(r)), elementId(endNode(r))]);

// name: written
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node, d.written]);

// name: forget_some_written
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND d.written IS NOT NULL
WITH d LIMIT $limit
REMOVE d.written
RETURN count(*);

// A row has the node, its document, the value that was seen, the new properties, and their note for the document.
// The property that comes and goes locks the node, so that a value which someone has set meanwhile stays.
// name: write
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0] AND $label IN labels(n) AND n.gssl IS NULL
MATCH (d) WHERE elementId(d) = row[1]
SET n.gssl = true
REMOVE n.gssl
WITH n, d, row WHERE coalesce(n[$key] = row[2], n[$key] IS NULL)
SET n += row[3], d.written = row[4];
