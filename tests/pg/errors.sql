-- The SQLSTATE of each kind of mistake.
BEGIN;
SELECT no_plan();
CREATE TABLE t AS SELECT i + 0.5 AS x, i AS "Aa", i AS "AA", i <= 3 AS label, i = 1 AS lonely,
    array_fill(i, ARRAY[i % 2 + 1]) AS uneven FROM generate_series(1, 10) i;
CREATE VIEW v AS SELECT x, label, lonely FROM t;
CREATE TABLE no_columns ();
CREATE SEQUENCE numbers;
CREATE TYPE pair AS (x float8, label int);
CREATE MATERIALIZED VIEW unfilled AS TABLE v WITH NO DATA;

SELECT throws_ok('SELECT * FROM ' || call, state::char(5), NULL, call) FROM (VALUES
    ('42P01', $$smote('absent', 'label')$$),
    ('42P01', $$smote('absent.t', 'label')$$),
    ('42P01', $$smote(4000000000::regclass, 'label')$$),
    ('42602', $$smote('SELECT * FROM t', 'label')$$),
    ('42602', $$smote('', 'label')$$),
    ('42602', $$smote('a.b.c.d', 'label')$$),
    ('42809', $$smote('numbers', 'label')$$),
    ('42809', $$smote(NULL::pair, 'label')$$),
    ('42809', $$smote(0.5, 'label')$$),
    ('55000', $$smote('unfilled', 'label')$$),
    ('42703', $$smote('v', 'absent')$$),
    ('42703', $$smote('no_columns', 'label')$$),
    ('42702', $$smote('t', 'aa')$$),
    ('22023', $$smote(NULL::text, 'label')$$),
    ('22023', $$smote(NULL::regclass, 'label')$$),
    ('22023', $$smote('v', NULL)$$),
    ('22023', $$smote('v', 'label', k => 0)$$),
    ('22023', $$smote('v', 'label', ratio => 'NaN')$$),
    ('22023', $$smote('v', 'label', roles => '{"x": ')$$),
    ('22023', $$smote('v', 'label', counts => '{"\u0000": 1}')$$),
    ('54001', $$smote('v', 'label', roles => repeat('[', 1000000))$$),
    ('22000', $$smote('v', 'lonely')$$),
    ('22000', $$smote('t', 'label')$$),
    ('42703', $$smote('v', 'label', filter => 'absent')$$),
    ('42804', $$smote('v', 'label', filter => 'x')$$),
    ('22012', $$smote('v', 'label', filter => '1 / (x - 5.5) > 0')$$),
    ('42P07', $$smote_into('t', 'v', 'label')$$),
    ('3F000', $$smote_into('absent.made', 'v', 'label')$$),
    ('42602', $$smote_into('made (x int)', 'v', 'label')$$),
    ('22023', $$smote_into('made', 'v', 'label', 'absent')$$),
    ('22000', $$smote_into('made', 'v', 'lonely')$$)
) AS cases (state, call);
SELECT hasnt_table('made', 'a failed call makes no table');

SET LOCAL transaction_read_only = on;
SELECT count(*) AS rows FROM smote('v', 'label', filter => 'x > 0') \gset
DO $$
BEGIN
    PERFORM smote_into('made', 'v', 'label');
    RAISE 'smote_into wrote in a read-only transaction';
EXCEPTION WHEN read_only_sql_transaction THEN
END $$;
SELECT is(:rows, 14, 'a read-only transaction can resample, but not write');

SELECT * FROM finish();
ROLLBACK;
