#!/usr/bin/env python3
"""Makes a release archive and its checksum: `archive.py TARGET PROGRAM FOLDER`.

The archive holds the program, the manual, the models and the starter, and all licences.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
OWN_FILES = [
    "README.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "docs",
    "assets",
    "poses",
]
NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice|ofl|ufl", re.IGNORECASE)
# Notices that their names do not give away. A C header's is its last comment.
FURTHER_NOTICES = {"epaint_default_fonts": "fonts/*.txt", "lua-src": "lua-5.4.*/lua.h"}
# What a package holds, but the program does not.
NOT_BUILT = {"tests", "test", "examples", "LICENSES", "jnipp"}
MINGW_NOTICES = Path("/usr/share/doc/mingw-w64-common/copyright")

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8")


def packages_of(target: str, *options: str) -> list[Package]:
    """Build dependencies count, since some bring C sources that end up in the program."""
    edges = "--edges=no-dev,no-proc-macro"
    tree = cargo("tree", *options, "--target", target, edges, "--prefix=none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", *options, "--format-version=1"))
    return [it for it in metadata["packages"] if (it["name"], f"v{it['version']}") in used]


def notices_in(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    files = {
        file
        for file in folder.rglob("*")
        if NOTICE_NAME.match(file.name)
        and file.is_file()
        and file.suffix != ".rs"
        and NOT_BUILT.isdisjoint(file.relative_to(folder).parts)
    }
    if pattern := FURTHER_NOTICES.get(package["name"]):
        files.update(list(folder.glob(pattern)) or sys.exit(f"archive.py: no {folder / pattern}"))
    return [notice_text(file) for file in sorted(files)]


def notice_text(file: Path) -> str:
    text = file.read_text("utf-8", "replace").strip()
    return text[text.rindex("/*") : text.rindex("*/") + 2] if file.suffix == ".h" else text


def notice_by_name(package: Package) -> str:
    """For a package that names its licence, but holds no copy of it."""
    choices = re.split(r" OR |/", package["license"] or "")
    if "Apache-2.0" in choices:
        return "Used under the Apache License 2.0, whose text is in LICENSE-APACHE."
    if "BSL-1.0" in choices:
        return "Used under the Boost Software License 1.0, which asks no notice of a binary."
    if "MPL-2.0" in choices:
        return "Used under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/"
    if "MIT" in choices:
        mit = (CHECKOUT / "LICENSE-MIT").read_text("utf-8")
        authors = ", ".join(package["authors"]) or f"the authors of {package['name']}"
        return f"Copyright (c) {authors}\n\n{mit[mit.index('Permission') :].strip()}"
    sys.exit(f"archive.py: {package['name']} has no text of its licence, {package['license']}")


def third_party_notices(packages: list[Package], target: str) -> str:
    users: dict[str, list[str]] = {}
    for package in packages:
        title = f"{package['name']} {package['version']} ({package['license']})"
        for text in dict.fromkeys(notices_in(package) or [notice_by_name(package)]):
            users.setdefault(text, []).append(title)
    if target.endswith("windows-gnu"):
        users[MINGW_NOTICES.read_text("utf-8").strip()] = ["The MinGW-w64 runtime"]
    head = (
        "Gripwright is built from Rust's standard library (MIT OR Apache-2.0) and the software\n"
        "below, unchanged. Each Rust package's source is published under its name and version;\n"
        "`cargo info NAME@VERSION` fetches it.\n"
    )
    sections = ("\n".join(["=" * 80, *titles, "", text, ""]) for text, titles in users.items())
    return "\n".join([head, *sections])


def godot_notices() -> str:
    packages = packages_of("all", "--manifest-path=crates/godot/Cargo.toml")
    return third_party_notices([it for it in packages if it["source"]], "")


def sources_linked_from_manual() -> set[str]:
    pages = (page.read_text("utf-8") for page in (CHECKOUT / "docs").rglob("*.md"))
    link = re.compile(r"\]\(\.\./\.\./((?:crates|integrations)/[^)#]+)")
    return {path for page in pages for path in link.findall(page)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="the Rust target that the program was built for")
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="where the archive goes")
    parser.add_argument("--godot", type=Path, help="the folder that `cargo xtask godot` filled")
    arguments = parser.parse_args()

    packages = packages_of(arguments.target)
    version = next(it["version"] for it in packages if it["name"] == "gripwright")
    notices = third_party_notices([it for it in packages if it["source"]], arguments.target)
    name = f"gripwright-{version}-{arguments.target}"
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary, name)
        root.mkdir()
        shutil.copy(arguments.program, root)
        if arguments.godot:
            shutil.copytree(arguments.godot, root / "godot")
            (root / "godot" / "THIRD-PARTY-NOTICES.txt").write_text(godot_notices(), "utf-8")
        for own in [*OWN_FILES, *sources_linked_from_manual()]:
            (root / own).parent.mkdir(parents=True, exist_ok=True)
            if (CHECKOUT / own).is_dir():
                shutil.copytree(CHECKOUT / own, root / own)
            else:
                shutil.copy(CHECKOUT / own, root / own)
        (root / "THIRD-PARTY-NOTICES.txt").write_text(notices, "utf-8")
        kind = "zip" if "windows" in arguments.target else "gztar"
        base = str(arguments.folder.resolve() / name)
        archive = Path(shutil.make_archive(base, kind, temporary, name))
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_text(f"{checksum}  {archive.name}\n", "utf-8")
    print(archive)


if __name__ == "__main__":
    main()
