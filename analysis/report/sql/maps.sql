-- The maps of the four scenarios with the most logged games, and how many scenarios have any.
SELECT scenario_place, sides.scenario, width, height, heat_cell, cells,
       count(DISTINCT iif(logged > 0, place, NULL)) AS lineups, count(*) OVER () AS scenarios
FROM sides JOIN epoch_rows USING (epoch) JOIN epoch_totals USING (epoch) JOIN maps USING (map)
GROUP BY scenario_place HAVING sum(logged) > 0 ORDER BY sum(logged) DESC, scenario_place LIMIT 4;
