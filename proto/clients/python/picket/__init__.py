"""A client of Picket, the zone-alarm daemon: Sender for games, Watcher for bots."""

from .batch import Entity
from .connection import Connection
from .events import Cursor, Event
from .sender import Sender
from .stream import Refused
from .watcher import Watcher

__all__ = ["Connection", "Cursor", "Entity", "Event", "Refused", "Sender", "Watcher"]
