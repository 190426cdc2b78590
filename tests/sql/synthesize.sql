CREATE TABLE t AS
SELECT i AS id, CAST(i * 37 % 211 AS float8) / 7 AS x, i * 53 % 97 AS n,
       CASE WHEN i = 7 THEN 'lone' WHEN i % 3 = 0 THEN 'p' ELSE 'q' END AS kind,
       'note ' || i AS note, CASE WHEN i <= 50 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 200) AS i;

-- test: each class keeps its size
SELECT label, count(*) FROM synthesize('t', 'label') GROUP BY label ORDER BY label;
--> a | 150
--> b | 50

-- test: size multiplies each class, to the nearest row
SELECT label, count(*) FROM synthesize('t', 'label', size => 0.127) GROUP BY label ORDER BY label;
--> a | 19
--> b | 6

-- test: counts may grow, shrink or omit a class, and size covers the others
SELECT label, count(*) FROM synthesize('t', 'label', counts => '{"a": 1, "b": 700}')
GROUP BY label ORDER BY label;
--> a | 1
--> b | 700
SELECT label, count(*) FROM synthesize('t', 'label', size => 2, counts => '{"a": 0}') GROUP BY label;
--> b | 100

-- test: nothing links a row to a real one
SELECT count(*), count(base), count(neighbor), count(gap) FROM synthesize('t', 'label') WHERE synthetic;
--> 200 | 0 | 0 | 0
SELECT count(id), count(note), count(x), count(n), count(kind) FROM synthesize(NULL::t, 'label');
--> 0 | 0 | 200 | 200 | 200
SELECT smote_into('traced', 't', 'label', 'synthesize', '{"provenance": true}');
--> 200
SELECT count(smote_base), count(smote_neighbor), count(smote_gap) FROM traced;
--> 0 | 0 | 0

-- test: neither generator releases a rare category
SELECT DISTINCT kind FROM synthesize(NULL::t, 'label', size => 20) ORDER BY kind;
--> p
--> q
SELECT DISTINCT kind FROM synthesize(NULL::t, 'label', size => 20, generator => 'smote') ORDER BY kind;
--> p
--> q

-- test: a category is released from five rows on, and is NULL if no value has as many
CREATE TABLE few AS
SELECT x, CASE WHEN id <= 5 THEN 'five' WHEN id <= 9 THEN 'four' ELSE 'many' END AS kind,
       'name ' || id AS name, label
FROM t WHERE id <= 80;
SELECT DISTINCT kind, name FROM synthesize(NULL::few, 'label', size => 30) ORDER BY kind;
--> five | NULL
--> many | NULL

-- test: categories that a crowd holds together stay together
CREATE TABLE places AS
SELECT x, 'city ' || (id % 6) AS city, 'country ' || (id % 3) AS country, label FROM t;
SELECT count(DISTINCT city || country) FROM synthesize(NULL::places, 'label', size => 10);
--> 6

-- test: a rare spelling is not released
CREATE TABLE spelled AS
SELECT CASE WHEN id = 1 THEN 'N/A' WHEN id % 5 = 0 THEN 'NA' ELSE CAST(n AS text) END AS n,
       CASE WHEN id = 2 THEN 'p ' ELSE 'p' END AS kind,
       '2024-03-' || (10 + id % 19) || 'T12:' || (10 + id % 47) ||
           CASE WHEN id = 3 THEN '+05:45' ELSE 'Z' END AS seen,
       label
FROM t;
SELECT DISTINCT CASE WHEN n LIKE 'N%' THEN n ELSE 'number' END, '[' || kind || ']', substr(seen, 17)
FROM synthesize(NULL::spelled, 'label', size => 30) ORDER BY 1;
--> NA | [p] | Z
--> number | [p] | Z

-- test: neither a rare gap nor the values of a nearly empty column are released
CREATE TABLE gaps AS
SELECT n, CASE WHEN id > 4 THEN x END AS full_x, CASE WHEN id <= 4 THEN x END AS empty_x, label FROM t;
SELECT count(full_x), count(empty_x) FROM synthesize(NULL::gaps, 'label', size => 10);
--> 2000 | 0

-- test: a value whose neighbours all lack one is not passed on unchanged
CREATE TABLE sparse AS
SELECT id * 100 AS n, CASE WHEN id % 20 = 0 THEN x END AS x, label FROM t;
SELECT count(x) > 20, count(CASE WHEN x IN (SELECT x FROM sparse) THEN 1 END)
FROM synthesize(NULL::sparse, 'label', size => 10, seed => 1, scale => 'none');
--> 1 | 0

