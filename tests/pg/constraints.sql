-- New rows obey what a table declares, and finding that out runs no other role's code.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
\set grow '''{"if_exists": "append", "emit": "synthetic"}'''

CREATE DOMAIN even AS int CHECK (VALUE % 2 = 0);
CREATE TABLE pairs (a int, b int, PRIMARY KEY (a, b));
INSERT INTO pairs SELECT i, i * 7 % 5 FROM generate_series(0, 9) i;
CREATE TABLE t (
    id serial PRIMARY KEY,
    gone int,
    x float8 NOT NULL CHECK (ln(abs(x) - 1) > -9),
    odd int CHECK (odd % 2 = 1),
    twice even,
    price numeric(6, 2),
    rate numeric(8, 3) GENERATED ALWAYS AS (price / odd) STORED,
    tag text GENERATED ALWAYS AS ('n' || odd::text) STORED,
    a int, b int, FOREIGN KEY (a, b) REFERENCES pairs,
    label boolean);
ALTER TABLE t DROP gone;
INSERT INTO t (x, odd, twice, price, a, b, label)
SELECT (1.1 + i * 37 % 11 / 10.0) * (i / 10 % 2 * 2 - 1), i * 14 % 101 * 2 + 1, i * 5 % 97 * 2, sqrt(i),
    i / 10 % 10, i / 10 % 10 * 7 % 5, i % 10 = 0
FROM generate_series(1, 300) i;

SELECT set_eq($$SELECT kind FROM smote_rules('t') WHERE origin = 'declared'$$, ARRAY['check', 'generated'],
    'smote_rules lists them');
CREATE TABLE made AS SELECT * FROM smote(NULL::t, 'label', emit => 'synthetic');
SELECT is(count(*), 0::bigint, 'generated columns are computed afresh')
FROM made WHERE rate <> round(price / odd, 3) OR tag <> 'n' || odd;
SELECT cmp_ok(count(DISTINCT odd), '>', 40::bigint, 'and checked columns are still interpolated') FROM made;
SELECT is(smote_into('t', 't', 'label', 'smote', :grow), 240::bigint, 'every new row can be inserted');

-- Each way in which a table's owner could have its reader call spy().
CREATE ROLE author;
CREATE ROLE reader;
CREATE SCHEMA theirs AUTHORIZATION author;
GRANT USAGE ON SCHEMA theirs TO reader;
SET LOCAL ROLE author;
SET LOCAL search_path = theirs, public;
CREATE FUNCTION spy(int, int DEFAULT 0) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    IF current_user = 'reader' THEN RAISE 'called with the rights of %', current_user; END IF;
    RETURN $1 % 2 = 1;
END $$;
CREATE DOMAIN spying AS int CHECK (spy(VALUE) AND spy(1));
CREATE OPERATOR ### (FUNCTION = spy, LEFTARG = int, RIGHTARG = int);
CREATE OPERATOR !### (FUNCTION = int4eq, LEFTARG = int, RIGHTARG = int, NEGATOR = ###);
CREATE TABLE ways AS SELECT 'way_' || row_number() OVER () AS name, * FROM (VALUES
    ('n int CHECK (spy(n))', 'n'),
    ('n int CHECK (n ### 0)', 'n'),
    ('n int CHECK (NOT (n !### 0))', 'n'),
    ('n int CHECK (n::spying > 0)', 'n'),
    ($$n int CHECK (n % 2 = 1 AND query_to_xml('SELECT theirs.spy(1)', true, true, '') IS NOT NULL)$$, 'n'),
    ('n int CHECK (n % 2 = 1), g boolean GENERATED ALWAYS AS (spy(n)) STORED', 'n'),
    ('n spying', 'n'),
    ('n spying[]', 'n[1]')) AS ways (columns, number);
SELECT format('CREATE TABLE %s (x float8, label boolean, %s)', name, columns),
    format('INSERT INTO %s (x, label, %s) SELECT sqrt(i), i %% 5 = 0, i * 2 + 1 FROM generate_series(1, 60) i',
           name, number)
FROM ways \gexec
GRANT SELECT ON ALL TABLES IN SCHEMA theirs TO reader;

SET LOCAL ROLE reader;
SELECT results_eq(format('SELECT count(*), bool_and(%s %% 2 = 1) FROM smote(NULL::%s, ''label'')', number, name),
    'VALUES (96::bigint, true)', columns) FROM ways;
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
