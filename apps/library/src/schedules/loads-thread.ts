// The program of the threads that `export --loads` starts.
import workerpool from "workerpool";
import { loadsOfChunk } from "./loads-chunk.ts";

workerpool.worker({ loadsOfChunk });
