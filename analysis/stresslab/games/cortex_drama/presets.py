"""Scenarios that are worth running."""

from stresslab.engine import Preset

_LEAD = {"pool": "d10 d8 d6", "inflicts": {"angry": 2, "insecure": 1}}

PRESETS = {
    "duel": Preset(
        "An Increase trigger against a Decrease trigger, with pools of like strength",
        {"a": {"pool": "d10 d8 2d6", "increase": 1}, "b": {"pool": "3d8 d4", "decrease": 1}},
    ),
    "underdog": Preset(
        "Small dice, two Increase triggers and a Resource against a stronger opponent",
        {"a": {"pool": "d8 2d6", "increase": 2, "aid": "d6"}, "b": {"pool": "d10 2d8"}},
    ),
    "argument": Preset(
        "An escalating quarrel in which A pays Plot Points to roll its own Stress",
        {
            "procedure": "escalation",
            "plot_points": True,
            "ones_earn": 1,
            "most_points": 5,
            "a": _LEAD | {"stress": {"afraid": "d8"}, "own_stress_from": "d6"},
            "b": _LEAD | {"inflicts": {"angry": 1}},
        },
    ),
    "episode": Preset(
        "Three scenes with tending and Growth; A takes Convenient Unconsciousness at d10",
        {
            "scenes": 3,
            "growth": True,
            "plot_points": True,
            "a": _LEAD | {"tended_from": "d8", "own_stress_from": "d6", "unconscious_at": "d10"},
            "b": _LEAD | {"tended_from": "d8", "own_stress_from": "d6"},
        },
    ),
}
