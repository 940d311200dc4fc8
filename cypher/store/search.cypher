// A search is several of these parts in a row: where its documents come from, their labels, and what it returns.

// name: all
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl;

// name: some
UNWIND $ids AS name
MATCH (d:Document {corpus: $corpus, name: name})
WHERE d.gssl;

// Each of $words lists the stored words that one typed word may be. $words[0] is the rarest.
// name: with_words
CALL () {
  MATCH (f:Feature {corpus: $corpus}) WHERE f.word IN $words[0] AND f.gssl
  MATCH (f)-[:is_in]->(d:Document)
  WHERE all(forms IN $words[1..] WHERE EXISTS { (d)<-[:is_in]-(other) WHERE other.word IN forms })
    AND all(piece IN $pieces WHERE toLower(toStringOrNull(d.text)) CONTAINS toLower(piece))
  RETURN d
  UNION
  MATCH (d:Document {corpus: $corpus, name: $text}) WHERE d.gssl
  RETURN d
}
WITH d WHERE d.name > $after;

// name: with_pieces
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl
  AND (d.name = $text OR all(piece IN $pieces WHERE toLower(toStringOrNull(d.text)) CONTAINS toLower(piece)));

// A label typed in Browser may be a number, or blank. Tags are a list, which as a prediction may be empty.
// name: labelled
WITH d, CASE WHEN d.label IS :: LIST<ANY> THEN d.label ELSE nullIf(trim(toStringOrNull(d.label)), '') END AS given,
  nullIf(d.predicted_label, []) AS predicted
WITH d, coalesce(given, d.predicted_label) AS label,
  CASE WHEN given IS NOT NULL THEN 1.0 WHEN predicted IS NOT NULL THEN d.confidence END AS confidence,
  CASE WHEN given IS NOT NULL THEN 'given' WHEN predicted IS NULL THEN 'none' WHEN d.as_asked THEN 'asked' ELSE 'predicted' END AS source;

// name: filtered
WHERE ($label IS NULL OR any(name IN [$label] + $subthemes WHERE name IN [] + label)
    OR ($label = $none AND label = [] AND source = 'given'))
  AND ($source IS NULL OR source = $source)
  AND ($min_confidence IS NULL OR confidence >= $min_confidence)
  AND ($max_confidence IS NULL OR confidence <= $max_confidence)
  AND all(cell IN $cells WHERE toLower(d.cells[cell[0]]) = toLower(cell[1])
    OR (cell[1] ENDS WITH '*' AND toLower(d.cells[cell[0]]) STARTS WITH toLower(left(cell[1], size(cell[1]) - 1))));

// Dates count by their months.
// name: commonest_cells
WITH d.cells[$place] AS cell WHERE cell <> '' AND size(cell) <= 200
WITH CASE WHEN cell =~ '[0-9]{4}-[0-9]{2}-[0-9]{2}.*' THEN left(cell, 7) + '*' ELSE cell END AS value
RETURN value, count(*) AS documents ORDER BY documents DESC, value LIMIT $limit;

// name: count
RETURN count(*);

// Follows the index, so a page costs only its own length.
// name: by_name
WITH d, label, confidence, source, 0 AS key
ORDER BY d.corpus, d.name LIMIT $limit;

// name: by_key
WITH d, label, confidence, source,
  CASE $order WHEN 'input' THEN coalesce(d.id % 4294967296, -1) WHEN 'least-sure' THEN coalesce(confidence, 0)
    ELSE -coalesce(confidence, 0) END AS key
WHERE $last_key IS NULL OR key > $last_key OR (key = $last_key AND d.name > $last_name)
WITH d, label, confidence, source, key
ORDER BY key, d.name LIMIT $limit;

// name: rows
RETURN collect([d.name, label, confidence, source, left(coalesce(toStringOrNull(d.text), ''), $length), key]);

// name: tally
RETURN label, source, toInteger(10 * confidence) AS tenth, count(*), sum(confidence);

// The words that some document holds, among $words and those with one of the $prefixes, each with its uses.
// name: used_words
CALL () {
  UNWIND $words AS word
  MATCH (f:Feature {corpus: $corpus, word: word})
  RETURN f
  UNION
  UNWIND $prefixes AS prefix
  MATCH (f:Feature {corpus: $corpus}) WHERE f.word STARTS WITH prefix
  RETURN f
}
WITH f WHERE f.gssl AND f.in_weight > 0
RETURN collect([f.word, f.in_weight]);

// name: word
MATCH (f:Feature {corpus: $corpus, word: $word})
WHERE f.gssl
RETURN f.label, f.predicted_label, f.confidence, f.in_weight, COUNT { (f)-[:is_in]->() };
