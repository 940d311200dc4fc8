// Times are the server's, so that no two clocks are compared.
// name: read
UNWIND $keys AS key
MATCH (l:GsslLock {corpus: key})
RETURN key, l.token, l.who, l.process, l.since, timestamp() - l.renewed;

// The first SET locks it, so that only one of those who found it free or lapsed gets it.
// name: take
MERGE (l:GsslLock {corpus: $key})
SET l.corpus = l.corpus
WITH l WHERE l.token IS NULL OR l.token IN [$former, $token]
SET l.token = $token, l.who = $who, l.process = $process, l.since = timestamp(), l.renewed = timestamp()
RETURN true;

// name: renew
MATCH (l:GsslLock {corpus: $key})
SET l.corpus = l.corpus
WITH l WHERE l.token = $token
SET l.renewed = timestamp()
RETURN true;

// name: release
MATCH (l:GsslLock {corpus: $key})
SET l.corpus = l.corpus
WITH l WHERE $token IS NULL OR l.token = $token
DETACH DELETE l;

// name: transactions
SHOW TRANSACTIONS YIELD transactionId, metaData
WHERE metaData.gssl_claim = $token
RETURN transactionId;

// name: terminate
TERMINATE TRANSACTIONS $ids;
