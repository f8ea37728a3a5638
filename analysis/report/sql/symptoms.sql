-- The share of time that each type of each lineup dithers, and is stuck, in each scenario. `epoch`
-- and `squad` say where to look for an example: where there is most of it, among logged games.
WITH totals AS (
    SELECT scenario_place, place, sides.scenario, lineup, type, epoch, squad, logged,
           total(ticks) AS ticks, total(dither_ticks) AS dither, total(stuck_ticks) AS stuck
    FROM agent_totals JOIN roster USING (epoch, agent) JOIN sides USING (epoch, squad)
    JOIN played USING (epoch)
    GROUP BY epoch, squad, type
), amounts AS (
    SELECT *, 0 AS symptom, dither AS amount FROM totals
    UNION ALL SELECT *, 1, stuck FROM totals
)
SELECT scenario, lineup, type, symptom, total(amount) / sum(ticks) AS share, epoch, squad,
       max(amount / ticks + (logged > 0 AND amount > 0))
FROM amounts GROUP BY scenario_place, place, type, symptom
HAVING share > 0 ORDER BY share DESC, scenario_place, place, type, symptom;
