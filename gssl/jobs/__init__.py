"""Changes to stored corpora as jobs: queued, followed, cancelled and rerun. It knows nothing of HTTP."""
