// Runs any program as JavaScript's own engine would, and pays for each instruction.
import type { Budget } from "../schema/budget.js";
import { NO_CHARACTER } from "./characters.js";
import { type Instruction, type Program, type Registers, UNSET } from "./program.js";

/** An untried way on, at each position from `position` down to `lowest`: a repeated character needs only one. */
interface Choice {
  readonly instruction: Instruction;
  readonly registers: Registers;
  readonly lowest: number;
  position: number;
}

const STEPS_PER_INSTRUCTION = 1 / 16;
const MAX_CHOICES = 1_000_000;

export function backtrack(program: Program, text: string, budget: Budget): boolean {
  /** The registers after the first match from `entry`, if there is one. */
  function run(entry: Instruction, start: number, given: Registers): Registers | undefined {
    const choices: Choice[] = [];
    let instruction = entry;
    let position = start;
    let registers = given;
    let failures = 0;
    /** The splits that were tried, with their positions. Kept only once failures pile up, as it is slow. */
    let tried: Set<number> | undefined;

    for (;;) {
      budget.spend(STEPS_PER_INSTRUCTION);
      let goesOn = true;
      switch (instruction.kind) {
        case "match":
          return registers;
        case "read": {
          const codePoint = instruction.backward ? characterBefore(text, position) : characterAt(text, position);
          goesOn = codePoint !== NO_CHARACTER && instruction.characters.has(codePoint, budget);
          position += (instruction.backward ? -1 : 1) * (codePoint > 0xffff ? 2 : 1);
          break;
        }
        case "split":
          if (tried) {
            budget.spend(1);
            goesOn = tried.size < tried.add(position * program.size + instruction.id).size;
          }
          if (goesOn) offer(choices, instruction.other, position, registers);
          break;
        case "edge":
          goesOn = instruction.holds(characterBefore(text, position), characterAt(text, position));
          break;
        case "look": {
          budget.spend(1 / 4);
          const found = run(instruction.body, position, registers);
          goesOn = (found === undefined) === instruction.negate;
          registers = found ?? registers;
          break;
        }
        case "reference": {
          const captured = capturedIn(text, registers, instruction.register);
          budget.spendOn(captured);
          goesOn = instruction.backward ? text.endsWith(captured, position) : text.startsWith(captured, position);
          position += instruction.backward ? -captured.length : captured.length;
          break;
        }
        case "update": {
          budget.spend(1 / 8 + registers.length / 32);
          const updated = instruction.update(registers, position);
          goesOn = updated !== undefined;
          registers = updated ?? registers;
        }
      }
      if (goesOn) {
        instruction = instruction.next;
        continue;
      }
      const choice = choices.at(-1);
      if (!choice) return undefined;
      ({ instruction, position, registers } = choice);
      if (choice.position-- === choice.lowest) choices.pop();
      if (++failures > 100 + 4 * text.length && !program.needsRegisters) tried ??= new Set();
    }
  }

  return run(program.entry, 0, program.registers) !== undefined;
}

function offer(choices: Choice[], instruction: Instruction, position: number, registers: Registers): void {
  const last = choices.at(-1);
  if (last?.instruction === instruction && last.registers === registers && last.position === position - 1) {
    last.position = position;
  } else if (choices.push({ instruction, registers, lowest: position, position }) > MAX_CHOICES) {
    throw new RangeError("too many open choices");
  }
}

function characterAt(text: string, position: number): number {
  return position < text.length ? (text.codePointAt(position) as number) : NO_CHARACTER;
}

function characterBefore(text: string, position: number): number {
  if (position === 0) return NO_CHARACTER;
  const pair = position > 1 ? characterAt(text, position - 2) : 0;
  return pair > 0xffff ? pair : text.charCodeAt(position - 1);
}

/** A group that has not matched counts as empty. */
function capturedIn(text: string, registers: Registers, register: number): string {
  const start = registers[register];
  const end = registers[register + 1];
  return start === UNSET || end === UNSET ? "" : text.slice(start, end);
}
