-- A sampler in FROM streams its rows where it can, and they are those that it would have stored.
BEGIN;
SELECT no_plan();
CREATE TABLE t AS
SELECT i AS id, 0 AS gone, sqrt(i) AS x, (i / 7.0)::numeric(8, 2) AS n, 'w' || i % 3 AS w,
    date '2024-01-01' + i % 50 AS day, i % 10 = 0 AS label
FROM generate_series(1, 6000) i;
ALTER TABLE t DROP gone;
CREATE TABLE typed AS SELECT * FROM smote(NULL::t, 'label') WITH ORDINALITY;
CREATE TABLE fields AS SELECT * FROM smote('t', 'label') WITH ORDINALITY;

CREATE FUNCTION streams(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (VERBOSE, FORMAT json) ' || query INTO plan;
    RETURN plan LIKE '%"Custom Plan Provider": "smote"%';
END $$;

SELECT is(streams(query), is_streamed, query) || E'\n' || results_eq(query, wanted, query)
FROM (VALUES
    (true, $$SELECT * FROM smote(NULL::t, 'label')$$, 'SELECT id, x, n, w, day, label FROM typed'),
    (true, $$SELECT day, x + 1, day FROM smote(NULL::t, 'label') WHERE n > 800$$,
     'SELECT day, x + 1, day FROM typed WHERE n > 800'),
    (true, $$SELECT count(*) FROM smote(NULL::t, 'label')$$, 'SELECT count(*) FROM typed'),
    (true, $$SELECT label, data::text, synthetic, base, neighbor, gap FROM smote('t', 'label')$$,
     'SELECT label, data::text, synthetic, base, neighbor, gap FROM fields'),
    (true, $$SELECT gap FROM smote('t'::regclass, 'label') WHERE data ->> 'w' = 'w1'$$,
     $$SELECT gap FROM fields WHERE data ->> 'w' = 'w1'$$),
    (true, $$SELECT x FROM smote(NULL::t, 'label') UNION ALL SELECT x FROM smote(NULL::t, 'label')$$,
     'SELECT x FROM typed UNION ALL SELECT x FROM typed'),
    (true, $$SELECT count(one), count(*) FROM t LEFT JOIN
             (SELECT id, coalesce(w, '') AS one FROM smote(NULL::t, 'label')) s ON s.id = t.id * 2$$,
     'VALUES (3000::bigint, 6000::bigint)'),
    (true, $$SELECT (SELECT data::text FROM smote('t', 'label') OFFSET i LIMIT 1)
             FROM unnest('{9000, 0, 10799, 3}'::int[]) i$$,
     $$SELECT (SELECT data::text FROM fields WHERE ordinality = i + 1)
       FROM unnest('{9000, 0, 10799, 3}'::int[]) i$$),
    (false, $$SELECT s::text FROM smote(NULL::t, 'label') s$$,
     'SELECT (id, x, n, w, day, label)::text FROM typed'),
    (false, $$SELECT x FROM smote(NULL::t, (SELECT 'label'))$$, 'SELECT x FROM typed'),
    (false, $$SELECT x FROM smote(NULL::t, 'label') WHERE false$$, 'SELECT x FROM typed LIMIT 0'),
    (false, $$SELECT (SELECT count(*) FROM smote('t', 'label', ratio => r)) FROM unnest('{1, 0.5}'::float8[]) r$$,
     'VALUES (10800::bigint), (8100)'),
    (false, $$SELECT (SELECT count(*) FROM smote('t', 'label', ratio => 1 / (1 + (1 IN (SELECT r))::int::float8)))
              FROM generate_series(0, 1) r$$, 'VALUES (10800::bigint), (8100)'),
    (false, $$SELECT count(*) FROM unnest('{1, 0.5}'::float8[]) r, smote('t', 'label', ratio => r)$$,
     'VALUES (18900::bigint)')
) AS cases (is_streamed, query, wanted);

SELECT is(count(*), 3::bigint, 'LIMIT makes only the first rows')
FROM (SELECT data FROM smote('t', 'label', counts => '{"true": 900000000}') LIMIT 3) AS few;

CREATE TABLE grown AS TABLE t;
INSERT INTO grown SELECT * FROM smote(NULL::grown, 'label', emit => 'synthetic');
SELECT bag_eq('TABLE grown', 'SELECT id, x, n, w, day, label FROM typed', 'rows can go into their source');

DECLARE early CURSOR FOR SELECT x FROM smote(NULL::grown, 'label', emit => 'all');
SAVEPOINT first_fetch;
MOVE 10 IN early;
ROLLBACK TO first_fetch;
DELETE FROM grown;
SELECT results_eq('early'::refcursor, 'SELECT x FROM typed OFFSET 10',
    'a cursor outlasts a savepoint, and changes to its source');

CREATE TABLE floats AS SELECT ARRAY[sqrt(i)] AS a, i % 3 = 0 AS label FROM generate_series(1, 9) i;
SET LOCAL extra_float_digits = -10;
SELECT is(max((data -> 'a' ->> 0)::float8) FILTER (WHERE base = '2' AND NOT synthetic), sqrt(2),
    'floats keep their digits whatever the session shows')
FROM smote('floats', 'label');

-- Values of every width, with NULLs and a dropped column, through each form.
CREATE TABLE simple AS
SELECT i % 10 = 0 AS label, 0 AS gone, nullif(i / 300, 1)::int2 AS small, sqrt(i) AS x, i % 3 = 0 AS flag,
    CASE WHEN i % 11 > 0 THEN repeat('n', i % 140) END AS note,
    CASE WHEN i < 1500 OR i % 7 > 0 THEN cbrt(i)::float4 END AS single, date '2024-01-01' + i AS day,
    CASE WHEN i / 300 <> 3 AND (i < 1500 OR i % 5 > 0) THEN -ln(i) END AS y,
    repeat('é', i % 4)::varchar(3) AS code, i * 5000000000 AS big
FROM generate_series(1, 2000) i;
ALTER TABLE simple DROP gone;
SELECT is(smote_into('simple_into', 'simple', 'label'), 3600::bigint, 'values of every width');
SELECT results_eq(query || ' LIMIT 2000', 'TABLE simple', query) FROM unnest(ARRAY[
    'TABLE simple_into',
    $$SELECT * FROM smote(NULL::simple, 'label')$$,
    $$SELECT (smote(NULL::simple, 'label')).*$$]) query;
CREATE TABLE simple_stored AS SELECT * FROM smote(NULL::simple, 'label');
SELECT results_eq('TABLE simple_stored',
    $$SELECT r.* FROM smote('simple', 'label'), json_populate_record(NULL::simple, data) r$$,
    'and their synthetic rows are those of the JSON');

CREATE ROLE scans_without_execute;
GRANT SELECT ON t TO scans_without_execute;
SELECT format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', oid::regprocedure)
FROM pg_proc WHERE proname = 'smote' \gexec
SET LOCAL ROLE scans_without_execute;
SELECT throws_ok($$SELECT label FROM smote('t', 'label')$$, '42501', 'permission denied for function smote');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
