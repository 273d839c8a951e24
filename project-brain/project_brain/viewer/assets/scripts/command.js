// A command to copy, by mouse or keyboard. Whatever it takes from a note is one quoted word.

// For the reader to replace. Left as they are, the command is refused.
const PLACEHOLDER = /("(?:TITLE|WHY|SUMMARY|WHAT CHANGED)"|\b(?:PATH|NEW_PLACE|STATUS)\b)/;
const COPIED_MILLISECONDS = 2000;

/** For sh and fish, which also reads a backslash within quotes. A terminal would act on a control character. */
function shellWord(text) {
  if (/^[\w./-][\w./=-]*$/.test(text)) return text;
  return `'${text.replace(/\p{Cc}/gu, " ").replace(/['\\]/g, "'\\$&'")}'`;
}

const pathWord = (path) => shellWord(path.replace(/^-/, "./-")); // Or it would be an option.

/** Its id, unless that was typed by hand and could be misread, or a copy shares it. */
const nameOf = (note) => (/^\w[\w./-]*$/.test(note.id) && note.address === note.id ? note.id : note.path);
const noteWord = (note) => pathWord(nameOf(note));

const command = (words) => copyable(`project-brain ${words}`);

function copyable(text) {
  const code = h("code.command", text.split(PLACEHOLDER).map((piece, at) => (at % 2 ? h("var", piece) : piece)));
  const label = h("span", { role: "status" }, "Copy");
  async function onclick() {
    try {
      await navigator.clipboard.writeText(text);
      put(label, "Copied");
    } catch {
      getSelection().selectAllChildren(code); // A page served without HTTPS has no clipboard.
      put(label, "Selected");
    }
    setTimeout(() => put(label, "Copy"), COPIED_MILLISECONDS);
  }
  return h("span.copyable", code, h("button.copy", { "aria-label": `Copy ${text}`, onclick }, label));
}
