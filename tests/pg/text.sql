-- Names stay names, the search path changes nothing, and a filter is one read-only expression.
BEGIN;
SELECT no_plan();
CREATE TABLE t (id int PRIMARY KEY, x float8, label text);
INSERT INTO t SELECT i, sqrt(i), CASE WHEN i <= 5 THEN 'few' ELSE 'many' END
FROM generate_series(1, 20) i;
CREATE TABLE expected AS SELECT * FROM smote(NULL::t, 'label', emit => 'synthetic');

CREATE FUNCTION check_name(odd text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    source text := format('%1$I.%1$I', odd);
    target text := format('%I.%I', odd, odd || '2');
    picture text;
BEGIN
    EXECUTE format('CREATE SCHEMA %I', odd);
    EXECUTE format($q$CREATE TABLE %s (id, %I, %I) AS
                      SELECT id, x, CASE label WHEN 'few' THEN %L ELSE label END FROM t$q$,
                   source, odd || 'x', odd, odd);
    EXECUTE format('ALTER TABLE %s ADD PRIMARY KEY (id)', source);
    RETURN NEXT is(count(*) FILTER (WHERE label = odd AND data ->> odd = odd), 3::bigint,
                   quote_literal(odd) || ' in SQL and JSON')
    FROM smote(source, odd, emit => 'synthetic', counts => json_build_object(odd, 8)::text,
               roles => json_build_object(odd || 'x', 'number')::text);
    PERFORM smote_into(target, source, odd);
    RETURN NEXT bag_eq('TABLE ' || target, format('SELECT * FROM smote(NULL::%s, %L)', source, odd),
                       quote_literal(odd) || ' in a target');
    picture := smote_plot(source, odd);
    RETURN NEXT ok(xml_is_well_formed_document(picture) AND picture NOT LIKE '%<script%',
                   quote_literal(odd) || ' in SVG');
END $$;
SELECT check_name(odd) FROM unnest(ARRAY[
    'a"b', 'a''b', 'a\', 'a.b', '"; DROP TABLE t; --', '$1 %s %n ?', '<script>&</text>', '/*',
    'select', 'Mixed Case', '顧客 клиент 🙂', E'two\tcells']) AS odd;

-- Whatever a careless query could pick up by name fails, or gives the wrong answer.
CREATE SCHEMA hostile;
CREATE FUNCTION hostile.trap(text, text) RETURNS boolean LANGUAGE sql AS 'SELECT 1 / 0 > 0';
CREATE FUNCTION hostile.trap(bigint, int) RETURNS boolean LANGUAGE sql AS 'SELECT 1 / 0 > 0';
CREATE OPERATOR hostile.= (FUNCTION = hostile.trap, LEFTARG = text, RIGHTARG = text);
CREATE OPERATOR hostile.> (FUNCTION = hostile.trap, LEFTARG = bigint, RIGHTARG = int);
CREATE AGGREGATE hostile.count(*) (SFUNC = int8dec, STYPE = bigint, INITCOND = 0);
CREATE DOMAIN hostile.text AS pg_catalog.text CHECK (false);
CREATE DOMAIN hostile.float8 AS pg_catalog.float8 CHECK (false);
CREATE TABLE hostile.t ();
CREATE TEMP TABLE t ();
CREATE TEMP TABLE made ();
SET LOCAL search_path = hostile, pg_catalog;
CREATE TABLE public.typed AS SELECT * FROM public.smote(NULL::public.t, 'label', emit => 'synthetic');
SELECT public.smote_into('public.made', 'public.t', 'label', 'smote', '{"emit": "synthetic"}') \gset
RESET search_path;
DROP TABLE pg_temp.t, pg_temp.made;
SELECT bag_eq('TABLE typed', 'TABLE expected', 'a hostile search path changes no read');
SELECT bag_eq('TABLE made', 'TABLE expected', 'and no write');

CREATE TABLE log (entry int);
CREATE TEMP TABLE scratch (entry int);
CREATE SEQUENCE numbers;
CREATE FUNCTION run(sql text) RETURNS boolean LANGUAGE plpgsql
AS $$ BEGIN EXECUTE sql; RETURN true; END $$;
CREATE DOMAIN noisy AS int CHECK (nextval('numbers') > 0);

SELECT throws_ok(format($$SELECT smote('t', 'label', emit => %L, filter => %L)$$, emit, filter),
                 state::char(5), NULL, format('%s (%s)', filter, emit))
FROM unnest('{all, synthetic}'::text[]) AS emit, (VALUES
    ('42601', 'true; INSERT INTO log VALUES (1)'),
    ('42601', 'true); INSERT INTO log VALUES (1); SELECT (true'),
    ('42601', 'true THEN 1 END; INSERT INTO log VALUES (1); SELECT CASE WHEN true'),
    ('42601', 'true THEN 1 END, CASE WHEN true'),
    ('42601', 'true) OR (true'),
    ('42601', 'false) UNION ALL SELECT * FROM t WHERE (true'),
    ('42601', 'true /*'),
    ('42601', 'SELECT true'),
    ('42P02', '$1 IS NULL'),
    ('0A000', 'EXISTS (WITH w AS (INSERT INTO log VALUES (1) RETURNING 1) TABLE w)'),
    ('25006', $$run('INSERT INTO log VALUES (1)')$$),
    ('25006', $$run('DROP TABLE log')$$),
    ('25006', $$nextval('numbers') > 0$$),
    ('25006', $$'{1}'::noisy[] IS NOT NULL$$),
    ('25006', $$smote_into('sneaked', 't', 'label') > 0$$),
    ('25001', $$run('SET transaction_read_only = off')$$)) AS cases (state, filter);

SELECT lives_ok(format($$SELECT smote('t', 'label', emit => %L, filter => %L)$$, emit, filter),
                format('%s (%s)', filter, emit))
FROM unnest('{all, synthetic}'::text[]) AS emit, unnest(ARRAY[
    $$run('INSERT INTO scratch VALUES (1)')$$,
    $$set_config('work_mem', '77MB', false) <> ''$$,
    $$t.x > 0 AND public.t.label <> ';)' -- a comment$$]) AS filter;
SELECT is_empty('TABLE log UNION ALL TABLE scratch', 'no filter wrote');
SELECT is(is_called, false, 'or drew a number, which no rollback would undo') FROM numbers;
SELECT isnt(current_setting('work_mem'), '77MB', 'or changed a setting');
SELECT lives_ok('INSERT INTO log VALUES (1)', 'and the transaction can still write');

SELECT * FROM finish();
ROLLBACK;
