"""The files that hold the experiments' aggregate results."""
