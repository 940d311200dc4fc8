// A document's number is the lower 32 bits of its id.
// Pages follow the index, and come as one record of columns: the driver pays for every record and every list.
// name: page
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect(d.name), collect(elementId(d)), collect(coalesce(d.id % 4294967296, 0)), collect(coalesce(d.in_weight, 0)),
  collect(coalesce(d.out_weight, 0)), collect(coalesce(d.label, ''));

// name: find
UNWIND $keys AS name
MATCH (d:Document {corpus: $corpus, name: name})
WHERE d.gssl
RETURN collect(d.name), collect(elementId(d)), collect(coalesce(d.id % 4294967296, 0)), collect(coalesce(d.in_weight, 0)),
  collect(coalesce(d.out_weight, 0)), collect(coalesce(d.label, ''));

// name: counted_digests
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node, d.digest]);

// name: copies
UNWIND $keys AS first
MATCH (d:Document {corpus: $corpus})
WHERE d.name STARTS WITH first + '-' AND d.gssl
RETURN collect(d.name);

// name: digests
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d.digest, d.label]);

// name: texts
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node, toStringOrNull(d.text), d.digest]);

// name: create
UNWIND range(0, size($names) - 1) AS i
CREATE (d:Document {
  id: $base + $first + i, corpus: $corpus, gssl: true, name: $names[i], text: $texts[i], digest: $digests[i],
  in_weight: $in_weights[i], out_weight: 0
})
RETURN collect([i, elementId(d)]);

// name: set_texts
UNWIND range(0, size($nodes) - 1) AS i
MATCH (d) WHERE elementId(d) = $nodes[i]
SET d.text = $texts[i], d.digest = $digests[i], d.in_weight = $in_weights[i]
REMOVE d.predicted_label, d.confidence, d.best_guess, d.guess_confidence, d.tag_confidences, d.confirmed,
  d.asked_label, d.asked_ids, d.asked_by, d.asked_in, d.as_asked;

// name: cells
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node, d.cell_types, d.cells]);

// name: set_cells
UNWIND $rows AS row
MATCH (d) WHERE elementId(d) = row[0]
SET d.cell_types = row[1], d.cells = row[2];

// name: results
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node, d.label, d.predicted_label, d.confidence, d.best_guess, d.guess_confidence, d.as_asked]);
