"""The figures that the papers print, in per cent, to show beside ours. Nothing is computed from them."""

from dataclasses import dataclass, field

from gssl.experiments.task import Task


@dataclass(frozen=True)
class Published:
    """The figures that a paper prints for one corpus."""

    # By method: macro-F1 under none, cos, rbf, rbf+cos, rbf+laplace and rbf+cos+laplace.
    tables: dict[str, tuple[float | None, ...]] = field(default_factory=dict)
    # By method and labels a class: the points of the curves that the thesis's text gives.
    curves: dict[str, dict[int, float]] = field(default_factory=dict)
    anova: str = ""
    talk: dict[str, tuple[float, float]] = field(default_factory=dict)  # macro-F1 and accuracy
    cloud_classes: tuple[str, ...] = ()


FOUR_CLASSES = Published(
    tables={
        "Baseline": (None, 10.08, 75.10, 70.37, 76.44, 73.40),
        "Tf": (9.87, 9.91, 10.19, 47.78, 9.91, 26.97),
        "Tf-Idf": (9.95, 10.08, 74.32, 73.25, 74.75, 74.75),
        "Transitions": (9.95, 10.08, 77.76, 75.72, 77.96, 75.05),
        "Trigrams": (None, None, 77.89, 74.90, 77.96, 71.72),
        "Context": (None, None, 78.14, 72.01, 78.13, 71.89),
        "Average": (None, None, 78.11, 72.26, 78.10, 70.62),
        "Sentence count": (None, None, 60.30, 75.56, 63.22, 75.53),
    },
    curves={
        "Context": {1: 35.11, 100: 78.13, 350: 83.5},
        "Baseline": {1: 18.86, 100: 76.44, 350: 83.5},
        "SVM": {1: 34.49, 350: 76.5},
    },
    anova="F(2, 20) = 69.1, p = 1e-09",
)
TWENTY_CLASSES = Published(
    tables={
        "Baseline": (None, 0.52, 52.88, 46.67, 59.69, 48.05),
        "Tf": (0.50, 0.52, 0.52, 9.55, 0.68, 7.01),
        "Tf-Idf": (0.52, 0.52, 60.82, 54.91, 61.00, 57.37),
        "Transitions": (0.49, 0.52, 61.97, 55.48, 62.01, 56.76),
        "Trigrams": (None, None, 62.00, 55.36, 62.04, 56.05),
        "Context": (None, None, 62.07, 52.70, 62.09, 55.30),
        "Average": (None, None, 62.03, 52.88, 62.05, 55.05),
        "Sentence count": (None, None, 46.73, 54.27, 52.08, 56.53),
    },
    curves={
        "Context": {1: 16.38, 100: 62.09, 350: 68},
        "Baseline": {1: 7.24, 100: 59.69, 350: 68},
        "SVM": {1: 16.38},
    },
    anova="F(2, 20) = 41.9, p = 7.1e-08",
    cloud_classes=("talk.politics.guns", "soc.religion.christian", "sci.space", "sci.crypt"),
)
R8 = Published(
    talk={
        "TF": (91.27, 96.34),
        "TW, degree": (89.91, 96.11),
        "TW, in-degree": (80.37, 94.38),
        "TW, out-degree": (85.85, 95.46),
        "TW, closeness": (91.25, 96.25),
        "TF-IDF": (89.62, 96.16),
        "TW-IDF, degree": (91.75, 96.61),
        "TW-IDF, in-degree": (89.85, 96.29),
        "TW-IDF, out-degree": (88.54, 96.25),
        "TW-IDF, closeness": (88.46, 95.47),
    }
)
WEBKB = Published(
    talk={
        "TF": (87.41, 88.53),
        "TW, degree": (89.62, 90.32),
        "TW, in-degree": (82.86, 85.45),
        "TW, out-degree": (83.65, 86.03),
        "TW, closeness": (89.60, 90.04),
        "TF-IDF": (83.31, 85.38),
        "TW-IDF, degree": (88.00, 88.82),
        "TW-IDF, in-degree": (78.90, 83.81),
        "TW-IDF, out-degree": (80.49, 84.74),
        "TW-IDF, closeness": (85.05, 86.74),
    }
)
# The papers' corpora, known by their numbers of texts and classes and by their first class.
_CORPORA = {
    (2389, 4, "rec.autos"): FOUR_CLASSES,
    (11314, 20, "alt.atheism"): TWENTY_CLASSES,
    (7674, 8, "acq"): R8,
    (4199, 4, "course"): WEBKB,
}


def published(task: Task) -> Published:
    """Return the papers' figures for the corpus of `task`. They are empty for one that neither paper used."""
    return _CORPORA.get((len(task.texts), len(task.classes), task.classes[0]), Published())
