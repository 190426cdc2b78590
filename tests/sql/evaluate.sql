-- smote_evaluate, smote_roc and smote_scores.

CREATE TABLE train AS
SELECT i AS id, CAST(i AS float8) / 4 AS x, CASE i % 3 WHEN 0 THEN 'red' ELSE 'blue' END AS colour,
       CASE WHEN i > 80 THEN 'rare' ELSE 'common' END AS label
FROM generate_series(1, 100) AS i;
CREATE TABLE test (id integer, x float8, colour text, label text);
INSERT INTO test VALUES (1, 1.5, 'red', 'common'), (2, 2.5, 'red', 'common'),
    (3, 3.5, 'red', 'common'), (4, 24.5, 'red', 'common'), (5, 24.5, 'red', 'rare'),
    (6, 30.5, 'red', 'rare'), (7, 9.5, 'red', NULL);

-- test: measures are of the test table's smaller class, and a tie counts half
SELECT train_rows, 6 * accuracy, balanced_accuracy, 3 * "precision", recall, f1, roc_auc
FROM smote_evaluate('train', 'test', 'label');
--> 100 | 5 | 0.875 | 2 | 1 | 0.8 | 0.9375

-- test: average precision, the Brier score and Matthews' correlation follow
SELECT 6 * average_precision, brier BETWEEN 0.1 AND 0.17, round(CAST(2 * mcc * mcc AS numeric), 9)
FROM smote_evaluate('train', 'test', 'label');
--> 5 | 1 | 1

-- test: every test row gets a score, whether it has a label or not
SELECT base, label, predicted, score > 0.5 FROM smote_scores('train', 'test', 'label', 'boosting');
--> 1 | common | common | 0
--> 2 | common | common | 0
--> 3 | common | common | 0
--> 4 | common | rare | 1
--> 5 | rare | rare | 1
--> 6 | rare | rare | 1
--> 7 | NULL | common | 0
SELECT base FROM smote_scores('train', 'test', 'label', positive => 'common') WHERE score < 0.5;
--> 4
--> 5
--> 6

-- test: rows with one label or none are scored for the training table's rarer class
CREATE TABLE unknown AS SELECT id + 200 AS id, x, colour, nullif(label, 'rare') AS label FROM test;
SELECT count(*) FROM smote_scores('train', 'unknown', 'label') WHERE score > 0.5;
--> 3
UPDATE unknown SET label = NULL;
SELECT count(label), count(*) FROM smote_scores('train', 'unknown', 'label') WHERE score > 0.5;
--> 0 | 3

-- test: positive chooses the class
SELECT "precision", recall FROM smote_evaluate('train', 'test', 'label', 'forest', 'common');
--> 1 | 0.75

-- test: the curve has a point for each different score, after one that no row reaches
SELECT threshold > 1, fpr, tpr FROM smote_roc('train', 'test', 'label');
--> 1 | 0 | 0
--> 0 | 0 | 0.5
--> 0 | 0.25 | 1
--> 0 | 0.5 | 1
--> 0 | 0.75 | 1
--> 0 | 1 | 1

-- test: a key is no feature, however well it predicts
CREATE TABLE keyed AS SELECT id, 1.5 AS x, label FROM train WHERE id % 2 = 0;
CREATE TABLE others AS SELECT id, 1.5 AS x, label FROM train WHERE id % 2 = 1 AND id <> 81;
SELECT roc_auc, "precision", f1 FROM smote_evaluate('keyed', 'others', 'label', 'forest');
--> 0.5 | 0 | 0
SELECT roc_auc FROM smote_evaluate('keyed', 'others', 'label', 'forest', roles => '{"id": "integer"}');
--> 1

-- test: a new category is no error, and a missing number is the training mean
CREATE TABLE strange (x float8, colour text, label text);
INSERT INTO strange VALUES (NULL, 'green', 'common'), (12.625, 'pink', 'rare'),
    (1000, NULL, 'rare');
