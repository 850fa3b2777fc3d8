"""Fitting a model folder."""
