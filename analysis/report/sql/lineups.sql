-- The lineups that are analysed, the earliest first.
SELECT lineup FROM lineups ORDER BY place;
