-- How arguments reach a table-valued function, wherever the planner puts it.

CREATE TABLE t (id INTEGER PRIMARY KEY, x REAL, label TEXT);
INSERT INTO t SELECT i, i * 0.5, iif(i <= 4, 'b', 'a') FROM generate_series(1, 14) AS i;
CREATE TABLE wishes (wanted REAL);
INSERT INTO wishes VALUES (0.5), (0.8), (1);

-- test: options go by position or by name, and NULL is the default
SELECT count(*) FROM smote('t', 'label', NULL, 0.5);
--> 15
SELECT count(*), min(ratio) FROM smote('t', 'label') WHERE ratio = 0.5 AND k IS 2;
--> 15 | 0.5
SELECT count(*) FROM smote WHERE source = 't' AND label_column = 'label' AND label = 'b';
--> 10

-- test: a comparison in the brackets is an error that shows the right spelling
SELECT * FROM smote('t', 'label', k=5);
--! did not reach smote.*WHERE k =
SELECT count(*) FROM smote('t', 'label', seed=7);
--! did not reach smote.*WHERE seed =
SELECT count(*) FROM smote('t', 'label', 3, ratio=0.5);
--! did not reach smote.*WHERE ratio =
SELECT count(*) FROM smote_classes('t', 'label', ratio=0.5);
--! did not reach smote_classes

-- test: so is any test of an option but equality
SELECT count(*) FROM smote('t', 'label') WHERE k > 3;
--! did not reach
SELECT count(*) FROM smote('t', 'label') WHERE k = 3 OR seed = 1;
--! did not reach
SELECT count(*) FROM smote('t', 'label') WHERE k IS NULL;
--! did not reach

-- test: the arms of an OR are not run apart and merged
SELECT count(*) FROM smote
WHERE (source = 't' AND label_column = 'label' AND seed = 1)
   OR (source = 'T' AND label_column = 'LABEL' AND seed = 2);
--! did not reach

-- test: an option given twice, a missing one and one too many
SELECT count(*) FROM smote('t', 'label', 3) WHERE k = 2;
--! k is given twice
SELECT count(*) FROM smote('t');
--! label_column is missing
SELECT smote_into('b', 't', 'label', 'smote', '{}', 1);
--! too many arguments

-- test: a number that a driver binds as a double is taken, and one bound as a blob is named so
SELECT count(*) FROM smote('t', 'label', 3.0) WHERE seed = 7.0;
--> 20
SELECT count(*) FROM smote('t', 'label', x'0300000000000000');
--! k .*blob

-- test: the last options of a function with many columns arrive, or are missed, like the first
SELECT count(*) FROM smote_compare('t', 'label') WHERE filter > '';
--! did not reach smote_compare.*WHERE filter =

-- test: an IN list runs the function for each value
SELECT ratio, count(*) FROM smote('t', 'label') WHERE ratio IN (0.5, 0.8) GROUP BY 1 ORDER BY 1;
--> 0.5 | 15
--> 0.8 | 18
SELECT count(*) FROM smote('t', 'label') WHERE ratio IN (SELECT wanted FROM wishes) AND seed IN (1, 2);
--> 106

-- test: text in an IN list stays text
CREATE TABLE "007" AS SELECT * FROM t;
SELECT count(*) FROM smote WHERE source IN ('007', 't') AND label_column = 'label';
--> 40

-- test: an argument may come from a table on either side of a join
SELECT count(*) FROM wishes, smote('t', 'label', NULL, wanted);
--> 53
SELECT count(*) FROM smote('t', 'label', NULL, wanted), wishes;
--> 53
SELECT count(*) FROM smote('t', 'label') AS s JOIN wishes ON s.ratio = wanted;
--> 53
SELECT count(*) FROM wishes LEFT JOIN smote('t', 'label', NULL, wanted);
--> 53

-- test: a join whose order keeps an argument away is an error
SELECT count(*) FROM smote('t', 'label', NULL, wanted) CROSS JOIN wishes;
--! did not reach|no query solution

