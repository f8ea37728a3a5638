# Works out a round robin over several scenarios from its games, and stops unless Skirmish's figures agree.
# Reads games.csv, matchups.csv, overall.csv and standings.csv from the working folder.
games <- read.csv("games.csv")
matchups <- read.csv("matchups.csv")
overall <- read.csv("overall.csv")
standings <- read.csv("standings.csv")
agree <- function(ours, theirs) stopifnot(all.equal(ours, unname(theirs), tolerance = 1e-6))

epoch <- function(scenario, red, blue) {
  games[games$scenario == scenario & games$red == red & games$blue == blue, ]
}
red_result <- function(played) c(red = 1, draw = 0.5, blue = 0)[played$winner]

# These tables have a row for each game number and a column for each row of `matchups`.
of_pairs <- function(figure) {
  mapply(function(scenario, a, b) figure(epoch(scenario, a, b), epoch(scenario, b, a)),
         matchups$scenario, matchups$a, matchups$b)
}
scores <- of_pairs(function(first, second) (red_result(first) + 1 - red_result(second)) / 2)
ticks <- of_pairs(function(first, second) first$ticks + second$ticks)
leads <- of_pairs(function(first, second) {
  first$red_damage + second$blue_damage - first$blue_damage - second$red_damage
})

# Of the total of a table.
uncertainty <- function(x, ticks) {
  n <- nrow(x)
  k <- ncol(x)
  clustered <- n * sum(cov(x))
  independent <- n * sum(diag(cov(x)))
  variance <- clustered + max(0, independent - clustered) * min(1, 10 / (n - 1))
  lump <- if (variance > independent) min(k, variance / independent) else 1
  assumed <- 1 / (1 + (n - 1)^3 / 4)
  shared <- max(assumed, sqrt(max(0, 1 - independent / variance, na.rm = TRUE)))
  ticks <- ticks[, apply(ticks, 2, sd) > 0, drop = FALSE]
  unseen <- max(lump, sum(cor(ticks)) / max(1, ncol(ticks)), 1 + (k - 1) * assumed)
  list(variance = variance, freedom = (n - 1) / (shared + (1 - shared) / min(k, 10)),
       lump = max(lump, unseen / 2), unseen = unseen)
}

# Checks a row's score and interval, and returns p.
check_score <- function(row, x, ticks) {
  x <- as.matrix(x)
  u <- uncertainty(x, as.matrix(ticks))
  agree(row$score, mean(x))
  best <- max(mean(x), 1 - mean(x))
  polar <- if (best < 1) 1 - mean(colMeans(x) * (1 - colMeans(x))) / (best * (1 - best)) else 0
  guard <- u$lump * (0.5 + 1.5 * polar^4)
  n <- length(x) * sqrt(((length(x) * best * (1 - best))^2 + guard^2) / (u$variance^2 + (guard * u$lump)^2))
  t <- qt(0.975, u$freedom)
  wilson <- function(score, n) {
    suppressWarnings(prop.test(score * n, n, conf.level = 2 * pnorm(t) - 1, correct = FALSE))
  }
  seen <- wilson(best, n)
  sweep <- wilson(1, length(x) / u$unseen)
  centre <- mean(seen$conf.int)
  wins <- best * nrow(x)
  ends <- c(max(min(seen$conf.int[1], sweep$conf.int[1]), qbeta(0.025, wins, nrow(x) - wins + 1)),
            min(1, centre + t * sqrt(centre * (1 - centre) / (n + t^2))))
  agree(c(row$low, row$high), if (mean(x) < 0.5) rev(1 - ends) else ends)
  2 * min(pt(-sqrt(min(seen$statistic, sweep$statistic)), u$freedom), pbeta(0.5, wins, nrow(x) - wins + 1))
}

for (i in seq_len(nrow(matchups))) {
  agree(matchups$p[i], check_score(matchups[i, ], scores[, i], ticks[, i]))
  agree(matchups$damage_p[i], suppressWarnings(wilcox.test(leads[, i]))$p.value)
}
for (i in seq_len(nrow(overall))) {
  met <- matchups$a == overall$a[i] & matchups$b == overall$b[i]
  agree(overall$p[i], check_score(overall[i, ], scores[, met], ticks[, met]))
}
agree(matchups$p_holm, p.adjust(matchups$p, "holm"))
agree(overall$p_holm, p.adjust(overall$p, "holm"))

design <- sapply(standings$lineup, function(name) (matchups$a == name) - (matchups$b == name))
for (i in seq_len(nrow(standings))) {
  met <- design[, i] != 0
  check_score(standings[i, ], 0.5 + (scores[, met] - 0.5) %*% diag(design[met, i]), ticks[, met])
}

# Strengths that sum to 0, when each matchup is credited with this many wins and losses more.
players <- ncol(design)
fit <- function(credit) {
  won <- colSums(scores) + credit
  suppressWarnings(glm(cbind(won, nrow(scores) + 2 * credit - won) ~ design %*% contr.sum(players) - 1,
                       binomial, control = list(epsilon = 1e-14)))
}
elo <- function(model) drop(contr.sum(players) %*% coef(model)) * 400 / log(10)
agree(standings$elo, elo(fit(0)))

credit <- 0.4 / (players - 1) / length(unique(matchups$scenario))
guarded <- fit(credit)
influence <- model.matrix(guarded) %*% vcov(guarded) %*% t(contr.sum(players)) * 400 / log(10)
for (i in seq_len(players)) {
  u <- uncertainty(scores %*% diag(influence[, i]), ticks)
  guard <- credit * sum(influence[, i]^2 * (fitted(guarded)^2 + (1 - fitted(guarded))^2))
  ends <- elo(guarded)[i] + c(-1, 1) * qt(0.975, u$freedom) * sqrt(u$variance + u$lump * guard)
  agree(c(standings$elo_low[i], standings$elo_high[i]), ends)
}