SELECT fpr, tpr FROM smote_roc('train', 'strange', 'label', positive => 'rare');
--> 0 | 0
--> 0 | 0.5
--> 1 | 1
SELECT recall FROM smote_evaluate('train', 'strange', 'label', 'forest', 'rare');
--> 0.5

-- test: the training table may come from smote_into, with provenance
SELECT smote_into('balanced', 'train', 'label', 'smote', '{"provenance": true}');
SELECT train_rows, roc_auc FROM smote_evaluate('balanced', 'test', 'label');
--> 160 | 0.9375

-- test: columns match by name, in any order or letter case, typed or imported
CREATE TABLE import AS
SELECT label AS "LABEL", colour AS "Colour", CAST(x AS text) AS "X" FROM train;
SELECT roc_auc FROM smote_evaluate('import', 'test', 'label');
--> 0.9375
CREATE TABLE imported_test AS
SELECT label AS "LABEL", colour AS "Colour", CAST(x + 0.01 AS text) AS "X" FROM test;
SELECT roc_auc FROM smote_evaluate('train', 'imported_test', 'label');
--> 0.9375

-- test: a column that is all NULL in training is left out
CREATE TABLE released AS
SELECT CAST(NULL AS integer) AS id, x, CAST(NULL AS text) AS colour, label FROM train;
SELECT roc_auc FROM smote_evaluate('released', 'test', 'label');
--> 0.9375

-- test: a class that training lacks is never predicted, and joins the average
CREATE TABLE three AS SELECT * FROM test WHERE id IN (1, 6);
INSERT INTO three VALUES (8, 1.5, 'red', 'new');
SELECT 3 * balanced_accuracy, "precision" FROM smote_evaluate('train', 'three', 'label');
--> 2 | 0.5

-- test: a test table of one class has no area and no curve
CREATE TABLE lone AS SELECT * FROM test WHERE label = 'rare';
SELECT recall, roc_auc FROM smote_evaluate('train', 'lone', 'label');
--> 1 | NULL
SELECT * FROM smote_roc('train', 'lone', 'label');
--! only one class, "rare"

-- test: a test table without the rare class shows no perfect recall
CREATE TABLE quiet AS SELECT * FROM test WHERE id <= 3;
SELECT accuracy, recall, average_precision FROM smote_evaluate('train', 'quiet', 'label');
--> 1 | 0 | NULL

-- test: filter applies to both tables
SELECT train_rows, accuracy FROM smote_evaluate('train', 'test', 'label', filter => 'id <> 4');
--> 99 | 1

-- test: differing columns are named
CREATE TABLE narrow AS SELECT x, label FROM test;
SELECT * FROM smote_evaluate('train', 'narrow', 'label');
--! "train" has column "colour", which "narrow" lacks
SELECT * FROM smote_evaluate('narrow', 'train', 'label');
--! "train" has column "colour", which "narrow" lacks

-- test: tables that cannot teach or test are refused
SELECT * FROM smote_evaluate('lone', 'test', 'label');
--! only one class, "rare"
CREATE TABLE blank AS SELECT * FROM test WHERE label IS NULL;
SELECT * FROM smote_evaluate('train', 'blank', 'label');
--! "blank" has no row with a label
CREATE TABLE bare AS SELECT id, label FROM train;
SELECT * FROM smote_evaluate('bare', 'bare', 'label');
--! "bare" has no column of numbers
CREATE TABLE renamed AS SELECT x, colour, 'is ' || label AS label FROM test;
SELECT * FROM smote_evaluate('train', 'renamed', 'label');
--! "train" and "renamed" share no class
CREATE TABLE many AS SELECT i * 0.5 AS x, i % 300 AS label FROM generate_series(1, 900) AS i;
SELECT * FROM smote_evaluate('many', 'many', 'label');
--! 300 classes, past a model's limit of 256

-- test: wrong options list the right ones
SELECT * FROM smote_evaluate('train', 'test', 'label', 'svm');
--! 22023 'logistic', 'forest' or 'boosting'
SELECT * FROM smote_evaluate('train', 'test', 'label', positive => 'fraud');
--! 22023 The classes are "common", "rare"
