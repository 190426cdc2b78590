-- The raw passenger list needs no argument but its label, typed or as an import.

-- load: titanic_raw as typed
-- load: titanic_raw text as imported

-- test: each column gets its role
SELECT column_name, role, missing FROM smote_columns('imported', 'Survived');
--> PassengerId | key | 0
--> Survived | label | 0
--> Pclass | integer | 0
--> Name | carried | 0
--> Sex | category | 0
--> Age | number | 177
--> SibSp | integer | 0
--> Parch | integer | 0
--> Ticket | carried | 0
--> Fare | number | 0
--> Cabin | carried | 687
--> Embarked | category | 2
SELECT count(*) FROM smote_columns('imported', 'Survived') AS one
JOIN smote_columns('typed', 'Survived') AS other USING (column_name, role, missing);
--> 12

-- test: the classes are balanced
SELECT smote_into('b', 'imported', 'Survived');
--> 1098
SELECT "Survived", count(*), count("PassengerId") FROM b GROUP BY 1 ORDER BY 1;
--> 0 | 549 | 549
--> 1 | 549 | 342

-- test: classes and family counts are whole, and ports are real
CREATE TABLE made AS SELECT * FROM b WHERE "PassengerId" IS NULL;
SELECT count(*) FROM made
WHERE "Pclass" IN ('1', '2', '3') AND "SibSp" IN ('0', '1', '2', '3', '4')
    AND "Parch" IN ('0', '1', '2', '3', '4', '5')
    AND "Embarked" IN (SELECT "Embarked" FROM imported);
--> 207

-- Of the 342 survivors, 15% have no age and 32% are men.
-- test: ages are interpolated, and shares survive
SELECT avg(CASE WHEN "Age" = '' THEN 1.0 ELSE 0 END) BETWEEN 0.10 AND 0.21,
       avg(CASE WHEN "Sex" = 'male' THEN 1.0 ELSE 0 END) BETWEEN 0.25 AND 0.39
FROM made;
--> 1 | 1
SELECT count(*) > 120 FROM smote('imported', 'Survived', rules => 'none')
WHERE data ->> 'Age' NOT IN (SELECT "Age" FROM imported);
--> 1

-- test: the typed table has the same parents and gaps
SELECT smote_into('typed_b', 'typed', 'Survived');
--> 1098
SELECT count(*) FROM smote('typed', 'Survived') AS one
JOIN smote('imported', 'Survived') AS other ON one.gap = other.gap
WHERE CAST(one.base AS int) = CAST(other.base AS int)
    AND CAST(one.neighbor AS int) = CAST(other.neighbor AS int);
--> 207
