"""Scenarios that are worth running."""

from stresslab.engine import Preset

PRESETS = {
    "armored_foe": Preset(
        "Stress against an opponent who mitigates two steps of it; compare a.attack = complication",
        {
            "a": {"attack": "stress"},
            "b": {"attack": "stress", "stress_mitigation": 2},
        },
    ),
    "grapple": Preset(
        "Both sides deal Complications; a d10 locks its bearer out, and the holder resists escape",
        {
            "lockout": "d10",
            "recovery_against": "opponent",
            "a": {"pool": "d10 2d8 d6"},
            "b": {"pool": "d10 2d8 d6"},
        },
    ),
    "burning_hall": Preset(
        "A fight for Stress in a fire that spreads, under a doom pool that grows",
        {
            "zone": "d6",
            "zone_worsens": 0.25,
            "doom_grows": True,
            "trauma": True,
            "a": {"attack": "stress", "recover_at": "d10"},
            "b": {"attack": "stress", "recover_at": "d12"},
        },
    ),
    "trickster": Preset(
        "An underdog with two Plot Points for reactions blinds a stronger opponent",
        {
            "a": {"pool": "2d8 2d6", "plot_points": 2, "counters_from": "d6"},
            "b": {"pool": "d12 d10 2d8", "attack": "stress", "barred": "die", "recover_at": "d10"},
        },
    ),
}
