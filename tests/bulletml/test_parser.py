import pytest

from game.bulletml.compiler import compile_patterns
from game.bulletml.parser import MAX_NESTING_DEPTH, MAX_PATTERN_BYTES, read_pattern
from game.core.errors import InputError

VALID_PATTERN = '<bulletml><!-- 弾 -- 幕 -->\r\n<action label="top弾"><wait>1</wait></action></bulletml>'


def load_pattern(tmp_path, data):
    path = tmp_path / "spiral.xml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    document = read_pattern(path)
    compile_patterns({"spiral": document})
    return document


def get_error_message(tmp_path, data):
    with pytest.raises(InputError) as error_info:
        load_pattern(tmp_path, data)
    assert str(error_info.value).startswith(str(tmp_path / "spiral.xml"))
    return str(error_info.value)


@pytest.mark.parametrize(
    ("declared", "codec"),
    [
        ("Shift_JIS", "sjis"),
        ("Windows-31J", "cp932"),
        ("EUC-JP", "eucjp"),
        ("UTF-16", "utf-16"),
        ("UTF-8", "utf-8-sig"),
    ],
)
def test_a_declared_encoding_is_decoded(tmp_path, declared, codec):
    document = load_pattern(tmp_path, f'\n<?xml version="1.0" encoding="{declared}"?>{VALID_PATTERN}'.encode(codec))
    assert [top.label for top in document.top_actions] == ["top弾"]


def test_an_undeclared_encoding_is_tolerated(tmp_path):
    assert len(load_pattern(tmp_path, VALID_PATTERN.encode("sjis")).top_actions) == 1


def test_namespace_prefixes_letter_case_and_whitespace_are_ignored(tmp_path):
    text = '<b:BulletML xmlns:b="x" type=" Horizontal"><b:ACTION Label=" top "/></b:BulletML>'
    document = load_pattern(tmp_path, text)
    assert document.is_horizontal
    assert len(document.top_actions) == 1


def test_an_external_dtd_is_not_read(tmp_path):
    dtd = tmp_path / "bulletml.dtd"
    dtd.write_text('<!ENTITY n "1">')
    doctype = f'<!DOCTYPE bulletml SYSTEM "{dtd.as_uri()}">'
    assert load_pattern(tmp_path, doctype + VALID_PATTERN).top_actions
    assert "entities such as 'n'" in get_error_message(tmp_path, doctype + VALID_PATTERN.replace(">1<", ">&n;<"))


@pytest.mark.parametrize("entity", ['<!ENTITY n "1">', '<!ENTITY n SYSTEM "n.txt">', '<!ENTITY % n SYSTEM "n.txt">'])
def test_entities_are_rejected(tmp_path, entity):
    assert "not allowed" in get_error_message(tmp_path, f"<!DOCTYPE bulletml [{entity}]>{VALID_PATTERN}")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<fire>", "line 2, in <fire>: not valid XML"),
        ("<wiat>1</wiat>", "line 2, <wiat>: unknown element 'wiat'; did you mean 'wait'?"),
        ('<actionRef label="tpo"/>', "line 2, <actionRef>: unknown action label 'tpo'; did you mean 'top'?"),
        ('<fire><bulletRef label="top"/></fire>', "<bulletRef>: unknown bullet label"),
        ("<wait>3+*2</wait>", "line 2, <wait>: bad expression '3+*2'"),
        ("<wait><term>1</term></wait>", "<term>: cannot be inside <wait>"),
        ('<fire><speed type="fast">1</speed><bullet/></fire>', "<speed>: unknown type 'fast'"),
        ("<fire/>", "<fire>: needs <bullet> or <bulletRef>"),
        ("<repeat><action/></repeat>", "<repeat>: needs <times>"),
        ("<changeSpeed><speed>1</speed></changeSpeed>", "<changeSpeed>: needs <term>"),
        ("<speed>1</speed>", "<speed>: is not a command"),
        ("<repeat>3<action/></repeat>", "<repeat>: can only contain elements, not the text '3'"),
        ("<action>" * MAX_NESTING_DEPTH, "nested deeper than the limit"),
        (" " * MAX_PATTERN_BYTES, "larger than the limit"),
        ("<wait>" + "1+(" * 600 + "1" + ")" * 600 + "</wait>", "limit of 512 stack slots"),
    ],
    ids=lambda text: text[:30],
)
def test_errors_name_the_file_and_the_element(tmp_path, body, message):
    assert message in get_error_message(tmp_path, f'<bulletml><action label="top">\n{body}</action></bulletml>')


@pytest.mark.parametrize("data", [b"", b"\x89PNG\0\0", b"<html/>", b'<?xml version="1.0" encoding="zlib"?><bulletml/>'])
def test_files_that_are_not_bulletml_are_rejected(tmp_path, data):
    assert "line 1" in get_error_message(tmp_path, data)
