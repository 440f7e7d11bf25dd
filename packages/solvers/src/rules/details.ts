/** What every rule's own page says about the things it leaves aside. */
export const RULE_DETAILS =
  "A fixed rule: it gives the same schedule for every objective, and plans with advertised speeds. " +
  "It handles task graphs and release times, and chooses the order.";
