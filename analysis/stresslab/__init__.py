"""A Monte Carlo balance analyzer for the Stress mechanics of tabletop RPGs.

Names are loaded on first use, so that the command starts without Numba, pandas or matplotlib.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
