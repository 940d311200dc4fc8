"""What is learned from a corpus: it decides labels, predicts, explains, suggests and audits."""
