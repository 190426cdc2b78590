-- Labels compare as their type does, in the whole read and in the narrowed one.
BEGIN;
SELECT no_plan();
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE DOMAIN grade AS char(2);

-- The small class has three rows in each of two spellings, and the large class twenty.
CREATE FUNCTION check_label(type text, one text, same text, other text) RETURNS SETOF text
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE t (id int PRIMARY KEY, x float8, label %s)', type);
    EXECUTE format('INSERT INTO t SELECT i, i + 0.5,
                        CASE WHEN i <= 3 THEN %1$L::%4$s WHEN i <= 6 THEN %2$L::%4$s ELSE %3$L::%4$s END
                    FROM generate_series(1, 26) i', one, same, other, type);
    RETURN NEXT bag_eq($q$SELECT row_count FROM smote_classes('t', 'label')$q$,
                       'VALUES (6::bigint), (20)', type || ': two classes');
    RETURN NEXT results_eq($q$SELECT count(*) FROM smote(NULL::t, 'label') GROUP BY label$q$,
                           'VALUES (20::bigint), (20)', type || ': balanced');
    RETURN NEXT bag_eq($q$SELECT data::text FROM smote('t', 'label', emit => 'synthetic')$q$,
                       $q$SELECT data::text FROM smote('t', 'label') WHERE synthetic$q$,
                       type || ': the same when narrowed');
    DROP TABLE t;
END $$;

SELECT check_label(type, one, same, other) FROM (VALUES
    ('citext', 'Fraud', 'FRAUD', 'fine'),
    ('numeric', '1.0', '1.000', '2'),
    ('numeric', '100000000000000000000001', '100000000000000000000001.0', '100000000000000000000002'),
    ('float8', '0', '-0', '1'),
    ('char(5)', 'a', 'a  ', 'b'),
    ('bpchar', 'a', 'a  ', 'b'),
    ('grade', 'a', 'a ', 'b'),
    ('varchar(5)', 'a', 'a', 'b'),
    ('name', 'a', 'a', 'b'),
    ('"char"', 'a', 'a', 'b'),
    ('mood', 'glad', 'glad', 'sad'),
    ('boolean', 'yes', 't', 'no'),
    ('int2', '1', '01', '2'),
    ('money', '1', '1.00', '2'),
    ('date', 'infinity', 'infinity', '2024-01-01'),
    ('timestamptz', '2024-01-01 12:00+00', '2024-01-01 13:00+01', '2024-01-02'),
    ('interval', '1 day', '24 hours', '2 days'),
    ('uuid', md5('a'), upper(md5('a')), md5('b')),
    ('bytea', '\x00', '\000', '\x01'),
    ('numeric[]', '{1.0,2}', '{1,2.00}', '{1,3}'),
    ('citext[]', '{a,B}', '{A,b}', '{c}'),
    ('jsonb', '{"a": 1.0}', '{"a":1}', '[]')
) AS cases (type, one, same, other);

SELECT EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu') AS has_icu \gset
\if :has_icu
    CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
    CREATE DOMAIN loose_text AS text COLLATE loose;
    SELECT check_label('loose_text', 'café', 'CAFE', 'tea');
    CREATE TABLE collated AS SELECT i + 0.5 AS x,
        CASE WHEN i <= 2 THEN 'é' WHEN i <= 4 THEN 'E' ELSE 'z' END COLLATE loose AS label
    FROM generate_series(1, 10) i;
    SELECT is(smote_into('made', 'collated', 'label'), 12::bigint, 'a column''s own collation');
    SELECT is(count(DISTINCT label), 2::bigint, 'which the target keeps') FROM made;
    CREATE TABLE visits AS SELECT i + 0.5 AS x, i % 3 = 0 AS label,
        (CASE WHEN i % 2 = 0 THEN 'é' ELSE 'e' END || i / 2) COLLATE loose AS guest
    FROM generate_series(0, 99) i;
    SELECT is_empty($$SELECT guest FROM stratified_split(NULL::visits, 'label', group_by => 'guest')
                      GROUP BY guest HAVING count(*) <> 2$$, 'and by which a split groups');
\else
    SELECT skip('this PostgreSQL has no ICU');
\endif

CREATE TABLE t AS SELECT i + 0.5 AS x, to_json(i <= 3) AS label FROM generate_series(1, 10) i;
SELECT throws_ok($$SELECT smote('t', 'label')$$, '42883',
                 'label column "label" is of type json, which has no equality');

SELECT * FROM finish();
ROLLBACK;

-- test: an amount of money that equals smoter's bound is not rare
CREATE TABLE prices AS
SELECT i * 0.5 AS x, (LEAST(i, 57) * 0.01)::money AS price FROM generate_series(1, 60) AS i;
SELECT count(*) FROM smoter('prices', 'price', above => 0.57) WHERE synthetic;
--> 0
