"""Experiment files, rosters, and the runner that resumes."""
