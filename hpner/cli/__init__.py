"""The `hpner` command. `main.py` runs the files in `commands/`, which draw on `shared/`."""
