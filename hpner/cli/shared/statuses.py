"""The statuses with which a command ends."""

FAILURE = 1
# A command that is a check keeps 1 for a check that fails, so that a build can tell the two apart.
CHECKS = ("compare",)
FAILED_CHECK, FAILURE_OF_A_CHECK = 1, 2


class FailedCheck(Exception):
    """The command has run through, and has found what the user asked it to fail on."""
