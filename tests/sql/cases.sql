-- Small inputs that trip other resamplers. A is the larger class and B the smaller.

-- test: a class of k rows uses all its other rows
CREATE TABLE few AS SELECT i AS x, CASE WHEN i < 10 THEN 'A' ELSE 'B' END AS label
FROM generate_series(0, 14) AS i WHERE i NOT BETWEEN 6 AND 9;
SELECT label, count(*) FROM smote('few', 'label', k => 5) GROUP BY label ORDER BY label;
--> A | 6
--> B | 6

-- test: each row is the base of exactly one new row
CREATE TABLE half AS SELECT i AS x, CASE WHEN i < 30 THEN 'A' ELSE 'B' END AS label
FROM generate_series(0, 39) AS i WHERE i NOT BETWEEN 20 AND 29;
SELECT count(*), count(DISTINCT base) FROM smote('half', 'label') WHERE synthetic;
--> 10 | 10

-- test: a missing value stays
CREATE TABLE holed (x float8, label text);
INSERT INTO holed VALUES (0, 'A'), (1, 'A'), (NULL, 'A'), (5, 'B'), (6, 'B');
SELECT label, count(*), count(x) FROM smote(NULL::holed, 'label') GROUP BY label ORDER BY label;
--> A | 3 | 2
--> B | 3 | 3

-- test: an id is not interpolated
CREATE TABLE ids (id int, x int, label text);
INSERT INTO ids VALUES (2, 0, 'A'), (3, 0, 'A'), (4, 0, 'A'), (1, 9, 'B'), (5, 9, 'B');
SELECT data ->> 'id', base || '-' || neighbor IN ('1-5', '5-1')
FROM smote('ids', 'label') WHERE synthetic;
--> NULL | 1

-- test: a one-hot group stays valid
CREATE TABLE one_hot (x int, a int, b int, label text);
INSERT INTO one_hot VALUES
    (0, 1, 0, 'A'), (1, 1, 0, 'A'), (2, 1, 0, 'A'), (5, 1, 0, 'B'), (6, 0, 1, 'B');
SELECT DISTINCT a, b FROM smote(NULL::one_hot, 'label', counts => '{"B": 200}', emit => 'synthetic')
ORDER BY a;
--> 0 | 1
--> 1 | 0

-- test: integers are rounded, not truncated
CREATE TABLE whole AS SELECT i AS x, 'A' AS label FROM generate_series(0, 101) AS i;
INSERT INTO whole VALUES (2, 'B'), (3, 'B');
SELECT x, count(*) BETWEEN 35 AND 65 FROM smote(NULL::whole, 'label', emit => 'synthetic')
GROUP BY x ORDER BY x;
--> 2 | 1
--> 3 | 1

-- test: a category never comes from another class
CREATE TABLE coded AS SELECT i AS x, 'a' AS c, 'A' AS label FROM generate_series(0, 101) AS i;
INSERT INTO coded VALUES (9, 'z', 'B'), (10, 'z', 'B');
SELECT c, count(*) FROM smote(NULL::coded, 'label', emit => 'synthetic') GROUP BY c;
--> z | 100

-- test: ids above 2^53 come back unchanged
CREATE TABLE big AS
SELECT 9007199254740992 + i AS id, i * 0.5 AS x, CASE WHEN i <= 3 THEN 'B' ELSE 'A' END AS label
FROM generate_series(1, 10) AS i;
SELECT count(*) FROM smote(NULL::big, 'label') JOIN big USING (id, x, label);
--> 10
SELECT base, data ->> 'id' FROM smote('big', 'label') WHERE NOT synthetic ORDER BY base LIMIT 1;
--> 9007199254740993 | 9007199254740993

-- test: counts finds a text label that spells a number
CREATE TABLE digits AS SELECT i * 0.5 AS x, CASE WHEN i <= 3 THEN '1' ELSE '0' END AS label
FROM generate_series(1, 10) AS i;
SELECT label, count(*) FROM smote('digits', 'label', counts => '{"1": 600}')
GROUP BY label ORDER BY label;
--> 0 | 7
--> 1 | 600

