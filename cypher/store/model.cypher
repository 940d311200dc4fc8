// name: delete_one_piece
MATCH (m:GsslModel {corpus: $corpus})
WHERE NOT m.part IN $kept AND ($part IS NULL OR m.part = $part)
WITH m LIMIT 1
DETACH DELETE m
RETURN count(*);

// name: create_piece
CREATE (:GsslModel {corpus: $corpus, part: $part, place: $place, bytes: $bytes});

// name: piece
MATCH (m:GsslModel {corpus: $corpus, part: $part, place: $place})
RETURN m.bytes;
