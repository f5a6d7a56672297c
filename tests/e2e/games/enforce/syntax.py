"""Parses as much Enforce Script as the adapters use, into tuples. Anything else is an error."""

import re
from dataclasses import dataclass, field

TOKEN = re.compile(r'\s+|//[^\n]*|(?P<token>"(?:\\.|[^"\\\n])*"|\d+\.\d+|\w+|[=!<>+-]=|&&|\|\||\+\+|--|\S)')
MODIFIERS = {"static", "const", "ref", "protected", "override"}
# The games' keywords that would otherwise make good names.
RESERVED = {"event", "owned", "out", "set", "map", "array", "func", "local", "reference", "thread", "native",
            "external", "auto", "vector", "typename", "string", "int", "float", "bool", "default"}
PRECEDENCE = [["||"], ["&&"], ["==", "!="], ["<", ">", "<=", ">="], ["+", "-"], ["*", "/", "%"]]


@dataclass
class Member:
    modifiers: set
    type: str
    name: str
    initial: tuple = None
    attribute: dict = None
    parameters: list = None
    body: tuple = None


@dataclass
class Class:
    name: str
    base: str
    members: dict = field(default_factory=dict)


class Parser:
    def __init__(self, path):
        source = path.read_text(encoding="ascii")
        found = [match for match in TOKEN.finditer(source) if match["token"]]
        self.path, self.source, self.at = path, source, 0
        self.tokens, self.offsets = [match["token"] for match in found], [match.start() for match in found]

    def peek(self, ahead=0):
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else ""

    def take(self):
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, *wanted):
        return self.take() if self.peek() in wanted else None

    def require(self, is_met, expected):
        if not is_met:
            line = self.source.count("\n", 0, self.offsets[min(self.at, len(self.offsets) - 1)]) + 1
            raise SyntaxError(f"{self.path}:{line}: expected {expected}, found {self.peek()!r}")

    def expect(self, wanted):
        self.require(self.accept(wanted), wanted)

    def name(self):
        self.require(self.peek().isidentifier() and self.peek() not in RESERVED, "a name")
        return self.take()

    def listed(self, read, closer):
        items = []
        while not self.accept(closer):
            if items:
                self.expect(",")
            items.append(read())
        return items

    def type(self):
        """Its name, or for a container a tuple of that and its arguments."""
        self.accept("ref")
        name = self.take()
        return (name, *self.listed(self.type, ">")) if self.accept("<") else name

    def attribute(self):
        if not self.accept("["):
            return None
        self.take()
        self.expect("(")
        arguments = dict(self.listed(lambda: (self.name(), self.expect(":") or self.expression()), ")"))
        self.expect("]")
        return arguments

    def classes(self):
        while self.peek():
            self.attribute()
            is_modded = self.accept("modded")
            self.expect("class")
            name = self.name()
            declared = Class(name, name if is_modded else self.accept(":") and self.name())
            self.expect("{")
            while not self.accept("}"):
                member = self.member()
                self.require(member.name not in declared.members, f"only one {member.name}")
                declared.members[member.name] = member
            yield declared

    def member(self):
        attribute, modifiers = self.attribute(), set()
        while modifier := self.accept(*MODIFIERS):
            modifiers.add(modifier)
        member = Member(modifiers, self.type(), self.name(), attribute=attribute)
        if self.accept("("):
            self.declared = set()
            member.parameters = self.listed(self.declaration, ")")
            member.body = self.statement()
        else:
            member.initial = self.accept("=") and self.expression()
            self.expect(";")
        return member

    def declaration(self):
        declared_type = self.type()
        # In DayZ a variable's name is taken for the whole function.
        self.require(self.peek() not in self.declared, "a name that is new to this function")
        name = self.name()
        self.declared.add(name)
        return "declare", declared_type, name, self.accept("=") and self.expression()

    def simple(self):
        if self.peek() in ("array", "map") or (self.peek().isidentifier() and self.peek(1).isidentifier()):
            return self.declaration()
        target = self.expression()
        if step := self.accept("++", "--"):
            return "assign", target, ("binary", step[0], target, ("constant", 1))
        if self.accept("+="):
            return "assign", target, ("binary", "+", target, self.expression())
        return ("assign", target, self.expression()) if self.accept("=") else ("evaluate", target)

    def then(self, read, closer):
        result = read()
        self.expect(closer)
        return result

    def statement(self):
        if self.accept("{"):
            statements = []
            while not self.accept("}"):
                statements.append(self.statement())
            return "block", statements
        if word := self.accept("break", "continue", "return"):
            return "leave", word, self.then(lambda: None if self.peek() == ";" else self.expression(), ";")
        if not (word := self.accept("if", "while", "for", "foreach")):
            return self.then(self.simple, ";")
        self.expect("(")
        if word == "if":
            return "if", self.then(self.expression, ")"), self.statement(), self.accept("else") and self.statement()
        if word == "while":
            return "loop", None, self.then(self.expression, ")"), None, self.statement()
        if word == "for":
            return ("loop", self.then(self.simple, ";"), self.then(self.expression, ";"), self.then(self.simple, ")"),
                    self.statement())
        return "foreach", self.listed(self.declaration, ":"), self.then(self.expression, ")"), self.statement()

    def expression(self, level=0):
        if level == len(PRECEDENCE):
            return ("not", self.expression(level)) if self.accept("!") else self.postfix(self.primary())
        left = self.expression(level + 1)
        while operator := self.accept(*PRECEDENCE[level]):
            left = "binary", operator, left, self.expression(level + 1)
        return left

    def primary(self):
        if self.accept("("):
            return self.then(self.expression, ")")
        if self.accept("new"):
            return "new", self.then(self.type, "("), self.listed(self.expression, ")")
        if self.peek(1) == "<" and self.peek(3) == ">" and self.peek(4) == ".":
            return "name", self.type()[0]
        token = self.take()
        if token[0] == '"':
            return "constant", re.sub(r'\\(["\\])', r"\1", token[1:-1])
        if token[0].isdigit():
            return "constant", float(token) if "." in token else int(token)
        constants = {"true": True, "false": False, "null": None}
        self.require(token.isidentifier(), "a value before this")
        return ("constant", constants[token]) if token in constants else ("name", token)

    def postfix(self, value):
        while opener := self.accept(".", "(", "["):
            if opener == ".":
                value = "member", value, self.name()
            elif opener == "(":
                value = "call", value, self.listed(self.expression, ")")
            else:
                value = "index", value, self.then(self.expression, "]")
        return value
