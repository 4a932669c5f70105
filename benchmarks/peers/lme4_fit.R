# Fits a frame with lme4 at its fastest setting. Prints the seconds of each run.
arguments <- commandArgs(trailingOnly = TRUE)
frame <- read.csv(arguments[1], colClasses = c(id = "factor"))
terms <- c("log(dist)", grep("^x_", names(frame), value = TRUE), "(1 | id)")
formula <- reformulate(terms, "I(1 - incl)")
suppressMessages(library(lme4))
for (run in seq_len(as.integer(arguments[2]))) {
  took <- system.time(glmer(formula, frame, binomial("cloglog"), nAGQ = 0))
  cat(took[["elapsed"]], "")
}
