// Events on their way to Python, which polls for them once a frame. Each is [kind, ...details].

const events = [];

export const send = (...event) => events.push(event);
export const hasEvents = () => events.length > 0;
export const takeEvents = () => (events.length ? JSON.stringify(events.splice(0)) : "");
