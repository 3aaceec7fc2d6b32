"""Settles what a caller's target means, and follows its uses as far as is asked."""

import re
from typing import TYPE_CHECKING, Any

from scenewright.analysis.references.finder import Finder, Found
from scenewright.analysis.references.result import ListedUse, ReferencesResult
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, ScenewrightError
from scenewright.core.paging import window
from scenewright.project.model.assets import Asset
from scenewright.project.model.resolve import FileResolver
from scenewright.project.model.view import ProjectView
from scenewright.project.store.facts import Fact
from scenewright.project.store.guids import BARE_GUID
from scenewright.project.types.headers import HEADERS
from scenewright.project.usage import labels
from scenewright.project.usage.index import Answer
from scenewright.project.usage.names import CLASS_NAMES
from scenewright.project.usage.usage import Usage
from scenewright.unity.file_kinds import is_scene, is_script
from scenewright.unity_yaml.fields import FileRef

if TYPE_CHECKING:
    from scenewright.analysis.references.code import CodeFinder

_META = re.compile(r"(?:Assets|Packages)/.+\.meta", re.IGNORECASE)
_CODE_NAME = re.compile(r"[^\W\d]\w*(?:[.+][^\W\d]\w*)*")


def finder_for(view: ProjectView, deadline: Deadline, target: Any) -> Finder:
    return Finder(Usage(view, deadline, also=_facts_for(target)), deadline)


def references(
    finder: Finder,
    *,
    target: Any,
    scene: str | None,
    transitive: bool,
    allow_unread: bool,
    offset: int,
    limit: int | None,
) -> ReferencesResult:
    found, home = _find(finder, FileResolver(finder.view, scene), target)
    users = _follow(finder, found.used_by, home) if transitive else found.used_by
    used_by = users.found
    scenes = sorted({use.file for use in used_by if is_scene(use.file)}) if transitive else None
    shown = window([*used_by, *found.uses], offset, limit)
    split = max(0, len(used_by) - offset)
    return ReferencesResult(
        target=found.name,
        used_by_total=len(used_by),
        uses_total=len(found.uses),
        offset=offset,
        used_by=shown[:split],
        uses=shown[split:],
        unchecked=list(users.unread),
        in_code=found.in_code,
        loaded_by=found.loaded_by,
        scenes=scenes,
        allow_unread=allow_unread,
    )


def _facts_for(target: Any) -> list[Fact[Any]]:
    """What a script or a class will need of every file."""
    if isinstance(target, str) and is_script(target):
        return [HEADERS, CLASS_NAMES]
    if isinstance(target, str) and _CODE_NAME.fullmatch(target):
        return [HEADERS, CLASS_NAMES, labels.LABELS]
    return []


def _find(finder: Finder, resolver: FileResolver, target: Any) -> tuple[Found, str | None]:
    """The uses of a target, and for an object of a prefab or an asset, that file."""
    if isinstance(target, str) and _META.fullmatch(target):
        target = target[: -len(".meta")]
    text = target if isinstance(target, str) else ""
    if bare := BARE_GUID.fullmatch(text):
        # The users of an asset that is gone, or in an absent package, can still be found.
        guid = bare[1].lower()
        return finder.asset(Asset(finder.view.guids.path(guid), FileRef(0, guid), "Object")), None
    is_code_name = _CODE_NAME.fullmatch(text) and not is_script(text)
    code = _code_finder(finder).find(text) if is_code_name else None
    if code:
        return _with_namesake(finder, resolver, code, text), None
    try:
        found = resolver.find(target)
    except Failed as error:
        if is_code_name:
            error.fix += " No script declares such a class; `search` finds any component."
        raise
    if not isinstance(found, Asset):
        return finder.object(found), found.scene.path
    result = finder.asset(found)
    if found.path and is_script(found.path):
        declared = finder.view.scripts.type_in(found.path)
        result.in_code = _code_finder(finder).naming(declared) if declared else None
    return result, None


def _with_namesake(finder: Finder, resolver: FileResolver, code: Found, name: str) -> Found:
    """An object is often named for its script. Rather than guess, both are answered for."""
    label = f"{labels.NAME}={name.casefold()}\n"
    if not any(label in held for held in finder.usage.facts(labels.LABELS).values()):
        return code
    try:
        namesake = finder.object(resolver.object(name))
    except ScenewrightError as error:
        if error.code == "timeout":
            raise
        return code
    code.name = f"the class {code.name} and the object {namesake.name}"
    code.used_by += namesake.used_by
    code.uses += namesake.uses
    return code


def _code_finder(finder: Finder) -> "CodeFinder":
    from scenewright.analysis.references.code import CodeFinder

    return CodeFinder(finder)


def _follow(finder: Finder, users: Answer[ListedUse], home: str | None) -> Answer[ListedUse]:
    """These uses, then the uses of the assets that hold them, and so on up to the scenes."""
    seen: set[str] = set()
    holders = {use.file for use in users.found} | ({home} if home else set())
    while assets := set(map(finder.view.guids.asset_of, holders)) - seen:
        seen |= assets
        followed = {asset for asset in assets if not (is_scene(asset) or is_script(asset))}
        further = finder.listed(finder.usage.users_of_assets(followed)) if followed else Answer()
        holders = {use.file for use in further.found}
        users += further
    distinct = {(use.where, use.id, use.target): use for use in users.found}
    return Answer(list(distinct.values()), users.unread)
