"""`python -m absa_train` is `absa-train`, for torchrun and accelerate."""

from absa_train.cli.train import app

app(prog_name="absa-train")
