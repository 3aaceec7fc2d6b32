"""Compare the layouts that Scenewright writes with what Unity wrote in the history of real games.

    python scripts/compare_layouts.py [--differences] REPOSITORY...

Unity writes a whole file anew when it saves it. So each document of a file that a commit changed
is taken to be in the layout of the project's version at that commit. For each class and version,
the commonest form is compared with ours: its keys at every depth, their order and each
`serializedVersion`.
"""

import argparse
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from scenewright.files.editing.hierarchy import common_fields
from scenewright.project.types.builtin import defaults, layouts, package_components
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Document, UnityFile, Unreadable

OLDEST = (2019, 4)
FILES_PER_VERSION = 150
PATTERNS = ("*.unity", "*.prefab", "*.mat", "*.controller", "*.physic*")
Version = tuple[int, ...]
Form = tuple[str, ...]


def saved_files(repository: str) -> Iterator[tuple[Version, str, bytes]]:
    """Each file that a commit changed, once for each version of Unity."""
    options = ["--no-merges", "--no-renames", "--name-only", "--format=%x00%H"]
    command = [
        "git",
        "-C",
        repository,
        "log",
        *options,
        "--diff-filter=M",
        "--all",
        "--",
        *PATTERNS,
    ]
    log = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    seen: defaultdict[Version, set[str]] = defaultdict(set)
    pipe = subprocess.PIPE
    reader = ["git", "-C", repository, "cat-file", "--batch"]
    with subprocess.Popen(reader, stdin=pipe, stdout=pipe) as git:
        for commit, *paths in (entry.split("\n") for entry in log.split("\0")):
            for path in filter(None, paths):
                version = version_at(git, commit, path.partition("Assets/")[0])
                taken = seen[version]
                if version >= OLDEST and path not in taken and len(taken) < FILES_PER_VERSION:
                    taken.add(path)
                    yield version, path, read(git, f"{commit}:{path}")


def read(git: subprocess.Popen[bytes], name: str) -> bytes:
    assert git.stdin
    assert git.stdout
    git.stdin.write(f"{name}\n".encode())
    git.stdin.flush()
    header = git.stdout.readline().split()
    return git.stdout.read(int(header[2]) + 1)[:-1] if header[1:2] == [b"blob"] else b""


def version_at(git: subprocess.Popen[bytes], commit: str, root: str) -> Version:
    text = read(git, f"{commit}:{root}ProjectSettings/ProjectVersion.txt")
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
    if structure := layouts(version).structure(kind):
        return tuple(form(structure.fields))
    common = {}
    if "m_ObjectHideFlags" not in layouts(version)[kind].fields:
        every = common_fields() | {"m_GameObject": ""}
        common = {key: "" for key in every if f".{key}" in theirs}
    values = defaults(kind, version, common)[1]
    if kind.endswith("Transform"):
        values.pop("serializedVersion" if ".m_RootOrder" in theirs else "m_RootOrder", None)
    return tuple(form(values))


def samples(path: str, data: bytes) -> dict[str, Any]:
    """The fields of one document of each class in a file, and of one listener."""
    try:
        documents = {
            kind_of(document): document
            for document in UnityFile.parse(path, data).documents.values()
        }
        found = {kind: document.fields for kind, document in documents.items() if kind}
    except Unreadable:
        return {}
    for call in f.items(f.lookup(found, ("Button", "m_OnClick", "m_PersistentCalls", "m_Calls"))):
        found["PersistentCall"] = call
    return found


def count_forms(repositories: list[str]) -> dict[tuple[str, Version], Counter[Form]]:
    forms: defaultdict[tuple[str, Version], Counter[Form]] = defaultdict(Counter)
    for repository in repositories:
        for version, path, data in saved_files(repository):
            for kind, fields in samples(path, data).items():
                forms[kind, version][tuple(form(fields))] += 1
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
    unseen -= {"MonoBehaviour", *(kind for kind, _ in forms)}
    print(f"{matching.total()} of {compared.total()} pairs of a class and a version match.")
    print(f"Compared {len({kind for kind, _ in forms})} classes. Not seen:", *sorted(unseen))


if __name__ == "__main__":
    main()
