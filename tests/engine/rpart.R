# Grows R's rpart on each case in a folder, and writes its nodes, splits, predictions and table of cp beside it.
library(rpart)

for (case in list.dirs(commandArgs(TRUE)[1], recursive = FALSE)) {
  path <- function(name) file.path(case, name)
  source(path("settings.R"))
  read <- function(name) {
    table <- read.csv(path(name), na.strings = "")
    for (column in names(labels)) {
      table[[column]] <- factor(table[[column]], labels[[column]], ordered = column %in% ordered)
    }
    table
  }
  write <- function(table, name) write.csv(table, path(name), na = "")
  fit <- do.call(rpart, c(list(y ~ ., read("training.csv")), settings))
  write(fit$frame[c("var", "n", "ncompete", "nsurrogate")], "nodes.csv")
  write(if (is.null(fit$splits)) data.frame(improve = 0) else fit$splits, "splits.csv")
  write(fit$cptable, "cp.csv")
  type <- if (fit$method == "class") "class" else "vector"
  write(data.frame(y = predict(fit, read("rows.csv"), type = type)), "predictions.csv")
}
