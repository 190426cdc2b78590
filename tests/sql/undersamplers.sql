-- The samplers that drop rows, on tables that can be worked on paper.

CREATE TABLE axis (x int, label text);
INSERT INTO axis VALUES (0, 'b'), (10, 'b'), (100, 'b');
INSERT INTO axis VALUES
    (-30, 'a'), (4, 'a'), (13, 'a'), (48, 'a'), (56, 'a'), (70, 'a'), (98, 'a'), (200, 'a'),
    (300, 'a'), (450, 'a');

-- test: random_undersample keeps real rows, down to the ratio or the counts
SELECT label, count(*) FROM random_undersample(NULL::axis, 'label') JOIN axis USING (x, label)
GROUP BY label ORDER BY label;
--> a | 3
--> b | 3
SELECT count(*) FROM random_undersample('axis', 'label', ratio => 0.45) WHERE label = 'a';
--> 7
SELECT count(*) FROM random_undersample('axis', 'label', ratio => 1e-300);
--> 13
SELECT label, count(*)
FROM random_undersample('axis', 'label', counts => '{"a": 99, "b": 1}', emit => 'removed')
GROUP BY label;
--> b | 2

-- test: near_miss 1 keeps the rows nearest to their k nearest of the small class
SELECT x FROM near_miss(NULL::axis, 'label', k => 1) WHERE label = 'a' ORDER BY x;
--> 4
--> 13
--> 98
SELECT x FROM near_miss(NULL::axis, 'label', k => 2) WHERE label = 'a' ORDER BY x;
--> -30
--> 4
--> 13

-- test: near_miss 2 keeps those nearest to their k farthest
SELECT x FROM near_miss(NULL::axis, 'label', k => 1, version => 2) WHERE label = 'a' ORDER BY x;
--> 48
--> 56
--> 70

-- The shortlist is -30, 4 and 13 for 0; 4, 13 and 48 for 10; and 56, 70 and 98 for 100.
-- test: near_miss 3 keeps the farthest of a shortlist
SELECT x FROM near_miss(NULL::axis, 'label', k => 1, version => 3, counts => '{"a": 2}')
WHERE label = 'a' ORDER BY x;
--> 48
--> 56

-- test: the nearest other rows fill a short shortlist
SELECT x FROM near_miss(NULL::axis, 'label', version => 3, counts => '{"a": 8}', emit => 'removed')
ORDER BY x;
--> 300
--> 450

-- 4 and 0 are each other's nearest; so are 13 and 10, and 98 and 100.
-- test: tomek_links drops mutual nearest rows of different classes
SELECT x FROM tomek_links(NULL::axis, 'label', emit => 'removed') ORDER BY x;
--> 4
--> 13
--> 98
SELECT x FROM tomek_links(NULL::axis, 'label', classes => 'all', emit => 'removed',
                          filter => 'x <> 13') ORDER BY x;
--> 0
--> 4
--> 98
--> 100

-- test: no cleaner erases a class
SELECT * FROM tomek_links('axis', 'label', classes => 'all');
--! 22000 tomek_links would remove every row of class "b".*filter
SELECT * FROM edited_nn('axis', 'label', classes => 'all');
--! 22000 edited_nn would remove every row of class "b".*vote 'mode'

-- test: of rows at one spot, only a lone pair is a link
CREATE TABLE spot AS SELECT 0 AS x, CASE WHEN i <= 3 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 10) AS i;
INSERT INTO spot VALUES (50, 'a'), (50, 'b'), (90, 'a'), (90, 'a'), (90, 'b'), (1, NULL);
SELECT x, label FROM tomek_links(NULL::spot, 'label', classes => 'all', emit => 'removed');
--> 50 | a
--> 50 | b

-- test: a tie at any distance goes to the row's own class
CREATE TABLE even AS SELECT i / 3 * 100 + i % 3 * 2 AS x, CASE i % 3 WHEN 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(0, 59) AS i;
SELECT count(*) FROM tomek_links('even', 'label', emit => 'removed', scale => 'none');
--> 0

-- test: smote_tomek keeps the minority of a table of flags
CREATE TABLE flags AS SELECT i % 2 AS a, i / 2 % 2 AS b, i / 4 % 2 AS c, i / 8 % 2 AS d,
    i / 16 % 2 AS e, CASE WHEN i % 31 < 3 THEN 'rare' ELSE 'common' END AS label
FROM generate_series(0, 3099) AS i;
SELECT label, count(*) FROM smote_tomek('flags', 'label') GROUP BY label ORDER BY label;
--> common | 2800
--> rare | 2800

-- Of their 3 nearest, -30, 4 and 13 have two in b; 98, 200, 300 and 450 have one; the rest none.
-- test: edited_nn drops a row if any neighbour disagrees, or with mode if most do
SELECT x FROM edited_nn(NULL::axis, 'label') ORDER BY x;
--> 0
--> 10
--> 48
--> 56
--> 70
--> 100
SELECT x FROM edited_nn(NULL::axis, 'label', vote => 'mode', emit => 'removed') ORDER BY x;
--> -30
--> 4
--> 13

-- test: a tied vote goes to the lowest label
CREATE TABLE tied (x int, label text);
INSERT INTO tied VALUES (0, 'a'), (1, 'a'), (3, 'b'), (100, 'b'), (101, 'b'), (103, 'a'),
                        (200, 'b'), (201, 'b'), (203, 'b');
SELECT x FROM edited_nn(NULL::tied, 'label', k => 2, vote => 'mode', classes => 'all') ORDER BY x;
--> 0
--> 1
--> 200
--> 201
--> 203

-- test: the combinations are smote, then the cleaner on all classes
CREATE TABLE overlap AS
SELECT CAST(i * 7919 % 1009 AS float8) / 8 + CASE WHEN i % 5 = 0 THEN 70.03 ELSE 0 END AS x,
       CAST(i * i % 211 AS float8) / 8 AS y, CASE WHEN i % 5 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 300) AS i;
SELECT smote_into('grown', 'overlap', 'label', 'smote', '{"k": 3, "seed": 4}');
--> 480
CREATE TABLE at_once AS
SELECT 'tomek' AS cleaner, * FROM smote_tomek(NULL::overlap, 'label', k => 3, seed => 4)
UNION ALL SELECT 'enn', * FROM smote_enn(NULL::overlap, 'label', k => 3, seed => 4);
CREATE TABLE in_steps AS
SELECT 'tomek' AS cleaner, * FROM tomek_links(NULL::grown, 'label', classes => 'all')
UNION ALL SELECT 'enn', * FROM edited_nn(NULL::grown, 'label', classes => 'all');
SELECT cleaner, count(*) BETWEEN 300 AND 478, count(*) = count(at_once.x), count(*) = count(in_steps.x)
FROM at_once FULL JOIN in_steps USING (cleaner, x, y, label) GROUP BY cleaner ORDER BY cleaner;
--> enn | 1 | 1 | 1
--> tomek | 1 | 1 | 1
