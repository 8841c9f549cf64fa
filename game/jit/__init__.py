"""Kernel compilation. This is the only package that imports numba or llvmlite."""
