-- Hand over a synthetic table in place of a real one, and check what it keeps and gives away:
--
--   sqlite3 -cmd '.load build/smote' -box :memory: < sql/examples/synthetic_release.sql
--   psql -c 'CREATE EXTENSION IF NOT EXISTS smote' -f sql/examples/synthetic_release.sql

-- 1,500 made-up patients, from Lehmer generators so that both hosts make the same table.
CREATE TEMP TABLE patients AS
WITH RECURSIVE draws (id, a, b, c, d) AS (
    SELECT 1, CAST(1043618065 AS bigint), CAST(399268531 AS bigint),
           CAST(1865008398 AS bigint), CAST(524833574 AS bigint)
    UNION ALL
    SELECT id + 1, a * 48271 % 2147483647, b * 16807 % 2147483647,
           c * 69621 % 2147483647, d * 39373 % 2147483647
    FROM draws WHERE id < 1500
), traits AS (
    SELECT id, b, c, d, 20 + a % 36 + a / 36 % 36 AS age, 180 + b % 90 + b / 90 % 90 AS bmi_tenths,
           CASE WHEN c % 4 = 0 THEN 1 ELSE 0 END AS smoker
    FROM draws
)
SELECT id AS patient_id,
       'Patient ' || id AS name,
       age,
       CASE WHEN b / 8100 % 10 > 0 THEN CAST(bmi_tenths AS float8) / 10 END AS bmi,
       90 + age / 2 + c / 4 % 40 AS pressure,
       smoker,
       CASE WHEN id % 400 = 0 THEN 'island' WHEN c / 160 % 3 = 0 THEN 'north' ELSE 'south' END AS clinic,
       CASE WHEN 2 * age + bmi_tenths / 2 + 35 * smoker + d % 90 + d / 90 % 90 > 385
            THEN 'yes' ELSE 'no' END AS readmitted
FROM traits;

-- Set some real rows aside. Synthesize from the others, keeping clear of both parts.
-- The seed makes this example repeatable. For a real release, leave it out.
SELECT smote_into('real_train', 'patients', 'readmitted', 'stratified_split', '{"part": "train"}') AS train,
       smote_into('real_test', 'patients', 'readmitted', 'stratified_split', '{"part": "test"}') AS test;
SELECT smote_into('released', 'real_train', 'readmitted', 'synthesize',
                  '{"avoid": "real_test", "seed": 1}') AS released;

-- Ids and names are gone, and so is the clinic with three patients.
SELECT clinic, count(*) AS row_count, count(patient_id) AS ids, count(name) AS names
FROM released GROUP BY clinic ORDER BY clinic;

-- The released rows that come closest to a real patient.
SELECT round(CAST(distance AS numeric), 3) AS distance, data, nearest_data
FROM smote_nearest_real('released', 'real_train', 'readmitted')
ORDER BY 1 LIMIT 3;

SELECT metric, column_name, round(CAST(value AS numeric), 3) AS value
FROM smote_audit('released', 'real_train', 'readmitted', 'real_test');

-- Train on each, and score both on the real rows that were set aside.
SELECT trained_on, train_rows,
       round(CAST(accuracy AS numeric), 3) AS accuracy,
       round(CAST(roc_auc AS numeric), 3) AS roc_auc
FROM (
    SELECT 'real rows' AS trained_on, * FROM smote_evaluate('real_train', 'real_test', 'readmitted')
    UNION ALL
    SELECT 'synthetic rows', * FROM smote_evaluate('released', 'real_test', 'readmitted')
) AS scores;

-- Both ROC curves, with each fold of the real rows as the test part in turn. To save the picture:
--   sqlite3:  SELECT writefile('release.svg', svg) FROM release_picture;
--   psql:     SELECT svg FROM release_picture \g (format=unaligned tuples_only) release.svg
CREATE TEMP TABLE release_picture AS
SELECT smote_plot_roc('patients', 'readmitted', '["none", "synthesize"]') AS svg;

DROP TABLE real_train;
DROP TABLE real_test;
DROP TABLE released;
