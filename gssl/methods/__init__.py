"""From a corpus's features and a few labels to scores. docs/architecture.md says how to add a method."""

# Where each method's class is. By name, so that listing the methods does not load scikit-learn.
METHODS = {
    "default": "gssl.methods.default.method:Default",
    "thesis": "gssl.methods.thesis.method:Thesis",
    "propagation": "gssl.methods.classic:Propagation",
    "spreading": "gssl.methods.classic:Spreading",
    "poisson": "gssl.methods.classic:Poisson",
}
