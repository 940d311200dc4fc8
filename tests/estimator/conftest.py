import numpy as np
import pytest


def generate(classes, size, *, seed=0, length=12, own=0.8, prefix="c"):
    """`size` texts of each class, interleaved. A word is one of its class's 12 with probability `own`."""
    rng = np.random.default_rng(seed)
    truth = [number % classes for number in range(classes * size)]

    def word(label):
        return f"{prefix}{label}w{rng.integers(12)}" if rng.random() < own else f"{prefix}any{rng.integers(40)}"

    return [" ".join(word(label) for _ in range(length)) for label in truth], truth


@pytest.fixture(scope="session")
def topics():
    return generate


@pytest.fixture
def three(topics):
    """Texts, their true labels, and those labels with all but four of each class hidden."""
    texts, numbers = topics(3, 30)
    truth = ["abc"[number] for number in numbers]
    return texts, truth, truth[:12] + [None] * 78
