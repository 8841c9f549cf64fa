"""Parses a BulletML file into a tree of validated elements. External entities and DTDs are never opened."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from game.bulletml.bytecode import SourceLocation, ValueMode
from game.bulletml.expressions import ExpressionError, PostfixExpression, parse_expression
from game.core.errors import InputError, ValidationIssue, format_unknown_name
from game.core.files import read_bytes

MAX_PATTERN_BYTES = 2**20
MAX_NESTING_DEPTH = 128

_NUMERIC_TAGS = ("direction", "speed", "horizontal", "vertical", "term", "times", "wait", "param")
_STRUCTURAL_TAGS = ("bulletml", "action", "fire", "bullet", "actionRef", "fireRef", "bulletRef", "repeat")
_CANONICAL_TAGS = {
    tag.lower(): tag for tag in (*_NUMERIC_TAGS, *_STRUCTURAL_TAGS, "changeDirection", "changeSpeed", "accel", "vanish")
}
_VALUE_MODES = {
    "aim": ValueMode.AIM,
    "absolute": ValueMode.ABSOLUTE,
    "relative": ValueMode.RELATIVE,
    "sequence": ValueMode.SEQUENCE,
}

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]{1,40})["']""")
_ENCODING_ALIASES = {"windows-31j": "cp932", "x-sjis": "cp932", "x-euc-jp": "euc_jp"}
# Removed before parsing: libbulletml accepts "--" in a comment and blank lines before the declaration; expat does not.
_IGNORED_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|\A\s*<\?xml[^>]*>", re.DOTALL)


@dataclass(eq=False)
class BulletMLElement:
    location: SourceLocation
    label: str = ""
    mode: ValueMode | None = None
    expression: PostfixExpression = ()
    children: list[BulletMLElement] = field(default_factory=list)
    _children_by_tag: dict[str, list[BulletMLElement]] = field(default_factory=dict)

    @property
    def tag(self) -> str:
        return self.location.tag

    def raise_error(self, reason: str) -> NoReturn:
        raise InputError(self.location.create_issue(reason))

    def add_child(self, child: BulletMLElement) -> None:
        self.children.append(child)
        self._children_by_tag.setdefault(child.tag, []).append(child)

    def find_children(self, *tags: str) -> list[BulletMLElement]:
        """Return the children that have one of `tags`, grouped in the order of `tags`."""
        return [child for tag in tags for child in self._children_by_tag.get(tag, ())]

    def find_child(self, *tags: str) -> BulletMLElement | None:
        return next((self._children_by_tag[tag][0] for tag in tags if tag in self._children_by_tag), None)

    def require_child(self, *tags: str) -> BulletMLElement:
        return self.find_child(*tags) or self.raise_error("needs " + " or ".join(f"<{tag}>" for tag in tags))


@dataclass
class BulletMLDocument:
    root: BulletMLElement
    is_horizontal: bool
    labeled_elements: dict[str, dict[str, BulletMLElement]]
    """Keyed by tag, then by label. If a label is duplicated, the last element wins."""

    @property
    def top_actions(self) -> list[BulletMLElement]:
        return [action for action in self.root.find_children("action") if action.label.startswith("top")]

    def resolve_reference(self, element: BulletMLElement) -> BulletMLElement:
        """Return the element that a `*Ref` element refers to, or `element` itself if it is not a reference."""
        if not element.tag.endswith("Ref"):
            return element
        tag = element.tag.removesuffix("Ref")
        elements_by_label = self.labeled_elements[tag]
        return elements_by_label.get(element.label) or element.raise_error(
            format_unknown_name(f"{tag} label", element.label, elements_by_label)
        )


def read_pattern(path: Path) -> BulletMLDocument:
    return parse_pattern(_decode_text(read_bytes(path, MAX_PATTERN_BYTES), str(path)), str(path))


def parse_pattern(text: str, file: str) -> BulletMLDocument:
    # Keep the line breaks of removed markup, so that line numbers in errors stay correct.
    stripped_text = _IGNORED_MARKUP.sub(lambda match: "\n" * match[0].count("\n"), text)
    return _DocumentBuilder(file).build_document(stripped_text)


