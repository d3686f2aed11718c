"""The commands. Those that need torch import it when run, so that the rest start at once."""
