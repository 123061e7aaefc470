"""The settings of one training run."""

import os
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any, Literal

from absa_corpora.errors import format_option
from absa_corpora.schema.operation_names import split_operation_names
from absa_corpora.utils.type_checking import Bounds, check_type

BUILT_IN_RECIPES = ("baseline", "adv", "cad", "crr", "clean", "robust")
DEFAULT_MODEL = "FacebookAI/roberta-base"

Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "bf16", "fp32"]
Divergence = Literal["kl", "reverse-kl", "js"]
InstrumentalForm = Literal["code", "paper"]
EpochSelection = Literal["best", "last"]
_Count = Annotated[int, Bounds(1)]
_Weight = Annotated[float, Bounds(0)]
_Fraction = Annotated[float, Bounds(1e-12, 1)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None stands for a value that follows from the recipe, encoder, data or `init`. See docs/training.md.

    Raises:
        InputError: A value does not match its field's annotation.
    """

    recipe: str = "robust"
    model: str | None = None
    head: Literal["span", "pair"] | None = None
    epochs: _Count | None = None
    lr: _Fraction | None = None
    batch_size: _Count = 32
    seed: Annotated[int, Bounds(0, 2**32)] = 0
    ops: tuple[str, ...] | None = None
    views: _Count | None = None
    alpha: _Weight = 1.0
    divergence: Divergence = "kl"
    beta: _Weight = 0.4
    iv_form: InstrumentalForm = "code"
    init: str | None = None
    fraction: _Fraction = 1.0
    dropout: Annotated[float, Bounds(0, 0.9)] = 0.1
    optimizer: Literal["adamw", "adam"] = "adamw"
    weight_decay: _Weight = 0.01
    clip: _Weight = 1.0
    schedule: Literal["linear", "constant"] = "linear"
    select: EpochSelection | None = None
    patience: _Count | None = None
    max_tokens: Annotated[int, Bounds(16)] = 512
    device: Device = "auto"
    precision: Precision = "auto"
    compile: bool = False
    cuda_graphs: bool = True
    extract: bool | None = None
    extract_model: str | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), os.PathLike):
                value = os.fspath(value)
            elif field.name == "ops" and isinstance(value, str | list | tuple):
                value = tuple(split_operation_names(value))
            object.__setattr__(self, field.name, check_type(value, field.type, format_option(field.name)))

    def describe_job(self) -> dict[str, Any]:
        """Return the settings that determine the classifier's weights, which a resumed run must share."""
        return {
            name: value
            for name, value in asdict(self).items()
            if name not in ("cuda_graphs", "extract", "extract_model")
        }


SETTING_NAMES = [field.name for field in fields(Settings)]
