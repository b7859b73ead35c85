// The table's messages are "the cause; the fix", and many a fix names a flag or a command. That is no help to
// somebody with a phone, so the page gives its own fix, or none.

const FOR_A_TERMINAL =
  /(?:^|[\s(])--[a-z]|\b(?:sudo|curl|lifeled (?:ctl|evolve|fate|patterns|web|setup|doctor))\b/;
/** @type {[RegExp, string][]} */
const INSTEAD = [
  [/--edges infinite|infinite edges/, "choose the open plane in Settings"],
  [/--edges/, "choose another rule or other edges in Settings"],
  [/the log or the status/, "check its 12 letters and digits"],
  [/lifeled patterns/, "look for it in the Library"],
  [/--socket|its log$/, "the page will pick up again by itself"],
  [/--size \d/, "it needs a table of that size"],
  [/lifeled evolve/, "use a smaller pattern"],
];

// Nor does the page show the keys of settings, or where the table's socket is.
/** @param {string} cause */
const inPlainWords = (cause) =>
  cause
    .replace(/^(?:life|light|fills|night|patterns)\.(?:\w+: |(\w+) is )/, (_, name) =>
      name ? `the ${name} is ` : "",
    )
    .replace(/^(the table|no lifeled is running) on .*?(?= did not answer|$)/, "$1");

/** @param {string} message */
export function forThePage(message) {
  const [cause, ...fixes] = message.replace(/\.$/, "").split("; ");
  const parts = fixes.map(
    (fix) => INSTEAD.find(([sign]) => sign.test(fix))?.[1] ?? (FOR_A_TERMINAL.test(fix) ? "" : fix),
  );
  return [inPlainWords(cause), ...parts.filter(Boolean)].join("; ") + (message.endsWith(".") ? "." : "");
}
