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

CREATE TABLE points AS SELECT i, i * 37 % 101 AS n, sin(i) AS x, i % 5 = 0 AS label FROM generate_series(1, 400) i;

CREATE TABLE dated (placed timestamptz CHECK (placed <= now() AND placed::date < current_date), label boolean);
INSERT INTO dated SELECT timestamptz '2020-01-01' + x * interval '99 days', label FROM points;
SELECT is(count(*), 0::bigint, 'a check may read the clock')
FROM smote(NULL::dated, 'label', emit => 'synthetic') JOIN dated USING (placed);

SELECT current_setting('server_version_num')::int >= 180000 AS has_virtual_columns \gset
\if :has_virtual_columns
    CREATE TABLE computed (n int, x float8, next int GENERATED ALWAYS AS (n + 1) VIRTUAL CHECK (next % 7 <> 1),
        label boolean);
    INSERT INTO computed (n, x, label) SELECT n, x, label FROM points WHERE n % 7 > 0;
    SELECT is(count(*), 0::bigint, 'a virtual column is computed afresh')
    FROM smote(NULL::computed, 'label') WHERE next <> n + 1;
    SELECT cmp_ok(smote_into('computed', 'computed', 'label', 'smote', :grow), '>', 0::bigint, 'and checked');
\endif

-- Partitions leave gaps, and have checks of their own.
CREATE TABLE listed (n int, x float8, label boolean) PARTITION BY LIST (n);
SELECT format('CREATE TABLE listed_%s PARTITION OF listed FOR VALUES IN (%s)', n % 3, string_agg(n::text, ','))
FROM generate_series(0, 100) n WHERE n % 7 > 0 GROUP BY n % 3 \gexec
CREATE TABLE ranged (LIKE listed) PARTITION BY RANGE (n);
CREATE TABLE ranged_low (gone int, label boolean, x float8, n int CHECK (n % 7 > 0), CHECK (n < 40));
ALTER TABLE ranged_low DROP gone;
ALTER TABLE ranged ATTACH PARTITION ranged_low FOR VALUES FROM (MINVALUE) TO (40);
CREATE TABLE ranged_high PARTITION OF ranged FOR VALUES FROM (40) TO (101) PARTITION BY RANGE (n);
SELECT format('CREATE TABLE ranged_%s PARTITION OF ranged_high FOR VALUES FROM (%s) TO (%s)', n, n, n + 6)
FROM generate_series(36, 100, 7) n \gexec
CREATE TABLE hashed (LIKE listed) PARTITION BY HASH (n);
CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT format('INSERT INTO %s SELECT n, x, label FROM points WHERE n %% 7 > 0', name)
FROM unnest('{listed, ranged, hashed}'::text[]) name \gexec
SELECT is_empty($$SELECT FROM smote_rules('hashed') WHERE origin = 'declared'$$,
    'partitions that take every row make no rule');
SELECT cmp_ok(smote_into(name, name, 'label', 'smote', :grow), '>', 0::bigint, name || ' takes its new rows')
FROM unnest('{hashed_0, listed_1, listed, ranged}'::text[]) name;

CREATE TABLE events (id serial, at date NOT NULL, x float8, login text DEFAULT md5(random()::text), label boolean,
    PRIMARY KEY (id, at));
CREATE UNIQUE INDEX ON events (lower(login));
INSERT INTO events (at, x, label) SELECT date '2020-01-01' + n, x, label FROM points;
SELECT is(smote_into('events', 'events', 'label', 'smote', :grow), 240::bigint,
    'a key of a serial and a date, and an index on lower(), take new rows');

CREATE TABLE numbered (i int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int, x float8, label boolean);
CREATE ROLE nightly;
GRANT SELECT ON points TO nightly;
GRANT INSERT, DELETE ON numbered TO nightly;
SET LOCAL ROLE nightly;
SELECT smote_into('numbered', 'points', 'label', 'smote', '{"if_exists": "replace"}') \gset
RESET ROLE;
SELECT results_eq('SELECT count(*), max(i) FROM numbered', 'VALUES (640::bigint, 640)',
    'new keys follow the old, for a role with no rights on the sequence');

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
CREATE TABLE by_spy (x float8, label boolean, n int) PARTITION BY HASH ((n > 0 AND spy(1)));
CREATE TABLE spied PARTITION OF by_spy FOR VALUES WITH (MODULUS 1, REMAINDER 0);
INSERT INTO spied SELECT sqrt(i), i % 5 = 0, i * 2 + 1 FROM generate_series(1, 60) i;
CREATE TABLE ways AS SELECT 'way_' || row_number() OVER () AS name, * FROM (VALUES
    ('n int CHECK (spy(n))', 'n'),
    ('n int CHECK (n ### 0)', 'n'),
    ('n int CHECK (NOT (n !### 0))', 'n'),
    ('n int CHECK (n::spying > 0)', 'n'),
    ($$n int CHECK (n % 2 = 1 AND query_to_xml('SELECT theirs.spy(1)', true, true, '') IS NOT NULL)$$, 'n'),
    ('n int CHECK (n % 2 = 1), g boolean GENERATED ALWAYS AS (spy(n)) STORED', 'n'),
    ($$n int CHECK (n % 2 = 1 AND satisfies_hash_partition('by_spy'::regclass, 1, 0, true))$$, 'n'),
    ('n spying', 'n'),
    ('n spying[]', 'n[1]')) AS ways (columns, number);
SELECT format('CREATE TABLE %s (x float8, label boolean, %s)', name, columns),
    format('INSERT INTO %s (x, label, %s) SELECT sqrt(i), i %% 5 = 0, i * 2 + 1 FROM generate_series(1, 60) i',
           name, number)
FROM ways \gexec
GRANT SELECT ON ALL TABLES IN SCHEMA theirs TO reader;
ALTER TABLE by_spy RENAME TO forgotten; -- makes the server forget the key that it has simplified

SET LOCAL ROLE reader;
SELECT results_eq(format('SELECT count(*), bool_and(%s %% 2 = 1) FROM smote(NULL::%s, ''label'')', number, name),
    'VALUES (96::bigint, true)', columns) FROM ways;
SELECT is(count(*), 96::bigint, 'the key of a partition''s parent') FROM smote(NULL::spied, 'label');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
