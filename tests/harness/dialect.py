"""Respells for SQLite the few things that a shared test cannot say in both dialects."""

import itertools
import re

TOKEN = re.compile(
    r"""--[^\n]* | /\*.*?\*/ | '(?:[^']|'')*' | "(?:[^"]|"")*" | (\$\w*\$).*?\1
      | \w+ | \s+ | => | :: | .""",
    re.VERBOSE | re.DOTALL,
)
NAMED = re.compile(r"(\w+)\s*=>(.*)", re.DOTALL)
ROW_TYPE = re.compile(r"NULL\s*::\s*(.+)", re.DOTALL | re.IGNORECASE)
ALIAS = re.compile(r"\s+AS\s+(\w+)", re.IGNORECASE)


def tokenize(sql):
    return [match.group() for match in TOKEN.finditer(sql)]


def quote_name(name):
    return '"' + name.replace('"', '""') + '"'


def quote_text(text):
    return "'" + text.replace("'", "''") + "'"


def number_parameters(sql):
    """Turns each ? into ?N, so that arguments may change places."""
    numbers = itertools.count(1)
    return "".join(f"?{next(numbers)}" if token == "?" else token for token in tokenize(sql))


def percent_parameters(sql):
    return "".join("%s" if token == "?" else token.replace("%", "%%") for token in tokenize(sql))


def to_sqlite(sql, argument_names, virtual_table):
    """`argument_names(function)` gives their order; `virtual_table(call)` makes and names one."""
    tokens = tokenize(sql)

    def rewrite(at):
        """Returns the comma-separated parts from `at` to the closing bracket, and its place."""
        parts = [""]
        while at < len(tokens) and tokens[at] != ")":
            token = tokens[at]
            if token == ",":
                parts.append("")
            elif token == "(":
                function = tokens[at - 1] if at and tokens[at - 1].isidentifier() else ""
                arguments, at = rewrite(at + 1)
                call = rewrite_call(function, arguments, at + 1)
                parts[-1] = parts[-1].removesuffix(function) + call
            else:
                parts[-1] += " " if token.startswith("--") else token
            at += 1
        return parts, at

    def rewrite_call(function, arguments, end):
        bare = [argument.strip() for argument in arguments]
        if function and (table := ROW_TYPE.fullmatch(bare[0])):
            return virtual_table(f"{function}({', '.join([quote_text(table[1]), *bare[1:]])})")
        if function == "generate_series" and (alias := ALIAS.match("".join(tokens[end : end + 4]))):
            return _series(alias[1], *bare)
        # The arguments of CREATE VIRTUAL TABLE take => as it is.
        if any(map(NAMED.match, bare)) and not re.match(r"(?i)\s*CREATE\s+VIRTUAL", sql):
            arguments = _by_position(function, bare, argument_names(function))
        return f"{function}({','.join(arguments)})"

    parts, end = rewrite(0)
    return ",".join(parts) + "".join(tokens[end:])


def _series(name, first, last):
    return (
        f"(WITH RECURSIVE series({name}) AS (SELECT {first} WHERE {first} <= {last} UNION ALL "
        f"SELECT {name} + 1 FROM series WHERE {name} < {last}) SELECT {name} FROM series)"
    )


def _by_position(function, arguments, names):
    placed = {}
    for position, argument in enumerate(arguments):
        named = NAMED.match(argument)
        if named and named[1] not in names:
            raise LookupError(f"SQLite's {function} has no argument {named[1]}, only {names}")
        place = names.index(named[1]) if named else position
        if place in placed:
            raise LookupError(f"{function} is given {names[place]} twice")
        placed[place] = named[2] if named else argument
    return [placed.get(place, "NULL") for place in range(max(placed) + 1)]
