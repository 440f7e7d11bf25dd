// The program that planning starts to learn what a user's module declares.
import { reportDeclaration } from "@sweeplab/user-solvers/inspector";

await reportDeclaration(() => import("./solver-api.ts"));
