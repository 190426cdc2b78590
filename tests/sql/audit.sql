CREATE TABLE original (id integer PRIMARY KEY, x float8, y float8, kind text, label text);
INSERT INTO original VALUES (11, 0, 0, 'p', 'a'), (12, 4, 0, 'p', 'a'),
                            (13, 0, 4, 'q', 'b'), (14, 4, 4, 'q', 'b');
CREATE TABLE released (id integer, x float8, y float8, kind text, label text);
INSERT INTO released VALUES (NULL, 4, 4, 'q', 'a'), (NULL, 1, 0, 'p', 'a'),
                            (NULL, 4, 4, 'new', 'a'), (NULL, 7, NULL, 'p', NULL);
CREATE TABLE holdout (x float8, y float8, kind text, label text);
INSERT INTO holdout VALUES (7, 2, 'p', 'a');

-- test: each released row comes with its nearest real row, in the original's deviations
SELECT label, CAST(data ->> 'x' AS float8), nearest_key, nearest_data ->> 'label',
       round(CAST(distance * distance AS numeric), 9)
FROM smote_nearest_real('released', 'original', 'label');
--> a | 4 | 14 | b | 0
--> a | 1 | 11 | a | 0.25
--> a | 4 | 14 | b | 1
--> NULL | 7 | 12 | a | 3.25

-- test: scale, roles and filter describe the original
SELECT nearest_key, round(CAST(distance * distance AS numeric), 9)
FROM smote_nearest_real('released', 'original', 'label', scale => 'none',
                        roles => '{"y": "carried"}', filter => 'id < 13');
--> 12 | 1
--> 11 | 1
--> 12 | 1
--> 12 | 9

-- test: the audit's figures, worked out by hand
SELECT metric, column_name, round(CAST(value AS numeric), 4)
FROM smote_audit('released', 'original', 'label', 'holdout') WHERE metric NOT LIKE 'correlation%';
--> released_rows | NULL | 4
--> original_rows | NULL | 4
--> exact_copies | NULL | 1
--> rare_copies | NULL | 1
--> distance_min | NULL | 0
--> distance_p05 | NULL | 0
--> distance_median | NULL | 0.5
--> distance_p95 | NULL | 1.8028
--> holdout_distance_min | NULL | 1.8028
--> holdout_distance_p05 | NULL | 1.8028
--> holdout_distance_median | NULL | 1.8028
--> holdout_distance_p95 | NULL | 1.8028
--> closer_to_original | NULL | 0.75
--> closer_by_chance | NULL | 0.8
--> distribution_drift | x | 0.5
--> mean_drift | x | 1
--> deviation_ratio | x | 1.0607
--> missing_drift | x | 0
--> distribution_drift | y | 0.1667
--> mean_drift | y | 0.3333
--> deviation_ratio | y | 0.9428
--> missing_drift | y | 0.25
--> distribution_drift | kind | 0.25
--> distribution_drift | label | 0.5
--> membership_auc | NULL | 0.125
--> identifying_values | NULL | 7
--> identifying_in_column | kind | 3
--> identifying_in_column | label | 3
--> broken_rules | NULL | 0
--> detection_auc | NULL | NULL

-- test: without a holdout there are no figures about one
SELECT count(*) FROM smote_audit('released', 'original', 'label')
WHERE metric LIKE 'holdout%' OR metric LIKE 'closer%';
--> 0

-- test: a table does not drift from itself, and a tie with the holdout counts as chance
SELECT metric, max(value) FROM smote_audit('original', 'original', 'label', 'original')
WHERE metric LIKE '%drift%' OR metric IN ('exact_copies', 'closer_to_original')
GROUP BY metric HAVING max(abs(value)) > 0 ORDER BY metric;
--> closer_to_original | 0.5
--> exact_copies | 4

-- test: a reversed correlation is found, though every column is unchanged
CREATE TABLE rising AS SELECT i AS x, i AS y, 'a' AS label FROM generate_series(1, 9) AS i;
CREATE TABLE falling AS SELECT 10 - y AS y, label, x FROM rising;
SELECT metric, round(CAST(value AS numeric), 9) FROM smote_audit('falling', 'rising', 'label')
WHERE metric LIKE '%drift%' AND abs(value) > 1e-9;
--> correlation_drift | 2
--> correlation_drift_max | 2

