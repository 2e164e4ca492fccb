# Rscript r_peer.R JOB TABLE.csv prints the job's seconds, then each driver's importance.
# The outcome is the column y. Starting R, loading packages and reading the file are not timed.
suppressPackageStartupMessages({
  library(relaimpo)
  library(domir)
})
arguments <- commandArgs(trailingOnly = TRUE)
answers <- read.csv(arguments[2])
model <- reformulate(setdiff(names(answers), "y"), "y")

mcfadden <- function(formula) {
  fit <- glm(formula, binomial, answers)
  1 - fit$deviance / fit$null.deviance
}
job <- switch(arguments[1],
  exact = function() calc.relimp(lm(model, answers), type = "lmg")@lmg,
  resampled = function() booteval.relimp(boot.relimp(lm(model, answers), b = 1000))@lmg,
  logistic = function() domir(model, mcfadden, .cdl = FALSE, .cpt = FALSE)$General_Dominance
)
seconds <- system.time(importance <- job())[["elapsed"]]
cat(format(c(seconds, importance), digits = 17))
