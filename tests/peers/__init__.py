"""Tests against NumPy, pandas, SciPy and scikit-learn."""
