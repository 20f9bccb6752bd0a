"""Our speed beside that of the tools that people use today."""
