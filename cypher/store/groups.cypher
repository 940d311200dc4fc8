// name: memberships
UNWIND range(0, size($nodes) - 1) AS i
MATCH (d) WHERE elementId(d) = $nodes[i]
MATCH (d)-[:in_group]->(g:Group {gssl: true})
RETURN collect([i, toString(g.column), toString(g.value)]);

// name: any
RETURN EXISTS { (g:Group {corpus: $corpus, gssl: true}) WHERE g.column IS NOT NULL AND g.value IS NOT NULL };

// name: leave
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
MATCH (d)-[r:in_group]->(:Group {column: $column, gssl: true})
DELETE r;

// name: columns
MATCH (g:Group {corpus: $corpus, gssl: true})
WHERE g.column IS NOT NULL AND g.value IS NOT NULL
RETURN collect(DISTINCT g.column);

// name: leave_some
MATCH (:Document {gssl: true})-[r:in_group]->(g:Group {corpus: $corpus, column: $column, gssl: true})
WHERE g.value IS NOT NULL
WITH r LIMIT $limit
DELETE r
RETURN count(*);

// name: join
UNWIND $groups AS members
MERGE (g:Group {corpus: $corpus, column: $column, value: members[0], gssl: true})
WITH g, members
UNWIND members[1] AS node
MATCH (d) WHERE elementId(d) = node
CREATE (d)-[:in_group]->(g);

// name: delete_some_empty
MATCH (g:Group {corpus: $corpus, gssl: true})
WHERE g.column IS NOT NULL AND g.value IS NOT NULL AND NOT EXISTS { ()--(g) }
WITH g LIMIT $limit
DETACH DELETE g
RETURN count(*);
