// JSON Web Tokens, with the option names of the jsonwebtoken package.
import { flag, readOptions } from "./options";
import { sign } from "./sign";
import { parseToken } from "./token";
import { verify } from "./verify";

interface DecodeOptions {
  complete?: boolean;
  /** This has no effect, because a payload that holds JSON is always parsed. */
  json?: boolean;
}

function decode(text: unknown, given?: unknown): unknown {
  const options = readOptions<DecodeOptions>("jwt.decode", given, { complete: flag, json: flag });
  const token = parseToken(text);
  return (options.complete ? token : token?.payload) ?? null;
}

export default Object.freeze({ sign, verify, decode });
