-- The lineups that are shown under another label than they were stored with.
SELECT lineup, label
FROM (SELECT DISTINCT lineup, sides.place, label
      FROM sides JOIN epoch_rows USING (epoch)
      JOIN shown_labels AS stored ON label = iif(squad = 'red', red, blue))
WHERE label <> lineup ORDER BY place, label;
