-- smote_plot and smote_plot_roc. tests/hosts/evaluation_test.py reads their XML.

CREATE TABLE t AS
SELECT i * 0.5 AS x, CASE WHEN i > 1 THEN i * 7 % 11 END AS n,
       '2024-03-' || (10 + i % 20) AS day, CASE i % 2 WHEN 0 THEN 'even' ELSE 'odd' END AS parity,
       CASE WHEN i <= 10 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 40) AS i;

-- test: the original stands beside each method, with the classes' counts
SELECT smote_plot('t', 'label', 'x', 'n', '["none", "smote", "random_undersample"]')
       LIKE '<svg %>original<%>30 real<%>10 real<%>smote<%>20 synthetic<%>random_undersample<%</svg>';
--> 1

-- test: rows that cannot be placed are mentioned
SELECT smote_plot('t', 'label', 'x', 'n') LIKE '%lack either value%',
       smote_plot('t', 'label', 'x', 'x') LIKE '%lack either value%';
--> 1 | 0

-- test: without x and y the axes are principal components
SELECT smote_plot('t', 'label') LIKE '%>Component 1 (%>Component 2 (%';
--> 1

-- test: a time counts from its first value
SELECT smote_plot('t', 'label', 'day', 'x') LIKE '%>15<%>day (days from the first)<%';
--> 1

-- test: axes must be two numeric columns
SELECT smote_plot('t', 'label', 'x');
--! 22023 y is missing
SELECT smote_plot('t', 'label', 'x', 'z');
--! y names column "z"
SELECT smote_plot('t', 'label', 'parity', 'x');
--! 22023 x names column "parity", which has the role category

-- test: there must be rows to draw
SELECT smote_plot('t', 'label', NULL, NULL, NULL, NULL, NULL, NULL, 'x < 0');
--! "t" has no row with a label

-- test: each curve has its name and area, and the classes their counts
SELECT smote_plot_roc('t', 'label', '["none", {"method": "smote", "k": 2}]', 'forest')
       LIKE '<svg %>none<%>0.9__<%>smote (k=2)<%>Random forest<%>30 negative rows, and 10 of %"b".<%';
--> 1

-- test: curves need a row of each class in each fold
CREATE TABLE few AS SELECT * FROM t WHERE x > 4;
SELECT smote_plot_roc('few', 'label');
--! class "b" has 2 rows, too few for 5 folds