-- test: a condition after a LEFT JOIN is not silently false
SELECT count(*) FROM wishes LEFT JOIN smote('t', 'label') AS s ON s.ratio = 0.5;
--> 45
SELECT count(*) FROM wishes LEFT JOIN smote('t', 'label') AS s ON 1 WHERE s.ratio = 0.5 OR s.gap = 2;
--! did not reach

-- test: outer joins keep the rows that match nothing
SELECT count(*), count(s.label) FROM t LEFT JOIN smote('t', 'label') AS s ON s.base = t.id AND s.synthetic;
--> 16 | 6
SELECT count(*), count(t.id) FROM t RIGHT JOIN (SELECT * FROM smote('t', 'label')) AS s ON s.base = t.id AND NOT s.synthetic;
--> 20 | 14

-- test: a correlated argument
SELECT (SELECT count(*) FROM smote('t', 'label', NULL, wanted)) FROM wishes ORDER BY wanted;
--> 15
--> 18
--> 20

-- test: each side of a self-join has its own arguments
SELECT count(*), sum(a.gap = b.gap) FROM smote('t', 'label') AS a, smote('t', 'label') AS b
WHERE a.seed = 1 AND b.seed = 2 AND a.synthetic AND b.synthetic;
--> 36 | 0

-- test: as the inner loop of a join, the function runs once
CREATE VIEW shaken AS SELECT random() / 1e18 AS x, label FROM t;
SELECT count(*), count(DISTINCT data) FROM wishes CROSS JOIN smote('shaken', 'label');
--> 60 | 20

-- test: data nests in JSON, and is not quoted
SELECT json_array(data) FROM smote('t', 'label') LIMIT 1;
--> [{"id":1,"x":0.5,"label":"b"}]

-- test: an INSERT into the source ends
INSERT INTO t (x, label) SELECT data ->> 'x', label FROM smote('t', 'label');
SELECT count(*) FROM t;
--> 34
CREATE VIRTUAL TABLE temp.again USING smote(t, label);
INSERT INTO t (x, label) SELECT x, label FROM again;
SELECT count(*) FROM t;
--> 74

-- test: the caller's common table expressions are not sources
WITH mine AS (SELECT * FROM t) SELECT count(*) FROM smote('mine', 'label');
--! no such table or view: "mine"

-- test: a source that refers to itself is an error
CREATE TEMP VIEW circle AS SELECT gap, label FROM smote('circle', 'label');
SELECT * FROM circle;
--! refers to itself
SELECT * FROM smote('t', 'label') WHERE filter = 'EXISTS (SELECT 1 FROM circle)';
--! refers to itself
SELECT count(*) FROM smote('t', 'label');
--> 80

-- test: smote_into may run for each row of a query, but not inside a write
SELECT smote_into('part ' || rowid, '"007"', 'label', 'smote', json_object('ratio', wanted)) FROM wishes;
--> 15
--> 18
--> 20
INSERT INTO wishes SELECT smote_into('b', 't', 'label');
--! cannot run while another statement writes
SELECT count(*) FROM sqlite_master WHERE name = 'b';
--> 0

-- test: smote_into is part of the caller's transaction, which a refusal leaves alone
BEGIN;
DELETE FROM wishes;
SELECT smote_into('b', 't', 'label');
SELECT smote_into('b', 't', 'label');
--! already exists
SELECT smote_into('sqlite_b', 't', 'label');
--! reserved
SELECT count(*) FROM wishes;
--> 0
ROLLBACK;
SELECT count(*) FROM sqlite_master WHERE name = 'b';
--> 0

-- test: settings
SELECT smote_config('threads', 3), smote_config('smote.threads'), smote_config('memory_limit', '2 GB');
--> 3 | 3 | 2147483648
SELECT smote_config('memory_limit', NULL) = smote_config('memory_limit', 0);
--> 1
SELECT smote_config('threads', 1.0), smote_config('memory_limit', 2e9);
--> 1 | 2000000000
SELECT smote_config('threads', 1.5);
--! threads cannot be "1.5"
SELECT smote_config('threads', 257);
--! threads cannot be "257"
SELECT smote_config('memory_limit', '99999999999 TB');
--! memory_limit cannot be
SELECT smote_config('speed', 1);
--! unknown setting "speed"
