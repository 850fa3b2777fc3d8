"""What a benchmark runs, and how. The help text reads this module, so it imports nothing heavy."""

from collections.abc import Collection
from difflib import get_close_matches

from msgspec import Struct

from defectguard.errors import DefectGuardError

METHODS = (
    *("coral", "ccpdp", "dsl", "dsl1", "dsl2", "tca", "tca+", "jda", "bda", "ctkcca", "dmda-jfr", "cksdl"),
    *("manualdown", "manualup", "spectral", "none"),
)
BY_SIZE = ("manualdown", "manualup")
WITHOUT_SOURCE = (*BY_SIZE, "spectral")
CLASSIFIERS = ("discriminant", "logistic", "forest", "blend", "neighbour", "own")
SOURCES = ("each", "all")
KERNELS = ("wide", "narrow")
MOST_REPEATS = 1000
LARGEST_SEED = 2**31


class Protocol(Struct, frozen=True):
    """Where `classifier` and `log` are None, ccpdp runs as published and the others as coral does."""

    methods: tuple[str, ...] = ()  # all by default; the first is compared with each of the others
    datasets: tuple[str, ...] = ()  # all by default
    classifier: str | None = None
    log: bool | None = None
    kernel: str = "wide"  # of ctkcca
    sources: str = "each"
    seed: int = 0
    repeats: int = 1

    def __post_init__(self) -> None:
        for method in self.methods:
            check_choice("method", method, METHODS)
        if self.classifier is not None:
            check_choice("classifier", self.classifier, CLASSIFIERS)
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("choice of sources", self.sources, SOURCES)
        if not 0 <= self.seed <= LARGEST_SEED:
            raise DefectGuardError(f"the seed must be from 0 to {LARGEST_SEED}, not {self.seed}")
        if not 1 <= self.repeats <= MOST_REPEATS:
            raise DefectGuardError(f"repeats must be from 1 to {MOST_REPEATS}, not {self.repeats}")

    def classifier_of(self, method: str) -> str:
        return self.classifier or ("own" if method == "ccpdp" else "discriminant")

    def takes_log(self, method: str) -> bool:
        return method != "ccpdp" if self.log is None else self.log


def check_choice(kind: str, word: str, choices: Collection[str]) -> None:
    if word not in choices:
        closest = get_close_matches(word, choices, n=1)
        advice = f"did you mean {closest[0]!r}?" if closest else f"choose from {', '.join(choices)}"
        raise DefectGuardError(f"unknown {kind} {word!r:.60}: {advice}")


PRESETS = {
    "default": Protocol(),
    "ccpdp": Protocol(
        methods=("ccpdp", "tca", "tca+", "jda", "bda", "ctkcca", "dmda-jfr"),
        classifier="forest",
        log=False,
        kernel="narrow",
    ),
    "dsl": Protocol(
        methods=("dsl", "tca+", "cksdl", "ctkcca", "manualdown"),
        datasets=("aeeem",),
        classifier="own",
        log=False,
        kernel="narrow",
    ),
}
