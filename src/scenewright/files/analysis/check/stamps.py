"""One number for each file that changes whenever its `Report` could."""

import zlib
from collections.abc import Mapping

from scenewright.files.analysis.check.survey import Survey
from scenewright.files.index.usage import Usage
from scenewright.files.store.git import Former
from scenewright.files.store.settings import unity_version

_Stamps = dict[str, int | None]


class ReportStamps:
    """A report depends on its file, on the assets that it names, and on the same of its prefabs."""

    def __init__(self, survey: Survey, usage: Usage, changed: Mapping[str, Former]) -> None:
        """`changed` has the files that differ from the commit that the survey compares with."""
        self._survey, self._usage, self._view = survey, usage, survey.view
        self._changed = changed
        self._files: _Stamps = {}
        self._assets: _Stamps = {}

    def of(self, paths: list[str], marks_new: bool) -> _Stamps:
        view, presence, mentions = self._view, self._survey.presence, self._usage.mentions
        files = self._files = dict(zip(paths, view.index.stamps(paths), strict=True))
        for location, former in self._changed.items():
            path = view.index.path_of(location)
            if path in files:
                files[path] = _joined(files[path], _number(former.blob, marks_new))
        self._add_prefabs(files)
        packages = view.packages, presence.absent.names, sorted(view.scripts.assemblies)
        seed = _number(packages, presence.is_partial, unity_version(view))
        stamps = {}
        for path, stamp in files.items():
            named = mentions[path].guids.split() if path in mentions else ()
            stamps[path] = _joined(seed, stamp, *map(self._asset, named))
        self._add_prefabs(stamps)
        return stamps

    def _add_prefabs(self, stamps: _Stamps) -> None:
        nesting, own = self._usage.nesting, dict(stamps)
        for path in nesting.instances_of(nesting.source_paths()) & own.keys():
            sources = sorted(nesting.sources_of([path]))
            stamps[path] = _joined(own[path], *(own.get(source, 0) for source in sources))

    def _asset(self, guid: str) -> int | None:
        if guid not in self._assets:
            self._assets[guid] = self._stamp_asset(guid)
        return self._assets[guid]

    def _stamp_asset(self, guid: str) -> int | None:
        """Covers all that a file's report may say of one asset."""
        view, presence = self._view, self._survey.presence
        claimants = view.guids.own.get(guid)
        if claimants is None:
            deleted = presence.deleted_path(guid)
            is_replaced = deleted and view.is_folder(deleted)
            return _number(deleted, is_replaced, guid in presence.history.deletions)
        path = claimants[0]
        if path in self._files and len(claimants) == 1:
            return _joined(self._files[path], _number(path))
        lone = [meta in presence.ignored for meta in _metas(claimants) if meta in presence.unpaired]
        if path.endswith(".cs"):  # Most edits of a script leave the reports as they are.
            main = view.scripts.main_class(path)
            problems = [self._survey.classes.problem(path, each) for each in (True, False)]
            return _number(claimants, lone, main and main.name, problems)
        return _joined(*view.index.stamps(claimants), _number(claimants, lone))


def _metas(paths: list[str]) -> list[str]:
    return [f"{path}.meta" for path in paths]


def _number(*values: object) -> int:
    """Unlike `hash` of a text, this is the same in every process."""
    return zlib.crc32(ascii(values).encode())


def _joined(*stamps: int | None) -> int | None:
    return None if None in stamps else hash(stamps)
