-- 2,000 orders as a spreadsheet would save them, of which 80 are fraud: on the whole dearer, from
-- younger customers and more often on the web. Remainders of squares stand in for random numbers,
-- so every run is the same.
CREATE TABLE training (
    id integer PRIMARY KEY,
    placed text,
    town text,
    country text,
    channel text,
    age text,
    goods text,
    postage text,
    total text,
    fraud text
);

WITH RECURSIVE ids(id) AS (
    SELECT CAST(1 AS bigint) UNION ALL SELECT id + 1 FROM ids WHERE id < 2000
), draws AS (
    SELECT id,
           CASE WHEN id % 25 = 2 THEN 1 ELSE 0 END AS fraud,
           id * id * 7919 % 10007 AS a,
           id * id * 6229 % 10009 AS b,
           id * id * 4517 % 10037 AS c,
           id * id * 8741 % 10039 AS d,
           id * id * 3407 % 10061 AS e
    FROM ids
), orders AS (
    SELECT *,
           500 + a + b + 5500 * fraud AS goods,
           CASE e % 3 WHEN 0 THEN 0 WHEN 1 THEN 495 ELSE 1495 END AS postage
    FROM draws
), towns(place, town, country) AS (
    VALUES (0, 'Leeds', 'UK'), (1, 'York', 'UK'), (2, 'Lyon', 'France'), (3, 'Cork', 'Ireland')
)
INSERT INTO training
SELECT id,
       substr(CAST(101 + c % 28 AS text), 2) || '/' || substr(CAST(101 + d % 12 AS text), 2) || '/2026',
       town,
       country,
       CASE WHEN e > 3000 + 4000 * fraud THEN 'shop' WHEN id % 9 = 2 THEN 'Web' ELSE 'web' END,
       CASE WHEN id % 11 = 3 THEN '#N/A' ELSE CAST(25 + (c + d) / 400 - 7 * fraud AS text) END,
       '$' || (goods / 100) || '.' || (goods / 10 % 10) || (goods % 10),
       '$' || (postage / 100) || '.' || (postage / 10 % 10) || (postage % 10),
       '$' || (total / 100) || '.' || (total / 10 % 10) || (total % 10),
       CASE fraud WHEN 1 THEN 'yes' ELSE 'no' END
FROM (SELECT *, goods + postage AS total FROM orders) AS priced
JOIN towns ON place = a % 4
ORDER BY id;
