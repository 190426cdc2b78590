-- What makes a class, and smote_classes.

CREATE TABLE t (x float8, label text);
INSERT INTO t SELECT i * 0.5, CASE WHEN i <= 5 THEN 'fraud' WHEN i <= 15 THEN 'odd' ELSE 'ok' END
FROM generate_series(1, 35) AS i;
INSERT INTO t VALUES (1, NULL), (2, '');

-- test: smote_classes counts the labelled rows
SELECT label, row_count, round(CAST(share AS numeric), 3), target, bar
FROM smote_classes('t', 'label');
--> fraud | 5 | 0.143 | 20 | ##########
--> odd | 10 | 0.286 | 20 | ####################
--> ok | 20 | 0.571 | 20 | ########################################

-- test: its targets follow ratio, counts and filter
SELECT target FROM smote_classes('t', 'label', ratio => 0.4);
--> 8
--> 10
--> 20
SELECT target FROM smote_classes('t', 'label', counts => '{"odd": 99}');
--> 5
--> 99
--> 20
SELECT label, share, target FROM smote_classes('t', 'label', filter => 'x > 10');
--> ok | 1 | 15
SELECT * FROM smote_classes('t', 'label', filter => 'x < 0');
--> (no rows)

-- test: labels that differ only in case or padding are refused, unless confirmed
INSERT INTO t VALUES (3, 'Fraud'), (4, 'Fraud');
SELECT * FROM smote('t', 'label');
--! 22000 has "Fraud" and "fraud", which differ only in letter case.*lower\(trim.*'\{"label": "label"\}'
SELECT count(*) FROM smote('t', 'label', roles => '{"label": "label"}');
--> 82
UPDATE t SET label = 'fraud ' WHERE label = 'Fraud';
SELECT * FROM smote('t', 'label');
--! 22000 has "fraud" and "fraud "

-- test: single letters may differ in case, and counts tells them apart
UPDATE t SET label = CASE WHEN x < 3 THEN 'a' ELSE 'A' END;
SELECT label, target FROM smote_classes('t', 'label', counts => '{"a": 50}');
--> A | 32
--> a | 50

-- test: two spellings of one number are one class
UPDATE t SET label = CASE WHEN x < 3 THEN '1' WHEN x < 6 THEN '1.0' ELSE '0' END;
SELECT label, row_count FROM smote_classes('t', 'label');
--> 0 | 24
--> 1 | 15
-- only: sqlite
CREATE TABLE untyped AS SELECT x, CASE WHEN x < 3 THEN 1 WHEN x < 6 THEN '1' ELSE 0 END AS label FROM t;
-- only: sqlite
SELECT count(*) FROM smote_classes('untyped', 'label');
--> 2

-- test: such classes are in numeric order, and a marker among them is missing
CREATE TABLE imported (x text, label text);
INSERT INTO imported VALUES
    ('1', '10'), ('2', '10.0'), ('3', ' 10'), ('4', '9'), ('5', '9'), ('6', 'NA');
SELECT trim(label), row_count FROM smote_classes('imported', 'label');
--> 9 | 2
--> 10 | 3

-- test: labels too long for a double stay apart
UPDATE imported SET label = CASE WHEN x < '3' THEN '100000000000000000001' ELSE '100000000000000000002' END;
SELECT label, row_count FROM smote_classes('imported', 'label');
--> 100000000000000000001 | 2
--> 100000000000000000002 | 4

-- test: among words, NA is ambiguous, and roles settles it either way
UPDATE imported SET label = CASE WHEN x < '3' THEN 'NA' ELSE 'EU' END;
SELECT * FROM smote('imported', 'label');
--! 22000 has "NA", which may be a class or a missing label.*\{"label": \{"missing": \["NA"\]\}\}.*\{"label": "label"\}
SELECT label, row_count FROM smote_classes('imported', 'label', roles => '{"label": "label"}');
--> EU | 4
--> NA | 2
SELECT label, row_count FROM smote_classes('imported', 'label', roles => '{"label": {"missing": ["NA"]}}');
--> EU | 4
SELECT role FROM smote_columns('imported', 'label') WHERE column_name = 'label';
--> ambiguous
UPDATE imported SET label = '\N' WHERE label = 'NA';
SELECT * FROM smote_classes('imported', 'label');
--! 22000 may be a class or a missing label

-- test: None is a class, among numbers too, and counts can name it
UPDATE imported SET label = CASE WHEN x < '3' THEN 'None' ELSE '1' END;
SELECT label, target FROM smote_classes('imported', 'label', counts => '{"none": 9}');
--> 1 | 4
--> None | 9

-- test: counts names a boolean or a number as JSON would
CREATE TABLE flags AS SELECT x, x < 3 AS flag, CAST(CASE WHEN x < 3 THEN 2 ELSE 0.5 END AS float8) AS stars
FROM t;
SELECT max(target) FROM smote_classes('flags', 'flag', counts => '{"true": 70}');
--> 70
SELECT target FROM smote_classes('flags', 'stars', counts => '{"2.0": 70, "0.5": 80}');
--> 80
--> 70

-- test: a continuous label is refused, unless confirmed
SELECT * FROM smote('t', 'x');
--! 22000 label column "x" looks continuous: 39 rows have 35 different values, such as "17.5".*smoter.*roles
SELECT count(*) FROM smote_classes('t', 'x', roles => '{"x": "label"}');
--> 35

-- test: in any spelling; but smote_columns describes it
CREATE TABLE priced AS SELECT i AS x, (i % 30) || ',5 €' AS price FROM generate_series(1, 300) AS i;
SELECT * FROM smote('priced', 'price');
--! 22000 looks continuous: 300 rows have 30 different values
SELECT role, reason FROM smote_columns('priced', 'price') WHERE column_name = 'price';
--> number | the label column, which is continuous

-- test: an id is no label, but many full classes are
CREATE TABLE many AS SELECT i, i % 500 AS bucket FROM generate_series(1, 12000) AS i;
SELECT * FROM smote('many', 'i', filter => 'i <= 100');
--! 22000 looks continuous
SELECT count(*) FROM smote_classes('many', 'bucket');
--> 500

-- test: the limit on classes holds even when confirmed
SELECT * FROM smote('many', 'i', roles => '{"i": "label"}');
--! 54000 limit of 10000 classes