-- test: a copy of a row that a crowd shares is not rare
CREATE TABLE crowded AS SELECT * FROM rising UNION ALL SELECT 1, 1, 'a' FROM generate_series(1, 4) AS i;
SELECT metric, value FROM smote_audit('rising', 'crowded', 'label') WHERE metric LIKE '%copies';
--> exact_copies | 9
--> rare_copies | 8

-- test: an empty release has no distances
CREATE TABLE blank AS SELECT * FROM released WHERE x < 0;
SELECT * FROM smote_nearest_real('blank', 'original', 'label');
--> (no rows)
SELECT metric, value FROM smote_audit('blank', 'original', 'label');
--> released_rows | 0
--> original_rows | 4
--> exact_copies | 0
--> rare_copies | 0

-- test: there must be real rows to compare with
SELECT * FROM smote_nearest_real('released', 'blank', 'label');
--! "blank" has no rows
SELECT * FROM smote_audit('released', 'original', 'label', 'blank');
--! "blank" has no rows

-- test: the tables must have the same columns
SELECT * FROM smote_audit('rising', 'original', 'label');
--! has column "kind", which "rising" lacks

-- test: rules are checked whatever types and order the release's columns have
CREATE TABLE orders (net float8, tax float8, gross float8, code text, label text,
                     CHECK (code <> 'void'), CHECK (net < 500));
INSERT INTO orders
SELECT i * 37 % 400, i * 11 % 53, i * 37 % 400 + i * 11 % 53, CAST(7 + i % 2 AS text) || 'a', 'l' || (i % 3)
FROM generate_series(1, 200) AS i;
CREATE TABLE typed_otherwise (label text, code text, gross text, tax integer, net text);
INSERT INTO typed_otherwise VALUES ('l0', '7a', '30', 10, '20'), ('l1', '8a', '31', 10, '20'),
                                   ('l2', 'void', '30', 10, '20'), ('l0', '7a', '610', 10, '600');
SELECT value FROM smote_audit('typed_otherwise', 'orders', 'label') WHERE metric = 'broken_rules';
--> 3
CREATE TABLE numbered AS SELECT net, tax, gross, 7 AS code, label FROM orders;
SELECT value FROM smote_audit('numbered', 'orders', 'label') WHERE metric = 'broken_rules';
--> 0

-- test: a forest tells shuffled columns from real ones, but not one half from the other
CREATE TABLE linked AS
SELECT i AS id, i * 7919 % 1009 AS x, i * 7919 % 1009 + i * i % 31 AS y FROM generate_series(1, 600) AS i;
CREATE TABLE first_half AS SELECT x, y FROM linked WHERE id <= 300;
CREATE TABLE second_half AS SELECT x, y FROM linked WHERE id > 300;
CREATE TABLE unlinked AS SELECT a.x, b.y FROM linked AS a JOIN linked AS b ON b.id = 1 + a.id * a.id % 599;
SELECT value BETWEEN 0.3 AND 0.6 FROM smote_audit('second_half', 'first_half') WHERE metric = 'detection_auc';
--> 1
SELECT value > 0.9 FROM smote_audit('unlinked', 'first_half') WHERE metric = 'detection_auc';
--> 1

-- test: a copy of the original gives away who was in it
SELECT value FROM smote_audit('first_half', 'first_half', holdout => 'second_half')
WHERE metric = 'membership_auc';
--> 1

-- test: neither report needs a label, and it may be continuous
SELECT count(*), count(label), max(distance) FROM smote_nearest_real('first_half', 'first_half');
--> 300 | 0 | 0
CREATE TABLE priced AS SELECT x, y / 7.0 AS price FROM linked;
SELECT count(label), max(distance) FROM smote_nearest_real('priced', 'priced', 'price');
--> 600 | 0
SELECT value FROM smote_audit('priced', 'priced', 'price')
WHERE metric = 'deviation_ratio' AND column_name = 'price';
--> 1
