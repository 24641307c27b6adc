"""From plain Python to machine code. Only `cache` is imported on a run that compiles nothing."""
