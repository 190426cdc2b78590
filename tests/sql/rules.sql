-- smote_rules, and the rules that a schema declares.

CREATE TABLE repairs AS
SELECT id, parts, labour, round(CAST(parts + labour AS numeric), 2) AS total, 'model ' || (id % 6) AS model,
       'make ' || (id % 2) AS make, CASE id % 7 WHEN 0 THEN 250 WHEN 1 THEN 500 ELSE 1000 END AS excess,
       CASE WHEN id % 5 = 0 THEN 'yes' ELSE 'no' END AS fraud
FROM (SELECT i AS id, CAST(i * i * 7919 % 90001 AS float8) / 100 AS parts,
             CAST(25 * (i * i * i % 1013) AS float8) AS labour
      FROM generate_series(1, 200) AS i) AS costs;

-- test: smote_rules puts each rule in words
SELECT * FROM smote_rules('repairs', 'fraud') WHERE kind <> 'range';
--> precision | parts | parts has at most 2 decimals | learned
--> precision | labour | labour is a multiple of 25 | learned
--> precision | total | total has at most 2 decimals | learned
--> special value | excess | excess is always 250, 500 or 1000 | learned
--> determines | model, make | model gives make | learned
--> sum | total, parts, labour | total = parts + labour | learned
SELECT rule FROM smote_rules('repairs') WHERE columns = 'parts' AND kind = 'range';
--> parts is never negative

-- test: formulas, conditions and calendar parts have words too
CREATE TABLE sales AS
SELECT '2024-' || substr(CAST(101 + id % 12 AS text), 2) || '-' || (10 + id * id % 19) AS sold,
       id % 12 / 3 AS quarter, kind, quantity, '$' || price AS price, quantity * price AS amount,
       round(CAST(quantity * price * 0.175 AS numeric), 2) AS tax
FROM (SELECT i AS id, CASE i % 5 WHEN 0 THEN 'sample' ELSE 'sale' END AS kind,
             CASE i % 5 WHEN 0 THEN 1 ELSE i * i * i % 101 % 7 + 1 END AS quantity,
             i * i * 7919 % 9001 % 90 + 1 AS price
      FROM generate_series(1, 300) AS i) AS lines;
SELECT kind, rule FROM smote_rules('sales')
WHERE kind IN ('determines', 'formula', 'order') OR rule LIKE 'price is from%' ORDER BY rule;
--> formula | amount = quantity * price
--> range | price is from $1 to $100
--> determines | quantity is 1 where kind is sample
--> formula | tax = amount * 0.175
--> determines | the month of sold gives quarter

-- test: the words do not depend on which spelling is read first
CREATE TABLE visits AS
SELECT i AS id, CASE i % 3 WHEN 0 THEN '5 Jan 2020' WHEN 1 THEN '17 March 2021' ELSE '9 Jun 2022' END AS seen
FROM generate_series(1, 60) AS i;
CREATE VIEW visits_backwards AS SELECT * FROM visits ORDER BY id DESC;
SELECT rule FROM smote_rules('visits') WHERE kind = 'special value'
UNION SELECT rule FROM smote_rules('visits_backwards') WHERE kind = 'special value';
--> seen is always 5 January 2020, 17 March 2021 or 9 June 2022

-- test: smote_rules takes roles and a filter
SELECT kind FROM smote_rules('repairs', roles => '{"total": "carried"}') WHERE kind = 'sum';
--> (no rows)
SELECT rule FROM smote_rules('repairs', filter => 'excess = 500') WHERE columns = 'excess';
--> excess is always 500
SELECT count(*) FROM smote_rules('repairs', filter => 'id < 0');
--> 0

-- test: a number has no more decimals than its parents
CREATE TABLE mixed AS
SELECT i AS id, CASE WHEN i % 3 = 0 THEN CAST(i * i * 37 % 9001 AS float8) / 100 ELSE i * i % 89 END AS x,
       CAST(i * i AS float8) / 7 AS y, CASE WHEN i <= 100 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 600) AS i;
SELECT b.x = round(b.x) AND n.x = round(n.x), max(CAST(data ->> 'x' AS float8) - floor(CAST(data ->> 'x' AS float8))) > 0
FROM smote('mixed', 'label') AS made
JOIN mixed AS b ON b.id = CAST(made.base AS int) JOIN mixed AS n ON n.id = CAST(made.neighbor AS int)
GROUP BY 1 ORDER BY 1;
--> 0 | 1
--> 1 | 0

-- test: with no rules, every number is base + gap × (neighbor − base)
SELECT count(*) FROM smote('mixed', 'label', rules => 'none') AS made
JOIN mixed AS b ON b.id = CAST(made.base AS int) JOIN mixed AS n ON n.id = CAST(made.neighbor AS int)
WHERE CAST(data ->> 'x' AS float8) = b.x + gap * (n.x - b.x);
--> 400

-- test: and so is a column that no rule touches
SELECT count(*) FROM smote('mixed', 'label') AS made
JOIN mixed AS b ON b.id = CAST(made.base AS int) JOIN mixed AS n ON n.id = CAST(made.neighbor AS int)
WHERE CAST(data ->> 'y' AS float8) = b.y + gap * (n.y - b.y);
--> 400

