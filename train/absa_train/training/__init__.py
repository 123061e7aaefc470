"""Training: the optimizer, the step, its CUDA graphs, the epoch loop, one run and a grid search."""
