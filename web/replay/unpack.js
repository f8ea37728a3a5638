// Reads what web/server/series.c packed.

/** @typedef {{total: number, longest: number, bytes: string}} PackedSeries */

export class Series {
  /** @param {Int32Array} values @param {number[]} starts of each record, and the end of the last */
  constructor(values, starts) {
    this.values = values;
    this.starts = starts;
    this.count = starts.length - 1;
  }

  /** Empty past the last. @param {number} number */
  record(number) {
    return this.values.subarray(this.starts[number], this.starts[number + 1] ?? 0);
  }

  /** The record, cut into rows of one width. @param {number} number @param {number} width */
  rows(number, width, skipped = 0) {
    const record = this.record(number).subarray(skipped);
    return Array.from({ length: record.length / width }, (_, row) =>
      record.subarray(row * width, (row + 1) * width),
    );
  }
}

/** @param {PackedSeries} packed */
export async function unpackSeries(packed) {
  const bytes = new Uint8Array(await inflated(packed.bytes).arrayBuffer());
  const values = new Int32Array(packed.total);
  const latest = new Int32Array(packed.longest);
  const starts = [0];
  let read = 0;
  const varint = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      value |= (bytes[read] & 0x7f) << shift;
      more = bytes[read++] >= 0x80;
    }
    return value;
  };
  for (let length = 0, start = 0; read < bytes.length;) {
    const run = varint();
    length += run >>> 1;
    if (run & 1) {
      values.set(latest.subarray(0, length), start);
      start += length;
      starts.push(start);
      length = 0;
    } else {
      const zigzag = varint();
      latest[length++] += (zigzag >>> 1) ^ -(zigzag & 1);
    }
  }
  return new Series(values, starts);
}

/** @param {string} packed @returns {Promise<string[]>} */
export function unpackTexts(packed) {
  return inflated(packed).json();
}

/** @param {string} base64 */
function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}
