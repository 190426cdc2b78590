-- smote_plot, smote_plot_roc and smote_plot_pr. tests/hosts/evaluation_test.py reads their XML.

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

-- test: the legend names the label
SELECT smote_plot('t', 'label') LIKE '%>label<%>a<%>30 real<%';
--> 1

-- test: dates are shown as dates, and times of day in hours
SELECT smote_plot('t', 'label', 'x', 'day') LIKE '%>2024-03-1_<%>2024-03-2_<%>day<%';
--> 1
CREATE TABLE times (born date, seen timestamp, opens time, label text);
INSERT INTO times VALUES ('1951-02-03', '2024-02-28 20:00', '07:30', 'a'),
    ('1975-06-30', '2024-02-29 01:10', '09:00', 'a'), ('1999-12-31', '2024-02-29 06:30', '12:15', 'b');
SELECT smote_plot('times', 'label', 'born', 'seen', '["none"]') LIKE '%>1960<%>21:00<%>2024-02-29<%>03:00<%',
       smote_plot('times', 'label', 'opens', 'seen', '["none"]') LIKE '%>8<%>12<%>opens (hours)<%';
--> 1 | 1

-- test: an outlier does not squash the rest
CREATE TABLE wild AS SELECT CASE WHEN x = 20 THEN 1e6 ELSE x END AS x, label FROM t;
SELECT smote_plot('wild', 'label', 'x', 'x') LIKE '%>5<%>15<%Outliers are drawn on the edge%',
       smote_plot('t', 'label', 'x', 'x') LIKE '%Outliers%';
--> 1 | 0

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

-- test: curves of precision and recall say how the rows were dealt
SELECT smote_plot_pr('t', 'label', '["none", "class_weight"]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'n')
       LIKE '<svg %>Recall<%>Precision<%>Average precision<%>none<%>class_weight<%5 folds, grouped by n.<%';
--> 1

-- test: curves need a row of each class in each fold
CREATE TABLE few AS SELECT * FROM t WHERE x > 4;
SELECT smote_plot_roc('few', 'label');
--! class "b" has 2 rows, too few for 5 folds
