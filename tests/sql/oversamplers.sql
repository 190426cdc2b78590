-- adasyn, borderline_smote and random_oversample, on a table that can be worked on paper.

-- Five clusters, 100 apart, of five rows each, so a row's 4 nearest are the rest of its cluster.
-- Cluster c has c rows of class b, and each of those has 5 - c neighbours in class a.
-- A row's id is its x. Another 40 rows of class a lie far away.
CREATE TABLE t (id int PRIMARY KEY, x int, label text);
INSERT INTO t SELECT x, x, CASE WHEN x % 100 < x / 100 THEN 'b' ELSE 'a' END
FROM (SELECT (i / 5 + 1) * 100 + i % 5 AS x FROM generate_series(0, 24) AS i) AS clusters;
INSERT INTO t SELECT i, i, 'a' FROM generate_series(1001, 1040) AS i;

-- test: safe below half of m, noise at m, and danger between
SELECT CAST(base AS int) / 100, other_class_neighbors, category, count(*)
FROM borderline_categories('t', 'label', m => 4) GROUP BY 1, 2, 3 ORDER BY 1;
--> 1 | 4 | noise | 1
--> 2 | 3 | danger | 2
--> 3 | 2 | danger | 3
--> 4 | 1 | safe | 4
--> 5 | 0 | safe | 5
SELECT * FROM borderline_categories('t', 'label', m => 4) WHERE category = 'noise';
--> b | {"id":100,"x":100,"label":"b"} | 100 | 4 | noise

-- The 3 nearest of 301 are 300, 302 and 303; those of 302 are 301, 303 and 300 or 304.
-- test: half of an odd m rounds up
SELECT base, other_class_neighbors, category FROM borderline_categories('t', 'label', m => 3)
WHERE CAST(base AS int) IN (201, 301) ORDER BY base;
--> 201 | 2 | danger
--> 301 | 1 | safe

-- The weights add up to 1×4 + 2×3 + 3×2 + 4×1 = 20.
-- test: adasyn's quotas are in proportion to the other-class neighbours
SELECT cluster, count(*), min(quota), max(quota) FROM (
    SELECT CAST(base AS int) / 100 AS cluster, count(*) AS quota
    FROM adasyn('t', 'label', k => 4, counts => '{"b": 55}') WHERE synthetic GROUP BY base
) AS quotas GROUP BY cluster ORDER BY cluster;
--> 1 | 1 | 8 | 8
--> 2 | 2 | 6 | 6
--> 3 | 3 | 4 | 4
--> 4 | 4 | 2 | 2

-- The shares of 7 rows are 1.4, 1.05, 0.7 and 0.35: three whole rows, then 0.7 thrice, then 0.4.
-- test: what is left goes to the largest remainders
SELECT base, count(*) FROM adasyn('t', 'label', k => 4, counts => '{"b": 22}') WHERE synthetic
GROUP BY base ORDER BY base;
--> 100 | 2
--> 200 | 1
--> 201 | 1
--> 300 | 1
--> 301 | 1
--> 302 | 1

-- test: adasyn's partners are the nearest in the base's class
SELECT DISTINCT neighbor FROM adasyn('t', 'label', k => 4, counts => '{"b": 500}')
WHERE synthetic AND CAST(base AS int) = 100 ORDER BY neighbor;
--> 200
--> 201
--> 300
--> 301

-- test: beta closes a share of the gap of 35, and replaces ratio
SELECT count(*) FROM adasyn('t', 'label', beta => 0.2, ratio => 0.9, emit => 'synthetic');
--> 7
SELECT count(*) FROM adasyn('t', 'label', beta => 0, emit => 'synthetic');
--> 0
SELECT count(*) FROM adasyn('t', 'label', beta => 1, counts => '{"b": 16}', emit => 'synthetic');
--> 1

