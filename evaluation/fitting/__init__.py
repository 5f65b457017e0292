"""Fits the weights of data/calibration.json on the loaded acts."""
