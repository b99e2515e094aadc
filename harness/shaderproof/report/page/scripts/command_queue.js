// Runs the user's commands in order, so that a key press during a request or an image load is not lost.

const commands = [];

/** Calls `command` now, or after the earlier commands have finished. A command may return a promise. */
export async function enqueueCommand(command) {
  if (commands.push(command) > 1) return;
  while (commands.length) {
    try {
      await commands[0]();
    } catch (error) {
      reportError(error);
    }
    commands.shift();
  }
}
