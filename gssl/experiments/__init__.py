"""The experiments of both papers, on their corpora or any other."""
