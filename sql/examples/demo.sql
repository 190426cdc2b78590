-- `make demo` runs this in the sqlite3 shell, with a table named training, the name of its class
-- column in :label, and a file name in :picture.
.mode box

.print "\nThe table's first rows:"
SELECT * FROM training LIMIT 3;

.print "\nHow each column is read:"
SELECT column_name, role, reason FROM smote_columns('training', :label);

.print "\nThe classes before:"
SELECT * FROM smote_classes('training', :label);

.print "\nsmote_into writes a balanced table:"
SELECT smote_into('balanced', 'training', :label) AS rows_written;

.print "\nThe classes after:"
SELECT * FROM smote_classes('balanced', :label);

.print "\nA few of the new rows:"
.once /dev/null
SELECT smote_into('new_rows', 'training', :label, 'smote', '{"emit": "synthetic"}');
SELECT * FROM new_rows WHERE rowid % max(1, (SELECT count(*) / 5 FROM new_rows)) = 0 LIMIT 5;

.mode list
.headers off
SELECT char(10) || 'The picture of each method is in ' || :picture
WHERE writefile(:picture, smote_plot('training', :label)) > 0;

CREATE TEMP TABLE comparison AS SELECT * FROM smote_compare('training', :label);
SELECT char(10) || 'Did it help? Logistic regression, scored on rows that were never resampled ('
       || validation || '):'
FROM comparison LIMIT 1;

.mode box
SELECT method,
       round(balanced_accuracy, 3) AS balanced_accuracy,
       round("precision", 3) AS "precision",
       round(recall, 3) AS recall,
       round(average_precision, 3) AS average_precision,
       verdict
FROM comparison;

.mode list
.headers off
SELECT char(10) || 'The verdict: ' || coalesce(
    (SELECT method || ' ranks the rare rows clearly better than the table as it is.'
     FROM comparison WHERE verdict = 'better' ORDER BY average_precision DESC LIMIT 1),
    'no method ranks the rare rows clearly better than the table as it is.' || char(10)
        || 'To catch more of them, moving the threshold is enough.');
