"""Questions put to a scenario, and their answers. Importing this package loads nothing heavy."""
