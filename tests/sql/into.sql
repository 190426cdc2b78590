-- smote_into: options, provenance, and the roles that carry over.

CREATE TABLE shops (code int PRIMARY KEY);
INSERT INTO shops VALUES (10), (20), (30);
CREATE TABLE t (
    ref int PRIMARY KEY, serial int UNIQUE, shop int REFERENCES shops, rank int NOT NULL,
    x float8 CHECK (x > 0), label text);
INSERT INTO t SELECT i * 3, 100 - i, (i % 3 + 1) * 10, i % 4 * 5, i * 0.5,
                     CASE WHEN i <= 10 THEN 'b' ELSE 'a' END
FROM generate_series(1, 40) AS i;

-- test: it takes any sampler, with options as JSON
SELECT smote_into('halved', 't', 'label', 'adasyn', '{"k": 7, "ratio": 0.5}');
--> 45
SELECT smote_into('nested', 't', 'label', 'SMOTE', '{"counts": {"b": 12}, "k": null}');
--> 42
SELECT smote_into('quoted', 't', 'label', 'smote', '{"counts": "{\"b\": 13}", "k": "3"}');
--> 43
SELECT smote_into('filtered', 't', 'label', 'smote', '{"filter": "x <= 12", "emit": "synthetic"}');
--> 4
SELECT smote_into('defaults', 't', 'label', NULL, NULL);
--> 60

-- test: the target has the source's columns and no constraints
SELECT * FROM defaults WHERE ref = 3;
--> 3 | 99 | 20 | 5 | 0.5 | b
INSERT INTO defaults VALUES (3, 99, 77, NULL, -1, 'a');
SELECT count(*), count(ref), count(serial) FROM defaults;
--> 61 | 41 | 41

-- test: provenance adds four columns
SELECT smote_into('traced', 't', 'label', 'smote', '{"provenance": true}');
--> 60
SELECT * FROM traced WHERE ref = 3;
--> 3 | 99 | 20 | 5 | 0.5 | b | 0 | 3 | NULL | NULL
SELECT count(*) FROM traced JOIN smote('t', 'label') AS named
ON smote_synthetic AND smote_base = base AND smote_neighbor = neighbor AND smote_gap = gap;
--> 20

-- test: provenance is never a feature of a later call
SELECT column_name, role, reason FROM smote_columns('traced', 'label')
WHERE column_name LIKE 'smote%';
--> smote_synthetic | carried | provenance from smote_into
--> smote_base | carried | provenance from smote_into
--> smote_neighbor | carried | provenance from smote_into
--> smote_gap | carried | provenance from smote_into
SELECT smote_into('twice', 'traced', 'label', 'smote', '{"provenance": true}');
--! 22023 already has a column "smote_synthetic".*do without provenance

-- test: a key is still a key after a split
SELECT smote_into('train', 't', 'label', 'stratified_split', '{"roles": {"rank": "category"}}');
--> 28
SELECT column_name, role, reason FROM smote_columns('train', 'label');
--> ref | key | primary key, by the column's comment
--> serial | key | unique or identity column, by the column's comment
--> shop | category | set by the column's comment
--> rank | category | set by the column's comment
--> x | number | set by the column's comment
--> label | label | the label column
SELECT count(*) FROM smote('train', 'label') AS made JOIN t ON t.ref = CAST(made.base AS int)
WHERE synthetic AND t.label = 'b' AND data ->> 'ref' IS NULL
    AND CAST(data ->> 'shop' AS int) % 10 = 0 AND CAST(data ->> 'rank' AS int) % 5 = 0;
--> 14

-- test: roles pass through a second copy, and can be overridden
SELECT smote_into('balanced', 'train', 'label');
--> 42
SELECT role FROM smote_columns('balanced', 'label', roles => '{"serial": "integer"}') LIMIT 4;
--> key
--> integer
--> category
--> category

-- test: a copy can be resampled on another label
SELECT smote_into('confirmed', 't', 'label', 'smote', '{"roles": {"label": "label"}}');
--> 60
SELECT column_name, role FROM smote_columns('confirmed', 'shop')
WHERE column_name IN ('shop', 'label');
--> shop | label
--> label | category

-- test: a copy of an import is an import, with provenance too
CREATE TABLE imported AS SELECT CAST(i * 10 AS text) AS x, CAST(i / 8 AS text) AS label
FROM generate_series(1, 10) AS i;
SELECT smote_into('copied', 'imported', 'label', 'smote', '{"provenance": true}');
--> 14
SELECT role, reason FROM smote_columns('copied', 'label') WHERE column_name = 'x';
--> integer | set by the column's comment
