"""The symbols that Unity defines, and the conditions that assembly definitions set on them.

Unity decides its own symbols in native code. These tables hold what its response files show for
2022.3, 6000.0, 6000.2 and 6000.3 on the three desktop targets.
"""

import re
import sys
from collections.abc import Collection, Iterable

from scenewright.project.store.settings import Version
from scenewright.unity import platforms
from scenewright.unity.platforms import Platform

_LAST_MINORS = {2017: 4, 2018: 4, 2019: 4, 2020: 3, 2021: 3, 2022: 3, 2023: 3}
_ALWAYS = """
    ENABLE_AUDIO ENABLE_CACHING ENABLE_CLOTH ENABLE_MULTIPLE_DISPLAYS ENABLE_PHYSICS ENABLE_LZMA
    ENABLE_TEXTURE_STREAMING ENABLE_UNITYEVENTS ENABLE_VR ENABLE_WEBCAM ENABLE_UNITYWEBREQUEST
    ENABLE_WWW ENABLE_CLOUD_SERVICES ENABLE_CLOUD_SERVICES_ADS ENABLE_CLOUD_SERVICES_USE_WEBREQUEST
    ENABLE_CLOUD_SERVICES_CRASH_REPORTING ENABLE_CLOUD_SERVICES_PURCHASING ENABLE_CLOUD_LICENSE
    ENABLE_CLOUD_SERVICES_ANALYTICS ENABLE_CLOUD_SERVICES_BUILD ENABLE_EDITOR_GAME_SERVICES
    ENABLE_UNITY_GAME_SERVICES_ANALYTICS_SUPPORT ENABLE_EDITOR_HUB_LICENSE ENABLE_WEBSOCKET_CLIENT
    ENABLE_GENERATE_NATIVE_PLUGINS_FOR_ASSEMBLIES_API ENABLE_DIRECTOR_AUDIO ENABLE_DIRECTOR_TEXTURE
    ENABLE_MANAGED_JOBS ENABLE_MANAGED_TRANSFORM_JOBS ENABLE_MANAGED_ANIMATION_JOBS ENABLE_VIDEO
    ENABLE_MANAGED_AUDIO_JOBS ENABLE_MANAGED_UNITYTLS ENABLE_SCRIPTING_GC_WBARRIERS ENABLE_NETWORK
    ENABLE_ACCELERATOR_CLIENT_DEBUGGING ENABLE_CRUNCH_TEXTURE_COMPRESSION ENABLE_RUNTIME_GI
    ENABLE_CUSTOM_RENDER_TEXTURE ENABLE_DIRECTOR ENABLE_LOCALIZATION ENABLE_SPRITES ENABLE_TERRAIN
    ENABLE_TILEMAP ENABLE_TIMELINE TEXTCORE_1_0_OR_NEWER CSHARP_7_OR_LATER CSHARP_7_3_OR_NEWER"""
_DESKTOP = """
    PLATFORM_STANDALONE UNITY_STANDALONE PLATFORM_ARCH_64 UNITY_64 PLATFORM_SUPPORTS_MONO
    ENABLE_MICROPHONE ENABLE_VIRTUALTEXTURING ENABLE_MOVIES ENABLE_CLUSTER_SYNC ENABLE_CLUSTERINPUT
    INCLUDE_DYNAMIC_GI RENDER_SOFTWARE_CURSOR"""
_BY_PLATFORM = {
    platforms.WINDOWS: """
        PLATFORM_STANDALONE_WIN UNITY_STANDALONE_WIN ENABLE_AR ENABLE_EVENT_QUEUE ENABLE_NVIDIA
        ENABLE_AMD ENABLE_OUT_OF_PROCESS_CRASH_HANDLER PLATFORM_UPDATES_TIME_OUTSIDE_OF_PLAYER_LOOP
        GFXDEVICE_WAITFOREVENT_MESSAGEPUMP PLATFORM_USES_EXPLICIT_MEMORY_MANAGER_INITIALIZER
        PLATFORM_SUPPORTS_WAIT_FOR_PRESENTATION PLATFORM_SUPPORTS_SPLIT_GRAPHICS_JOBS""",
    platforms.MACOS: """
        PLATFORM_STANDALONE_OSX UNITY_STANDALONE_OSX ENABLE_AR ENABLE_GAMECENTER
        ENABLE_SPATIALTRACKING ENABLE_CLOUD_SERVICES_NATIVE_CRASH_REPORTING
        PLATFORM_HAS_CUSTOM_MUTEX PLATFORM_UPDATES_TIME_OUTSIDE_OF_PLAYER_LOOP""",
    platforms.LINUX: """
        PLATFORM_STANDALONE_LINUX UNITY_STANDALONE_LINUX UNITY_STANDALONE_LINUX_API
        ENABLE_SPATIALTRACKING ENABLE_MODULAR_UNITYENGINE_ASSEMBLIES""",
    platforms.ANDROID: "PLATFORM_ANDROID UNITY_ANDROID UNITY_ANDROID_API ENABLE_MICROPHONE",
    platforms.IOS: "PLATFORM_IOS UNITY_IOS UNITY_IPHONE UNITY_IPHONE_API ENABLE_MICROPHONE",
    platforms.WEB: "PLATFORM_WEBGL UNITY_WEBGL UNITY_WEBGL_API",
}
_BY_VERSIONS: dict[tuple[Version, Version], str] = {
    ((2022, 2), (9999,)): "TEXTCORE_FONT_ENGINE_1_5_OR_NEWER",
    ((2022, 2), (2023,)): """
        ENABLE_NAVIGATION_PACKAGE_DEBUG_VISUALIZATION ENABLE_NAVIGATION_HEIGHTMESH_RUNTIME_SUPPORT
        ENABLE_NAVIGATION_UI_REQUIRES_PACKAGE""",
    ((6000,), (9999,)): """
        ENABLE_MARSHALLING_TESTS ENABLE_NAVIGATION_OFFMESHLINK_TO_NAVMESHLINK
        EDITOR_ONLY_NAVMESH_BUILDER_DEPRECATED TEXTCORE_TEXT_ENGINE_1_5_OR_NEWER""",
    ((6000, 2), (9999,)): """
        ENABLE_CLOUD_SERVICES_NATIVE_CRASH_REPORTING ENABLE_CLOUD_SERVICES_ENGINE_DIAGNOSTICS
        ENABLE_UNITY_CLOUD_IDENTIFIERS ENABLE_UNITY_CONSENT""",
    ((6000, 3), (9999,)): """
        ENABLE_AUDIO_SCRIPTABLE_PIPELINE ENABLE_ACCESSIBILITY_SCREEN_READER
        TEXTCORE_FONT_ENGINE_1_6_OR_NEWER""",
}
_EDITOR = """
    UNITY_EDITOR UNITY_EDITOR_64 DEBUG TRACE UNITY_ASSERTIONS UNITY_INCLUDE_TESTS ENABLE_PROFILER
    ENABLE_UNITY_COLLECTIONS_CHECKS ENABLE_BURST_AOT UNITY_TEAM_LICENSE"""
