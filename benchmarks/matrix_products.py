"""GFLOP/s of a linear layer's fp32 matrix product on the CPU, through each library that is at hand."""

import timeit
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import conv2d, linear

from absa_corpora.reporting.terminal import print_table

TOKEN_COUNT, SHAPES = 1600, [(768, 768), (768, 3072), (3072, 768)]  # a `robust` step of roberta-base
PRODUCTS: dict[str, Callable[[Tensor, Tensor], object]] = {
    "MKL (torch's default)": linear,
    "oneDNN, linear": lambda inputs, weight: linear(inputs.to_mkldnn(), weight).to_dense(),
    "oneDNN, 1 × 1 convolution": lambda inputs, weight: conv2d(
        inputs.view(1, len(inputs), 1, -1).permute(0, 3, 1, 2), weight[..., None, None]
    ),
    "OpenBLAS (NumPy)": lambda inputs, weight: inputs.numpy() @ weight.numpy().T,
}


def measure_gigaflops(product: Callable[[Tensor, Tensor], object], input_width: int, output_width: int) -> float:
    inputs, weight = torch.randn(TOKEN_COUNT, input_width), torch.randn(output_width, input_width)
    seconds = min(timeit.repeat(lambda: product(inputs, weight), number=1, repeat=20))
    return 2 * TOKEN_COUNT * weight.numel() / seconds / 1e9


if __name__ == "__main__":
    rows = [[name, *(f"{measure_gigaflops(run, *shape):.0f}" for shape in SHAPES)] for name, run in PRODUCTS.items()]
    print_table("GFLOP/s", ["", *(f"{first} × {second}" for first, second in SHAPES)], rows)
