// This is loaded before the command, and makes its pipes look like a terminal.
import { WriteStream } from "node:tty";

const { hasColors, getColorDepth } = WriteStream.prototype;
for (const stream of [process.stdout, process.stderr]) {
  Object.assign(stream, { isTTY: true, columns: 120, hasColors, getColorDepth });
}
