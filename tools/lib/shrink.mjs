// Takes the messages of failed bounds checks out of the wasm. The checks stay, and trap.
// No input should reach one, and with the source places that they name they weigh 10 KB gzipped.
import binaryen from 'binaryen';

const REPORTERS = /::(panic_bounds_check|slice_index_fail|len_mismatch_fail|panic_const_\w+)$/;
/** Rust's `Location`: the address and the length of a file's name, a line and a column. */
const LOCATION_BYTES = 16;

/** @param {Buffer} data a segment of the module's memory, changed in place
 * @param {number} address where it lies */
function blankLocations(data, address) {
  const original = Buffer.from(data);
  for (let at = -address & 3; at + LOCATION_BYTES <= data.length; at += 4) {
    const start = original.readUInt32LE(at) - address;
    const end = start + original.readUInt32LE(at + 4);
    if (start >= 0 && end < data.length && /^[^\0]+\.rs\0$/.test(original.toString('latin1', start, end + 1))) {
      data.fill(0, at, at + LOCATION_BYTES).fill(0, start, end);
    }
  }
}

/** wasm-opt is then left to remove what nothing uses.
 * @param {Uint8Array} wasm with its function names
 * @returns {Buffer} */
export function withoutCheckMessages(wasm) {
  const module = binaryen.readBinary(wasm);
  const reporters = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index));
  for (const reporter of reporters.filter((it) => REPORTERS.test(binaryen.getFunctionInfo(it).name))) {
    // @ts-expect-error: binaryen's types put this on the module.
    binaryen.Function.setBody(reporter, module.unreachable());
  }
  binaryen.setDebugInfo(true);
  const bytes = Buffer.from(module.emitBinary());
  // @ts-expect-error: binaryen's types still have this under its old name.
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegmentByIndex(0));
  const start = bytes.indexOf(new Uint8Array(data));
  blankLocations(bytes.subarray(start, start + data.byteLength), offset);
  module.dispose();
  return bytes;
}
