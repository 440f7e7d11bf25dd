# What irace makes of each project folder given. Writes answer.txt there, in the form of answers.ts.
library(irace)
options(.irace.quiet = TRUE)
set.seed(1)

configurations <- function() {
  parameters <- readParameters("parameters.txt")
  drawn <- irace:::filter_forbidden(irace:::generate_uniform(parameters, 2000L), parameters$forbidden)
  drawn <- as.data.frame(unique(drawn))[, parameters$names, drop = FALSE]
  stopifnot(nrow(drawn) > 0L)
  lines <- sapply(seq_len(nrow(drawn)), function(row) buildCommandLine(drawn[row, , drop = FALSE], parameters$switches))
  trimws(gsub(" +", " ", lines))
}

calls <- function() {
  scenario <- checkScenario(readScenario("scenario.txt"))
  starts <- irace:::allConfigurationsInit(scenario)
  if (nrow(starts) == 0L) starts <- as.data.frame(irace:::generate_uniform(scenario$parameters, 1L))
  instances <- c(setNames(scenario$instances, seq_along(scenario$instances)), scenario$testInstances)
  setwd(scenario$execDir)
  unlist(lapply(seq_len(nrow(starts)), function(row) lapply(names(instances), function(id) {
    configuration <- as.list(starts[row, scenario$parameters$names, drop = FALSE])
    experiment <- list(id_configuration = 1L, id_instance = id, seed = 1L, instance = instances[[id]],
                       bound = scenario$boundMax, configuration = configuration)
    irace:::run_target_runner(experiment, scenario)$output$output
  })))
}

costs <- function() {
  scenario <- list(maxTime = 0, maxExperiments = 1, minMeasurableTime = 0, debugLevel = 0, aclib = FALSE,
                   targetRunner = "./target-runner", targetCmdline = "", targetRunnerTimeout = 0,
                   parameters = list(switches = c(x = "")))
  output <- check_output_target_runner(target_runner_default(list(configuration = list(x = 1)), scenario), scenario)
  paste(c(output$cost, output$time), collapse = " ")
}

arguments <- commandArgs(trailingOnly = TRUE)
for (folder in arguments[-1]) {
  setwd(folder)
  answer <- tryCatch(suppressWarnings(get(arguments[1])()), error = function(error) "refused")
  writeLines(answer, file.path(folder, "answer.txt"))
}
