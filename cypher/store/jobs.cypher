// name: create
CREATE (j:GsslJob)
SET j = $properties;

// name: save
MATCH (j:GsslJob {id: $id})
SET j.state = $state, j.progress = $progress
RETURN j.cancelling;

// name: newest
MATCH (j:GsslJob)
WHERE ($corpus IS NULL OR j.corpus = $corpus) AND ($ids IS NULL OR j.id IN $ids)
RETURN properties(j) ORDER BY j.created DESC SKIP $skip LIMIT $limit;

// name: park
MATCH (j:GsslJob {id: $id})
SET j.parked = $stamp;

// name: parked
MATCH (j:GsslJob)
WHERE j.parked IS NOT NULL
RETURN j.id ORDER BY j.created;

// The first SET locks it, so that only one of two starting services gets it.
// name: unpark
MATCH (j:GsslJob {id: $id})
SET j.id = j.id
WITH j, j.parked AS stamp
REMOVE j.parked
RETURN stamp;

// name: cancel
MATCH (j:GsslJob {id: $id})
SET j.cancelling = true;

// name: delete
MATCH (j:GsslJob {id: $id})
DETACH DELETE j;

// name: add_piece
MATCH (j:GsslJob {id: $id})
CREATE (j)-[:has_piece]->(:GsslUpload {place: $place, bytes: $bytes});

// name: mark_upload
MATCH (j:GsslJob {id: $id})
SET j.has_upload = $has_upload;

// name: piece
MATCH (:GsslJob {id: $id})-[:has_piece]->(piece:GsslUpload {place: $place})
RETURN piece.bytes;

// The first SET locks the old job, so that only one of two reruns gets the upload.
// name: hand_over_upload
MATCH (old:GsslJob {id: $old}), (new:GsslJob {id: $new})
SET old.id = old.id
WITH old, new WHERE old.has_upload
SET old.has_upload = false, new.has_upload = true
WITH old, new
CALL (old, new) {
  MATCH (old)-[r:has_piece]->(piece)
  CREATE (new)-[:has_piece]->(piece)
  DELETE r
}
RETURN true;

// name: delete_one_piece
MATCH (:GsslJob {id: $id})-[:has_piece]->(piece:GsslUpload)
WITH piece LIMIT 1
DETACH DELETE piece
RETURN true;
