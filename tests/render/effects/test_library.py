import json

import pytest

from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.enums import Element, Status
from game.content.model import load_model
from game.core.errors import InputError
from game.mods.validation import validate_mods
from game.render.effects.library import EffectLibrary, load_effect_library
from game.render.effects.schema import EffectPlacement, ViewEventKind
from game.render.effects.tables import compile_effects
from game.render.palette import STANDARD_PALETTE
from game.state.events import EventKind

PARAMETERIZED_EFFECT = {"parameters": {"size": {"default": 5, "min": 1, "max": 9}}, "parts": [{"size": "$size * 2"}]}


def write_mod(directory, **effects_by_id):
    (directory / "effects").mkdir(parents=True, exist_ok=True)
    for effect_id, effect in effects_by_id.items():
        (directory / "effects" / f"{effect_id}.json").write_text(json.dumps({"id": effect_id} | effect))
    return directory


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ({"placement": "wrold", "parts": [{}]}, "placement: unknown placement 'wrold'; did you mean 'world'?"),
        ({"parts": [{}, {"life": -1}]}, "parts.1.life: Input should be greater than 0"),
        ({"parts": [{"colr": "fire"}]}, "parts.0.colr: unknown key 'colr'; did you mean 'color'?"),
        ({"parts": [{"color": "fier"}]}, "parts.0.color: unknown colour 'fier'; did you mean 'fire'?"),
        ({"parts": [{"type": "shake"}]}, "parts.0.type: 'shake' does not go with the placement 'world'"),
        ({"parts": [{"type": "sparcs"}]}, "parts.0.type: unknown type 'sparcs'"),
        (
            {"parts": [{"size": "$sise"}], "parameters": PARAMETERIZED_EFFECT["parameters"]},
            "parts.0.size: unknown parameter",
        ),
        (
            PARAMETERIZED_EFFECT | {"parameters": {"size": {"default": 5, "max": 9}}},
            "parts.0.size: Input should be greater than 0",
        ),
        (PARAMETERIZED_EFFECT | {"parameters": {"size": {"default": 50, "min": 1, "max": 9}}}, "parameters.size: 50"),
        ({"parts": [{}], "on": [{"event": "boom"}]}, "on.0.event: unknown event 'boom'"),
        ({"parts": [{"layer": "hostile_shots"}]}, "parts.0.layer: unknown"),
        ({"parts": []}, "parts: "),
    ],
)
def test_validation_error_names_file_and_field(tmp_path, effect, message):
    with pytest.raises(InputError) as exception_info:
        EffectLibrary([write_mod(tmp_path, sample=effect)])
    assert f"sample.json: {message}" in str(exception_info.value)


def test_duplicate_id_fails_within_mod_but_replaces_builtin(tmp_path):
    assert EffectLibrary([write_mod(tmp_path / "a", death=PARAMETERIZED_EFFECT)]).get_parts("death")[0].size == 10
    with pytest.raises(InputError, match=r"two\.json: id: the id 'one' is also in one\.json"):
        EffectLibrary([write_mod(tmp_path / "b", one=PARAMETERIZED_EFFECT, two=PARAMETERIZED_EFFECT | {"id": " ONE"})])


def test_parameter_precedence_is_default_override_call(tmp_path):
    mods = [write_mod(tmp_path / "a", sample=PARAMETERIZED_EFFECT), tmp_path / "b"]
    EffectLibrary(mods).save_overrides(mods[1], "sample", {"size": 7})
    library = EffectLibrary(mods)
    assert (library.get_parts("sample")[0].size, library.get_parts("sample", {"size": 2})[0].size) == (14, 4)
    assert validate_mods(mods).issues == []
    with pytest.raises(InputError, match=r"sample\.size: 70 is not a number from 1 to 9"):
        library.save_overrides(mods[1], "sample", {"size": 70})
    library.save_overrides(mods[1], "sample", {})
    assert EffectLibrary(mods).get_parts("sample")[0].size == 10


def test_mod_validation_reports_invalid_effect_and_override(tmp_path):
    write_mod(tmp_path, sample={"parts": [{"life": 0}]})
    (tmp_path / "effect_overrides.json").write_text('{"death": {"cuont": 1}}')
    assert [issue.field for issue in validate_mods([tmp_path]).issues] == ["death.cuont", "parts.0.life"]


def test_builtin_effects_are_all_routed_and_cover_elements_statuses_and_reactions():
    model = load_model()
    library = load_effect_library()
    tables = compile_effects(library, model, STANDARD_PALETTE)
    default_routes, override_routes = tables.routes.defaults, tables.routes.overrides
    routed_indices = {*default_routes.ravel(), *override_routes.ravel()}
    assert {tables.effect_ids[index] for index in routed_indices if index >= 0} == set(library.effects)
    assert len(library.effects) >= 40
    assert {effect.placement for effect in library.effects.values()} == set(EffectPlacement)
    definitions = [
        definition for directory in DEFINITION_SCHEMAS for definition in getattr(model.catalogue, directory).values()
    ]
    referenced_ids = {effect_id for definition in definitions for effect_id in definition.effects.values()}
    assert referenced_ids <= set(library.effects)
    for effect_indices in (
        default_routes[EventKind.BULLET_HIT, : len(Element), EffectPlacement.WORLD],
        default_routes[EventKind.EXPLOSION, : len(Element), EffectPlacement.WORLD],
        default_routes[ViewEventKind.STATUS_ACTIVE, : len(Status), EffectPlacement.TARGET],
        override_routes[EventKind.REACTION, : len(model.reactions)],
    ):
        assert len(set(effect_indices)) == len(effect_indices) and effect_indices.min() >= 0
