// As much msgpack as Picket's frames need. A resource is copied to a server, with no npm step.
'use strict';

// Writes into one growing buffer: a batch has thousands of small values.
class Writer {
  constructor() {
    this.bytes = Buffer.allocUnsafe(4096);
    this.size = 4;
  }

  // Writes a tag, and returns where the `size` bytes after it go.
  begin(tag, size) {
    if (this.size + size >= this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], 2 * (this.size + size + 1));
    }
    this.bytes[this.size] = tag;
    this.size += 1 + size;
    return this.size - size;
  }

  counted(tag, count, size = 0) {
    const at = this.begin(tag, 4 + size);
    return this.bytes.writeUInt32BE(count, at);
  }

  write(value) {
    if (value === null || value === undefined) {
      this.begin(0xc0, 0);
    } else if (typeof value === 'boolean') {
      this.begin(value ? 0xc3 : 0xc2, 0);
    } else if (typeof value === 'number') {
      const at = this.begin(0xcb, 8);
      this.bytes.writeDoubleBE(value, at);
    } else if (typeof value === 'string') {
      const size = Buffer.byteLength(value);
      const at = this.counted(0xdb, size, size);
      this.bytes.write(value, at);
    } else if (Array.isArray(value)) {
      this.counted(0xdd, value.length);
      value.forEach((item) => this.write(item));
    } else {
      const pairs = Object.entries(value).filter((pair) => pair[1] !== undefined);
      this.counted(0xdf, pairs.length);
      pairs.flat().forEach((item) => this.write(item));
    }
  }
}

// A request with its length before it. Fields that are undefined are left out.
function frame(request) {
  const writer = new Writer();
  writer.write(request);
  writer.bytes.writeUInt32BE(writer.size - 4, 0);
  return writer.bytes.slice(0, writer.size);
}

// Throws if the bytes are not one whole value.
function decode(bytes) {
  let at = 0;
  const take = (size) => {
    if (at + size > bytes.length) throw new RangeError('a frame ends too soon');
    at += size;
    return at - size;
  };
  const natural = (size) => (size === 8 ? natural(4) * 2 ** 32 + natural(4) : bytes.readUIntBE(take(size), size));
  const integer = (size) => (size === 8 ? integer(4) * 2 ** 32 + natural(4) : bytes.readIntBE(take(size), size));
  const text = (size) => bytes.toString('utf8', take(size), at);
  const list = (count) => {
    const items = [];
    while (items.length < count) items.push(read());
    return items;
  };
  const map = (count) => {
    const pairs = [];
    while (pairs.length < count) pairs.push([read(), read()]);
    return Object.fromEntries(pairs);
  };

  function read() {
    const tag = natural(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xca) return bytes.readFloatBE(take(4));
    if (tag === 0xcb) return bytes.readDoubleBE(take(8));
    if (tag >= 0xcc && tag <= 0xcf) return natural(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return integer(1 << (tag - 0xd0));
    if (tag >= 0xd9 && tag <= 0xdb) return text(natural(1 << (tag - 0xd9)));
    if (tag === 0xdc || tag === 0xdd) return list(natural(2 << (tag - 0xdc)));
    if (tag === 0xde || tag === 0xdf) return map(natural(2 << (tag - 0xde)));
    throw new RangeError(`a frame holds the unknown tag ${tag}`);
  }
  return read();
}

module.exports = {frame, decode};
