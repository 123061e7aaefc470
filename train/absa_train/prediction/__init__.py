"""Prediction and saliency with a trained run."""
