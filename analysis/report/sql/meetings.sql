-- For each lineup, opponent, scenario and seed: the epoch in which the lineup is red and the one in
-- which it is blue, or 0; and for each, whether its squad respawns.
WITH seated AS (
    SELECT sides.*,
           json_extract(definition, '$.scenario.' || squad || '.respawn') IS NOT NULL AS respawns,
           row_number() OVER (PARTITION BY place, scenario_place, opponent_hash, sides.seed, squad
                              ORDER BY epoch) AS attempt
    FROM sides JOIN epoch_rows USING (epoch)
)
SELECT lineup,
       dense_rank() OVER (ORDER BY place, scenario_place, opponent_hash, attempt) AS matchup,
       dense_rank() OVER (ORDER BY seed) AS seed_rank,
       max(epoch * (squad = 'red')) AS as_red, max(epoch * (squad = 'blue')) AS as_blue,
       max(respawns AND squad = 'red'), max(respawns AND squad = 'blue')
FROM seated GROUP BY place, scenario_place, opponent_hash, attempt, seed ORDER BY matchup, seed_rank;
