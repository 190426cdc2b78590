-- Card fraud: should the training rows be resampled at all? On either host:
--
--   sqlite3 -cmd '.load build/smote' -box :memory: < sql/examples/fraud.sql
--   psql -c 'CREATE EXTENSION IF NOT EXISTS smote' -f sql/examples/fraud.sql

-- 30,000 payments by 600 customers over a year. Thirty cards are stolen, and each is used three
-- times in a row, so 0.3% are fraud. The random numbers come from Lehmer generators, so that both
-- hosts make the same table.
CREATE TEMP TABLE payments AS
WITH RECURSIVE draws (id, a, b, c, d) AS (
    SELECT 1, CAST(1043618065 AS bigint), CAST(399268531 AS bigint), CAST(1914720637 AS bigint),
           CAST(564586691 AS bigint)
    UNION ALL
    SELECT id + 1, a * 48271 % 2147483647, b * 16807 % 2147483647, c * 69621 % 2147483647,
           d * 39373 % 2147483647
    FROM draws WHERE id < 30000
), events AS (
    SELECT id,
           CASE WHEN id % 1000 BETWEEN 500 AND 502 THEN 1 ELSE 0 END AS fraud,
           CASE WHEN id % 1000 BETWEEN 500 AND 502 THEN id / 1000 * 271 % 600 ELSE a % 600 END AS customer,
           (id - 1) * 336 / 30000 AS day,
           (b % 1000 + b / 1000 % 1000) / 1000.0 AS size,
           (c % 1000 + c / 1000 % 1000) / 1000.0 AS reach,
           d % 100 AS site,
           d / 100 % 100 AS clock
    FROM draws
)
SELECT id,
       1000 + customer AS customer_id,
       '2024-' || substr(CAST(101 + day / 28 AS text), 2) || '-'
               || substr(CAST(101 + day % 28 AS text), 2) AS paid_on,
       round(CAST(exp(1.5 + customer % 5 * 0.1 + 1.8 * size + 1.4 * fraud) AS numeric), 2) AS amount,
       round(CAST(exp(2.5 * reach + 1.7 * fraud) AS numeric), 1) AS km_from_home,
       CASE WHEN clock < 4 + 40 * fraud THEN clock % 6 ELSE 7 + clock % 17 END AS hour,
       CASE WHEN site < 25 + 55 * fraud THEN 'online' ELSE 'shop' END AS channel,
       fraud
FROM events;

SELECT label, row_count FROM smote_classes('payments', 'fraud');

-- 1. Will a model work for new customers? customer_id is found to be a group, so the folds keep
--    each customer's payments together. Accuracy and AUC look fine whatever is done; with so rare a
--    class, average precision is the measure that tells the methods apart.
SELECT method,
       round(CAST(average_precision AS numeric), 3) AS average_precision,
       round(CAST(roc_auc AS numeric), 3) AS roc_auc,
       round(CAST("precision" AS numeric), 3) AS "precision",
       round(CAST(recall AS numeric), 3) AS recall,
       verdict, validation
FROM smote_compare('payments', 'fraud',
                   '["none", "class_weight", "threshold", "smote", "random_undersample"]');

-- 2. Will it work next month? Each fold is now scored by a model that saw only earlier payments.
--    SQLite takes arguments by position, so NULLs stand for the defaults before order_by.
SELECT method,
       round(CAST(average_precision AS numeric), 3) AS average_precision,
       round(CAST(roc_auc AS numeric), 3) AS roc_auc,
       verdict, validation
FROM smote_compare('payments', 'fraud', '["none", "class_weight", "smote", "random_undersample"]',
                   NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'paid_on');

-- 3. Nothing beats the rows as they are. So write the earlier ones as the training table, and keep
--    the later ones to choose a threshold.
SELECT smote_into('fraud_train', 'payments', 'fraud', 'stratified_split',
                  '{"part": "train", "order_by": "paid_on"}') AS train,
       smote_into('fraud_later', 'payments', 'fraud', 'stratified_split',
                  '{"part": "test", "order_by": "paid_on"}') AS later;

-- 4. Say that a review costs 1 and a missed fraud 20. Which threshold costs least?
CREATE TEMP TABLE thresholds AS
SELECT DISTINCT score AS threshold,
       count(*) OVER from_the_top AS reviews,
       sum(CAST(label AS integer)) OVER from_the_top AS caught,
       sum(CAST(label AS integer)) OVER () AS frauds
FROM smote_scores('fraud_train', 'fraud_later', 'fraud')
WINDOW from_the_top AS (ORDER BY score DESC);

SELECT round(CAST(threshold AS numeric), 3) AS threshold, reviews, caught, frauds,
       reviews + 20 * (frauds - caught) AS cost
FROM thresholds
ORDER BY cost, reviews
LIMIT 1;

-- Train your own model on fraud_train, and choose its threshold on fraud_later in the same way.
SELECT label, row_count FROM smote_classes('fraud_train', 'fraud');
