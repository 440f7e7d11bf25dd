import { Random } from "@sweeplab/core";
import { buildInstance, type Instance } from "@sweeplab/scheduling";

/** The MQHOA paper's five machines, with lengths uniform from 1000 to 4000. */
export function mqhoaPaperInstance(tasks: number): Instance {
  const random = Random.of("paper", tasks);
  const mips = Float64Array.of(1700, 2800, 3600, 500, 1200);
  const length = Float64Array.from({ length: tasks }, () => random.between(1000, 4000));
  return buildInstance({ work: { length, mips } });
}
