"""The HTTP API, a module for each subject."""

from gssl.service.routes import corpora, documents, jobs, labels, review, trust, words

ROUTERS = [module.router for module in (corpora, jobs, documents, labels, review, trust, words)]
