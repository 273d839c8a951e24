"""Each format of settings file, by the name under which `setup` records it."""

from __future__ import annotations

from project_brain.hosts.settings_files.base import Format, WholeFile
from project_brain.hosts.settings_files.json_text import Json
from project_brain.hosts.settings_files.section import MarkedSection
from project_brain.hosts.settings_files.toml_text import TomlTable

FORMATS: dict[str, Format] = {
    "json": Json(),
    "json-item": Json(in_list=True),
    "json-with-comments": Json(comments=True),
    "json-item-with-comments": Json(in_list=True, comments=True),
    "toml": TomlTable(),
    "section": MarkedSection(),
    "file": WholeFile(),
}
