"""The package against the test vectors, naive.py and symbolic execution."""
