// Where the reader is lives in the address, as `#/view/subject?filters`, so links and Back work.

function currentRoute() {
  const [, view, subject = "", query = ""] =
    /^#\/([a-z]+)(?:\/([^?]*))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  return {
    view,
    subject: unescapeUrl(subject),
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

function hrefTo(view, subject = "", params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  const path = encodeURIComponent(subject).replaceAll("%2F", "/");
  return `#/${view}${path && `/${path}`}${query && `?${query}`}`;
}

const noteHref = (note, params) => hrefTo("notes", note.address, params);

function go(href, { replace = false } = {}) {
  if (!replace) rememberPlace();
  history[replace ? "replaceState" : "pushState"](null, "", href);
  draw();
}
