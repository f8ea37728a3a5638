-- Nanoseconds in the timed games of each lineup's epochs, in the phases that both squads share.
SELECT scenario, lineup, epoch, squad, timed_red + timed_blue AS agent_ticks,
       perceive_ns, act_ns, resolve_ns
FROM sides JOIN epoch_totals USING (epoch)
WHERE timed_red + timed_blue > 0 ORDER BY scenario_place, place;
