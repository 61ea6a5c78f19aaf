// core-js's pure build, which changes no built-in. Only its web modules are taken: the engine has
// the whole language already.
import "core-js-pure/modules/web.dom-exception.constructor";
import "core-js-pure/modules/web.dom-exception.stack";
import "core-js-pure/modules/web.dom-exception.to-string-tag";
import "core-js-pure/modules/web.atob";
import "core-js-pure/modules/web.btoa";
import "core-js-pure/modules/web.url";
import "core-js-pure/modules/web.url.can-parse";
import "core-js-pure/modules/web.url.parse";
import "core-js-pure/modules/web.url-search-params";
import "core-js-pure/modules/web.url-search-params.delete";
import "core-js-pure/modules/web.url-search-params.has";
import "core-js-pure/modules/web.url-search-params.size";
import web from "core-js-pure/internals/path";

const { DOMException, URL, URLSearchParams, atob, btoa } = web;

export default { DOMException, URL, URLSearchParams, atob, btoa };