_HOSTS = {"win32": "UNITY_EDITOR_WIN", "darwin": "UNITY_EDITOR_OSX", "linux": "UNITY_EDITOR_LINUX"}
_TABLES = (_ALWAYS, _DESKTOP, _EDITOR, *_BY_PLATFORM.values(), *_BY_VERSIONS.values())
_KNOWN = frozenset([*" ".join(_TABLES).split(), *_HOSTS.values()])
_VERSION_SYMBOL = re.compile(r"UNITY_\d[\d_]*(?:OR_NEWER)?")
_LIKE_UNITYS = ("ENABLE_", "PLATFORM_", "UNITY_")

STANDARD = ["NET_STANDARD_2_0", "NET_STANDARD", "NET_STANDARD_2_1", "NETSTANDARD", "NETSTANDARD2_1"]
FRAMEWORK = ["NET_4_6", "NET_UNITY_4_8"]
OLD_INPUT = "ENABLE_LEGACY_INPUT_MANAGER"
NEW_INPUT = "ENABLE_INPUT_SYSTEM"
EDITOR_ONLY = "UNITY_EDITOR_ONLY_COMPILATION"
MONO = "ENABLE_MONO"
IL2CPP = "ENABLE_IL2CPP"
FROM_SETTINGS = (*STANDARD, *FRAMEWORK, OLD_INPUT, NEW_INPUT, EDITOR_ONLY, MONO, IL2CPP)


def engine_symbols(version: Version, platform: Platform, *, for_editor: bool) -> list[str]:
    """The symbols that no setting of the project changes."""
    tables = [_ALWAYS, _BY_PLATFORM[platform]]
    if platform.is_desktop:
        tables.append(_DESKTOP)
    for (first, after_last), table in _BY_VERSIONS.items():
        if first <= version < after_last:
            tables.append(table)
    if for_editor:
        tables += [_EDITOR, _HOSTS.get(sys.platform, "")]
    return _version_symbols(version) + " ".join(tables).split()


def _version_symbols(version: Version) -> list[str]:
    year, minor, patch = version
    releases = [(5, earlier) for earlier in range(3, 7)]
    for earlier_year, last_minor in _LAST_MINORS.items():
        releases += [(earlier_year, earlier) for earlier in range(1, last_minor + 1)]
    releases += [(6000, earlier) for earlier in range(20)]
    symbols = [f"UNITY_{year}_{minor}_{patch}", f"UNITY_{year}_{minor}", f"UNITY_{year}"]
    for release in releases:
        if release <= (year, minor):
            symbols.append(f"UNITY_{release[0]}_{release[1]}_OR_NEWER")
    return symbols


def projects_symbols(recorded: list[str]) -> set[str]:
    """Those of a response file's symbols that the project chose.

    Unity lists its own first. So one that looks like Unity's and stands among them is Unity's, from
    a version or a target that the tables lack.
    """
    end_of_unitys = recorded.index("ENABLE_TIMELINE") if "ENABLE_TIMELINE" in recorded else 0
    chosen = set()
    for index, symbol in enumerate(recorded):
        if symbol in _KNOWN or _VERSION_SYMBOL.fullmatch(symbol):
            continue
        if symbol.startswith("TEXTCORE_"):  # These follow the others.
            continue
        is_among_unitys = index < end_of_unitys and symbol.startswith(_LIKE_UNITYS)
        if symbol in FROM_SETTINGS or not is_among_unitys:
            chosen.add(symbol)
    return chosen


def are_met(constraints: Iterable[str], symbols: Collection[str]) -> bool:
    """Whether each constraint, such as `A || !B`, holds."""
    for constraint in filter(str.strip, constraints):
        terms = constraint.replace(" ", "").split("||")
        if not any((term.lstrip("!") in symbols) != term.startswith("!") for term in terms):
            return False
    return True