def _decode_text(data: bytes, file: str) -> str:
    """Decode `data`, escaping invalid bytes, because old files have comments in undeclared encodings."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif declaration := _DECLARED_ENCODING.match(data):
        encoding = declaration[1].decode().lower()
    else:
        encoding = "utf-8-sig"
    try:
        return data.decode(_ENCODING_ALIASES.get(encoding, encoding), "backslashreplace")
    except (LookupError, ValueError) as error:
        reason = f"unknown encoding {encoding!r}; save the file as UTF-8"
        raise InputError(ValidationIssue(file, "line 1", reason)) from error


class _DocumentBuilder:
    """Builds a `BulletMLDocument` from expat's callbacks."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.document = BulletMLDocument(
            root=BulletMLElement(SourceLocation(file, 1, "")),
            is_horizontal=False,
            labeled_elements={"action": {}, "fire": {}, "bullet": {}},
        )
        self.open_elements: list[BulletMLElement] = []
        self.text_chunks: list[str] = []
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = self._handle_start_tag
        self.parser.EndElementHandler = self._handle_end_tag
        self.parser.CharacterDataHandler = self.text_chunks.append
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self._reject_entity

    def build_document(self, text: str) -> BulletMLDocument:
        try:
            self.parser.Parse(text.encode(errors="replace"), True)
        except expat.ExpatError as error:
            location = f"line {error.lineno}" + (f", in <{self.open_elements[-1].tag}>" if self.open_elements else "")
            reason = f"not valid XML: {expat.ErrorString(error.code)}"
            raise InputError(ValidationIssue(self.file, location, reason)) from error
        return self.document

    def _reject_entity(self, name: str, *_: object) -> None:
        location = f"line {self.parser.CurrentLineNumber}"
        raise InputError(ValidationIssue(self.file, location, f"entities such as {name[:100]!r} are not allowed"))

    def _handle_start_tag(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2][:100]
        normalized_attributes = {key.lower(): value.strip() for key, value in attributes.items()}
        location = SourceLocation(self.file, self.parser.CurrentLineNumber, _CANONICAL_TAGS.get(name.lower(), name))
        element = BulletMLElement(location, normalized_attributes.get("label", ""))
        type_name = normalized_attributes.get("type", "").lower()
        if (element.tag == "bulletml") == bool(self.open_elements):
            element.raise_error("<bulletml> must be the root element, and cannot be nested")
        if name.lower() not in _CANONICAL_TAGS:
            element.raise_error(format_unknown_name("element", name, _CANONICAL_TAGS.values()))
        if len(self.open_elements) == MAX_NESTING_DEPTH:
            element.raise_error(f"elements are nested deeper than the limit of {MAX_NESTING_DEPTH}")

        if self.open_elements:
            self._check_no_text(self.open_elements[-1])
            if self.open_elements[-1].tag in _NUMERIC_TAGS:
                element.raise_error(f"cannot be inside <{self.open_elements[-1].tag}>, which takes an expression")
            if type_name and type_name not in _VALUE_MODES:
                element.raise_error(format_unknown_name("type", type_name, _VALUE_MODES))
            element.mode = _VALUE_MODES.get(type_name)
            self.open_elements[-1].add_child(element)
        else:
            self.document.root = element
            self.document.is_horizontal = type_name == "horizontal"
        if "label" in normalized_attributes and element.tag in self.document.labeled_elements:
            self.document.labeled_elements[element.tag][element.label] = element
        self.open_elements.append(element)

    def _handle_end_tag(self, _: str) -> None:
        element = self.open_elements.pop()
        if element.tag not in _NUMERIC_TAGS:
            self._check_no_text(element)
            return
        text = self._consume_text()
        try:
            element.expression = parse_expression(text)
        except ExpressionError as error:
            element.raise_error(f"bad expression {text[:60]!r}: {error}")

    def _consume_text(self) -> str:
        text = " ".join("".join(self.text_chunks).split())
        self.text_chunks.clear()
        return text

    def _check_no_text(self, element: BulletMLElement) -> None:
        text = self._consume_text()
        if text and element.tag not in (*_NUMERIC_TAGS, "vanish"):
            element.raise_error(f"can only contain elements, not the text {text[:60]!r}")
