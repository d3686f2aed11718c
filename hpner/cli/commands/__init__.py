"""A file for each command, listed in `main.COMMANDS`. Each imports torch only when it runs."""
