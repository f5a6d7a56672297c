"""The types that both games' scripts have built in. A string holds bytes, one to a character."""

import random
import re
from types import SimpleNamespace

# Substring(), Trim() and Format() cut their result here.
RESULT_MAX = 8191


def to_script(text):
    return text.encode(errors="surrogateescape").decode("latin-1")


def from_script(text):
    return text.encode("latin-1").decode()


def takes_variables(function):
    """For a function with `out` parameters: it is given a Variable for each argument."""
    function.takes_variables = True
    return function


def at(items, index):
    if not 0 <= index < len(items):
        raise IndexError(f"index {index} of {len(items)}")
    return items[index]


class Array(list):
    def __bool__(self):
        return True

    Insert, Count, RemoveOrdered = list.append, list.__len__, list.pop

    def Find(self, item):
        return self.index(item) if item in self else -1


class Map(dict):
    def __init__(self, absent):
        self.absent = absent

    def __bool__(self):
        return True

    Set, Count, Contains, Clear = dict.__setitem__, dict.__len__, dict.__contains__, dict.clear

    def Get(self, key):
        return self.get(key, self.absent)

    def Remove(self, key):
        self.pop(key, None)

    def GetKey(self, index):
        return at(list(self), index)

    def GetElement(self, index):
        return at(list(self.values()), index)


class ScriptInvoker:
    def __init__(self):
        self.handlers = []
        self.Insert, self.Remove = self.handlers.append, self.handlers.remove

    def Invoke(self, *arguments):
        for handler in list(self.handlers):
            handler(*arguments)


METHODS = {
    str: {
        "Length": len, "Get": at, "IndexOf": str.find, "Trim": lambda text: text.strip(" \t\r\n")[:RESULT_MAX],
        "LastIndexOf": str.rfind, "ToFloat": float, "Substring": lambda text, start, size: text[start:start + size],
        # Reforger's UUID is a string.
        "IsNull": lambda text: not text.strip("0-"),
        # A char is signed.
        "ToAscii": lambda text: ord(text[0]) - (256 if text[0] >= "\x80" else 0),
        "Split": lambda text, separator, pieces, *_: pieces.extend(filter(None, text.split(separator))),
    },
    int: {"ToString": str},
}

GLOBALS = {
    "ScriptInvoker": ScriptInvoker,
    "Math": SimpleNamespace(Round=lambda number: float(round(number)), RandomInt=random.randrange,
                            Min=lambda a, b: float(min(a, b))),
    "string": SimpleNamespace(Format=lambda pattern, *values: re.sub(
        r"%(\d)", lambda match: str(values[int(match[1]) - 1]), pattern)[:RESULT_MAX]),
}