-- test: borderline_smote uses the rows in danger evenly
SELECT base, count(*) FROM borderline_smote('t', 'label', m => 4) WHERE synthetic
GROUP BY base ORDER BY base;
--> 200 | 7
--> 201 | 7
--> 300 | 7
--> 301 | 7
--> 302 | 7

-- test: kind 1 steps within the class, and kind 2 also less than halfway to another
SELECT partner.label, max(gap) < 0.5, max(gap) > 0.45
FROM borderline_smote('t', 'label', k => 4, m => 4, counts => '{"b": 500}') AS made
JOIN t AS partner ON partner.id = CAST(neighbor AS int) GROUP BY 1;
--> b | 0 | 1
SELECT partner.label, max(gap) < 0.5, max(gap) > 0.45, max(made.label), min(made.label),
       max(abs(partner.id - CAST(base AS int)))
FROM borderline_smote('t', 'label', k => 4, m => 4, kind => 2, counts => '{"b": 500}') AS made
JOIN t AS partner ON partner.id = CAST(neighbor AS int) GROUP BY 1 ORDER BY 1;
--> a | 1 | 1 | b | b | 4
--> b | 0 | 1 | b | b | 2

-- test: with no hard row or border, all rows serve evenly
SELECT count(*), count(DISTINCT base) FROM adasyn('t', 'label', k => 4, filter => 'x >= 500')
WHERE synthetic;
--> 35 | 5
SELECT count(*), count(DISTINCT base), max(neighbor)
FROM borderline_smote('t', 'label', k => 9, m => 4, kind => 2, filter => 'x >= 500') WHERE synthetic;
--> 35 | 5 | 504

-- test: an m larger than the table means all its other rows
SELECT base, other_class_neighbors, category
FROM borderline_categories('t', 'label', m => 1000, filter => 'x < 200');
--> 100 | 4 | noise

-- test: random_oversample copies rows evenly, without their keys
SELECT count(*), min(copies), max(copies), max(keys), max(gaps) FROM (
    SELECT count(*) AS copies, count(data ->> 'id') AS keys, count(gap) + count(neighbor) AS gaps
    FROM random_oversample('t', 'label')
    WHERE synthetic AND CAST(data ->> 'x' AS int) = CAST(base AS int) GROUP BY base) AS bases;
--> 15 | 2 | 3 | 0 | 0

CREATE TABLE lone AS SELECT id, x, label FROM t;
INSERT INTO lone VALUES (7, 7, 'c'), (2000, 2000, 'd'), (3000, 3000, 'e');

-- test: one error lists every class that is too small
SELECT * FROM smote('lone', 'label');
--! 22000 classes "c", "d" and "e" have only one row each[\s\S]*small_classes
SELECT * FROM adasyn('lone', 'label', counts => '{"b": 20, "c": 1, "d": 2}');
--! class "d" has only one row

-- test: if they are many numbers, it points to smoter
CREATE TABLE amounts AS SELECT i * 0.5 AS x, CASE WHEN i < 9 THEN i * 500 ELSE 0 END AS amount
FROM generate_series(1, 90) AS i;
SELECT * FROM smote('amounts', 'amount');
--! 22000 have only one row each[\s\S]*use smoter

-- test: small_classes copies such a class, or leaves it
SELECT label, count(*), count(DISTINCT data ->> 'x'), count(gap)
FROM smote('lone', 'label', small_classes => 'copy') WHERE label > 'b' GROUP BY 1 ORDER BY 1;
--> c | 50 | 1 | 0
--> d | 50 | 1 | 0
--> e | 50 | 1 | 0
SELECT label, count(*) FROM adasyn('lone', 'label', small_classes => 'skip') GROUP BY 1 ORDER BY 1;
--> a | 50
--> b | 50
--> c | 1
--> d | 1
--> e | 1

-- test: a small class is copied when no other grows
SELECT label, base FROM borderline_smote('lone', 'label', counts => '{"d": 3}',
                                         small_classes => 'copy', emit => 'synthetic');
--> d | 2000
--> d | 2000
