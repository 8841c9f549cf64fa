"""The exit codes of the `spellforge` program."""

EXIT_CHECK_FAILED = 1
EXIT_INVALID_INPUT = 2
EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 130, 141
"""128 plus the number of SIGINT and of SIGPIPE, as a shell reports them."""
