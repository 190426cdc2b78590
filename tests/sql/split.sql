-- stratified_split.

CREATE TABLE t AS
SELECT i AS id, i / 4 AS household,
       CASE WHEN i % 20 = 0 THEN NULL WHEN i % 20 < 4 THEN 'b' ELSE 'a' END AS label
FROM generate_series(0, 199) AS i;

-- test: each class, and the rows with no label, are split in proportion
SELECT coalesce(label, 'none'), count(*) FROM stratified_split('t', 'label') GROUP BY 1 ORDER BY 1;
--> a | 112
--> b | 21
--> none | 7
SELECT coalesce(label, 'none'), count(*)
FROM stratified_split('t', 'label', part => 'test', test_size => 0.1) GROUP BY 1 ORDER BY 1;
--> a | 16
--> b | 3
--> none | 1

-- test: with one seed the sides are disjoint and complete
SELECT count(*), count(DISTINCT id) FROM (
    SELECT * FROM stratified_split(NULL::t, 'label', seed => 5)
    UNION ALL SELECT * FROM stratified_split(NULL::t, 'label', part => 'test', seed => 5)) AS sides;
--> 200 | 200

-- test: another seed splits another way
SELECT count(*) BETWEEN 30 AND 55 FROM stratified_split(NULL::t, 'label', seed => 5) AS one
JOIN stratified_split(NULL::t, 'label', part => 'test', seed => 6) AS other USING (id);
--> 1

-- test: equal rows are split too
CREATE TABLE same AS SELECT 1 AS x, 'a' AS label FROM generate_series(1, 10) AS i;
SELECT count(*) FROM stratified_split('same', 'label', part => 'test');
--> 3

-- test: a small class is on both sides, and a lone row trains
INSERT INTO same VALUES (1, 'pair'), (2, 'pair'), (3, 'lone');
SELECT label FROM stratified_split('same', 'label', part => 'test', test_size => 0.01) ORDER BY 1;
--> a
--> pair
SELECT label FROM stratified_split('same', 'label', test_size => 0.99) ORDER BY 1;
--> a
--> lone
--> pair

-- test: a group stays together, and the shares are near
CREATE TABLE sides AS
SELECT 0 AS test, * FROM stratified_split(NULL::t, 'label', group_by => 'household')
UNION ALL SELECT 1, * FROM stratified_split(NULL::t, 'label', 'test', group_by => 'HOUSEHOLD');
SELECT count(*), count(DISTINCT id), count(DISTINCT household * 2 + test) FROM sides;
--> 200 | 200 | 50
SELECT label, sum(test) FROM sides WHERE label IS NOT NULL GROUP BY label ORDER BY label;
--> a | 48
--> b | 9

-- test: rows with no group are each their own
UPDATE t SET household = NULL;
SELECT count(*) FROM stratified_split('t', 'label', part => 'test', group_by => 'household');
--> 60

-- test: a group that holds everything cannot be split
UPDATE t SET household = 7;
SELECT * FROM stratified_split('t', 'label', group_by => 'household');
--! 22000 groups of column "household" are too large.*finer column

-- test: a group column keeps its rows together unasked, unless group_by is empty
CREATE TABLE visits AS
SELECT i AS id, i % 40 AS patient_id, i * 37 % 101 + 0.5 AS x, i / 10 AS day,
       CASE WHEN i % 7 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(0, 399) AS i;
SELECT count(*), count(DISTINCT patient_id) FROM stratified_split(NULL::visits, 'label', 'test');
--> 120 | 12
SELECT count(*), count(DISTINCT patient_id) > 30
FROM stratified_split(NULL::visits, 'label', 'test', group_by => '');
--> 120 | 1

-- test: order_by tests on the latest rows, and never parts the rows of one day
SELECT min(day), count(*) FROM stratified_split(NULL::visits, 'label', 'test', order_by => 'day');
--> 28 | 120
SELECT max(day), count(*)
FROM stratified_split(NULL::visits, 'label', test_size => 0.26, order_by => 'day');
--> 29 | 300
SELECT min(id) FROM stratified_split(NULL::visits, 'label', 'test', 0.0001, order_by => 'id');
--> 399

-- test: order_by needs a time or a number in every row, and some that differ
SELECT * FROM stratified_split('visits', 'label', order_by => 'label');
--! 22000 order_by names column "label", which holds "b", not a time or a number
SELECT * FROM stratified_split('visits', 'label', order_by => 'day', filter => 'day = 3');
--! 22000 no row is later than another
SELECT * FROM stratified_split('visits', 'label', group_by => 'patient_id', order_by => 'day');
--! 22023 cannot be used together
UPDATE visits SET day = NULL WHERE id = 5;
SELECT * FROM stratified_split('visits', 'label', order_by => 'day');
--! 22000 which some rows lack.*filter

-- test: a continuous label is split by its quantiles
CREATE TABLE prices AS SELECT i AS id, i % 7 AS x, i * i + 0.25 AS price FROM generate_series(0, 199) AS i;
SELECT count(*), min(tested), max(tested) FROM (
    SELECT count(*) AS tested FROM stratified_split(NULL::prices, 'price', 'test') GROUP BY id / 20) AS tenths;
--> 10 | 6 | 6
