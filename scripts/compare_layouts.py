"""Compare the layouts that Scenewright writes with what Unity wrote in the history of real games.

    python scripts/compare_layouts.py [--differences] REPOSITORY...

Unity writes a whole file anew when it saves it. So each document of a scene, prefab or material
that a commit changed is taken to be in the layout of the project's version at that commit. For
each class and version, the commonest form is compared with ours: its keys at every depth, their
order and each `serializedVersion`.
"""

import argparse
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from scenewright.files.editing.hierarchy import common_fields
from scenewright.files.text.document import Document, UnityFile, Unreadable
from scenewright.files.types.builtin import defaults, layouts, package_components

OLDEST = (2019, 4)
FILES_PER_VERSION = 60
Version = tuple[int, ...]
Form = tuple[str, ...]


def git(repository: str, *arguments: str) -> bytes:
    command = ["git", "-C", repository, *arguments]
    return subprocess.run(command, capture_output=True, check=False).stdout


def saved_files(repository: str) -> Iterator[tuple[Version, str, bytes]]:
    """The latest change of each file under each released version of Unity."""
    options = ["--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x00%H"]
    log = git(repository, "log", *options, "--", "*.unity", "*.prefab", "*.mat").decode()
    seen: defaultdict[Version, set[str]] = defaultdict(set)
    for commit, *paths in (entry.split("\n") for entry in log.split("\0")):
        versions: dict[str, Version] = {}
        for path in filter(None, paths):
            root = path.partition("Assets/")[0]
            if root not in versions:
                versions[root] = version_at(repository, commit, root)
            taken = seen[versions[root]]
            if versions[root] >= OLDEST and path not in taken and len(taken) < FILES_PER_VERSION:
                taken.add(path)
                yield versions[root], path, git(repository, "show", f"{commit}:{path}")


def version_at(repository: str, commit: str, root: str) -> Version:
    text = git(repository, "show", f"{commit}:{root}ProjectSettings/ProjectVersion.txt")
    found = re.search(rb"m_EditorVersion: (\d+)\.(\d+)\.(\d+)f", text)
    return tuple(map(int, found.groups())) if found else ()


def kind_of(document: Document) -> str | None:
    """The layout that a document has, if it is one that Scenewright writes."""
    if document.stripped or document.kind not in layouts():
        return None
    if document.kind != "MonoBehaviour":
        return document.kind
    return package_components().get((document.peek("m_Script") or {}).get("guid"))


def form(value: Any, path: str = "") -> Iterator[str]:
    """The keys of a document in order, without what lists, references and maps of data hold."""
    is_data = path.endswith(("stringTagMap", "m_Tiles", "m_AnimatedTiles"))
    if isinstance(value, dict) and "fileID" not in value and not is_data:
        for key, inner in value.items():
            yield f"{path}.{key}={inner}" if key == "serializedVersion" else f"{path}.{key}"
            yield from form(inner, f"{path}.{key}")


def our_form(kind: str, version: Version, theirs: Form) -> Form:
    """What we would write into the same file, which decides how siblings are ordered."""
    common = common_fields() | {"m_GameObject": ""}
    if not any(key == ".m_GameObject" for key in theirs):
        common = common_fields() if kind == "GameObject" else {"m_ObjectHideFlags": "0"}
    values = defaults(kind, version, {} if kind in ("Material", "NavMeshSettings") else common)[1]
    if kind.endswith("Transform"):
        values.pop("serializedVersion" if ".m_RootOrder" in theirs else "m_RootOrder", None)
    return tuple(form(values))


def count_forms(repositories: list[str]) -> dict[tuple[str, Version], Counter[Form]]:
    forms: defaultdict[tuple[str, Version], Counter[Form]] = defaultdict(Counter)
    for version, path, data in (each for name in repositories for each in saved_files(name)):
        try:
            documents = UnityFile.parse(path, data).documents.values()
            for kind, document in {kind_of(each): each for each in documents}.items():
                if kind:
                    forms[kind, version][tuple(form(document.fields))] += 1
        except Unreadable:
            continue
    return forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--differences", action="store_true", help="list what does not match")
    options = parser.parse_args()
    forms = count_forms(options.repositories)
    compared: Counter[Version] = Counter()
    matching: Counter[Version] = Counter()
    for (kind, version), counts in sorted(forms.items()):
        theirs = counts.most_common(1)[0][0]
        ours = our_form(kind, version, theirs)
        compared[version[:2]] += 1
        matching[version[:2]] += ours == theirs
        if options.differences and ours != theirs:
            only_ours = [key for key in ours if key not in theirs][:4]
            only_theirs = [key for key in theirs if key not in ours][:4]
            print(kind, version, "ours:", *only_ours, "Unity's:", *only_theirs)
    for (major, minor), count in sorted(compared.items()):
        print(f"{major}.{minor}: {matching[major, minor]} of {count}")
    unseen = {kind for kind, layout in layouts().items() if layout.class_id}
    unseen -= {kind for kind, _ in forms}
    print(f"{matching.total()} of {compared.total()} pairs of a class and a version match.")
    print(f"Compared {len({kind for kind, _ in forms})} classes. Not seen:", *sorted(unseen))


if __name__ == "__main__":
    main()
