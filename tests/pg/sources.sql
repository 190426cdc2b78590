-- Each kind of source, and each way of naming one.
BEGIN;
SELECT no_plan();
CREATE TABLE t AS SELECT i AS id, sqrt(i) AS x, i <= 6 AS label FROM generate_series(1, 30) i;
CREATE TABLE expected AS SELECT * FROM smote(NULL::t, 'label');

CREATE VIEW a_view AS TABLE t;
CREATE MATERIALIZED VIEW stored_view AS TABLE t;
CREATE TEMP TABLE temporary_table AS TABLE t;
CREATE UNLOGGED TABLE unlogged_table AS TABLE t;
CREATE TABLE partitioned (LIKE t) PARTITION BY LIST (label);
CREATE TABLE small (label boolean, x float8, id int);
ALTER TABLE partitioned ATTACH PARTITION small FOR VALUES IN (true);
CREATE TABLE large PARTITION OF partitioned DEFAULT PARTITION BY HASH (id);
CREATE TABLE large_0 PARTITION OF large FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE large_1 PARTITION OF large FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO partitioned TABLE t;
CREATE TABLE parent AS SELECT * FROM t WHERE id % 2 = 0;
CREATE TABLE child (extra text) INHERITS (parent);
INSERT INTO child SELECT * FROM t WHERE id % 2 = 1;
CREATE EXTENSION file_fdw;
CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
SELECT current_setting('data_directory') || '/sources.csv' AS file \gset
COPY t TO :'file';
CREATE FOREIGN TABLE foreign_table (id int, x float8, label boolean)
SERVER files OPTIONS (filename :'file');

SELECT bag_eq(format(form, source), wanted, format(form, source))
FROM unnest('{a_view, stored_view, temporary_table, unlogged_table, partitioned, parent,
              foreign_table}'::text[]) AS source,
    (VALUES ($$SELECT * FROM smote(NULL::%s, 'label')$$, 'TABLE expected'),
            ($$SELECT * FROM smote(NULL::%s, 'label', emit => 'synthetic')$$,
             'SELECT * FROM expected WHERE id IS NULL'),
            ($$SELECT r.* FROM smote('%s', 'label'), json_populate_record(NULL::t, data) r$$,
             'TABLE expected'),
            ($$SELECT r.* FROM smote('%s'::regclass, 'label'), json_populate_record(NULL::t, data) r$$,
             'TABLE expected')) AS forms (form, wanted);

SELECT is(smote_into('pg_temp.made', 'partitioned', 'label'), 48::bigint, 'a temporary target');
SELECT bag_eq('TABLE pg_temp.made', 'TABLE expected', 'holds the same rows');
SELECT is(count(*), 48::bigint, 'a name of any text type')
FROM (VALUES ('PUBLIC.T'::varchar)) AS given (name), smote(name, 'label');
SELECT is(count(*), 48::bigint, 'a name with its database')
FROM smote(current_database() || '.public.t', 'label');
PREPARE by_parameter AS SELECT count(*) FROM smote($1, $2, k => $3);
SELECT results_eq($$EXECUTE by_parameter('t', 'label', 2)$$, 'VALUES (48::bigint)', 'parameters');
SELECT is(count(*), 48::bigint, 'a table made earlier in the same statement')
FROM smote_into('first', 't', 'label') AS written, smote(CASE WHEN written > 0 THEN 'first' END, 'label');
DECLARE scrolled SCROLL CURSOR FOR SELECT * FROM smote(NULL::t, 'label');
MOVE LAST IN scrolled;
FETCH FIRST FROM scrolled \gset row_
SELECT is(:row_id, 1, 'a cursor can go back');
CLOSE scrolled;

CREATE SEQUENCE reads;
CREATE VIEW counted AS SELECT * FROM t WHERE nextval('reads') + id > 0;
SELECT is(count(*), 18::bigint, 'a view with an effect') FROM smote('counted', 'label', emit => 'synthetic');
SELECT is(currval('reads'), 30::bigint, 'is evaluated once');

INSERT INTO t SELECT * FROM smote(NULL::t, 'label');
SELECT is(count(*), 78::bigint, 'an INSERT into the source ends') FROM t;

CREATE VIEW inner_call AS SELECT * FROM smote(NULL::stored_view, 'label', ratio => 0.5);
SELECT is(count(*), 48::bigint, 'calls nest') FROM smote('inner_call', 'label');
CREATE VIEW circle AS SELECT label, gap FROM smote('circle', 'label');
SELECT throws_ok('TABLE circle', '42P19', NULL, 'a view of itself');
SELECT throws_ok($$SELECT smote('t', 'label', filter => 'EXISTS (TABLE circle)')$$, '42P19', NULL,
                 'and through a filter');
SELECT is(count(*), 48::bigint, 'the depth is forgotten afterwards') FROM smote('inner_call', 'label');

SELECT * FROM finish();
ROLLBACK;
