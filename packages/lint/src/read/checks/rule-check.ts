import type { ConnectionLinter } from "../../traffic/connection-linter.js";
import type { Reading } from "../../transcript-line.js";
import type { Position } from "../../types.js";
import { counted } from "../../words.js";
import type { Entry } from "../formats/item.js";
import type { Check, Verdict } from "./check.js";

/** Holds messages to the linter's rules. */
export class RuleCheck implements Check {
  #checkedAlone = 0;

  check(_: Entry, reading: Reading, position: Position, linter: ConnectionLinter): Verdict {
    const checked = linter.push(reading, position);
    if (!checked.from) this.#checkedAlone++;
    return checked;
  }

  lastNotes(): (string | false)[] {
    return [
      this.#checkedAlone > 0 &&
        `${counted(this.#checkedAlone, "message")} could have come from either side, so each was checked on its own; ` +
          'write {"from":…,"message":…} lines, or pass --from',
    ];
  }
}
