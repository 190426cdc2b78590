-- smote_compare.

CREATE TABLE t AS
SELECT CAST(i * 37 % 101 AS float8) / 8 + CASE WHEN i <= 20 THEN 6 ELSE 0 END AS x,
       CASE WHEN i % 7 > 0 THEN i * 53 % 89 END AS n,
       CASE WHEN i <= 20 THEN 'b' WHEN i <= 120 THEN 'a' END AS label
FROM generate_series(1, 125) AS i;

-- test: only the training folds are resampled, and unlabelled rows take no part
SELECT method, train_rows, train_rows_sd FROM smote_compare('t', 'label');
--> none | 96 | 0
--> random_oversample | 160 | 0
--> smote | 160 | 0
--> adasyn | 160 | 0
--> borderline_smote | 160 | 0
--> class_weight | 96 | 0
--> threshold | 96 | 0

-- test: weights and a threshold raise recall without new rows, and a threshold keeps the scores
CREATE TABLE c AS SELECT * FROM smote_compare('t', 'label', '["none", "class_weight", "threshold"]');
SELECT c.method, c.recall > plain.recall, c.brier = plain.brier, c.validation
FROM c, c AS plain WHERE plain.method = 'none' ORDER BY 1;
--> class_weight | 1 | 0 | 5 folds
--> none | 0 | 1 | 5 folds
--> threshold | 1 | 1 | 5 folds
SELECT method, verdict FROM c WHERE method <> 'class_weight' ORDER BY 1;
--> none | NULL
--> threshold | no clear difference

-- test: a method may have options
SELECT method, train_rows
FROM smote_compare('t', 'label', '[{"k": 3, "method": "SMOTE", "ratio": 0.5}, "random_undersample",
                                   {"method": "none"}]', folds => 2);
--> smote (k=3, ratio=0.5) | 75
--> random_undersample | 20
--> none | 60

-- test: balancing trades precision for recall
SELECT after.recall > before.recall, after."precision" < before."precision"
FROM smote_compare('t', 'label', '["none"]') AS before,
     smote_compare('t', 'label', '["smote"]') AS after;
--> 1 | 1

-- test: the deviation is the sample's, here of 17 and 18 rows
CREATE TABLE odd AS SELECT i * 0.5 AS x, i % 2 AS label FROM generate_series(1, 35) AS i;
SELECT train_rows, 2 * train_rows_sd * train_rows_sd FROM smote_compare('odd', 'label', '["none"]', folds => 2);
--> 17.5 | 1

-- test: every method meets the same folds, and the seed changes them
SELECT count(DISTINCT brier) FROM smote_compare('t', 'label', '["none", "none"]', 'forest');
--> 1
SELECT a.roc_auc <> b.roc_auc
FROM smote_compare('t', 'label', '["none"]') AS a,
     smote_compare('t', 'label', '["none"]', seed => 1) AS b;
--> 1

-- test: a method takes the call's seed and scale unless it has its own
SELECT count(DISTINCT brier)
FROM smote_compare('t', 'label', '["smote", {"method": "smote", "seed": 4, "scale": "none"}]',
                   'forest', seed => 4, scale => 'none');
--> 1
SELECT count(DISTINCT brier)
FROM smote_compare('t', 'label', '["smote", {"method": "smote", "seed": 5},
                                   {"method": "smote", "scale": "none"}]', 'forest');
--> 3

-- test: new rows are right where the models do without the numbers that rows are grouped by
CREATE TABLE sites AS
SELECT i * 7 % 30 AS site, CASE WHEN i % 4 = 0 THEN 200 ELSE 100 END + i * 37 % 101 * 0.25 AS x,
       CASE WHEN i % 4 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 240) AS i;
SELECT method, balanced_accuracy
FROM smote_compare('sites', 'label', '["synthesize", "gaussian_smote"]', group_by => 'site');
--> synthesize | 1
--> gaussian_smote | 1

-- test: an empty source gives no rows
SELECT * FROM smote_compare('t', 'label', filter => 'x < 0');
--> (no rows)

-- test: a class too small for the folds is named
SELECT * FROM smote_compare('t', 'label', folds => 21);
--! class "b" has 20 rows, too few for 21 folds
SELECT * FROM smote_compare('odd', 'label', folds => 2, filter => 'label = 1 OR x < 2.5');
--! smote fails on a training fold: class "0" has only one row

-- test: a bad list of methods is refused
SELECT * FROM smote_compare('t', 'label', 'smote');
--! 22023 methods is not a JSON array
SELECT * FROM smote_compare('t', 'label', '[]');
--! 22023 methods is empty
SELECT * FROM smote_compare('t', 'label', '["smoke"]');
--! 22023 unknown method "smoke"
SELECT * FROM smote_compare('t', 'label', '["smoter"]');
--! 22023 methods has smoter, which is for a label that is a quantity
SELECT * FROM smote_compare('t', 'label', '[{"k": 3}]');
--! 22023 has no "method"
SELECT * FROM smote_compare('t', 'label', '[{"method": "smote", "beta": 1}]');
--! 22023 unknown option "beta"
SELECT * FROM smote_compare('t', 'label', '[{"method": "none", "k": 1}]');
--! 22023 takes no options
SELECT * FROM smote_compare('t', 'label', '[{"method": "smote", "filter": "x > 1"}]');
--! 22023 cannot set filter
