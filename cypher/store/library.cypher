// name: has_document
RETURN EXISTS { MATCH (:Document {corpus: $corpus, name: $name, gssl: true}) };
