-- smote in its three forms, with every option.

CREATE TABLE t (id int PRIMARY KEY, x float8, y float8, part text, label text);
INSERT INTO t SELECT i, i * 0.5, i % 3 + 0.25, CASE WHEN i <= 16 THEN 'train' ELSE 'test' END, 'a'
FROM generate_series(1, 20) AS i;
INSERT INTO t VALUES
    (21, 100.5, 1.5, 'train', 'b'), (22, 101.5, 2.5, 'train', 'b'), (23, 110.5, 11.5, 'train', 'b'),
    (24, 111.5, 12.5, 'train', 'b'), (25, 130.5, 31.5, 'test', 'b');

-- test: by name, the rows are JSON in column order
SELECT * FROM smote('t', 'label') WHERE NOT synthetic AND CAST(base AS int) = 21;
--> b | {"id":21,"x":100.5,"y":1.5,"part":"train","label":"b"} | 0 | 21 | NULL | NULL
SELECT label, synthetic, count(*) FROM smote('t', 'label') GROUP BY 1, 2 ORDER BY 1, 2;
--> a | 0 | 20
--> b | 0 | 5
--> b | 1 | 15

-- test: a new row is base + gap × (neighbor − base)
SELECT count(*) FROM smote('t', 'label') AS made
JOIN t AS b ON b.id = CAST(made.base AS int) JOIN t AS n ON n.id = CAST(made.neighbor AS int)
WHERE gap >= 0 AND gap < 1 AND b.id <> n.id AND b.label = 'b' AND n.label = 'b'
    AND CAST(data ->> 'x' AS float8) = b.x + gap * (n.x - b.x)
    AND CAST(data ->> 'y' AS float8) = b.y + gap * (n.y - b.y)
    AND data ->> 'part' = CASE WHEN gap < 0.5 THEN b.part ELSE n.part END;
--> 15

-- test: with the table's columns
SELECT label, count(*), count(id), min(x), max(x) FROM smote(NULL::t, 'label', k => 2)
GROUP BY label ORDER BY label;
--> a | 20 | 20 | 0.5 | 10
--> b | 20 | 5 | 100.5 | 130.5

-- test: into a table
SELECT smote_into('balanced', 't', 'label');
--> 40
SELECT count(*) FROM (SELECT * FROM balanced EXCEPT SELECT * FROM smote(NULL::t, 'label')) AS rest;
--> 0

-- test: k limits the partners
SELECT DISTINCT base, neighbor FROM smote('t', 'label', k => 1) WHERE synthetic ORDER BY 1;
--> 21 | 22
--> 22 | 21
--> 23 | 24
--> 24 | 23
--> 25 | 24
SELECT count(DISTINCT base || '-' || neighbor)
FROM smote('t', 'label', k => 1000, counts => '{"b": 1000}');
--> 20

-- test: k by position, and in SQLite by a condition
SELECT count(DISTINCT base || '-' || neighbor) FROM smote('t', 'label', 1);
--> 5
-- only: sqlite
SELECT count(*), count(DISTINCT base || '-' || neighbor) FROM smote('t', 'label')
WHERE k = 1 AND ratio = 0.75;
--> 35 | 5

-- test: bases are used evenly
SELECT min(uses), max(uses), sum(uses) FROM (
    SELECT count(*) AS uses FROM smote('t', 'label', counts => '{"b": 42}') WHERE synthetic
    GROUP BY base) AS bases;
--> 7 | 8 | 37

-- test: ratio is rounded to the nearest row
SELECT count(*) FROM smote('t', 'label', ratio => 0.52) WHERE label = 'b';
--> 10
SELECT count(*) FROM smote('t', 'label', ratio => 0.53) WHERE label = 'b';
--> 11
SELECT count(*) FROM smote('t', 'label', ratio => 0.000001) WHERE label = 'b';
--> 5

-- test: counts sets the classes that it names, and wins over ratio
SELECT label, count(*) FROM smote('t', 'label', ratio => 0.5, counts => '{"a": 23}')
GROUP BY label ORDER BY label;
--> a | 23
--> b | 5

-- test: a class past its count stays as it is
SELECT label, count(*) FROM smote('t', 'label', counts => '{"a": 0, "b": 6}')
GROUP BY label ORDER BY label;
--> a | 20
--> b | 6

-- test: one seed gives the same rows, and another does not
SELECT count(*) FROM smote('t', 'label') AS one JOIN smote('t', 'label', seed => 0) AS other
USING (base, neighbor, gap);
--> 15
SELECT count(*) FROM smote('t', 'label') AS one
JOIN smote('t', 'label', seed => -9223372036854775807) AS other USING (gap);
--> 0

-- test: emit
SELECT count(*), count(id) FROM smote(NULL::t, 'label', emit => 'synthetic');
--> 15 | 0
SELECT count(*) FROM smote('t', 'label', emit => 'removed');
--> 0
SELECT count(*) FROM smote('t', 'label', emit => 'ALL');
--> 40

