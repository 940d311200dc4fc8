"""From the stored graph to a model, and from that to stored predictions and reports."""
