"""The engine's inner loops, in plain Python. They are compiled just as a game's rules are.

A kernel takes one Struct, whose arrays Python has allocated, and returns a status. It keeps its
place in that Struct, so it can be called again after it has paused or asked for something.
"""
