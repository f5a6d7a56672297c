"""Runs parsed Enforce Script. It is no compiler: it finds a fault only on a line that it runs."""

import operator
from collections import ChainMap
from dataclasses import dataclass
from functools import partial

from .library import GLOBALS, METHODS, Array, Map, at
from .syntax import Parser

DEFAULTS = {"string": "", "int": 0, "float": 0.0, "bool": False}
ACCEPTED = {"string": (str,), "int": (int, float), "float": (int, float), "bool": (bool,)}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod,
             "/": lambda a, b: int(a / b) if type(a) is type(b) is int else a / b,
             "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le,
             ">=": operator.ge}


def convert(declared, value):
    if declared not in DEFAULTS:
        return value
    if type(value) not in ACCEPTED[declared]:
        raise TypeError(f"{value!r} is no {declared}")
    return (int(value) + 2**31) % 2**32 - 2**31 if declared == "int" else type(DEFAULTS[declared])(value)


@dataclass
class Variable:
    type: str
    value: object

    def set(self, value):
        self.value = convert(self.type, value)


@dataclass(frozen=True)
class Method:
    owner: "Instance"
    name: str

    def __call__(self, *arguments):
        script_class = self.owner.script_class
        member = script_class.members[self.name]
        if len(arguments) > len(member.parameters):
            raise TypeError(f"too many arguments for {self.name}")
        frame = Frame(script_class.machine, self.owner)
        for index, (_, declared, name, default) in enumerate(member.parameters):
            value = frame.evaluate(default) if default and index >= len(arguments) else arguments[index]
            frame.variables[name] = Variable(declared, convert(declared, value))
        _, result = frame.run(member.body) or (None, None)
        return convert(member.type, result)


class Instance:
    """An object of a script's class, or with only the static members, the class itself. `base` is
    the part of it that belongs to the game."""

    def __init__(self, script_class, fields, base):
        self.script_class, self.fields, self.base = script_class, fields, base

    def __getattr__(self, name):
        if name in self.fields:
            return self.fields[name].value
        return Method(self, name) if name in self.script_class.members else getattr(self.base, name)


class ScriptClass:
    def __init__(self, machine, declared):
        self.machine, self.name, self.members = machine, declared.name, declared.members
        self.base = machine.natives[declared.base] if declared.base else object
        for member in self.members.values():
            if ("override" in member.modifiers) != hasattr(self.base, member.name):
                raise TypeError(f"{self.name}.{member.name} must say `override` exactly if its base has it")
        self.statics = Instance(self, {}, None)
        self.fill(self.statics, is_static=True)

    def fill(self, instance, is_static):
        frame = Frame(self.machine, instance)
        for member in self.members.values():
            if member.body or ("static" in member.modifiers) != is_static:
                continue
            variable = instance.fields[member.name] = Variable(member.type, DEFAULTS.get(member.type))
            if member.initial:
                variable.set(frame.evaluate(member.initial))
            elif member.attribute:
                text = frame.evaluate(member.attribute["defvalue"])
                variable.set(text if member.type == "string" else type(variable.value)(int(text)))

    def __call__(self, *arguments):
        instance = Instance(self, ChainMap({}, self.statics.fields), self.base())
        self.fill(instance, is_static=False)
        if self.name in self.members:
            Method(instance, self.name)(*arguments)
        return instance


class Machine:
    def __init__(self, paths, natives):
        self.natives, self.classes = {**GLOBALS, **natives}, {}
        for path in paths:
            for declared in Parser(path).classes():
                self.classes[declared.name] = ScriptClass(self, declared)


class Frame:
    """One call of a method. A statement gives None, or how it was left and with what value."""

    def __init__(self, machine, this):
        self.machine, self.this, self.variables = machine, this, ChainMap()

    def run(self, statement):
        return statement and getattr(self, f"run_{statement[0]}")(*statement[1:])

    def run_block(self, statements):
        self.variables = self.variables.new_child()
        exit = next(filter(None, map(self.run, statements)), None)
        self.variables = self.variables.parents
        return exit

    def run_declare(self, declared, name, initial):
        value = convert(declared, self.evaluate(initial)) if initial else DEFAULTS.get(declared)
        self.variables[name] = Variable(declared, value)

    def run_assign(self, target, value):
        self.variable(target).set(self.evaluate(value))

    def run_evaluate(self, expression):
        self.evaluate(expression)

    def run_leave(self, word, value):
        return word, value and self.evaluate(value)

    def run_if(self, condition, then, otherwise):
        return self.run(then if self.evaluate(condition) else otherwise)

    def repeat(self, turns, body):
        for _ in turns:
            exit = self.run(body)
            if exit and exit[0] != "continue":
                return exit if exit[0] == "return" else None
        return None

    def run_loop(self, start, condition, step, body):
        def turns():
            self.run(start)
            while self.evaluate(condition):
                yield
                self.run(step)
        return self.repeat(turns(), body)

    def run_foreach(self, declarations, source, body):
        def turns(items):
            for values in items.items() if len(declarations) == 2 else zip(items):
                for (_, declared, name, _), value in zip(declarations, values):
                    self.variables[name] = Variable(declared, convert(declared, value))
                yield
        return self.repeat(turns(self.evaluate(source)), body)

    def variable(self, expression):
        if expression[0] == "member":
            return self.visible(self.evaluate(expression[1]), expression[2]).fields[expression[2]]
        if expression[0] == "name":
            return self.variables.get(expression[1]) or self.this.fields[expression[1]]
        return Variable(None, self.evaluate(expression))

    def visible(self, owner, name):
        if isinstance(owner, Instance) and owner.script_class is not self.this.script_class:
            member = owner.script_class.members.get(name)
            if member and "protected" in member.modifiers:
                raise AttributeError(f"{name} is protected")
        return owner

    def evaluate(self, expression):
        return getattr(self, f"evaluate_{expression[0]}")(*expression[1:])

    def evaluate_constant(self, value):
        return value

    def evaluate_name(self, name):
        if name in self.variables:
            return self.variables[name].value
        if name in ("this", "super"):
            return self.this if name == "this" else self.this.base
        if name in self.machine.classes:
            return self.machine.classes[name].statics
        return self.machine.natives[name] if name in self.machine.natives else getattr(self.this, name)

    def evaluate_not(self, operand):
        return not self.evaluate(operand)

    def evaluate_binary(self, sign, left, right):
        if sign == "&&":
            return bool(self.evaluate(left) and self.evaluate(right))
        if sign == "||":
            return bool(self.evaluate(left) or self.evaluate(right))
        return OPERATORS[sign](self.evaluate(left), self.evaluate(right))

    def evaluate_member(self, owner, name):
        value = self.visible(self.evaluate(owner), name)
        return partial(METHODS[type(value)][name], value) if type(value) in METHODS else getattr(value, name)

    def evaluate_index(self, items, index):
        return at(self.evaluate(items), self.evaluate(index))

    def evaluate_call(self, callee, arguments):
        function = self.evaluate(callee)
        return function(*map(self.variable if hasattr(function, "takes_variables") else self.evaluate, arguments))

    def evaluate_new(self, created, arguments):
        if isinstance(created, tuple):
            return Array() if created[0] == "array" else Map(DEFAULTS.get(created[2]))
        maker = self.machine.classes.get(created) or self.machine.natives[created]
        return maker(*map(self.evaluate, arguments))
