"""The only code that talks to Neo4j: ingest, export, write back."""

from gssl.store.connection import Connection

__all__ = ["Connection"]
