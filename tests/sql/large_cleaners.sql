-- Large enough for edited_nn to search its largest class in two steps. Half of the rows are on a
-- coarse grid, where many distances tie.
CREATE TABLE cloud AS
SELECT i % 3 + 0.5 AS a, i % 5 + 0.5 AS b, i % 7 + 0.5 AS c, i % 2 + 0.5 AS d,
    i / 210 % 3 + 0.5 AS e, i / 630 % 4 + 0.5 AS f,
    i % 2 * (i * 7919 % 1009) + 0.5 AS g, i % 2 * (i * i % 1013) + 0.5 AS h,
    CASE WHEN i % 11 = 0 THEN 'a' ELSE 'b' END AS label
FROM generate_series(1, 10500) AS i;

-- With two neighbours, the mode is the minority as soon as one is: a tie goes to the lower label.
-- test: the two steps remove the rows that one whole search does
CREATE TABLE in_two_steps AS SELECT * FROM edited_nn(NULL::cloud, 'label', k => 2, emit => 'removed');
CREATE TABLE in_one AS
SELECT * FROM edited_nn(NULL::cloud, 'label', k => 2, vote => 'mode', emit => 'removed');
SELECT CAST(count(*) BETWEEN 500 AND 5000 AS integer), count(*) - (SELECT count(*) FROM in_one)
FROM in_two_steps;
--> 1 | 0
SELECT * FROM in_two_steps EXCEPT SELECT * FROM in_one;

-- Each shop has two pairs of rows. By x alone, the rows of other shops are nearer than a row's
-- partner is. Only in every tenth shop do partners differ in class.
CREATE TABLE visits AS
SELECT 'shop ' || CAST(i / 4 AS text) AS shop, i % 4 / 2 * 10 + i % 2 + i * 0.00001 AS x,
    CASE WHEN i % 40 IN (0, 2) THEN 'a' ELSE 'b' END AS label
FROM generate_series(0, 19999) AS i;

-- test: a category with thousands of values decides the neighbours
SELECT count(*), count(DISTINCT shop)
FROM tomek_links(NULL::visits, 'label', roles => '{"shop": "category"}',
    emit => 'removed');
--> 1000 | 500
