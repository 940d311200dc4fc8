"""The HTTP service and its page. docs/service.md is the manual."""

from gssl.service.app import create_app
from gssl.service.serving import run
from gssl.service.settings import Settings

__all__ = ["Settings", "create_app", "run"]
