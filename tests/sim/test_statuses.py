import pytest

from game.content.enums import Element, Status
from game.content.model import load_model
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle, equip_player
from game.state.player import InputButton, PlayerInput
from game.state.units import MAX_STATUSES, Side
from tests.support import make_action_card, make_model, make_wand, run_ticks, spawn_dummy

STATUS_DEFINITIONS = load_model().catalogue.statuses
MODEL_WITHOUT_REACTIONS = make_model()
MODEL_WITHOUT_REACTIONS.reactions = MODEL_WITHOUT_REACTIONS.reactions[:0]


class StatusTarget:
    """A battle with a single dummy to apply hits to."""

    def __init__(self, model=MODEL_WITHOUT_REACTIONS, **fields):
        self.battle = create_battle(model)
        self.unit = spawn_dummy(self.battle, 500, 0, **fields)

    def apply_hit(self, damage=0, **stats):
        """Hit the dummy with one bullet, run one tick, and return the health lost."""
        status_mask = sum(1 << status for status in Status if status.key in stats)
        initial_health = self.unit.health
        block_index = create_plain_stat_block(self.battle, Side.FRIENDLY, damage, status_mask=status_mask, **stats)
        insert_bullets(self.battle, block_index, [[self.unit.x, self.unit.y, 1, 0, 0.01]])
        run_ticks(self.battle, 1)
        return initial_health - self.unit.health

    @property
    def statuses(self):
        instances = self.battle.state.statuses[MAX_STATUSES : MAX_STATUSES + self.unit.status_count]
        return {Status(instance.status).key: int(instance.stack_count) for instance in instances}

    def run_until_statuses_end(self):
        tick_count = 0
        while self.statuses:
            run_ticks(self.battle, 1)
            tick_count += 1
        return tick_count


def test_the_damage_formula():
    target = StatusTarget(armor=200)
    target.unit.resistances[Element.FIRE] = 0.25
    health_lost = target.apply_hit(80, element=Element.FIRE, armor_pierce=0.5, crit_chance=1, crit_damage=3)
    assert health_lost == pytest.approx(80 * 3 * 0.75 * 100 / (100 + 200 * 0.5))


@pytest.mark.parametrize(
    ("unit_fields", "stats", "expected_mean"), [({"dodge_chance": 0.3}, {}, 0.7), ({}, {"crit_chance": 0.25}, 1.25)]
)
def test_dodge_and_crit_rates_match_their_chances(unit_fields, stats, expected_mean):
    target = StatusTarget(health=1e4, **unit_fields)
    block_index = create_plain_stat_block(target.battle, Side.FRIENDLY, 1, **stats)
    insert_bullets(target.battle, block_index, [[500, 0, 1, 0, 0.01]] * 4000)
    run_ticks(target.battle, 1)
    assert (1e4 - target.unit.health) / 4000 == pytest.approx(expected_mean, abs=0.03)


def test_the_same_status_refreshes_and_stacks_up_to_16():
    target = StatusTarget()
    target.apply_hit(poison=3)
    run_ticks(target.battle, 100)
    target.apply_hit(poison=2)
    assert target.statuses == {"poison": 5}
    target.apply_hit(poison=16)
    assert target.statuses == {"poison": 16}
    assert target.run_until_statuses_end() == STATUS_DEFINITIONS["poison"].seconds * 60


@pytest.mark.parametrize(
    ("weak", "strong"), [("burn", "scorch"), ("poison", "corrode"), ("chill", "freeze"), ("slow", "stun")]
)
def test_a_stronger_status_replaces_its_weaker_and_keeps_the_time_left(weak, strong):
    target = StatusTarget()
    target.apply_hit(**{weak: 1})
    run_ticks(target.battle, 30)
    target.apply_hit(**{strong: 1})
    target.apply_hit(**{weak: 1})
    assert target.statuses == {strong: 1}
    assert target.run_until_statuses_end() == STATUS_DEFINITIONS[weak].seconds * 60 - 32


def test_status_overflow_evicts_oldest_unless_new_status_has_lowest_priority():
    target = StatusTarget()
    for status in ("mark", "burn", "poison", "chill", "shock", "bleed", "brittle", "weaken"):
        target.apply_hit(**{status: 1})
    target.apply_hit(wet=1)
    assert "wet" not in target.statuses
    target.apply_hit(charm=1)
    assert list(target.statuses) == ["burn", "poison", "chill", "shock", "bleed", "brittle", "weaken", "charm"]


def test_a_freeze_stops_a_unit_and_leaves_it_immune_for_two_seconds():
    target = StatusTarget(vx=60)
    target.apply_hit(freeze=1)
    frozen_x = target.unit.x
    target.run_until_statuses_end()
    assert target.unit.x == frozen_x
    run_ticks(target.battle, 118)
    target.apply_hit(stun=1)
    assert target.statuses == {}
    target.apply_hit(stun=1)
    assert (target.statuses, target.unit.x) == ({"stun": 1}, pytest.approx(frozen_x + 120))


