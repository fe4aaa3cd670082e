// The puzzle that the page's address names. It stays there, for a reload, until the game has saved it.

const bare = location.origin + location.pathname;
export const code = new URLSearchParams(location.search).get("puzzle") ?? history.state?.code ?? null;

// In a frame, as on itch.io, our address is not the one that players visit.
export const address = window.top === window ? bare : null;

// pygbag would read the query as its command line. Until it has started, the code waits in the history entry.
history.replaceState({ code }, "", bare);

export function restoreLink() {
  if (code) history.replaceState(null, "", `${bare}?${new URLSearchParams({ puzzle: code })}`);
}

export function forgetLink() {
  if (location.search) history.replaceState(null, "", bare);
}
