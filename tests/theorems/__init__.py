"""The theorems of the specification, tested on the data of test_convergence.py."""
