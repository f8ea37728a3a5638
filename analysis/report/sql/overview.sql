-- What the report covers, and what it leaves out.
SELECT (SELECT engine FROM chosen) AS engine,
       sum(games) AS games,
       sum(logged) AS logged,
       count(*) AS epochs,
       (SELECT count(DISTINCT hash) FROM seats) - (SELECT count(*) FROM lineups) AS more_lineups,
       (SELECT group_concat(DISTINCT engine) FROM epochs WHERE games > 0 AND engine NOT IN chosen)
           AS other_engines,
       EXISTS (SELECT 1 FROM requests JOIN played USING (epoch) WHERE command LIKE '% --sprt%')
           AS stopped_early,
       (SELECT total(games) FROM searched) AS searched,
       (SELECT total(games) FROM epochs
        WHERE engine IN chosen AND epoch NOT IN (SELECT epoch FROM wanted)) AS unchosen,
       (SELECT count(*) FROM wanted) - (SELECT count(*) FROM searched) - count(*) AS half_deleted
FROM played;
