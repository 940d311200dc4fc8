"""The default method: several views of the graph, blended by how well each predicts held-out labels."""
