// Until a graph has its new format, the new pieces of its history stand beside the old ones. Only the new have `made_at`.
// name: old_pieces
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.made_at IS NULL
RETURN properties(c) ORDER BY c.number, c.place;

// name: delete_some_pieces
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND (c.made_at IS NULL) = $old
WITH c LIMIT 20
DETACH DELETE c
RETURN count(*);

// name: file_labels
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl AND d.file_label IS NOT NULL
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d.id % 4294967296, d.file_label]);

// name: remove_some_file_labels
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND d.file_label IS NOT NULL
WITH d LIMIT $limit
REMOVE d.file_label
RETURN count(*);

// name: delete_some_guesses
MATCH (m:GsslModel {corpus: $corpus})
WHERE m.part STARTS WITH 'guesses '
WITH m LIMIT 5
DETACH DELETE m
RETURN count(*);
