/** Words by which a metric measures the host rather than the solver, such as fit_time, wallMs or max_rss. */
const MEASURES_HOST =
  /(^|_)(\w*time(stamp)?s?|(milli|micro|nano)?sec(ond)?s?|[mun]s|elapsed|duration|wall\w*|cpu|clock|mem(ory)?|rss|pid|host(name)?|date)(_|$)|_s$/;

/** Such a metric may differ when a trial is rerun, though the solver has not changed. */
export const looksLikeTiming = (name: string): boolean =>
  MEASURES_HOST.test(name.replace(/(?<=[a-z])(?=[A-Z])|\W/g, "_").toLowerCase());
