"""Which listeners and animation events of a given name are meant for one class."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from scenewright.project.code.clips import Clip, Clips
from scenewright.project.code.listeners import SavedListener
from scenewright.project.code.players import players_of, takes_event
from scenewright.project.model.graph import GameObject, Scene
from scenewright.project.types.csharp_types import ScriptType
from scenewright.project.usage.place import Place
from scenewright.project.usage.type_names import qualified
from scenewright.project.usage.usage import Usage
from scenewright.unity_yaml import fields as f


class EventUse(NamedTuple):
    """The events of one name in a clip, and who gets them."""

    clip: Clip
    places: list[Place]
    receivers: list[GameObject]
    """The objects that play the clip and have a script of the class."""
    others: list[GameObject]
    """Those that play it and have a script with a method of that name from another class."""
    is_meant: Literal["yes", "no", "unknown"]
    """Whether it is for the class. Code may play a clip, and add scripts to its object."""


def target_type(listener: SavedListener) -> ScriptType | None:
    """The class of a listener's target, or the one that it names if it has no target."""
    view = listener.holder.scene.view
    if listener.has_target:
        return view.scripts.type_of(listener.call.receiver(view))
    named = qualified(f.text(listener.values.get("m_TargetAssemblyTypeName")))
    return named.find(view.scripts)


def event_uses(
    usage: Usage,
    owner: ScriptType,
    name: str,
    load: Callable[[str], Scene | None],
    is_own: Callable[[ScriptType], bool] | None = None,
) -> Iterator[EventUse]:
    """Each clip with an event of this name. `is_own` narrows the subclasses that count."""
    view, clips = usage.view, Clips(usage.view, usage.deadline)
    named = {
        clip: [event for event in clips[clip].events if event.method == name]
        for clip in clips.with_events()
    }
    has_namesake = cache(lambda: _has_namesake(view.scripts.all_types, owner, name))
    wanted = [clip for clip, events in named.items() if events]
    for clip, playing in players_of(usage, clips, wanted, load).items():
        receivers, others = [], []
        for player in playing:
            for found in filter(None, map(view.scripts.type_of, player.scripts)):
                if found.is_a(owner) and (is_own is None or is_own(found)):
                    receivers.append(player.node)
                elif receives(found, name):
                    others.append(player.node)
        label = clips[clip].name or None
        places = [
            Place(clip.path, event.line, label, field="functionName") for event in named[clip]
        ]
        if receivers or not (playing or has_namesake()):
            yield EventUse(clip, places, receivers, others, "yes")
        else:
            yield EventUse(clip, places, receivers, others, "no" if others else "unknown")


def receives(found: ScriptType | None, method: str) -> bool:
    """Whether a class has a method that an animation event of this name can call."""
    return found is not None and any(map(takes_event, found.methods(method)))


def _has_namesake(types: Iterable[ScriptType], owner: ScriptType, name: str) -> bool:
    """Whether a component of another class could receive an event of this name."""
    return any(
        other.outside_base and not other.is_a(owner) and receives(other, name) for other in types
    )
