"""The options that several commands have."""

from typing import Annotated

from typer import Option

DeviceOption = Annotated[str, Option(help="auto, cpu or cuda.")]
PrecisionOption = Annotated[str, Option(help="auto (bf16 where the hardware has it), bf16 or fp32.")]
