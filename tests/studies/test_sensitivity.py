"""What one step of each setting is worth."""

import pytest

import stresslab as sl
from studies.coins import Coins
from support import case

pytestmark = pytest.mark.filterwarnings("ignore::stresslab.ScenarioWarning")

SOLVABLE = {
    "drama_duel": ["a.pool", "b.increase"],
    "heroic_conflict": ["b.pool", "a.stress_mitigation"],
    "daggerheart_overflow": ["party.*.stress_slots", "party.0.damage"],
    "freedom_specialist": ["dc"],
    "grit_campaign": ["wisdom"],
}


def test_effects_are_those_worked_out_on_paper_and_the_largest_comes_first():
    found = sl.sensitivity(Coins(limit=1), settings=["colour", "shock", "length"], method="exact")
    table = found.table
    assert list(table.setting) == ["length", "length", "shock", "shock", "colour"]
    assert list(table.to) == ["3", "5", "25%", "35%", "1"]
    unbroken = [0.7**3, 0.7**5, 0.75**4, 0.65**4, 0.7**4]
    assert list(table.difference) == pytest.approx([0.7**4 - one for one in unbroken])
    assert found.findings[0].startswith("Moving “Length” from 4 to 3 lowers “Breaks” by 10.3")
    assert found.findings[-1] == "Of 3 settings, 1 had no clear effect."


def test_one_step_is_told_in_terms_of_another():
    found = sl.sensitivity(Coins(limit=1), method="exact")
    assert found.worth("shock") == (
        "For “Breaks”, moving “Shock” from 30% to 35% is worth about as much as moving "
        "“Length” from 4 to 5."
    )
    assert "about 3.3 times as much" in found.worth("stress", "length")  # 1 / 0.3
    assert "no clear effect" in found.worth("colour")
    with pytest.raises(sl.StresslabError, match="Did you mean 'shock'"):
        found.worth("shok")


@pytest.mark.parametrize("name", SOLVABLE)
def test_sampled_effects_agree_with_exact_ones(name):
    """Within twice the interval's arm, which is 4.5 standard errors: 1 false alarm in 30,000."""
    sampled, exact = (
        sl.sensitivity(case(name), settings=SOLVABLE[name], method=method, trials=20_000, seed=1)
        .table.set_index(["setting", "to"])
        .sort_index()
        for method in ("sample", "exact")
    )
    arm = sampled.difference_high - sampled.difference
    assert ((sampled.difference - exact.difference).abs() <= 2 * arm).all()
    assert exact.difference.abs().max() > 1e-4


@pytest.mark.parametrize("name", [*SOLVABLE, "daggerheart_party"])
def test_with_no_settings_named_all_are_moved_and_the_exhibits_stay_small(name):
    found = sl.sensitivity(case(name), trials=300, seed=1)
    assert found.table.setting.nunique() > 10
    assert len(found.exhibits()[1].rows) < 100
    assert len(found.plot().get_yticklabels()) <= 15


def test_no_step_leads_to_or_from_a_zero_that_means_never():
    campaign = case("grit_campaign").change({"rest_every": 1, "rest_at": 0})
    table = sl.sensitivity(campaign, trials=300, seed=1).table
    assert list(table[table.setting == "rest_every"].to) == ["2"]
    assert "rest_at" not in set(table.setting)


def test_an_own_conditional_metric_can_be_ranked():
    coins = Coins(limit=1).measure(again="shocks >= 2 given broke")
    found = sl.sensitivity(coins, metric="again", settings="length", method="exact")
    again = [1 - n * 0.3 * 0.7 ** (n - 1) / (1 - 0.7**n) for n in (3, 5)]
    assert list(found.table.value) == pytest.approx(again)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metric": "a_win"}, "Did you mean 'a_wins'"),
        ({"settings": ["a.increse"]}, r"Did you mean 'a\.increase'"),
        ({"settings": ["house_rules"]}, "has no step to take"),
        ({"settings": []}, "give the paths"),
    ],
)
def test_a_bad_request_is_refused(arguments, message):
    with pytest.raises(sl.StresslabError, match=message):
        sl.sensitivity(case("drama_duel"), **arguments)
