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
SET l += $ledger;

// name: record
CREATE (c:GsslChange {corpus: $corpus})
SET c += $piece;

// A client that heard no answer sends a change again, soon after.
// name: repeated
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number > $after AND c.key = $key AND c.place = $place
RETURN c.number, size(c.keys);

// name: number_of
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.key = $key
RETURN min(c.number);

// name: newest
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= $first AND c.number <= $last
  AND ($name IS NULL OR (c.kind = 'documents' AND $name IN c.keys))
  AND NOT ($standing AND (c.undone IS NOT NULL OR c.action = 'earlier'))
WITH c, CASE WHEN $name IS NULL THEN 0 ELSE [i IN range(0, size(c.keys) - 1) WHERE c.keys[i] = $name][0] END AS i
ORDER BY c.place
WITH c.number AS number, sum(size(c.keys)) AS labels, collect(c.kind) AS kinds, count(*) = count(c.undone) AS undone,
  collect(c {.time, .origin, .who, .file, .action, .old, .new,
    key: c.keys[i], before: c.before[i], after: c.after[i]})[0] AS entry
ORDER BY number DESC LIMIT $limit
RETURN number, labels, kinds, undone, entry;

// name: last_standing_piece
MATCH (c:GsslChange {corpus: $corpus, number: $number})
WHERE c.undone IS NULL
WITH c ORDER BY c.place DESC LIMIT 1
RETURN elementId(c), properties(c);

// name: mark_undone
MATCH (c) WHERE elementId(c) = $node
SET c.undone = $time;

// name: changed_later
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number > $number AND c.kind = $kind AND c.undone IS NULL
UNWIND c.keys AS key
WITH DISTINCT key WHERE key IN $keys
RETURN collect(key);

// name: replaced_labels
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.kind = 'documents' AND c.undone IS NULL
UNWIND range(0, size(c.keys) - 1) AS i
WITH c, i WHERE c.before[i] <> ''
RETURN collect([c.ids[i], c.before[i]]);

// name: words_before
MATCH (c:GsslChange {corpus: $corpus, number: $number})
WHERE c.kind = 'features'
UNWIND range(0, size(c.keys) - 1) AS i
RETURN collect([c.keys[i], nullIf(c.before[i], '')]);

// name: delete_some
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0
WITH c LIMIT 20
DETACH DELETE c
RETURN count(*);
