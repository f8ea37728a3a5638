-- The chosen lineups that have no game here.
SELECT min(shown) FROM shown_labels
WHERE (label IN chosen_lineups OR shown IN chosen_lineups) AND hash NOT IN (SELECT hash FROM seats)
GROUP BY hash ORDER BY min(place);
