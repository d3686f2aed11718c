"""The experiments of the high-precision paper (Arora et al. 2019)."""
