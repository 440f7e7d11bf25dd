# Tunes with irace, asking the benchmark for every cost over JSON lines (see support/tuning/peers.ts).
suppressPackageStartupMessages(library(irace))

input <- file("stdin", open = "r")
job <- jsonlite::fromJSON(readLines(input, n = 1), simplifyVector = FALSE)
dimensions <- job$space$dimensions
names(dimensions) <- vapply(dimensions, `[[`, "", "name")

describe <- function(dimension) {
  domain <- if (dimension$type == "choice") {
    sprintf("%s (%s)", if (dimension$ordered) "o" else "c", paste0('"', dimension$choices, '"', collapse = ","))
  } else {
    sprintf("%s%s (%s, %s)", if (is.null(dimension$step)) "r" else "i", if (dimension$log) ",log" else "",
            format(dimension$min, scientific = FALSE), format(dimension$max, scientific = FALSE))
  }
  # irace takes only the single forms of && and ||.
  paste(dimension$name, '""', domain, if (!is.null(dimension$when)) paste("|", gsub("([&|])\\1", "\\1", dimension$when)))
}
parameters <- readParameters(text = paste(c(vapply(dimensions, describe, ""), "[global]", "digits = 8"), collapse = "\n"))

defaults <- list()
for (dimension in dimensions) {
  active <- is.null(dimension$when) || isTRUE(eval(str2lang(dimension$when), defaults))
  value <- if (dimension$type == "choice") as.character(dimension$default) else dimension$default
  defaults[[dimension$name]] <- if (active) value else NA
}

# irace holds every choice as text; the benchmark restores their types.
params_json <- function(configuration) {
  values <- unlist(lapply(configuration[names(dimensions)], as.character))
  values <- values[!is.na(values)]
  paste0("{", paste0('"', names(values), '":"', values, '"', collapse = ","), "}")
}

send <- function(...) {
  cat(sprintf(...), "\n", sep = "")
  flush(stdout())
}

is_capped <- isTRUE(job$settings$capping)
for (seed in job$seeds) for (budget in job$budgets) {
  run_trial <- function(experiment, scenario) {
    send('{"params":%s,"instance":%d,"seed":%d,"run":%d%s}',
         params_json(experiment$configuration), experiment$instance, experiment$seed, seed,
         if (is_capped) sprintf(',"bound":%f', experiment$bound) else "")
    cost <- as.numeric(readLines(input, n = 1))
    if (is_capped) list(cost = cost, time = cost) else list(cost = cost)
  }
  elites <- irace(c(job$settings, if (is_capped) list(maxTime = budget) else list(maxExperiments = budget), list(
    parameters = parameters, targetRunner = run_trial, instances = seq_len(job$instances) - 1L,
    initConfigurations = as.data.frame(defaults), seed = seed, logFile = "", quiet = TRUE
  )))
  send('{"winner":%s,"budget":%d}', params_json(elites[1, ]), budget)
}
