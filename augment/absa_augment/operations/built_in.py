"""The built-in operations, by the names that `ops` and the shards' `op` column use."""

from absa_augment.operations import distractors, noise, perturbations, reversals
from absa_augment.operations.base import Operation

BUILT_IN_OPERATIONS: dict[str, Operation] = {
    "adddiffmix": distractors.adddiffmix,
    "adddiff": distractors.adddiff,
    "addsame": distractors.addsame,
    "distract": distractors.distract,
    "swap": perturbations.swap,
    "delete": perturbations.delete,
    "insert": perturbations.insert,
    "synonym": perturbations.synonym,
    "revtgt": reversals.revtgt,
    "revnon": reversals.revnon,
    "reverse": reversals.reverse,
    "keyboard": noise.keyboard,
    "ocr": noise.ocr,
    "spelling": noise.spelling,
}
_OPTIONAL_OPERATIONS = ("addsame", "keyboard", "ocr", "spelling")
DEFAULT_OPERATIONS = (*(name for name in BUILT_IN_OPERATIONS if name not in _OPTIONAL_OPERATIONS), "reverse+distract")
