"""Fits the static branch model: see docs/internals/branch-model.md."""
