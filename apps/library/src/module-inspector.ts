// The program that planning starts to learn what a user's module declares.
import { reportDeclaration } from "@sweeplab/user-solvers/inspector";
import * as api from "./solver-api.ts";

await reportDeclaration(api);
