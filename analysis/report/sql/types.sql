-- The types of the lineups' agents.
SELECT DISTINCT type FROM lives JOIN sides USING (epoch, squad) ORDER BY type;
