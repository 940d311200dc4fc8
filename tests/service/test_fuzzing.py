import os
import re
import subprocess
import sys

# For a long run, set GSSL_FUZZ to the number of examples for each operation.
EXAMPLES = os.environ.get("GSSL_FUZZ", "4")
PHASES = "examples,fuzzing" + ",coverage" * ("GSSL_FUZZ" in os.environ)

# Most requests name things that exist, so that they get past the 404.
CONFIGURATION = """
[dictionaries]
corpora = { values = ["fuzzed"] }
ids = { values = ["f1", "c2"] }
words = { values = ["ripe", "Apples", "$End$"] }

[parameters]
"query.corpus" = { dictionary = "corpora", probability = 0.85 }
"query.id" = { dictionary = "ids", probability = 0.5 }
"query.word" = { dictionary = "words", probability = 0.5 }

[[operations]]
include-path = "/jobs/drop"
parameters = { "query.corpus" = "doomed" }
"""


def test_schemathesis_finds_no_server_error(api, documents, tmp_path, caplog):
    for corpus in ("fuzzed", "doomed"):
        api.run("/jobs/ingest", {"documents": documents}, corpus=corpus)
    api.run("/jobs/propagate", corpus="fuzzed")
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/openapi.json", "--no-color"]
    command += ["--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"]
    command += ["--phases", PHASES, "--max-examples", EXAMPLES, "--seed", "0", "--request-timeout", "120"]
    command += ["--suppress-health-check", "all", "--generation-database", "none"]
    command += ["--header", f"Authorization: Bearer {api.token}"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(output.stdout, output.stderr)
    assert output.returncode == 0
    assert re.search(r"[1-9]\d+ generated", output.stdout)

    api.until(lambda: not any(job["state"] in ("queued", "running") for job in api.get("/jobs", limit=1000)))
    assert api.get("/corpus", corpus="fuzzed")["state"] == "ready"
    assert [record.exc_text for record in caplog.records if record.name == "gssl.jobs.running"] == []
