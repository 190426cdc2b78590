-- smote_into on a target that exists. tests/sql/if_exists.sql has what both hosts share.
BEGIN;
SELECT no_plan();
SET LOCAL client_min_messages = warning;
CREATE FUNCTION refusal(sql text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE sql;
    RETURN 'none';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
\set append '''{"if_exists": "append"}'''
\set replace '''{"if_exists": "replace"}'''
\set grow '''{"if_exists": "append", "emit": "synthetic"}'''

-- Appending to the source itself.
CREATE TABLE shops (id int PRIMARY KEY);
INSERT INTO shops VALUES (10), (20), (90);
CREATE TABLE t (
    id serial PRIMARY KEY,
    shop int NOT NULL REFERENCES shops,
    price numeric(8, 2) NOT NULL CHECK (price > 0),
    quantity int NOT NULL CHECK (quantity % 2 = 1),
    total numeric GENERATED ALWAYS AS (price * quantity) STORED,
    label boolean NOT NULL);
INSERT INTO t (shop, price, quantity, label)
SELECT (ARRAY[10, 20, 90])[i % 3 + 1], 1 + sqrt(i), i * 14 % 101 * 2 + 1, i % 10 = 0
FROM generate_series(1, 200) i;
CREATE TABLE source AS TABLE t;

SELECT matches(refusal(format($$SELECT smote_into('t', 't', 'label', options => %L)$$, :append)),
    '^22023 .*only gain synthetic rows', 'the source does not take its own rows again');
SELECT is(smote_into('t', 't', 'label', 'smote', :grow), 160::bigint, 'but it takes new ones');
SELECT results_eq('SELECT min(id), max(id), bool_and(label) FROM t WHERE id > 200',
    'VALUES (201, 360, true)', 'which get their keys from the table');
SELECT is(obj_description('t'::regclass), NULL, 'the source is not marked');

-- A nightly replace, by a role that owns nothing and can create nothing.
CREATE ROLE nightly;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
CREATE TABLE train (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, label boolean, total numeric, quantity bigint,
    price numeric CONSTRAINT cheap CHECK (price < 100), shop int, loaded date DEFAULT '2030-01-01');
CREATE VIEW on_train AS SELECT count(*) FROM train;
CREATE TABLE log (event text);
CREATE FUNCTION log() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql
AS $$ BEGIN INSERT INTO log VALUES (TG_OP); RETURN NULL; END $$;
CREATE TRIGGER log AFTER INSERT OR DELETE ON train EXECUTE FUNCTION log();
GRANT SELECT ON source, on_train TO nightly;
GRANT INSERT ON train TO nightly;
GRANT UPDATE ON SEQUENCE train_id_seq TO nightly;
CREATE VIEW dear AS SELECT id, shop, price * 10 AS price, quantity, total, label FROM source;
GRANT SELECT ON dear TO nightly;

SET LOCAL ROLE nightly;
SELECT matches(refusal(format($$SELECT smote_into('train', 'source', 'label', options => %L)$$, :replace)),
    '^42501', 'replacing needs DELETE');
RESET ROLE;
GRANT DELETE ON train TO nightly;
SET LOCAL ROLE nightly;
SELECT is(smote_into('train', 'source', 'label', options => :replace), 360::bigint, 'the first night');
SELECT is(smote_into('train', 'source', 'label', jsonb_build_object('if_exists', 'replace', 'ratio', 0.5)),
    270::bigint, 'the second, with options as jsonb');
SELECT matches(refusal(format($$SELECT smote_into('train', 'dear', 'label', options => %L)$$, :replace)),
    '^23514 .*cheap', 'the third breaks a constraint');
SELECT is((TABLE on_train), 270::bigint, 'and leaves the rows of the second');
RESET ROLE;
SELECT bag_eq('SELECT id, shop, price, quantity, total, label FROM train WHERE id <= 200', 'TABLE source',
    'columns go by name, and original rows keep their keys');
SELECT is(count(*), 0::bigint, 'other columns take their defaults') FROM train WHERE loaded IS NULL;
SELECT is(string_agg(event, ' '), 'DELETE INSERT INSERT DELETE INSERT INSERT', 'triggers fire') FROM log;
SELECT is(obj_description('train'::regclass), NULL, 'only the owner marks a table');

-- The mark and the roles, beside the owner's comments.
COMMENT ON TABLE train IS 'For the model';
COMMENT ON COLUMN train.id IS 'Ours';
SELECT smote_into('train', 'source', 'label', 'smote', :replace::jsonb) AS _ \gset
SELECT smote_into('train', 'source', 'label', method => 'adasyn', options => :replace::jsonb) AS _ \gset
SELECT is(obj_description('train'::regclass), E'For the model\nsmote: over-sampled', 'it is marked once');
SELECT is(col_description('train'::regclass, 1), 'Ours', 'a column keeps its comment');
SELECT smote_into('train', 'source', 'label', 'random_undersample', :replace) AS _ \gset
SELECT is(obj_description('train'::regclass), 'For the model', 'a replace takes the mark away');
SELECT smote_into('made', 'source', 'label', options => :append) AS _ \gset
SELECT smote_into('made', 'source', 'label', 'random_undersample', :append) AS _ \gset
SELECT is(obj_description('made'::regclass), 'smote: over-sampled', 'an append does not');
SELECT smote_into('thinned', 'made', 'label', 'tomek_links') AS _ \gset
SELECT is(obj_description('thinned'::regclass), 'smote: over-sampled', 'and it passes to a copy');

-- Policies.
CREATE TABLE shared AS TABLE source;
ALTER TABLE shared ENABLE ROW LEVEL SECURITY;
CREATE POLICY one_shop ON shared USING (shop = 10);
GRANT ALL ON shared TO nightly;
SET LOCAL ROLE nightly;
SELECT matches(refusal(format($$SELECT smote_into('shared', 'source', 'label', options => %L)$$, :replace)),
    '^42501 .*row-level security', 'a policy refuses rows');
SELECT is(smote_into('shared', 'source', 'label', options => :replace::jsonb || '{"filter": "shop = 10"}'),
    120::bigint, 'or takes them');
RESET ROLE;
SELECT is(count(*), 134::bigint, 'and the rows that it hides stay') FROM shared WHERE shop <> 10;

CREATE TABLE unnumbered (LIKE source, PRIMARY KEY (id));
CREATE FUNCTION hint(sql text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE sql;
EXCEPTION WHEN not_null_violation THEN
    GET STACKED DIAGNOSTICS sql = PG_EXCEPTION_HINT;
    RETURN sql;
END $$;
SELECT matches(hint(format($$SELECT smote_into('unnumbered', 'source', 'label', options => %L)$$, :append)),
    'Give column "id" a default', 'a key that nothing fills is named, with the remedy');

-- What cannot be replaced.
CREATE TABLE parted (LIKE source) PARTITION BY LIST (shop);
CREATE TABLE part_10 PARTITION OF parted FOR VALUES IN (10);
CREATE TABLE part_rest PARTITION OF parted DEFAULT;
SELECT is(smote_into('parted', 'source', 'label', options => :replace), 360::bigint, 'a partitioned target');
SELECT matches(refusal($$SELECT stratified_split('part_10', 'label')$$), 'over-sampled',
    'whose mark covers its partitions');
CREATE VIEW through_view AS TABLE source;
CREATE VIEW through_sampler AS SELECT * FROM random_undersample(NULL::source, 'label');
CREATE FUNCTION source_rows() RETURNS SETOF source LANGUAGE plpgsql
AS $$ BEGIN RETURN QUERY TABLE source; END $$;
CREATE VIEW through_function AS SELECT * FROM source_rows();
CREATE TABLE refunds (id int REFERENCES t ON DELETE CASCADE);
SELECT matches(refusal(format($$SELECT smote_into(%L, %L, 'label', options => %L)$$, target, origin, :replace)),
    message, format('%s from %s', target, origin))
FROM (VALUES
    ('source', 'source', '^22023 .*the source reads'),
    ('source', 'through_view', '^22023 .*the source reads'),
    ('source', 'through_sampler', '^22023 .*the source reads'),
    ('source', 'through_function', '^22023 .*the source reads'),
    ('parted', 'part_10', '^22023 .*the source reads'),
    ('part_10', 'parted', '^22023 .*the source reads'),
    ('t', 'source', '^2BP01 .*foreign key of "refunds"'),
    ('through_view', 't', '^42809 .*not a table'),
    ('log', 'source', '^42703 .*no column "id"')) AS cases (target, origin, message);
SELECT is(count(*), 200::bigint, 'the source can be read again, and is whole') FROM source;
SELECT matches(refusal(format($$SELECT smote_into('parted', 'part_10', 'label', options => %L)$$, :append)),
    '^22023 .*only gain synthetic rows', 'a partition counts as its table');

SELECT * FROM finish();
ROLLBACK;
