// The puzzle that the page's address names. It stays there, for a reload, until the game has saved it.

const bare = location.origin + location.pathname;
export const code = new URLSearchParams(location.search).get("puzzle") ?? history.state?.code ?? null;

// In a frame, as on itch.io, our address is not the one that players visit.
export const address = window.top === window ? bare : null;

// Where the site has a page for the code's picture, the link leads through that, for its preview in chat apps.
export function linkTo(code) {
  if (!address) return code;
  const [name] = partsOf(code);
  const page = build.shared.includes(name) ? new URL(`share/${name}.html`, address) : address;
  return `${page}?${new URLSearchParams({ puzzle: code })}`;
}

// The picture's name and the count.
export const partsOf = (code) => code.toLowerCase().match(/([a-z]+(?:-[a-z]+)*)-(\d+)-/)?.slice(1) ?? [];

// pygbag would read the query as its command line. Until its loader has run, the code waits in the history entry.
history.replaceState({ ...history.state, code }, "", bare);

let query = code ? `?${new URLSearchParams({ puzzle: code })}` : "";

function restoreLink() {
  history.replaceState({ ...history.state, code: null }, "", bare + query);
}

export function forgetLink() {
  query = "";
  restoreLink();
}

addEventListener("DOMContentLoaded", restoreLink);
// Both of the entries that history.js moves between show the same address.
addEventListener("popstate", () => history.replaceState(history.state, "", bare + query));
