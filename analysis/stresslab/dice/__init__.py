"""Dice as designers write them: amounts, pools and step dice."""

from stresslab.dice.amount import Amount
from stresslab.dice.pool import Pool, Weights

__all__ = ["Amount", "Pool", "Weights"]
