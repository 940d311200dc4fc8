// name: indexes
SHOW INDEXES YIELD name, state, owningConstraint
WHERE name STARTS WITH 'gssl_'
RETURN name, state, owningConstraint IS NOT NULL AS owned;

// Indexes, not constraints: a constraint would also bind other people's nodes with these labels.
// name: gssl_document
CREATE INDEX gssl_document IF NOT EXISTS FOR (d:Document) ON (d.corpus, d.name);

// name: gssl_feature
CREATE INDEX gssl_feature IF NOT EXISTS FOR (f:Feature) ON (f.corpus, f.word);

// name: gssl_seed
CREATE INDEX gssl_seed IF NOT EXISTS FOR (f:Feature) ON (f.corpus, f.label);

// name: gssl_group
CREATE INDEX gssl_group IF NOT EXISTS FOR (g:Group) ON (g.corpus, g.column, g.value);

// name: gssl_change
CREATE INDEX gssl_change IF NOT EXISTS FOR (c:GsslChange) ON (c.corpus, c.number);

// name: gssl_lock
CREATE CONSTRAINT gssl_lock IF NOT EXISTS FOR (l:GsslLock) REQUIRE l.corpus IS UNIQUE;

// name: drop_lock_index
DROP INDEX gssl_lock IF EXISTS;

// name: await_index
CALL db.awaitIndex($name, 3600);

// name: constraints
SHOW CONSTRAINTS YIELD name, type, labelsOrTypes, properties
RETURN name, type, labelsOrTypes[0], properties;

// name: range_indexes_of_documents
SHOW RANGE INDEXES YIELD name, entityType, labelsOrTypes, properties
WHERE entityType = 'NODE' AND labelsOrTypes = ['Document']
RETURN name, properties;
