// Loaded before a JavaScript solution. Node queues what does not fit into a pipe and drops the
// queue at process.exit(), whereas on a judge the output goes to a file and nothing is lost.
"use strict";

process.stdout._handle?.setBlocking?.(true);
