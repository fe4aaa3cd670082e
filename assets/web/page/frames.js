// pygbag runs Python in animation frames. This lets an event run the next one early, inside its own handler.

const waiting = new Map();
const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;

window.requestAnimationFrame = (callback) => {
  const id = request((time) => waiting.delete(id) && callback(time));
  waiting.set(id, callback);
  return id;
};
window.cancelAnimationFrame = (id) => {
  waiting.delete(id);
  cancel(id);
};

export function runFrame() {
  for (const [id, callback] of [...waiting]) {
    cancelAnimationFrame(id);
    callback(performance.now());
  }
}
