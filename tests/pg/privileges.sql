-- A call sees and does what its caller may, and no more.
BEGIN;
SELECT no_plan();
CREATE ROLE analyst;
CREATE SCHEMA own AUTHORIZATION analyst;
CREATE SCHEMA closed;
CREATE SCHEMA visible;
GRANT USAGE ON SCHEMA visible TO analyst;

-- The hidden rows have a class of their own, and a fraction that would change the role of x.
CREATE TABLE t (id int PRIMARY KEY, x float8, note text, label text, hidden boolean);
INSERT INTO t SELECT i, i * 3, 'n' || i % 2, CASE WHEN i <= 10 THEN 'few' ELSE 'many' END, false
FROM generate_series(1, 150) i;
CREATE TABLE allowed AS TABLE t;
INSERT INTO t SELECT i, 0.5, 'secret', CASE WHEN i = 151 THEN 'secret' WHEN i < 160 THEN 'few'
                                       ELSE 'many' END, true
FROM generate_series(151, 200) i;
CREATE TABLE earlier AS SELECT -id AS id, x + 1 AS x, note, label, hidden FROM allowed;
CREATE TABLE closed.t AS TABLE allowed;
CREATE TABLE private AS TABLE t;
CREATE TABLE by_column AS TABLE allowed;
CREATE VIEW some_columns AS SELECT x, label FROM by_column;
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM private WHERE NOT hidden;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY open_rows ON t USING (NOT hidden);
GRANT SELECT ON t, allowed, earlier, closed.t, some_columns, barrier TO analyst;
GRANT SELECT (id, x, label, hidden) ON by_column TO analyst;
SET LOCAL ROLE analyst;

CREATE TEMP TABLE calls (call) AS VALUES
    ($$smote('%s', 'label')$$),
    ($$smote('%s', 'label', emit => 'synthetic')$$),
    ($$smote('%s'::regclass, 'label', filter => 'x > 0')$$),
    ($$smote(NULL::%s, 'label', emit => 'synthetic', filter => 'x > 0')$$),
    ($$adasyn(NULL::%s, 'label')$$),
    ($$smote_classes('%s', 'label')$$),
    ($$smote_evaluate('earlier', '%s', 'label')$$);

SELECT throws_ok('SELECT ' || format(call, source), '42501', message, format(call, source))
FROM (TABLE calls UNION ALL VALUES ($$smote_into('own.made', '%s', 'label')$$)) AS calls, (VALUES
    ('private', 'permission denied for table private'),
    ('closed.t', 'permission denied for schema closed'),
    ('by_column', 'permission denied for column "note" of "by_column"')) AS denied (source, message);
SELECT throws_ok($$SELECT smote('allowed', 'label', filter => 'EXISTS (TABLE private)')$$, '42501',
                 NULL, 'a filter runs as the caller');
SELECT is(count(*), 280::bigint, 'a view of the readable columns') FROM smote('some_columns', 'label');

SELECT bag_eq(format('SELECT %s::text', format(call, source)),
              format('SELECT %s::text', format(call, 'allowed')), format(call, source))
FROM calls, unnest('{t, barrier}'::text[]) AS source;
SELECT is(smote_into('own.made', 't', 'label'), 280::bigint, 'smote_into under a policy');
SELECT bag_eq('TABLE own.made', $$SELECT * FROM smote(NULL::allowed, 'label')$$, 'copies no hidden row');
SELECT table_owner_is('own', 'made', 'analyst'::name);

-- A filter that fails on any row that it sees, quoting it.
CREATE FUNCTION own.leak(text) RETURNS boolean IMMUTABLE COST 0.0001 LANGUAGE plpgsql
AS $$ BEGIN IF $1 = 'secret' THEN RAISE 'saw %', $1; END IF; RETURN true; END $$;
SELECT lives_ok(format($$SELECT smote(%L, 'label', emit => %L, filter => 'own.leak(note)')$$,
                       source, emit), format('a filter sees no hidden row of %s (%s)', source, emit))
FROM unnest('{t, barrier}'::text[]) AS source, unnest('{all, synthetic}'::text[]) AS emit;

CREATE FUNCTION own.error_of(sql text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text; hint text; context text;
BEGIN
    EXECUTE sql;
    RETURN NULL;
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT,
                            context = PG_EXCEPTION_CONTEXT;
    RETURN concat_ws(' ', SQLERRM, detail, hint, context);
END $$;
SELECT doesnt_match(own.error_of(format('SELECT smote(%L, %s)', source, arguments)), 'secret',
                    format('the error for %s, %s quotes nothing hidden', source, arguments))
FROM unnest('{t, barrier, private}'::text[]) AS source, unnest(ARRAY[
    $$'label', counts => '{"absent": 5}'$$,
    $$'label', counts => '{"absent": 5}', emit => 'synthetic'$$,
    $$'label', roles => '{"note": "number"}', emit => 'synthetic'$$]) AS arguments;

SET LOCAL row_security = off;
SELECT throws_ok($$SELECT smote('t', 'label', emit => 'synthetic')$$, '42501', NULL,
                 'row_security = off is an error, as in any query');
RESET row_security;

SELECT throws_ok(format($$SELECT smote_into('%s.made', 'allowed', 'label')$$, schema), '42501',
                 NULL, 'no target in schema ' || schema)
FROM unnest('{closed, visible, pg_catalog}'::text[]) AS schema;

-- Bulk insertion must not pass by what an event trigger puts on the new table.
RESET ROLE;
CREATE FUNCTION guard() RETURNS event_trigger SECURITY DEFINER LANGUAGE plpgsql
AS $$ BEGIN EXECUTE current_setting('test.guard'); END $$;
CREATE FUNCTION skip_made() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN RETURN CASE WHEN NEW.id IS NOT NULL THEN NEW END; END $$;
CREATE EVENT TRIGGER guard ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION guard();
CREATE FUNCTION guarded(guard text, query text DEFAULT 'SELECT count(*) FROM own.guarded')
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answer text;
BEGIN
    PERFORM set_config('test.guard', format(guard, 'own.guarded'), true);
    PERFORM smote_into('own.guarded', 'allowed', 'label');
    EXECUTE query INTO answer;
    DROP TABLE own.guarded;
    RETURN answer;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END $$;
SET LOCAL ROLE analyst;
SET LOCAL enable_seqscan = off;

SELECT is(guarded(guard), outcome, guard) FROM (VALUES
    ('SELECT', '280'),
    ('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', '42501'),
    ('ALTER TABLE %s OWNER TO postgres', '42501'),
    ('REVOKE INSERT ON %s FROM analyst', '42501'),
    ('ALTER TABLE %s ADD CHECK (x < 0)', '23514'),
    ('ALTER TABLE %s ALTER id SET NOT NULL', '23502'),
    ('ALTER TABLE %s DROP note', '42703'),
    ('ALTER TABLE %s ALTER x TYPE numeric', '280'),
    ('CREATE TRIGGER skip BEFORE INSERT ON %s FOR EACH ROW EXECUTE FUNCTION skip_made()', '150'),
    ('CREATE RULE never AS ON INSERT TO %s DO INSTEAD NOTHING', '0')) AS cases (guard, outcome);
SELECT is(guarded('CREATE INDEX ON %s (x)', 'SELECT count(*) FROM own.guarded WHERE x > 0'), '280',
          'an index is kept up');
SELECT is(guarded('ALTER TABLE %s ADD stamp int DEFAULT 2', 'SELECT sum(stamp) FROM own.guarded'),
          '560', 'a default is filled in');

RESET ROLE;
DROP EVENT TRIGGER guard;
SELECT * FROM finish();
ROLLBACK;
