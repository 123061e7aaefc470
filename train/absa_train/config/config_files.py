"""Settings in TOML: a user's file, or a preset."""

import tomllib
from pathlib import Path
from typing import Any

from absa_corpora.errors import InputError, require_choice
from absa_train.config.settings import SETTING_NAMES

PRESET_DIRECTORY = Path(__file__).parents[1] / "presets"


def read_config(config: str | Path) -> dict[str, Any]:
    """Read the settings in the preset `config`, or else in the TOML file at that path."""
    presets = {path.stem: path for path in sorted(PRESET_DIRECTORY.glob("*.toml"))}
    path = presets.get(str(config), Path(config))
    if not path.is_file():
        raise InputError(f"{config}: no such file or preset. The presets are: {', '.join(presets)}.")
    try:
        values = {key.replace("-", "_"): value for key, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path}: not valid TOML ({error}). Correct it there.") from None
    for name in values:
        require_choice(f"A setting in {path}", name, SETTING_NAMES)
    return values
