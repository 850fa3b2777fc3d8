"""From the names in a protocol to the methods of `transfer/`."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

# The forest imports this when first used, which would count toward its time.
import sklearn.ensemble  # noqa: F401

from defectguard.papers.protocol import Protocol
from defectguard.papers.rivals.cksdl import Cksdl
from defectguard.papers.rivals.ctkcca import Ctkcca
from defectguard.papers.rivals.dmda_jfr import DmdaJfr
from defectguard.papers.rivals.jda import Bda, Jda
from defectguard.papers.rivals.manual import Manual
from defectguard.papers.rivals.spectral import Spectral
from defectguard.papers.rivals.tca import Tca
from defectguard.papers.rivals.tca_plus import TcaPlus
from defectguard.papers.rivals.unadapted import Unadapted
from defectguard.transfer import classifiers
from defectguard.transfer.base import Method
from defectguard.transfer.ccpdp import Ccpdp
from defectguard.transfer.coral import Coral
from defectguard.transfer.dsl import Dsl

RECIPES: dict[str, tuple[type[Any], dict[str, Any]]] = {
    "coral": (Coral, {}),
    "ccpdp": (Ccpdp, {}),
    "dsl": (Dsl, {}),
    "dsl1": (Dsl, {"graph": False, "alpha": 0.0}),
    "dsl2": (Dsl, {"graph": False}),
    "tca": (Tca, {}),
    "tca+": (TcaPlus, {}),
    "jda": (Jda, {}),
    "bda": (Bda, {}),
    "ctkcca": (Ctkcca, {}),
    "dmda-jfr": (DmdaJfr, {}),
    "cksdl": (Cksdl, {}),
    "manualdown": (Manual, {}),
    "manualup": (Manual, {"largest_first": False}),
    "spectral": (Spectral, {}),
    "none": (Unadapted, {}),
}
_CLASSIFIERS: dict[str, Callable[[int], classifiers.Classifier]] = {
    "discriminant": lambda _: classifiers.Discriminant(),
    "logistic": lambda _: classifiers.Logistic(),
    "forest": lambda seed: classifiers.Forest(seed=seed),
    "blend": classifiers.Blend,
    "neighbour": lambda _: classifiers.nearest_neighbour,
}


def build(name: str, protocol: Protocol, seed: int, **changes: float) -> Method:
    """`changes` are further parameters of the method."""
    kind, settings = RECIPES[name]
    classifier = protocol.classifier_of(name)
    if name == "coral" and classifier not in ("own", "discriminant"):
        kind = Ccpdp  # the same alignment, on rows in place of moments
    if name == "ccpdp" and classifier == "own":
        classifier = "forest"
    offered: dict[str, object] = {"seed": seed, "wide_kernel": protocol.kernel == "wide"}
    if classifier != "own":
        offered["classifier"] = _CLASSIFIERS[classifier](seed)
    taken = {each.name: offered[each.name] for each in fields(kind) if each.name in offered}
    method: Method = kind(**settings, **taken, **changes)
    return method
