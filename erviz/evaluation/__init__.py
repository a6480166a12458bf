"""Results against the truth: metrics, calibration and baselines."""
