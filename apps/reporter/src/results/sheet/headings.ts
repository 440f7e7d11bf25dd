/* What the headings that people and programs write mean. Patterns apply to `plain` headings. */

export const plain = (heading: string): string => heading.toLowerCase().replace(/[\s_.:-]/g, "");

const anyOf = (words: string, ending = ""): RegExp =>
  new RegExp(`^(${words.trim().split(/\s+/).join("|")})s?${ending}$`);

export const ROLES = {
  solver: anyOf("solver algorithm algo alg method classifier optimi[sz]er heuristic model", "(name|id)?"),
  instance: anyOf("instance problem dataset benchmark function case", "(name|id)?"),
  seed: anyOf("seed randomseed run rep repeat repetition replicate fold execution(?!s)", "(id|no|number)?"),
  value: anyOf("value result score objective indicatorvalue"),
  status: /^(run)?status$/,
  group: /^group$/,
  tasks: /^tasks$/,
  machines: /^machines$/,
  /** Says what each row's value measures. */
  metric: anyOf("indicator metric measure", "(name)?"),
};

/** These take the role only where no heading in ROLES does. */
export const SECOND_CHOICES = {
  solver: anyOf("configuration config approach technique scheduler strategy policy learner estimator", "(name|id)?"),
  instance: /^(name|id|file|size|n|no)$/,
};

export const ROW_NUMBER = /^(|#|id|no|index|unnamed0)$/;

const MEASURES = `time runtime cputime walltime duration elapsed second sec memory mem cost makespan fitness gap energy
  accuracy acc loss error precision recall f1 auc rmse mse mae r2 evaluation`;

/** Optuna and others count their runs so. */
export const RUN_NUMBER = /^(number|trial)$/;

/** What else a run records. These columns may differ between runs of one solver on one instance. */
export const BY_PRODUCT = anyOf(`${MEASURES} value result score objective iterations success status state
  note comment remark message host worker date timestamp datetime.*`);

const SETTINGS = "params?.* budget stage split phase dim dimension size n cutoff timelimit";

/** What a run was given. Rows that differ here are not repeats of each other, whatever their seeds. */
export const SETTING = new RegExp(`${anyOf(SETTINGS).source}|${ROLES.metric.source}`);

/** In a table with a column per solver, these are something else. */
export const NOT_A_SOLVER = anyOf(`${MEASURES} ${SETTINGS} values?\\d* result score objective iteration job vm
  epoch step generation radius nodes edges density noise rate depth lambda dropout learningrate batchsize maxdepth trial number
  (train|training|val|valid|validation|test)(acc|accuracy|loss|error|score|time)
  mean average avg median total sum min max best worst rank (.*[^a-z])?(std|sd|stdev|stddev) .*fittime .*testscore
  optimum bks bestknown lb ub lowerbound upperbound`);

const STATISTIC = anyOf(`${MEASURES} value score mean avg median std sd stdev stddev rank`);

/** The two parts of a heading such as tabu_time, if its last word names a measure or a statistic. */
export function splitMeasure(heading: string): { solver: string; measure: string } | undefined {
  const [, solver = "", measure = ""] = /^(.*[^\s_.(])[\s_.(]+([a-z]+)\)?$/.exec(heading.toLowerCase()) ?? [];
  return STATISTIC.test(measure) ? { solver, measure } : undefined;
}

/** The label of a row that sums up the others. */
export const SUMMARY_ROW =
  /^((grand)?totals?|sum|(geo|geometric)?mean|average|avg|median|std|sd|stdev|(mean|average|avg)ranks?|wins|w\/[tl]\/[tl])$/;

/** scikit-learn's cv_results_ has one for each fold. Higher is always better there. */
export const FOLD_SCORE = /^split\d+testscore$/;
