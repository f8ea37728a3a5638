-- Every lineup of the database, in the order in which they get their colours. It is the same
-- whichever games a report covers.
SELECT shown FROM shown_labels ORDER BY place;
