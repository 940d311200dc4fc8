// A teacher's answers. `asked_in` is the number of the history's change that asked, and `asked_by` names the teacher.
// A reply that named no class leaves only those two.

// name: open_run
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0 AND c.action = 'ask' AND c.new = $teacher AND c.undone_at IS NULL
WITH c ORDER BY c.number DESC LIMIT 1
WITH c WHERE c.is_open
RETURN c.number, c.replies;

// name: close_run
MATCH (c:GsslChange {corpus: $corpus, number: $number})
REMOVE c.is_open;

// A second reply for a document in one run takes the place of the first, also in the run's counts.
// name: set
MATCH (c:GsslChange {corpus: $corpus, number: $number})
WHERE c.undone_at IS NULL
OPTIONAL MATCH (d:Document {corpus: $corpus, name: $name})
WHERE d.gssl AND d.text = $text
WITH c, d,
  CASE WHEN d.asked_in = c.number THEN 0 ELSE 1 END AS more_replies,
  CASE WHEN $label IS NULL THEN 0 ELSE 1 END AS new_labels,
  CASE WHEN d.asked_in = c.number AND d.asked_ids IS NOT NULL THEN 1 ELSE 0 END AS old_labels
SET c.replies = c.replies + more_replies, c.labels = c.labels + new_labels - old_labels,
  c.class_ids = c.class_ids + [id IN coalesce($ids, []) WHERE NOT id IN c.class_ids]
SET d.asked_label = $label, d.asked_ids = $ids, d.asked_by = c.new, d.asked_in = c.number
RETURN count(c);

// name: page
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.asked_in IS NOT NULL AND d.gssl
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d.asked_label, d.asked_ids, d.asked_by, d.asked_in]);

// name: set_names
UNWIND $rows AS row
MATCH (d:Document {corpus: $corpus, name: row[0]})
WHERE d.gssl
SET d.asked_label = row[1], d.as_asked = CASE WHEN row[1] IS NOT NULL THEN d.as_asked END;

// name: forget_some
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.asked_in = $number AND d.gssl
WITH d, d.asked_ids IS NOT NULL AS was_answered LIMIT $limit
REMOVE d.asked_label, d.asked_ids, d.asked_by, d.asked_in, d.as_asked
RETURN count(*), count(CASE WHEN was_answered THEN 1 END);
