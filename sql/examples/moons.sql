-- Does resampling help? Two interleaved half-moons, 450 rows against 45, on either host:
--
--   sqlite3 -cmd '.load build/smote' -box :memory: < sql/examples/moons.sql
--   psql -c 'CREATE EXTENSION IF NOT EXISTS smote' -f sql/examples/moons.sql

-- Gaussian noise of deviation 0.28, from a Lehmer generator so that both hosts make the same table.
CREATE TEMP TABLE moons AS
WITH RECURSIVE draws (id, u, v) AS (
    SELECT 1, CAST(1043618065 AS bigint), CAST(399268531 AS bigint)
    UNION ALL
    SELECT id + 1, u * 48271 % 2147483647, v * 16807 % 2147483647 FROM draws WHERE id < 495
), polar AS (
    SELECT id,
           CASE WHEN id <= 450 THEN 0 ELSE 1 END AS rare,
           CASE WHEN id <= 450 THEN pi() * (id - 1) / 449 ELSE pi() * (id - 451) / 44 END AS angle,
           0.28 * sqrt(-2 * ln(CAST(u AS float8) / 2147483647)) AS noise,
           2 * pi() * v / 2147483647 AS direction
    FROM draws
)
SELECT id,
       round(1000 * (rare + (1 - 2 * rare) * cos(angle) + noise * cos(direction))) / 1000 AS x,
       round(1000 * (rare * 0.5 + (1 - 2 * rare) * sin(angle) + noise * sin(direction))) / 1000 AS y,
       CASE rare WHEN 1 THEN 'rare' ELSE 'common' END AS label
FROM polar;

SELECT label, row_count, bar FROM smote_classes('moons', 'label');

-- Which rare rows are safe among their own kind, in danger on the border, or noise?
SELECT category, count(*) AS row_count, min(other_class_neighbors) AS fewest_common_neighbors,
       max(other_class_neighbors) AS most_common_neighbors
FROM borderline_categories('moons', 'label')
GROUP BY category
ORDER BY fewest_common_neighbors;

SELECT base AS id, category, other_class_neighbors, data
FROM borderline_categories('moons', 'label')
WHERE category <> 'safe'
ORDER BY other_class_neighbors, CAST(base AS integer);

-- The original beside SMOTE and ADASYN. To save the picture:
--   sqlite3:  SELECT writefile('moons.svg', svg) FROM moons_picture;
--   psql:     SELECT svg FROM moons_picture \g (format=unaligned tuples_only) moons.svg
CREATE TEMP TABLE moons_picture AS
SELECT smote_plot('moons', 'label', 'x', 'y', '["smote", "adasyn"]') AS svg;

-- Split 70/30 first, and resample the training part alone.
SELECT smote_into('moons_train', 'moons', 'label', 'stratified_split', '{"part": "train"}') AS train,
       smote_into('moons_test', 'moons', 'label', 'stratified_split', '{"part": "test"}') AS test;
SELECT smote_into('moons_copied', 'moons_train', 'label', 'random_oversample') AS copied,
       smote_into('moons_smote', 'moons_train', 'label', 'smote') AS smote,
       smote_into('moons_adasyn', 'moons_train', 'label', 'adasyn') AS adasyn;

SELECT method, train_rows,
       round(CAST(balanced_accuracy AS numeric), 3) AS balanced_accuracy,
       round(CAST(recall AS numeric), 3) AS recall,
       round(CAST(roc_auc AS numeric), 3) AS roc_auc
FROM (
    SELECT 'none' AS method, * FROM smote_evaluate('moons_train', 'moons_test', 'label', 'forest')
    UNION ALL
    SELECT 'random_oversample', * FROM smote_evaluate('moons_copied', 'moons_test', 'label', 'forest')
    UNION ALL
    SELECT 'smote', * FROM smote_evaluate('moons_smote', 'moons_test', 'label', 'forest')
    UNION ALL
    SELECT 'adasyn', * FROM smote_evaluate('moons_adasyn', 'moons_test', 'label', 'forest')
) AS scores;

DROP TABLE moons_train;
DROP TABLE moons_test;
DROP TABLE moons_copied;
DROP TABLE moons_smote;
DROP TABLE moons_adasyn;

-- One split tests only 14 rare rows. Cross-validation tests them all, and shows the spread.
SELECT method,
       round(CAST(balanced_accuracy AS numeric), 3) AS balanced_accuracy,
       round(CAST(balanced_accuracy_sd AS numeric), 3) AS deviation,
       round(CAST("precision" AS numeric), 3) AS "precision",
       round(CAST(recall AS numeric), 3) AS recall,
       round(CAST(roc_auc AS numeric), 3) AS roc_auc
FROM smote_compare('moons', 'label', '["none", "random_oversample", "smote", "adasyn"]', 'forest');