-- test: new rows can be appended to their own source
CREATE TABLE grown AS SELECT x, y, label FROM t;
INSERT INTO grown SELECT * FROM smote(NULL::grown, 'label', emit => 'synthetic');
SELECT label, count(*) FROM grown GROUP BY label ORDER BY label;
--> a | 20
--> b | 20

-- test: scale decides whether units matter
CREATE TABLE units (id int PRIMARY KEY, metres float8, grams float8, label text);
INSERT INTO units VALUES (1, 0, 0, 'b'), (2, 0.1, 300, 'b'), (3, 9, 100, 'b'), (4, 5, 9000, 'b');
SELECT DISTINCT neighbor FROM smote('units', 'label', k => 1, counts => '{"b": 8}')
WHERE synthetic AND CAST(base AS int) = 1;
--> 2
SELECT DISTINCT neighbor FROM smote('units', 'label', k => 1, counts => '{"b": 8}', scale => 'none')
WHERE synthetic AND CAST(base AS int) = 1;
--> 3

-- test: filter leaves rows out altogether
SELECT label, part, count(*) FROM smote(NULL::t, 'label', filter => 'part = ''train''')
GROUP BY label, part ORDER BY label;
--> a | train | 16
--> b | train | 16

-- test: roles overrides a column
SELECT count(DISTINCT x), count(y)
FROM smote(NULL::t, 'label', roles => '{"x": "carried", "y": "key"}') WHERE label = 'b';
--> 5 | 5

-- test: NULL means the default
SELECT count(*) FROM smote('t', 'label') AS one
JOIN smote('t', 'label', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS other
USING (base, neighbor, gap);
--> 15

-- test: an empty source gives no rows
CREATE TABLE nothing_yet (x float8, label text);
SELECT count(*) FROM smote('nothing_yet', 'label', counts => '{"b": 5}');
--> 0
SELECT count(*) FROM smote(NULL::t, 'label', filter => 'x < 0');
--> 0
SELECT smote_into('still_nothing', 'nothing_yet', 'label');
--> 0

-- test: a row with no label passes through, and is nobody's neighbour
CREATE TABLE unlabelled (x float8, label text);
INSERT INTO unlabelled VALUES
    (1, 'a'), (2, 'a'), (3, 'a'), (10, 'b'), (20, 'b'), (10.5, NULL), (19.5, '  ');
SELECT count(*), count(gap), max(CAST(base AS int) + CAST(neighbor AS int))
FROM smote('unlabelled', 'label', k => 1);
--> 8 | 1 | 9

-- test: without a key, base is the position in the source
CREATE VIEW backwards AS SELECT x, label FROM t ORDER BY x DESC;
SELECT base FROM smote('backwards', 'label') WHERE CAST(data ->> 'x' AS float8) = 130.5;
--> 1

-- test: a duplicate can be a row's neighbour
CREATE TABLE twins (id int PRIMARY KEY, x float8, label text);
INSERT INTO twins VALUES (1, 5, 'b'), (2, 5, 'b'), (3, 9, 'b');
SELECT base, neighbor FROM smote('twins', 'label', k => 1, counts => '{"b": 6}')
WHERE synthetic AND CAST(base AS int) < 3 ORDER BY base;
--> 1 | 2
--> 2 | 1

-- test: text and doubles survive the JSON
CREATE TABLE awkward ("a ""b""" text, x float8, label text);
INSERT INTO awkward VALUES ('"\é
', 0.30000000000000004, 'a'), ('', 1e-300, 'b');
SELECT data FROM smote('awkward', 'label') WHERE label = 'b';
--> {"a \"b\"":"","x":1e-300,"label":"b"}
SELECT count(*) FROM smote('awkward', 'label') AS made
JOIN awkward ON CAST(data ->> 'x' AS float8) = x;
--> 2
-- only: sqlite
SELECT value = (SELECT max("a ""b""") FROM awkward) FROM smote('awkward', 'label'), json_each(data)
WHERE label = 'a' AND key = 'a "b"';
--> 1
-- only: postgres
SELECT data ->> 'a "b"' = (SELECT max("a ""b""") FROM awkward) FROM smote('awkward', 'label')
WHERE label = 'a';
--> 1

-- test: names of any length come whole before their numbers
CREATE TABLE long_names (twenty_eight_letters_of_name float8, twenty_nine_letters_of_a_name float8, label int);
INSERT INTO long_names VALUES (-1.2345678901234567e-100, 0.5, 1), (1.5, 2.5, 2);
SELECT data FROM smote('long_names', 'label') WHERE CAST(label AS int) = 1;
--> {"twenty_eight_letters_of_name":-1.2345678901234567e-100,"twenty_nine_letters_of_a_name":0.5,"label":1}
