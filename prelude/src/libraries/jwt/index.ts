// JSON Web Tokens, with the option names of the jsonwebtoken package.
import { sign } from "./sign";
import { parseToken } from "./token";
import { verify } from "./verify";

function decode(text: unknown, options?: { complete?: boolean }): unknown {
  const token = parseToken(text);
  return (options?.complete ? token : token?.payload) ?? null;
}

export default Object.freeze({ sign, verify, decode });
