// Checks of a tool's name and description.
import { quote } from "@mcp-schema/core";
import { at, breaches, type Check, type Found } from "./check.js";

function onText(id: string, field: string, look: (text: string, pointer: string) => Found): Check {
  return {
    id,
    ofTool: ({ tool }) => (typeof tool[field] === "string" ? breaches(look(tool[field], `/${field}`)) : []),
  };
}

function tooLong(id: string, field: string, max: number, advice: string): Check {
  return onText(id, field, (text, pointer) => {
    const isOver = text.length > 2 * max || [...text].length > max;
    return isOver && at(pointer, `the ${field} has over ${max} characters`, advice);
  });
}

export const nameTooLong = (max: number): Check =>
  tooLong("name-too-long", "name", max, "Shorten it, with room for a prefix that a client may add");

export const nameCharacters = (allowed: RegExp, described: string): Check =>
  onText(
    "name-characters",
    "name",
    (name, pointer) =>
      !allowed.test(name) &&
      at(pointer, `the name ${quote(name)} has a character that is not taken`, `Use only ${described}`),
  );

export const descriptionTooLong = (max: number): Check =>
  tooLong(
    "description-too-long",
    "description",
    max,
    "Shorten it, and move details to the properties that they are about",
  );

export const descriptionEmpty: Check = onText(
  "description-empty",
  "description",
  (text, pointer) => text === "" && at(pointer, "the description is empty", "Write one, or leave the field out"),
);

export const NAME_WITH_SERVER = "name-too-long-with-server";

export const nameTooLongWithServer = (max: number): Check => ({
  id: NAME_WITH_SERVER,
  ofTool({ tool: { name }, serverName }) {
    if (typeof name !== "string" || serverName === undefined) return [];
    const length = [...name, ...serverName].length;
    const problem = `the name ${quote(name)} and the server's, ${quote(serverName)}, have ${length} characters together`;
    const advice = "Shorten the tool's name, or give the server a shorter one in the host's configuration";
    return breaches(length > max && at("/name", problem, advice));
  },
});
