-- Every type, through all three forms.
BEGIN;
SELECT no_plan();
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', 'calm', 'glad');
CREATE TYPE pair AS (a int, b text);
CREATE DOMAIN positive AS numeric(6, 2) NOT NULL CHECK (VALUE > 0);
CREATE DOMAIN small_positive AS positive CHECK (VALUE < 1000);
CREATE DOMAIN triple AS float8[] CHECK (cardinality(VALUE) = 3);

-- `value` is an expression of i, which runs from 1 to 40. Rows 1 to 10 are the small class.
CREATE TEMP TABLE cases (type, role, value) AS VALUES
    ('int2', 'integer', '(i % 2 * 2 - 1) * (32767 - i * 90)'),
    ('int4', 'integer', '2147483647 - i * 1000'),
    ('int8', 'integer', '(i % 2 * 2 - 1) * (9223372036854775807 - i * 1000)'),
    ('float4', 'number', $$CASE i WHEN 1 THEN 'NaN' WHEN 2 THEN '-0' ELSE i / 7::float4 END$$),
    ('float8', 'number', $$CASE i WHEN 1 THEN '-inf' WHEN 2 THEN 5e-324 ELSE pi() * 1e306 * i END$$),
    ('numeric', 'number', $$CASE i WHEN 1 THEN 'NaN' WHEN 2 THEN 'Infinity' WHEN 3 THEN 1.10
                            WHEN 4 THEN 1e400 ELSE round(i / 7.0, 40) END$$),
    ('numeric(4, 2)', 'number', '99.99 - (i - 1) * 1.37'),
    ('numeric(30, 0)', 'integer', '1e30 - 1 - (i - 1) * 1e27'),
    ('money', 'number', 'i * 12.34'),
    ('boolean', 'category', 'i % 3 = 0'),
    ('mood', 'category', $$(enum_range(NULL::mood))[i % 3 + 1]$$),
    ('small_positive', 'number', 'i * 0.77'),
    ('char(4)', 'category', $$repeat('é', i % 3 + 1)$$),
    ('varchar(3)', 'category', $$repeat('"', i % 3 + 1)$$),
    ('text', 'category', $$E' a\n\\' || i % 3$$),
    ('citext', 'category', $$'Ab' || i % 3$$),
    ('name', 'category', $$'n' || i % 3$$),
    ('"char"', 'category', 'chr(65 + i % 3)'),
    ('uuid', 'category', 'md5((i % 3)::text)'),
    ('date', 'time', $$CASE i WHEN 1 THEN 'infinity' ELSE date '0001-01-01' + i * 99999 END$$),
    ('time', 'time', $$time '24:00' - i * interval '17 min 0.000001 s'$$),
    ('time(0)', 'time', $$time '01:00' + i * interval '17 min 1 s'$$),
    ('timestamp', 'time', $$CASE i WHEN 1 THEN '-infinity'
                            ELSE timestamp '294276-12-31' - i * interval '1 day 0.000007 s' END$$),
    ('timestamp(2)', 'time', $$timestamp '1999-12-25' + i * interval '1 day 0.37 s'$$),
    ('timestamptz', 'time', $$timestamptz '2024-03-30 12:00+02' + i * interval '5 hours'$$),
    ('interval', 'time', $$(i - 5) * interval '1 month -2 days 3.5 hours'$$),
    ('interval(1)', 'time', $$i * interval '10.3 s'$$),
    ('interval day', 'time', $$i * interval '10 days'$$),
    ('interval year', 'time', $$i * interval '10 years'$$),
    ('interval hour to minute', 'time', $$i * interval '3 hours 7 min'$$),
    ('int2[]', 'number', 'ARRAY[i * 10, NULL, -i * 100]'),
    ('float4[]', 'number', 'ARRAY[[i / 3.0, 1], [2, i]]'),
    ('float8[]', 'number', $$ARRAY[i / 3.0, 'NaN', '-inf']::float8[]$$),
    ('numeric(5, 1)[]', 'number', 'ARRAY[i * 1.3, 9999.9]'),
    ('numeric[]', 'number', $$ARRAY[i / 3.0, 'NaN', 'Infinity']$$),
    ('positive[]', 'number', 'ARRAY[i * 1.11]'),
    ('triple', 'number', 'ARRAY[i, 0.5, -i]'),
    ('text[]', 'carried', $$ARRAY['a"', i::text]$$),
    ('bytea', 'carried', $$'\x00ff'::bytea || int4send(i)$$),
    ('json', 'carried', $$'{"b": 1,  "a": ' || i || '}'$$),
    ('jsonb', 'carried', $$'[1.50, ' || i || ']'$$),
    ('pair', 'carried', $$ROW(i, 'x,y')$$),
    ('timetz', 'carried', $$timetz '01:00+05' + i * interval '1 min'$$),
    ('inet', 'carried', $$'192.0.2.' || i$$),
    ('macaddr', 'carried', $$'08:00:2b:01:02:' || (10 + i)$$),
    ('point', 'carried', 'point(i, 0.1)'),
    ('int4range', 'carried', 'int4range(i, i + 3)'),
    ('varbit', 'carried', 'i::bit(7)'),
    ('oid', 'carried', '4294967295 - i');