-- test: rules is all or none
SELECT * FROM smote('mixed', 'label', rules => 'some');
--! 22023 rules must be

-- test: new rows can be inserted into a table with checks and a generated column
CREATE TABLE bills (
    a numeric(8, 2), b numeric(8, 2), total numeric(8, 2), label text,
    log_total float8 GENERATED ALWAYS AS (ln(CAST(total AS float8))) STORED,
    CHECK (abs(total - a - b) < 0.001));
INSERT INTO bills (a, b, total, label)
SELECT a / 100.0, b / 100.0, (a + b) / 100.0, label
FROM (SELECT i * i * 7919 % 90001 + 1 AS a, i * i * i % 5003 AS b,
             CASE WHEN i % 10 = 0 THEN 'b' ELSE 'a' END AS label
      FROM generate_series(1, 300) AS i) AS cents;
SELECT kind, columns FROM smote_rules('bills') WHERE origin = 'declared' AND kind = 'generated';
--> generated | log_total, total
CREATE TABLE new_bills AS SELECT * FROM smote(NULL::bills, 'label', emit => 'synthetic');
SELECT count(*), count(DISTINCT total) > 200 FROM new_bills
WHERE log_total = ln(CAST(total AS float8));
--> 240 | 1
INSERT INTO bills (a, b, total, label) SELECT a, b, total, label FROM new_bills;
SELECT count(*) FROM bills;
--> 540

-- test: the columns of a check that a new row would break come from one parent
CREATE TABLE lines (quantity int, price int, amount int, weight float8, label text,
                    CHECK (amount = quantity * price));
INSERT INTO lines
SELECT i % 13 + 1, i * i % 997, (i % 13 + 1) * (i * i % 997), CAST(i * i * i % 1009 AS float8) / 7,
       CASE WHEN i % 10 = 0 THEN 'b' ELSE 'a' END
FROM generate_series(1, 300) AS i;
SELECT count(*), count(DISTINCT weight) FROM smote(NULL::lines, 'label', emit => 'synthetic')
WHERE amount = quantity * price;
--> 240 | 240
SELECT count(*) FROM gaussian_smote(NULL::lines, 'label', emit => 'synthetic')
WHERE amount = quantity * price;
--> 240
SELECT count(*) < 100 FROM smote(NULL::lines, 'label', emit => 'synthetic', rules => 'none')
WHERE amount = quantity * price;
--> 1

-- test: a declared rule needs no evidence
CREATE TABLE holes (x float8 CHECK (x < 1 OR x > 9), y float8, label text);
INSERT INTO holes VALUES (0.5, 0.25, 'b'), (9.5, 7.75, 'b'), (0.75, 3, 'a');
SELECT count(*), count(DISTINCT y), count(DISTINCT x) > 2
FROM smote(NULL::holes, 'label', counts => '{"b": 202}', emit => 'synthetic') WHERE x < 1 OR x > 9;
--> 200 | 200 | 1

-- test: a check on a generated column holds, and so does a generated label
CREATE TABLE chained (
    x float8, y float8,
    product float8 GENERATED ALWAYS AS (x * y) STORED CHECK (product < 20),
    label text GENERATED ALWAYS AS (CASE WHEN abs(x - 5) > 2 THEN 'b' ELSE 'a' END) STORED);
INSERT INTO chained (x, y) VALUES (1.5, 9.5), (9.5, 1.5), (5, 1);
SELECT count(*), count(DISTINCT x) > 10
FROM smote(NULL::chained, 'label', counts => '{"b": 202}', emit => 'synthetic')
WHERE product = x * y AND product < 20 AND abs(x - 5) > 2 AND label = 'b';
--> 200 | 1

-- test: a generated column that cannot be computed comes from the parent
CREATE TABLE ratios (x int, inverse float8 GENERATED ALWAYS AS (ln(abs(x))) STORED NOT NULL, label text);
INSERT INTO ratios (x, label) VALUES (-2, 'b'), (2, 'b'), (5, 'a');
-- only: postgres
SELECT DISTINCT x FROM smote(NULL::ratios, 'label', counts => '{"b": 202}', emit => 'synthetic')
ORDER BY x;
--> -2
--> -1
--> 1
--> 2
SELECT count(*) FROM smote(NULL::ratios, 'label', counts => '{"b": 202}', emit => 'synthetic')
WHERE x <> 0 AND inverse IS NULL;
--> 0

-- test: the columns of a foreign key come from one parent
CREATE TABLE shelves (aisle int, shelf int, PRIMARY KEY (aisle, shelf));
INSERT INTO shelves VALUES (1, 90), (50, 2), (99, 40);
CREATE TABLE stock (aisle int, shelf int, label text, FOREIGN KEY (aisle, shelf) REFERENCES shelves (aisle, shelf));
INSERT INTO stock SELECT *, 'b' FROM shelves;
SELECT count(*) FROM smote(NULL::stock, 'label', counts => '{"b": 50}', roles => '{"aisle": "integer", "shelf": "integer"}')
JOIN shelves USING (aisle, shelf);
--> 50
