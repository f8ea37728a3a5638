-- The end of upgrade.sql: fills the tables that requests.sql has made.

INSERT INTO requests SELECT * FROM old_requests;
DROP TABLE old_requests;
