"""No option or result column of an earlier release moves: new ones only come after them."""

import re

from harness import ROOT, equal, main, on_postgres, on_sqlite, raises

DECLARATION = re.compile(r"CREATE FUNCTION (\w+)\((.*?)\)\nRETURNS (.*?)\nAS", re.DOTALL)


def released_functions():
    """Yields each declaration's name, its (option, type) pairs, and its (column, type) pairs."""
    scripts = sorted((ROOT / "tests/releases").glob("*.sql"))
    assert scripts
    for script in scripts:
        for name, options, result in DECLARATION.findall(script.read_text()):
            if options.startswith("\n"):
                options = re.findall(r'(?m)^    "?(\w+)"? (\w+)', options)
                yield name, options, re.findall(r'"(\w+)" (\w+)', result)


def starts_with(now, released):
    return list(now[: len(released)]) == released


@on_postgres
def options_and_columns_keep_their_places_and_types(db):
    names = {"int8": "bigint", "bool": "boolean"}

    def declared(function, mode):
        query = """SELECT array_agg(name ORDER BY place), array_agg(typname ORDER BY place)
            FROM pg_proc p, unnest(proargnames, coalesce(proallargtypes, proargtypes), proargmodes)
                 WITH ORDINALITY AS a (name, type, mode, place)
            JOIN pg_type t ON t.oid = type WHERE p.oid = ? AND coalesce(mode, 'i') = ?"""
        ((columns, types),) = db.rows(query, function, mode)
        return [(c, names.get(t, t)) for c, t in zip(columns or [], types or [], strict=True)]

    for name, options, columns in released_functions():
        assert any(
            starts_with(declared(overload, "i"), options)
            and starts_with(declared(overload, "t"), columns)
            for overload in db.column("SELECT oid FROM pg_proc WHERE proname = ?", name)
        ), f"no {name}{options} gives {columns}"


@on_sqlite
def options_and_columns_keep_their_places(db):
    for name, options, columns in released_functions():
        wanted = [option for option, _ in options]
        if columns:
            query = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden = ? ORDER BY cid"
            equal(db.column(query, name, 0)[: len(columns)], [column for column, _ in columns])
            equal(db.column(query, name, 1)[: len(options)], wanted)
        elif options[0][1] == "text":  # a scalar, which lists its options only in an error
            with raises(rf"{name}\(\) takes {', '.join(wanted)}\b"):
                db.execute(f"SELECT {name}(NULL, NULL, NULL)")


main()
