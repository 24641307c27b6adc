"""Scenarios that are worth running. Every stat block here is invented."""

from stresslab.engine import Preset

_MOVE = {"experience": 2, "move_cost": 1, "reserve": 1}
_MIXED_PARTY = [
    {"name": "Defender", **_MOVE, "hit_points": 7, "armor_slots": 4, "evasion": 9,
     "thresholds": [8, 16], "damage": "1d10+3"},
    {"name": "Duelist", **_MOVE, "evasion": 13, "thresholds": [6, 12], "reserve": 0},
    {"name": "Archer", **_MOVE, "evasion": 12, "damage": "1d8+3", "move_cost": 0},
    {"name": "Mage", **_MOVE, "hit_points": 5, "armor_slots": 2, "thresholds": [6, 12],
     "move_cost": 2, "move_damage": "2d8", "reserve": 0},
]  # fmt: skip
_RAIDERS = {"name": "Raider", "count": 4, "attack": 2, "damage": "1d10+3", "inflicts_stress": 1}
_WAILER = {"name": "Wailer", "stress_action": 2, "stress_action_chance": 0.5}

PRESETS = {
    "standard_encounter": Preset(
        "Four level 1 characters against six raiders whose hits inflict Stress",
        {
            "party": [{"count": 4, **_MOVE}],
            "adversaries": [{**_RAIDERS, "count": 6, "inflicts_stress": "1d3"}],
        },
    ),
    "lone_hero": Preset(
        "One character against a horror that inflicts 3 Stress a hit; small enough to solve",
        {
            "party": [{"name": "Hero", "move_cost": 1}],
            "adversaries": [{"name": "Horror", "hit_points": 8, "inflicts_stress": 3}],
        },
    ),
    "mixed_party": Preset(
        "Four different characters against raiders and a wailer that stresses them all",
        {
            "party": _MIXED_PARTY,
            "adversaries": [_RAIDERS, {**_WAILER, "stress_action_targets": "all"}],
        },
    ),
    "solo_boss": Preset(
        "The mixed party at level 2 against one adversary that acts three times a turn",
        {
            "party": [{**character, "level": 2} for character in _MIXED_PARTY],
            "adversaries": [
                {"name": "Tyrant", "hit_points": 12, "stress_slots": 5, "difficulty": 16,
                 "thresholds": [14, 26], "attack": 4, "damage": "2d12+4", "inflicts_stress": 2,
                 "actions": 3, "move_cost": 1, "move_damage": "1d10", "reserve": 1},
            ],
            "fear_per_turn": 2,
        },
    ),
    "adventuring_day": Preset(
        "The mixed party through four fights, with a short rest after each",
        {"party": _MIXED_PARTY, "adversaries": [_RAIDERS, _WAILER], "fights": 4},
    ),
}  # fmt: skip
