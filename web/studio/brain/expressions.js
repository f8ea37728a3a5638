// Finds and renames the names in an expression's text. The engine alone checks its grammar.
import { same } from "#studio/files/json.js";
import { KEYWORDS } from "#studio/forms/completion.js";
import { QUERIES } from "#studio/forms/tables.js";

const WORD = "[A-Za-z_\\u0080-\\uffff][\\w\\u0080-\\uffff]*";
// A decider's label, a word, or what could be mistaken for one: a quoted tag, a number, a member.
const TOKEN = new RegExp(
  `(state(?:\\.${WORD})+|${WORD})(\\s*\\()?|'[^']*'|"[^"]*"|\\d+\\.?\\d*(?:e[-+]?\\d+)?|\\.\\s*${WORD}|[(),]`,
  "gi",
);

/** Whether an author can give something this name. @param {string} text */
export const isName = (text) =>
  new RegExp(`^${WORD}$`).test(text) && !KEYWORDS.includes(text.toLowerCase());

/**
 * Replaces each name that the text takes from outside: not functions, members, or a query's candidate.
 * @param {string} text @param {boolean} isAction its first word then names the action
 * @param {(name: string) => string} replace
 */
export function replaceNames(text, isAction, replace) {
  /** For each open bracket, the letters of the arguments still to come. @type {string[]} */
  const brackets = [];
  let words = 0;
  return text.replace(TOKEN, (token, name, call) => {
    if (call || token === "(")
      brackets.push(QUERIES.get(name?.toLowerCase())?.replace("|", "") ?? "");
    else if (token === ")") brackets.pop();
    else if (token === ",") brackets.push(brackets.pop()?.slice(1) ?? "");
    if (!name || (isAction && words++ === 0) || call) return token;
    const isCandidate = brackets.some((letters) =>
      same(name, "it") ? /^[qk]/.test(letters) : same(name, "place") && letters.startsWith("p"),
    );
    return isCandidate ? token : replace(name);
  });
}
