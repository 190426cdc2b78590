-- 2,000 card payments, of which 80 are fraud: on the whole larger, further from home and more
-- often online. Remainders of squares stand in for random numbers, so every run is the same.
CREATE TABLE training (
    id integer PRIMARY KEY,
    amount numeric(8, 2),
    km_from_home numeric(6, 1),
    items integer,
    channel text,
    fraud integer
);

WITH RECURSIVE ids(id) AS (
    SELECT CAST(1 AS bigint) UNION ALL SELECT id + 1 FROM ids WHERE id < 2000
), draws AS (
    SELECT id,
           CASE WHEN id % 25 = 0 THEN 1 ELSE 0 END AS fraud,
           id * id * 7919 % 10007 / 10007.0 AS a,
           id * id * 6229 % 10009 / 10009.0 AS b,
           id * id * 4517 % 10037 / 10037.0 AS c,
           id * id * 8741 % 10039 / 10039.0 AS d,
           id * id * 3407 % 10061 / 10061.0 AS e
    FROM ids
)
INSERT INTO training
SELECT id,
       round(5 + 90 * (a + b) + 55 * fraud, 2),
       round(20 * (c + d) + 12 * fraud, 1),
       1 + id * id % 7,
       CASE WHEN e < 0.3 + 0.4 * fraud THEN 'online' ELSE 'shop' END,
       fraud
FROM draws;
