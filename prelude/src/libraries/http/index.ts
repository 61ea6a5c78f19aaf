import { AbortController, makeAbortSignalClass } from "./abort";
import { makeHttpClient } from "./client";
import { makeFetch } from "./fetch";
import { FormData } from "./form-data";
import { Headers } from "./headers";
import { encodeReplyBody, encodeRequestBody } from "./outgoing";
import { Request } from "./request";
import { Response } from "./response";

export default {
  AbortController,
  FormData,
  Headers,
  Request,
  Response,
  encodeReplyBody,
  encodeRequestBody,
  makeAbortSignalClass,
  makeFetch,
  makeHttpClient,
};
