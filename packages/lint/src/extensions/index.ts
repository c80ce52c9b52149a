import type { KnownExtension } from "../extension.js";
import { appsExtension } from "./apps/index.js";
import { eventsExtension } from "./events/index.js";
import { skillsExtension } from "./skills/index.js";
import { tasksExtension } from "./tasks/index.js";

export const officialExtensions: readonly KnownExtension[] = [
  tasksExtension,
  appsExtension,
  skillsExtension,
  eventsExtension,
];
