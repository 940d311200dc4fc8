// Every change of labels first locks the corpus's ledger, so that they take turns without the writers' lock.
// name: lock
MATCH (l:GsslLedger {corpus: $corpus})
SET l.version = l.version + 1
RETURN properties(l);

// name: ledger
MATCH (l:GsslLedger {corpus: $corpus})
RETURN properties(l);

// name: set_ledger
MERGE (l:GsslLedger {corpus: $corpus})
SET l = $ledger, l.corpus = $corpus;

// name: record
CREATE (c:GsslChange {corpus: $corpus})
SET c += $piece;

// A client that heard no answer sends a change again, soon after.
// name: repeated
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number > $after AND c.key = $key AND c.place = $place
RETURN c.number, c.labels;

// name: number_of
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.key = $key
RETURN min(c.number);

// Change 0 may hold nothing but the labels that files gave before the history began. It is not listed then.
// name: newest
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= $first AND c.number <= $last AND (c.number > 0 OR c.labels > 0)
  AND ($numbers IS NULL OR c.number IN $numbers OR c.classes_before IS NOT NULL)
  AND NOT ($standing AND (c.undone_at IS NOT NULL OR c.action = 'earlier'))
WITH c ORDER BY c.place
WITH c.number AS number, sum(c.labels) AS labels, collect(c.kind) AS kinds, count(*) AS pieces, collect(c)[0] AS first
ORDER BY number DESC LIMIT $limit
RETURN number, labels, kinds, pieces, first {.number, .time, .made_at, .undone_at, .origin, .who, .file, .action, .old, .new,
  .classes_before, keys: CASE labels WHEN 1 THEN first.keys END, entries: CASE labels WHEN 1 THEN first.entries END};

// name: with_keys
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.kind = $kind
WITH c, c.keys AS keys WHERE $keys IS NULL OR any(key IN keys WHERE key IN $keys)
RETURN c {.number, .made_at, .undone_at, .entries, keys: keys} ORDER BY c.made_at, c.place;

// name: pieces
MATCH (c:GsslChange {corpus: $corpus, number: $number})
RETURN c.place, CASE c.kind WHEN 'features' THEN c.keys ELSE [] END, c.class_ids ORDER BY c.place;

// name: piece
MATCH (c:GsslChange {corpus: $corpus, number: $number, place: $place})
RETURN c.kind, c.keys;

// name: mark_undone
MATCH (c:GsslChange {corpus: $corpus, number: $number})
WHERE c.undone_at IS NULL
SET c.undone = $time, c.undone_at = $version
RETURN count(*);

// name: refers_to
RETURN EXISTS { MATCH (c:GsslChange {corpus: $corpus}) WHERE c.number >= 0 AND c.undone_at IS NULL AND $id IN c.class_ids };

// The number of the last change is given again.
// name: delete_change
MATCH (l:GsslLedger {corpus: $corpus})
SET l.changes = CASE l.changes WHEN $number THEN $number - 1 ELSE l.changes END
WITH l
MATCH (c:GsslChange {corpus: $corpus, number: $number})
DETACH DELETE c;

// name: delete_some
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0
WITH c LIMIT 20
DETACH DELETE c
RETURN count(*);