def test_control_immune_unit_gets_fallback_statuses():
    target = StatusTarget(is_control_immune=True)
    target.apply_hit(freeze=1, stun=1, charm=1)
    assert (set(target.statuses), 0 < target.unit.speed_multiplier < 1) == ({"chill", "slow"}, True)


@pytest.mark.parametrize("delay_ticks", [0, 7, 29])
def test_damage_over_time_loses_no_ticks(delay_ticks):
    target = StatusTarget()
    run_ticks(target.battle, delay_ticks)
    target.apply_hit(burn=2)
    target.run_until_statuses_end()
    burn = STATUS_DEFINITIONS["burn"]
    assert 1000 - target.unit.health == pytest.approx(2 * burn.damage_per_second * burn.seconds, rel=1e-4)


def test_statuses_change_the_damage_taken():
    target = StatusTarget()
    target.apply_hit(brittle=3)
    assert target.apply_hit(100) == pytest.approx(100 * (1 + 3 * STATUS_DEFINITIONS["brittle"].exposes))


@pytest.mark.parametrize("reaction", load_model().reaction_definitions, ids=lambda reaction: reaction.id)
def test_each_reaction_consumes_its_statuses_and_applies_its_effect(reaction):
    model = make_model()
    model.reactions = model.reactions[[list(model.catalogue.reactions).index(reaction.id)]]
    target = StatusTarget(model)
    neighbor = spawn_dummy(target.battle, 540, 0)
    other_element = next(element for element in Element if element != reaction.with_element)
    target.apply_hit(**{reaction.status.key: reaction.stacks}, element=other_element)
    if reaction.with_status is not None:
        target.apply_hit(10, **{reaction.with_status.key: 1})
    elif reaction.with_element is not None:
        target.apply_hit(10, element=reaction.with_element)
    assert not {status.key for status in reaction.uses_up} & set(target.statuses)
    assert reaction.applies is None or reaction.applies.key in target.statuses
    initial_hit_count = target.unit.hit_count
    run_ticks(target.battle, 60)
    assert reaction.fires is None or neighbor.hit_count + target.unit.hit_count > initial_hit_count


def run_area_battle(positions, *cards, tick_count=2, **emission):
    battle = create_battle(make_model(cards=[make_action_card("area", **emission)]))
    equip_player(battle, [make_wand(*(cards or ["area"]))])
    enemies = [spawn_dummy(battle, x, y, radius=5) for x, y in positions]
    run_ticks(battle, 1, PlayerInput(buttons=InputButton.FIRE))
    run_ticks(battle, tick_count - 1)
    return battle, enemies


@pytest.mark.parametrize(
    ("area_shape", "expected"), [("circle", [1, 1, 0, 0, 0]), ("rectangle", [1, 0, 1, 0, 0]), ("fan", [1, 0, 1, 1, 0])]
)
def test_each_area_shape_hits_only_units_inside_it(area_shape, expected):
    positions = [(30, 0), (-30, 0), (180, 40), (150, 75), (210, 0)]
    stats = {"radius": 50, "length": 200, "arc": 1}
    _, enemies = run_area_battle(positions, form="zone", outline=area_shape, stats=stats)
    assert [enemy.hit_count for enemy in enemies] == expected


def test_zone_hits_nearest_units_at_its_interval_for_its_duration():
    stats = {"radius": 300, "life": 2, "interval": 0.5, "targets": 3}
    positions = [(x, 0) for x in (250, 20, 200, 60, 100, 150)]
    _, enemies = run_area_battle(positions, tick_count=200, form="zone", stats=stats)
    assert [enemy.hit_count for enemy in enemies] == [0, 4, 0, 4, 4, 0]


def test_aura_status_does_not_stack_and_ends_on_exit_or_expiry():
    emission = {"form": "zone", "holds": True, "stats": {"radius": 100, "life": 1, "slow": 1}}
    positions = [(30, 0), (0, 30)]
    battle, (staying_unit, leaving_unit) = run_area_battle(positions, "area", "area", tick_count=20, **emission)
    assert staying_unit.status_count == leaving_unit.status_count == 1
    assert battle.state.statuses[MAX_STATUSES].stack_count == 1
    leaving_unit.y = 500
    run_ticks(battle, 1)
    assert (staying_unit.status_count, leaving_unit.status_count, leaving_unit.speed_multiplier) == (1, 0, 1)
    run_ticks(battle, 40)
    assert staying_unit.status_count == 0


def test_a_beam_stops_at_its_last_target():
    _, enemies = run_area_battle([(300, 0), (100, 0), (200, 4), (150, 60)], form="beam", stats={"targets": 2})
    assert [enemy.hit_count for enemy in enemies] == [0, 1, 1, 0]


def test_chain_lightning_resolves_in_one_tick_with_damage_falloff():
    positions = [(100, 0), (300, 0), (300, 200), (300, 400)]
    _, enemies = run_area_battle(positions, tick_count=1, form="chain", stats={"damage": 100, "bounce": 2})
    assert [1000 - enemy.health for enemy in enemies] == pytest.approx([100, 90, 81, 0])
