export type { Repair, Repaired } from "../repair/repair.js";
