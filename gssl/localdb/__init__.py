"""The Neo4j that gssl fetches and runs when the user names no other."""

from gssl.localdb.database import LocalDatabase, Server

__all__ = ["LocalDatabase", "Server"]
