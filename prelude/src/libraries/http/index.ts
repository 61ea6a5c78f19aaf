import { AbortController, makeAbortSignalClass } from "./abort";
import { makeHttpClient } from "./client";
import { makeFetch } from "./fetch";
import { FormData } from "./form-data";
import { Headers } from "./headers";
import { Request } from "./request";
import { Response } from "./response";

export default {
  AbortController,
  FormData,
  Headers,
  Request,
  Response,
  makeAbortSignalClass,
  makeFetch,
  makeHttpClient,
};
