"""What the two Cortex games share: bags of step dice, totals, and a scene with two sides."""
