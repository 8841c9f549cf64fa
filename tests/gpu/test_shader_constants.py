from game.render.shader_constants import CONSTANTS_PATH, GENERATE_COMMAND, build_constants_source


def test_the_generated_constants_are_up_to_date():
    actual = CONSTANTS_PATH.read_text(encoding="utf-8")
    assert actual == build_constants_source(), f"{CONSTANTS_PATH.name} is out of date: run `{GENERATE_COMMAND}`"
