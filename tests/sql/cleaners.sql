CREATE TABLE axis (x integer, label text);
INSERT INTO axis VALUES (-7, 'b'), (-3, 'b'), (0, 'b'), (2, 'a'), (7, 'a'), (15, 'a'), (24, 'a'),
    (34, 'a'), (45, 'a'), (57, 'a'), (70, 'a');

-- Once 2 has gone, the nearest of 7 is 0. Once 7 has gone, the nearest of 15 is 24.
-- test: repeated_enn goes on until no row goes
SELECT x FROM edited_nn(NULL::axis, 'label', k => 1, emit => 'removed');
--> 2
SELECT x FROM repeated_enn(NULL::axis, 'label', k => 1, emit => 'removed') ORDER BY x;
--> 2
--> 7

-- test: all_knn judges the survivors of each smaller k
SELECT x FROM all_knn(NULL::axis, 'label', k => 3, emit => 'removed') ORDER BY x;
--> 2
--> 7
--> 15

-- test: a pass that would erase a class is not applied
CREATE TABLE woven AS SELECT i * (i + 100) AS x, CASE WHEN i % 2 = 0 THEN 'a' ELSE 'b' END AS label
FROM generate_series(0, 20) AS i;
SELECT count(*) FROM repeated_enn('woven', 'label');
--> 21
SELECT count(*) FROM all_knn('woven', 'label', classes => 'all');
--> 21
SELECT count(DISTINCT label) FROM one_sided_selection('woven', 'label', classes => 'all');
--> 2
SELECT * FROM neighborhood_cleaning('woven', 'label', k => 1);
--! 22000 would remove every row of class "a"

-- test: neighborhood_cleaning drops the rows that outvote a minority row, in a large enough class
CREATE TABLE island AS SELECT i * 10 AS x, 'a' AS label FROM generate_series(1, 12) AS i;
INSERT INTO island VALUES (53, 'b'), (500, 'b'), (501, 'b'), (503, 'b'), (507, 'b');
SELECT x FROM neighborhood_cleaning(NULL::island, 'label', emit => 'removed') ORDER BY x;
--> 40
--> 50
--> 60
SELECT count(*) FROM neighborhood_cleaning('island', 'label', threshold => 3, emit => 'removed');
--> 0

-- test: the rows that condensed_nn keeps classify every row rightly
CREATE TABLE stripes AS SELECT i + i * i / 1000.0 AS x,
    CASE WHEN i % 100 < 10 THEN 'b' WHEN i % 100 < 50 THEN 'c' ELSE 'a' END AS label
FROM generate_series(1, 900) AS i;
SELECT smote_into('condensed', 'stripes', 'label', 'condensed_nn') < 200;
--> 1
CREATE TABLE gaps AS SELECT s.x, s.label = c.label AS agrees, abs(c.x - s.x) AS gap
FROM stripes AS s, condensed AS c;
SELECT count(*) FROM (SELECT x FROM gaps GROUP BY x
    HAVING min(CASE WHEN agrees THEN gap END) = min(gap)) AS rightly;
--> 900
SELECT count(*) FROM condensed WHERE label = 'b';
--> 90

-- test: condensed_nn keeps no pile of identical rows, even where their labels differ
CREATE TABLE same AS SELECT i % 2 AS x, CASE WHEN i % 5 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 1000) AS i;
SELECT count(DISTINCT label), count(*) <= 203 FROM condensed_nn('same', 'label');
--> 2 | 1

-- test: one_sided_selection keeps the minority, and of a distant class one row
CREATE TABLE apart AS SELECT i AS x, 'a' AS label FROM generate_series(1, 20) AS i;
INSERT INTO apart VALUES (500, 'b'), (501, 'b'), (503, 'b');
SELECT label, count(*) FROM one_sided_selection('apart', 'label') GROUP BY label ORDER BY label;
--> a | 1
--> b | 3
