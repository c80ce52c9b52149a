import type { Readable } from "node:stream";
import { type Frame, FrameSplitter } from "../connection/frames.js";
import { Pump } from "../connection/pump.js";
import type { Writer } from "./writer.js";

const MAX_WAITING_BYTES = 16 * 2 ** 20;
/** Counted for each message besides its bytes, so that about a thousand short ones may wait. */
const OVERHEAD_BYTES = 16 * 2 ** 10;

/**
 * Gives each of the host's messages to `take`, and resolves when the host has closed its end. It reads ahead of a
 * server that is starting or stuck, or the host's leaving would go unnoticed.
 */
export async function readHost(
  input: Readable,
  writer: Writer,
  take: (frame: Frame) => Promise<unknown>,
): Promise<void> {
  const splitter = new FrameSplitter("client");
  let waitingBytes = 0;
  async function pass(frame: Frame): Promise<void> {
    const size = frame.bytes.length + OVERHEAD_BYTES;
    waitingBytes += size;
    const taken = take(frame).then(() => (waitingBytes -= size));
    if (waitingBytes > MAX_WAITING_BYTES) await taken;
    await writer.room("host");
  }
  await new Pump(input, async (chunk) => {
    for (const frame of splitter.push(chunk)) await pass(frame);
  }).done;
  const last = splitter.end();
  if (last) await pass(last);
}