-- test: blank labels pass through
CREATE TABLE blanks AS
SELECT i AS x, CASE WHEN i <= 10 THEN '' WHEN i <= 15 THEN 'B' ELSE 'A' END AS label
FROM generate_series(1, 35) AS i;
SELECT '[' || label || ']', count(*) FROM smote('blanks', 'label') GROUP BY label ORDER BY label;
--> [] | 10
--> [A] | 20
--> [B] | 20

-- test: adasyn with no hard row
CREATE TABLE apart AS SELECT i AS x, CASE WHEN i < 100 THEN 'A' ELSE 'B' END AS label
FROM generate_series(0, 105) AS i WHERE i NOT BETWEEN 10 AND 99;
SELECT label, count(*) FROM adasyn('apart', 'label') GROUP BY label ORDER BY label;
--> A | 10
--> B | 10

-- test: adasyn where every quota is below a half
CREATE TABLE woven AS SELECT i AS x, CASE WHEN i % 2 = 0 THEN 'A' ELSE 'B' END AS label
FROM generate_series(0, 12) AS i;
SELECT label, count(*) FROM adasyn('woven', 'label') GROUP BY label ORDER BY label;
--> A | 7
--> B | 7

-- test: a ratio that is already met changes nothing
CREATE TABLE met AS SELECT i AS x, CASE WHEN i <= 21 THEN 'A' ELSE 'B' END AS label
FROM generate_series(1, 31) AS i;
SELECT synthetic, count(*) FROM smote('met', 'label', ratio => 0.4) GROUP BY synthetic;
--> 0 | 31

-- test: every base of borderline_smote is in danger
CREATE TABLE border (x float8, label text);
INSERT INTO border SELECT i, 'A' FROM generate_series(0, 19) AS i;
INSERT INTO border SELECT i + 0.5, 'B' FROM generate_series(14, 27) AS i;
SELECT category, count(*)
FROM borderline_smote('border', 'label') AS made
JOIN borderline_categories('border', 'label') AS judged USING (base)
WHERE synthetic GROUP BY category;
--> danger | 6
SELECT DISTINCT category FROM borderline_categories('border', 'label') ORDER BY category;
--> danger
--> safe

-- test: a duplicate is not mistaken for the row itself
CREATE TABLE twins (x int, label text);
INSERT INTO twins VALUES (0, 'A'), (5, 'A'), (6, 'A'), (7, 'A'), (0, 'B'), (20, 'B');
SELECT * FROM tomek_links(NULL::twins, 'label', emit => 'removed');
--> 0 | A

-- test: every small class grows
CREATE TABLE three AS
SELECT i AS x, CASE WHEN i <= 5 THEN 'A' WHEN i <= 7 THEN 'B' ELSE 'C' END AS label
FROM generate_series(1, 10) AS i;
SELECT label, count(*) FROM smote('three', 'label') GROUP BY label ORDER BY label;
--> A | 5
--> B | 5
--> C | 5

-- test: an unused value of an enum is no class
-- only: postgres
CREATE TYPE grade AS ENUM ('A', 'unused', 'B');
-- only: postgres
CREATE TABLE graded (x int, label grade);
-- only: sqlite
CREATE TABLE graded (x int, label text CHECK (label IN ('A', 'unused', 'B')));
INSERT INTO graded VALUES (1, 'A'), (2, 'A'), (3, 'A'), (7, 'B'), (8, 'B');
SELECT label, count(*) FROM smote('graded', 'label') GROUP BY label ORDER BY label;
--> A | 3
--> B | 3

-- test: a column of 100,000 different texts needs little memory
CREATE TABLE names AS
SELECT CAST(i AS float8) / 7 AS x, 'name ' || i AS name,
       CASE WHEN i % 10 = 0 THEN 'B' ELSE 'A' END AS label
FROM generate_series(1, 100000) AS i;
-- only: postgres
SET smote.memory_limit = '32MB';
-- only: sqlite
SELECT smote_config('memory_limit', '32MB');
SELECT count(*) FROM smote('names', 'label');
--> 180000
SELECT count(*) FROM smote('names', 'label', roles => '{"name": "category"}');
--> 180000
