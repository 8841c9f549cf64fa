"""Lists the data files in a content directory."""

from pathlib import Path


def list_json_files(directory: Path) -> list[Path]:
    return _list_files(directory, "[jJ][sS][oO][nN]")


def list_xml_files(directory: Path) -> list[Path]:
    return _list_files(directory, "[xX][mM][lL]")


def _list_files(directory: Path, suffix_pattern: str) -> list[Path]:
    """List matching files, sorted identically on every platform. Skips hidden files left by editors and archivers."""
    return sorted(directory.glob(f"[!.]*.{suffix_pattern}"), key=lambda path: path.name)
