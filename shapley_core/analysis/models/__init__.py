"""The kinds of model whose fit is shared out.

To add one, write a module here whose `MODEL` is a `ModelKind`, and add the module's name to
`Model` in spec/modelling.py. The app, the command and the reports take it from there.
"""

from importlib import import_module
from typing import get_args

from shapley_core.analysis.models.protocol import ModelKind
from shapley_core.analysis.spec.modelling import Missing, Model
from shapley_core.errors import ChoiceError

MODELS: dict[Model, ModelKind] = {
    name: import_module(f"{__name__}.{name}").MODEL for name in get_args(Model)
}


def choose(asked: str, levels: int, outcome: str, missing: Missing) -> Model:
    """The model asked for, or the automatic one, for an outcome with this many different values.

    `outcome` is how a message mentions it.
    """
    name = next((name for name in MODELS if name == asked), None) or _automatic(levels)
    MODELS[name].check(levels, outcome)
    if missing == "pairwise" and not MODELS[name].takes_pairwise:
        raise ChoiceError(
            f"Pairwise deletion needs the linear model, and this one is {name}. "
            "Choose EM, which also uses every answer."
        )
    return name


def _automatic(levels: int) -> Model:
    return next((name for name, kind in MODELS.items() if kind.is_made_for(levels)), "linear")