-- test: a bound is reached only if a crowd holds it
CREATE TABLE bounded AS SELECT n, CASE WHEN x < 3 THEN 0 ELSE x END AS x, label FROM t;
SELECT min(x), max(x) < (SELECT max(x) FROM bounded)
FROM synthesize(NULL::bounded, 'label', size => 30, seed => 1);
--> 0 | 1

-- test: integers stay in range at the ends of 64 bits, and keep their last digits
CREATE TABLE huge AS
SELECT x, 9223372036854775807 - n AS high, -9223372036854775807 + n AS low,
       CAST(n - 48 AS bigint) * 192153584101141162 AS wide, (x - 15) * 1e307 AS far, label
FROM t;
SELECT min(high) >= 9223372036854775807 - 96, count(DISTINCT high) > 80,
       max(low) <= -9223372036854775807 + 96, count(DISTINCT low) > 80,
       min(wide) >= -9223372036854775776, max(wide) <= 9223372036854775776,
       count(DISTINCT far), max(abs(far)) < 1.51e308
FROM synthesize(NULL::huge, 'label', size => 10, seed => 1);
--> 1 | 1 | 1 | 1 | 1 | 1 | 2000 | 1

-- test: a seed repeats the rows, and without one they differ
SELECT count(*) FROM (SELECT x FROM synthesize(NULL::t, 'label', seed => 3)
                      INTERSECT SELECT x FROM synthesize(NULL::t, 'label', seed => 3)) AS shared;
--> 200
SELECT count(*) FROM (SELECT x FROM synthesize(NULL::t, 'label')
                      INTERSECT SELECT x FROM synthesize(NULL::t, 'label')) AS shared;
--> 0

-- test: rows to avoid are avoided, whatever their label and the filter
CREATE TABLE evens AS
SELECT 2 * i AS n, CASE WHEN i % 2 = 0 THEN 'a' ELSE 'b' END AS label FROM generate_series(1, 60) AS i;
CREATE TABLE others AS SELECT 4 * i + 1 AS n, CAST(NULL AS text) AS label FROM generate_series(0, 30) AS i;
SELECT DISTINCT n % 4 FROM synthesize(NULL::evens, 'label', seed => 1) ORDER BY 1;
--> 1
--> 3
SELECT DISTINCT n % 4
FROM synthesize(NULL::evens, 'label', avoid => 'others', filter => 'n % 2 = 0');
--> 3

-- test: rows without a label are omitted, and avoided too
CREATE TABLE partly AS SELECT * FROM evens UNION ALL SELECT * FROM others;
SELECT n % 4, count(*), count(label) FROM synthesize(NULL::partly, 'label') GROUP BY 1;
--> 3 | 60 | 60

-- test: a row is no less a copy for lacking its name, and names do not break up a crowd
CREATE TABLE named AS SELECT n, 'name ' || n AS name, label FROM evens;
SELECT DISTINCT n % 2, name FROM synthesize(NULL::named, 'label', size => 5);
--> 1 | NULL
CREATE TABLE voters AS SELECT name, n % 3 = 0 AS vote, label FROM named;
SELECT count(*), count(name), count(DISTINCT vote) FROM synthesize(NULL::voters, 'label', seed => 1);
--> 60 | 0 | 2

-- test: of a table of categories, only the rows that a crowd shares come back
CREATE TABLE answers AS
SELECT 'a' || (id % 2) AS a, 'b' || (id % 3) AS b, label
FROM t WHERE id > 50 OR id % 6 > 0 OR id = 6;
SELECT label, count(*), count(DISTINCT a || b) FROM synthesize(NULL::answers, 'label', size => 10, seed => 1)
GROUP BY label ORDER BY label;
--> a | 1500 | 6
--> b | 430 | 5

-- test: no label is needed
SELECT count(*), count(label), count(data ->> 'label') FROM synthesize('t');
--> 200 | 0 | 200
SELECT count(DISTINCT label), count(x) FROM synthesize(NULL::t, size => 2);
--> 2 | 400
SELECT * FROM synthesize('t', counts => '{"a": 9}');
--! 22023 counts needs a label column that has classes

