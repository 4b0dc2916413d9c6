"""Fits the static branch model: see docs/branch-model.md."""
