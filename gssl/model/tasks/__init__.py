"""All that differs between single labels and tags once a method has given its probabilities."""

from gssl.model.tasks.single import SingleLabels
from gssl.model.tasks.tags import Tags

Task = SingleLabels | Tags

__all__ = ["SingleLabels", "Tags", "Task"]
