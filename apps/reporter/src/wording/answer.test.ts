import { expect, it } from "vitest";
import { sheetFindings } from "../sheet-findings.ts";

it("claims nothing about other instances from one run on one instance", async () => {
  const text = "solver,instance,seed,value\na,x,1,1\nb,x,1,2\nc,x,1,3";
  const { answer } = await sheetFindings("f.csv", text, { figures: false });
  expect(answer).toContainEqual(expect.stringContaining("The findings hold on this instance only."));
});
