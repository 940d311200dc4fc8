"""The thesis's settings. The defaults are the ones it found best."""

from dataclasses import dataclass

from gssl.errors import InputError
from gssl.limits import check_choice, check_count, check_number

DF_WEIGHTS = ("tf", "tf-idf", "tf+tf-idf")
FF_WEIGHTS = ("transitions", "trigrams", "context", "average", "cooccurrence", "none")
NORMALISATIONS = ("incoming", "outgoing")
MODULATIONS = ("cos", "rbf", "laplace")
ALGORITHMS = ("propagation", "spreading")


@dataclass(frozen=True, kw_only=True)
class ThesisOptions:
    """The options of the thesis's method: how W is built, how it becomes a kernel, and how labels move over that.
    docs/papers.md describes each.

    A value that cannot be used is refused.
    """

    df: str = "tf+tf-idf"
    ff: str = "context"
    normalise: str = "incoming"
    sentence_count: bool = False
    dd_weight: float = 1.0
    df_weight: float = 1.0
    ff_weight: float = 1.0
    modulation: str = "rbf+laplace"  # "none", or any of MODULATIONS joined by "+"; they apply in that order
    algorithm: str | None = None  # spreading with laplace, else propagation
    gamma: float | str = 5.0  # or "auto"
    alpha: float = 0.2
    rounds: int = 20
    memory: float = 2.0  # GB for the exact kernel

    def __post_init__(self) -> None:
        check_choice("df", self.df, DF_WEIGHTS)
        check_choice("ff", self.ff, FF_WEIGHTS)
        check_choice("normalise", self.normalise, NORMALISATIONS)
        if self.steps != {"none"} and not self.steps <= set(MODULATIONS):
            raise InputError(
                f"There is no modulation {self.modulation!r}. Give 'none', or any of {', '.join(MODULATIONS)} "
                "joined by '+', such as 'rbf+laplace'."
            )
        if self.algorithm is not None:
            check_choice("algorithm", self.algorithm, ALGORITHMS)
        if self.gamma != "auto":
            check_number("gamma, unless it is 'auto',", self.gamma, 0.001, 1000)
        check_number("dd_weight", self.dd_weight, 0, 100)
        check_number("df_weight", self.df_weight, 0.01, 100)
        check_number("ff_weight", self.ff_weight, 0, 100)
        check_number("alpha", self.alpha, 0.001, 0.999)
        check_count("rounds", self.rounds, 1)
        check_number("memory", self.memory, 0)

    @property
    def steps(self) -> frozenset[str]:
        """The set of modulations that `modulation` names, such as {"rbf", "laplace"}."""
        return frozenset(step.strip() for step in str(self.modulation).lower().replace("cosine", "cos").split("+"))

    @property
    def spreads(self) -> bool:
        """Whether labels move by label spreading, and not by label propagation."""
        return self.algorithm == "spreading" if self.algorithm else "laplace" in self.steps
