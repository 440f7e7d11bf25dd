// The program of the threads that `export --loads` starts.
import workerpool from "workerpool";
import { loadsOfBatch } from "./loads-batch.ts";

workerpool.worker({ loadsOfBatch });