CREATE FUNCTION same_images(a text, b text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    same boolean;
BEGIN
    EXECUTE format('SELECT count(*) > 0 AND bool_and(a *= b IS TRUE)
                    FROM (SELECT ROW(r.*)::t AS a, row_number() OVER () AS n FROM (%s) r) a
                    FULL JOIN (SELECT ROW(r.*)::t AS b, row_number() OVER () AS n FROM (%s) r) b
                    USING (n)', a, b) INTO same;
    RETURN same;
END $$;

CREATE FUNCTION check_type(type text, role text, value text) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
    from_json constant text := $q$SELECT r.* FROM smote('t', 'label'),
                                  json_populate_record(NULL::t, data) r$q$;
    -- Input from text applies the precision and the domain, which storing a result does not.
    through_text constant text := $q$SELECT id, x, CASE WHEN num_nulls(v) = 0
                                     THEN format('%%s', v)::%s END, label FROM %s$q$;
    novel bigint;
BEGIN
    EXECUTE format('CREATE TABLE t (id int PRIMARY KEY, x float8, v %s, label boolean)', type);
    EXECUTE format('INSERT INTO t SELECT i, i + 0.5, (%s)::%s, i <= 10
                    FROM generate_series(1, 40) i', value, type);
    PERFORM smote_into('made', 't', 'label');
    RETURN NEXT is((SELECT c.role FROM smote_columns('t', 'label') c WHERE column_name = 'v'),
                   role, type || ': role');
    RETURN NEXT ok(same_images('SELECT * FROM made WHERE id IS NOT NULL', 'TABLE t'),
                   type || ': originals are untouched');
    RETURN NEXT ok(same_images($q$SELECT * FROM smote(NULL::t, 'label')$q$, 'TABLE made'),
                   type || ': the typed form agrees');
    RETURN NEXT ok(same_images(from_json, 'TABLE made'), type || ': the JSON form agrees');
    RETURN NEXT ok(same_images(format(through_text, type, 'made'), 'TABLE made'),
                   type || ': synthetic values are valid');
    EXECUTE $q$SELECT count(*) FROM smote(NULL::t, 'label', rules => 'none', emit => 'synthetic')
               WHERE v::text NOT IN (SELECT v::text FROM t WHERE label)$q$ INTO novel;
    RETURN NEXT is(novel > 0, role IN ('number', 'integer', 'time'),
                   type || ': only numbers and times are interpolated');

    PERFORM smote_into('released', 't', 'label', 'synthesize', '{"seed": 1}');
    RETURN NEXT ok(same_images(format(through_text, type, 'released'), 'TABLE released'),
                   type || ': released values are valid');
    RETURN NEXT ok(same_images($q$SELECT r.* FROM synthesize('t', 'label', seed => 1),
                                  json_populate_record(NULL::t, data) r$q$, 'TABLE released'),
                   type || ': and the same as JSON');
    RETURN NEXT lives_ok($q$SELECT smote_audit('released', 't', 'label'), smote_plot('t', 'label'),
                            smote_nearest_real('released', 't', 'label'),
                            smote_compare('t', 'label', '["smote"]', folds => 2)$q$, type || ': reports run');
    DROP TABLE t, made, released;
END $$;

SELECT check_type(type, role, value) FROM cases;

SELECT 'vector' IN (SELECT name FROM pg_available_extensions) AS has_pgvector \gset
\if :has_pgvector
    CREATE SCHEMA elsewhere;
    CREATE EXTENSION vector SCHEMA elsewhere;
    SELECT check_type('elsewhere.vector(3)', 'number', 'ARRAY[i / 3.0, 1e38, -i]::float4[]');
    SELECT check_type('elsewhere.vector(2000)', 'number',
                      'ARRAY(SELECT sin(i * j) FROM generate_series(1, 2000) j)');
    CREATE TABLE squeezed (v elsewhere.vector(900), label boolean);
    ALTER TABLE squeezed ALTER v SET STORAGE EXTENDED;
    INSERT INTO squeezed SELECT array_fill(i, ARRAY[900]), i <= 4 FROM generate_series(1, 12) i;
    SELECT is(count(DISTINCT v::text), 16::bigint, 'vectors made from compressed ones are new')
    FROM smote(NULL::squeezed, 'label', rules => 'none');
    SELECT check_type('elsewhere.halfvec(2)', 'carried', 'ARRAY[i, 1]');
    CREATE TYPE public.vector AS (a float4, b float4);
    ALTER EXTENSION vector ADD TYPE public.vector;
    SELECT check_type('public.vector', 'carried', 'ROW(i, 1)');
\else
    SELECT skip('pgvector is not installed');
\endif

-- Numerics of every length, weight and scale come back with the same bytes.
SELECT setseed(0.5) AS seeded \gset
CREATE TABLE t AS
SELECT v AS plain, trim_scale(v) AS trimmed, (v % 1e10)::numeric(12, 2) AS cents, v::numeric(40, 0) AS whole,
    (v % 1e15)::numeric(19, 4) AS wide, (v % 1e-8)::numeric(22, 22) AS tiny, i % 10 = 0 AS label
FROM generate_series(1, 4000) i,
     LATERAL (SELECT format('%s%se%s', repeat('-', i % 2), left((random() * 1e18)::int8::text, i % 19 + 1),
                            (random() * 36)::int - 26)::numeric * (i % 97 > 0)::int AS v) AS value;
SELECT is(smote_into('made', 't', 'label'), 7200::bigint, 'numerics: balanced');
SELECT ok(same_images('TABLE made LIMIT 4000', 'TABLE t'), 'numerics: originals are untouched');
SELECT ok(same_images('SELECT (m::text::t).* FROM made m', 'TABLE made'),
          'numerics: each is stored as the server would store it');
SELECT ok(same_images($$SELECT (m::text::t).* FROM smote(NULL::t, 'label', rules => 'none') m$$,
                      $$SELECT * FROM smote(NULL::t, 'label', rules => 'none')$$),
          'numerics: with every digit of a double too');
DROP TABLE t, made;

-- Large values
CREATE TABLE t (id int PRIMARY KEY, outside text, squeezed text, numbers float8[], label boolean);
ALTER TABLE t ALTER outside SET STORAGE EXTERNAL;
INSERT INTO t SELECT i, repeat(md5(i::text), 2000), repeat('ab', 50000 + i),
    ARRAY(SELECT sin(i * j) FROM generate_series(1, 3000) j), i <= 4
FROM generate_series(1, 12) i;
CREATE TABLE expected AS TABLE t;
SELECT ok(pg_column_size(squeezed) < 10000 AND pg_column_size(outside) = 64000,
          'the values are compressed, and stored out of line') FROM t WHERE id = 1;
SELECT is(smote_into('made', 't', 'label'), 16::bigint, 'TOAST: the table is balanced');
SELECT ok(same_images($$SELECT * FROM smote(NULL::t, 'label')$$, 'TABLE made'), 'TOAST: typed');
SELECT ok(same_images($$SELECT r.* FROM smote('t', 'label'), json_populate_record(NULL::t, data) r$$,
                      'TABLE made'), 'TOAST: JSON');
TRUNCATE t;
SELECT ok(same_images('SELECT * FROM made WHERE id IS NOT NULL', 'TABLE expected'),
          'TOAST: the target holds its own copies');
DROP TABLE t, made, expected;

-- Compressed values pass through as they are, but only while they are unchanged.
CREATE TABLE t (id text PRIMARY KEY, inline text, outside text, padded char(9000), doc jsonb,
                sparse float8[], huge numeric, label boolean);
INSERT INTO t SELECT repeat('k', 3000) || i, repeat('ab', 5000 + i),
    (SELECT string_agg(repeat(md5((i * j)::text), 9), '') FROM generate_series(1, 200) j), i,
    to_jsonb(repeat('c', 9000 + i)), array_fill(i::float8, ARRAY[900]), repeat('7', 9000)::numeric + i, i <= 4
FROM generate_series(1, 12) i;
CREATE TABLE simple_text AS SELECT i AS x, (i % 2)::int2 AS odd, inline, outside, label
FROM (SELECT *, row_number() OVER () AS i FROM t) numbered;
SELECT is((SELECT array_agg(DISTINCT ARRAY[pg_column_compression(id), pg_column_compression(inline),
    pg_column_compression(outside), pg_column_compression(padded), pg_column_compression(doc),
    pg_column_compression(sparse), pg_column_compression(huge)]) FROM t),
    ARRAY[array_fill('pglz'::text, ARRAY[7])], 'every column is compressed');
SELECT is(smote_into('made', 't', 'label', 'smote', '{"roles": {"huge": "carried"}}'), 16::bigint, 'compressed: balanced');
SELECT ok(same_images($$SELECT r.* FROM smote('t', 'label', roles => '{"huge": "carried"}'), json_populate_record(NULL::t, data) r$$,
                      'TABLE made'), 'compressed: the JSON agrees');
SELECT is(count(*), 4::bigint, 'compressed: a changed array is written afresh')
FROM smote(NULL::t, 'label', roles => '{"huge": "carried"}', rules => 'none') WHERE sparse[1] <> round(sparse[1]);
SELECT is(smote_into('traced', 't', 'label', 'smote', '{"provenance": true, "roles": {"huge": "carried"}}'), 16::bigint, 'compressed: with provenance');
SELECT is(count(*), 4::bigint, 'compressed: keys name the parents') FROM traced
WHERE smote_base IN (SELECT id FROM t) AND smote_neighbor IN (SELECT id FROM t) AND smote_base <> smote_neighbor;
SELECT results_eq($$SELECT * FROM smote(NULL::simple_text, 'label')$$,
    $$SELECT r.* FROM smote('simple_text', 'label'), json_populate_record(NULL::simple_text, data) r$$,
    'compressed: among numbers and text alone');
SELECT is(count(*), 16::bigint, 'compressed: it stays so on the way') FROM smote(NULL::simple_text, 'label')
WHERE pg_column_compression(inline) = 'pglz' AND pg_column_compression(outside) = 'pglz';
DROP TABLE t, made, traced, simple_text;

CREATE TABLE t AS SELECT (i + 0.5)::numeric AS id, sqrt(i) AS x, i <= 4 AS label FROM generate_series(1, 12) i;
ALTER TABLE t ADD PRIMARY KEY (id);
SELECT is(smote_into('traced', 't', 'label', 'smote', '{"provenance": true}'), 16::bigint, 'a numeric key');
SELECT is(count(*), 4::bigint, 'names both parents as text') FROM traced
WHERE smote_base IN (SELECT id::text FROM t) AND smote_neighbor IN (SELECT id::text FROM t);
DROP TABLE t, traced;

-- Dropped, generated and identity columns
CREATE TABLE t (gone int, serial_no int GENERATED ALWAYS AS IDENTITY, x float8, also_gone text,
                twice float8 GENERATED ALWAYS AS (x * 2) STORED, label boolean);
INSERT INTO t (x, label) SELECT i + 0.25, i <= 4 FROM generate_series(1, 12) i;
ALTER TABLE t DROP gone, DROP also_gone, ADD late int DEFAULT 7;
SELECT results_eq(
    $$SELECT count(*), count(serial_no), bool_and(abs(twice - 2 * x) < 1e-9), min(late)
      FROM smote(NULL::t, 'label')$$,
    'VALUES (16::bigint, 12::bigint, true, 7)', 'columns keep their places');
SELECT is(count((r).x), 16::bigint, 'and in the select list')
FROM (SELECT smote(NULL::t, 'label') AS r) s;
SELECT is(data::text, '{"serial_no":1,"x":1.25,"twice":2.5,"label":true,"late":7}',
          'JSON leaves dropped columns out') FROM smote('t', 'label') LIMIT 1;
SELECT smote_into('made', 't', 'label') AS written \gset
SELECT columns_are('made', ARRAY['serial_no', 'x', 'twice', 'label', 'late']);
SELECT is_empty(
    $$SELECT FROM pg_attribute WHERE attrelid = 'made'::regclass AND attnum > 0
      AND (attnotnull OR atthasdef OR attidentity <> '' OR attgenerated <> '')$$,
    'the target has plain columns');
SELECT is(role, 'key', 'an identity column is still a key in the target')
FROM smote_columns('made', 'label') WHERE column_name = 'serial_no';

-- Domains that a synthetic row cannot satisfy
CREATE DOMAIN required AS int NOT NULL;
CREATE DOMAIN tens AS int CHECK (VALUE % 10 = 0);
CREATE TABLE keyed AS SELECT i::required AS id, x, label FROM t, int4(serial_no) i;
CREATE TABLE stepped AS SELECT (serial_no * 10)::tens AS x, label FROM t;
CREATE TABLE stepped_array AS SELECT ARRAY[x] AS x, label FROM stepped;
SELECT throws_ok($$SELECT smote(NULL::keyed, 'label')$$, '23502', NULL, 'a key that cannot be NULL');
CREATE DOMAIN address AS citext NOT NULL CHECK (VALUE ~ '@');
CREATE TABLE addressed AS SELECT (serial_no || '@example.org')::address AS email, x, label FROM t;
SELECT throws_ok($$SELECT smote_into('no', 'addressed', 'label')$$, '23502', NULL,
                 'even if its check is not ours to run');
SELECT lives_ok($$SELECT smote('stepped', 'label')$$, 'a domain with gaps is a rule');
SELECT throws_ok($$SELECT smote('stepped', 'label', rules => 'none')$$, '23514', NULL,
                 'which plain interpolation breaks');
SELECT throws_ok($$SELECT smote_into('no', 'stepped_array', 'label', 'smote', '{"rules": "none"}')$$, '23514', NULL,
                 'an array of such a domain');
SELECT lives_ok($$SELECT smote('stepped', 'label', roles => '{"x": "category"}', rules => 'none')$$,
                'a role that keeps real values is the remedy');

SET LOCAL extra_float_digits = -5;
CREATE TABLE exact AS SELECT pi() AS x, ARRAY[pi()] AS xs, label FROM t;
SELECT is(data::text, '{"x":3.141592653589793,"xs":[3.141592653589793],"label":true}',
          'floats round-trip whatever the session asks') FROM smote('exact', 'label') LIMIT 1;
SELECT is(current_setting('extra_float_digits'), '-5', 'and the setting is put back');

SELECT * FROM finish();
ROLLBACK;
