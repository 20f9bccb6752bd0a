class AdmulError(ValueError):
    """A problem that the user can fix. The command line shows the message without a traceback."""