-- test: a continuous label is drawn as the other numbers are, and rows without one are omitted
CREATE TABLE priced AS
SELECT n, x, CASE WHEN id > 20 THEN 3 * n + x / 10 END AS price FROM t;
SELECT count(price), avg(abs(price - 3 * n)) < 5, count(CASE WHEN price IN (SELECT price FROM priced) THEN 1 END)
FROM synthesize(NULL::priced, 'price', seed => 1);
--> 180 | 1 | 0

-- test: a table needs five rows too, and copies do not count
SELECT * FROM synthesize('t', filter => 'id <= 4');
--! "t" has 4 rows, too few to hide anyone in
SELECT count(DISTINCT x) FROM synthesize(NULL::t, size => 10, filter => 'id <= 5');
--> 50
CREATE TABLE tripled AS
SELECT x, n, label FROM t, (SELECT 1 AS copy UNION SELECT 2 UNION SELECT 3) AS copies WHERE id > 47;
SELECT * FROM synthesize('tripled', 'label');
--! class "b" has 3 rows apart from copies, too few to hide anyone in

-- test: a k below five counts as five, and a class may have fewer rows than k
SELECT count(*) FROM (SELECT x FROM synthesize(NULL::t, 'label', k => 1, seed => 3)
                      INTERSECT SELECT x FROM synthesize(NULL::t, 'label', k => 5, seed => 3)) AS shared;
--> 200
SELECT count(*) FROM synthesize('t', 'label', k => 1000);
--> 200

-- test: infinities and gaps each keep their share
-- only: sqlite
CREATE TABLE endless AS
SELECT n, CASE id % 4 WHEN 0 THEN 9e999 WHEN 1 THEN NULL ELSE x END AS x, label FROM t;
-- only: postgres
CREATE TABLE endless AS
SELECT n, CASE id % 4 WHEN 0 THEN 'infinity' WHEN 1 THEN NULL ELSE x END AS x, label FROM t;
SELECT count(x) BETWEEN 1400 AND 1600, count(CASE WHEN x > 1e300 THEN 1 END) BETWEEN 400 AND 600
FROM synthesize(NULL::endless, 'label', size => 10, seed => 1);
--> 1 | 1

-- test: a release may be appended to its own source
CREATE TABLE growing AS SELECT x, n, label FROM t;
SELECT smote_into('growing', 'growing', 'label', 'synthesize', '{"if_exists": "append", "seed": 1}');
--> 200
SELECT count(*), count(DISTINCT x) FROM growing;
--> 400 | 400

-- test: an empty source gives no rows
SELECT * FROM synthesize('t', 'label', filter => 'id < 0');
--> (no rows)

-- test: one class needs counts
SELECT * FROM synthesize('t', 'label', filter => 'id <= 50');
--! only one class, "b"
SELECT count(*) FROM synthesize('t', 'label', counts => '{"b": 9}', filter => 'id <= 50');
--> 9

-- test: a class needs five rows, unless it is left out
SELECT * FROM synthesize('t', 'label', filter => 'id > 46');
--! class "b" has 4 rows, too few to hide anyone in
SELECT count(*) FROM synthesize('t', 'label', filter => 'id > 45');
--> 155
SELECT count(*) FROM synthesize('t', 'label', counts => '{"b": 0}', filter => 'id > 46');
--> 150

-- test: a class with no room between its rows is refused
CREATE TABLE packed AS SELECT id AS n, label FROM t;
SELECT * FROM synthesize('packed', 'label', counts => '{"a": 0}');
--! class "b" cannot be synthesized: only 0 of

-- test: heavy drops still give the exact count, and impossible ones an error
SELECT count(*) FROM synthesize('t', 'label', drop_closest => 0.95);
--> 200
SELECT * FROM synthesize('t', 'label', drop_closest => 0.9999);
--! class "a" cannot be synthesized

-- test: bad options are refused
SELECT * FROM synthesize('t', 'label', k => 0);
--! 22023 k must be
SELECT count(*) FROM synthesize('t', 'label', k => 1, generator => 'smote');
--> 200
SELECT * FROM synthesize('t', 'label', size => 0);
--! 22023 size must be
SELECT * FROM synthesize('t', 'label', size => 1e8);
--! past the limit
SELECT * FROM synthesize('t', 'label', drop_closest => 1);
--! 22023 drop_closest must be
SELECT * FROM synthesize('t', 'label', generator => 'gan');
--! 22023 'blend' or 'smote'
SELECT * FROM synthesize('t', 'label', avoid => 'evens');
--! has column "x", which "evens" lacks
SELECT * FROM synthesize('t', 'label', avoid => 'nowhere');
--! nowhere
