"""Optional modules for CPython and PyPy, which the classes import on demand."""
