-- For each scenario, two games of its most lopsided matchup in which both lineups won some. The
-- typical one is the favourite's first win of median length, and the upset is the other lineup's
-- quickest win, on either side. Where neither lineup leads, any win is typical and none an upset.
WITH met AS (
    -- `lead` is that of the lineup with the lesser hash.
    SELECT *, min(red_hash, blue_hash) AS a, max(red_hash, blue_hash) AS b,
           ((red_hash < blue_hash) - (red_hash > blue_hash)) * (red_wins - blue_wins) AS lead
    FROM played
), by_side AS (
    SELECT scenario_hash, a, b, min(epoch) AS epoch, sum(logged) AS logged,
           total(lead) / sum(games) AS lead,
           sum(iif(red_hash = a, red_wins, blue_wins)) AS a_wins,
           sum(iif(red_hash = a, blue_wins, red_wins)) AS b_wins
    FROM met GROUP BY scenario_hash, red_hash, blue_hash
), matchups AS (
    -- Both sides count alike, so that more games on the better side make no favourite.
    SELECT scenario_hash, a, b, sum(logged) > 0 AS any_logged,
           CASE WHEN avg(lead) > 0 THEN a WHEN avg(lead) < 0 THEN b END AS favourite,
           row_number() OVER (PARTITION BY scenario_hash
                              ORDER BY sum(logged) > 0 DESC, a <> b DESC,
                                       min(sum(a_wins), sum(b_wins)) > 0 DESC,
                                       abs(avg(lead)) DESC, min(epoch)) AS choice
    FROM by_side GROUP BY scenario_hash, a, b
), lengths AS (
    -- In `game_rows`, the winner is 0 for red and 1 for blue. `game` is that of the least number.
    SELECT scenario_hash, epoch, winner, ticks, count(*) AS wins, min(number), game,
           coalesce(iif(winner, blue_hash, red_hash) <> favourite, 0) AS upset
    FROM matchups JOIN met USING (scenario_hash, a, b) CROSS JOIN game_rows AS g USING (epoch)
    WHERE choice = 1 AND winner < 2
      AND (NOT any_logged OR logged = games OR EXISTS (SELECT 1 FROM logs WHERE game = g.game))
    GROUP BY epoch, winner, ticks
), ranked AS (
    SELECT *, sum(wins) OVER (PARTITION BY scenario_hash, upset ORDER BY ticks, epoch, winner)
                  - wins AS quicker,
           sum(wins) OVER (PARTITION BY scenario_hash, upset) AS total
    FROM lengths
)
SELECT scenario, iif(upset, 'upset', 'typical') AS kind, red, blue,
       iif(winner, blue || ', as blue', red || ', as red') AS winner, ticks / 10.0 AS seconds, game,
       ticks * (SELECT count(*) FROM roster WHERE epoch = ranked.epoch) AS size,
       EXISTS (SELECT 1 FROM logs WHERE game = ranked.game) AS logged
FROM ranked JOIN played USING (epoch)
WHERE iif(upset, 1, (total + 1) / 2) BETWEEN quicker + 1 AND quicker + wins
ORDER BY scenario, kind;
