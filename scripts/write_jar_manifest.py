"""Write gssl/localdb/jars.tsv: every jar of the local Neo4j, with its size and SHA-256.

Run it after changing a version below. It needs Maven, so that users don't.
"""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOTS = ["org.neo4j:neo4j:5.26.30", "org.neo4j.client:neo4j-browser:5.24.0"]
MANIFEST = Path(__file__).parent.parent / "gssl" / "localdb" / "jars.tsv"
COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def pom(roots: list[str]) -> str:
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
    return (
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>gssl</groupId><artifactId>jars</artifactId><version>0</version>"
        f"<dependencies>{''.join(dependency.format(*root.split(':')) for root in roots)}</dependencies></project>"
    )


def resolve(roots: list[str], folder: Path) -> Path:
    """A new folder in `folder`, with these artifacts' jars and all that they need."""
    maven, jars = shutil.which("mvn"), folder / "jars"
    if maven is None:
        raise SystemExit("This script needs Maven: mvn is not on the PATH.")
    (folder / "pom.xml").write_text(pom(roots), encoding="utf-8")
    options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true", f"-DoutputDirectory={jars}"]
    subprocess.run([maven, "--batch-mode", "--quiet", "--strict-checksums", COPY, *options], cwd=folder, check=True)
    return jars


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        jars = resolve(ROOTS, Path(folder))
        rows = sorted(
            f"{jar.relative_to(jars).as_posix()}\t{jar.stat().st_size}\t{hashlib.sha256(jar.read_bytes()).hexdigest()}\n"
            for jar in jars.rglob("*.jar")
        )
    MANIFEST.write_text("".join(rows), encoding="utf-8", newline="\n")
    print(f"{len(rows)} jars in {MANIFEST}")


if __name__ == "__main__":
    main()
