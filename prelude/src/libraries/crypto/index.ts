// The part of Node's `crypto` that Easel supplies. It is both the module and the global.
import * as derive from "./derive";
import * as hash from "./hash";
import * as random from "./random";

const crypto = Object.freeze({ ...derive, ...hash, ...random });

export default { crypto, modules: { crypto: { ...crypto, default: crypto } } };
