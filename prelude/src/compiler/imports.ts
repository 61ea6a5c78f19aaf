import type { ImportDeclaration } from "acorn";
import { CompileError } from "./error";
import type { LineFinder } from "./lines";
import type { MaybeTypeOnly } from "./parse";

export interface Import {
  /** This is empty for an import that binds no name. */
  local: string;
  /** The canonical name, such as `crypto` for `node:crypto`. */
  module: string;
  /** `default`, `*` or the name of an export. */
  imported: string;
  line: number;
}

type Specifier = ImportDeclaration["specifiers"][number];

/** build.js defines this. */
declare const builtModuleExports: Record<string, string[]>;

const exportsByModule = new Map(Object.entries(builtModuleExports));
const pluginPrefix = "dayjs/plugin/";

/** Longer lists of exports are cut down to the names that start like the missing one. */
const listedExportsMax = 40;

function canonicalName(written: string): string {
  if (written === "node:crypto" || written === "node:buffer") return written.slice("node:".length);
  if (written === "zod/v4") return "zod";
  return written.startsWith(pluginPrefix) ? written.replace(/\.js$/, "") : written;
}

function unknownModuleMessage(module: string): string {
  const modules = [...exportsByModule.keys()];
  const plugins = modules.filter((name) => name.startsWith(pluginPrefix));
  const available = module.startsWith(pluginPrefix)
    ? plugins
    : [...modules.filter((name) => !plugins.includes(name)), `${pluginPrefix}<name>`];
  return `There is no module "${module}". A script can import: ${available.join(", ")}.`;
}

function unknownExportMessage(module: string, name: string, exported: string[]): string {
  const problem = `The module "${module}" has no export "${name}".`;
  if (exported.length <= listedExportsMax) return `${problem} It has: ${exported.join(", ")}.`;
  const initial = name.charAt(0).toLowerCase();
  const alike = exported.filter((other) => other.toLowerCase().startsWith(initial));
  const listed = (alike.length > 0 ? alike : exported).slice(0, listedExportsMax);
  return `${problem} Its ${exported.length} exports include: ${listed.join(", ")}.`;
}

function importedName(specifier: Specifier): string {
  if (specifier.type === "ImportDefaultSpecifier") return "default";
  if (specifier.type === "ImportNamespaceSpecifier") return "*";
  const { imported } = specifier;
  return imported.type === "Identifier" ? imported.name : String(imported.value);
}

function isTypeOnly(node: MaybeTypeOnly): boolean {
  return node.typeOnly === true;
}

/** Checks a declaration against what Easel supplies, and gives one entry for each name. */
export function readImports(declaration: ImportDeclaration, lineOf: LineFinder): Import[] {
  const specifiers = declaration.specifiers.filter((specifier) => !isTypeOnly(specifier));
  const hasOnlyTypes = specifiers.length === 0 && declaration.specifiers.length > 0;
  if (isTypeOnly(declaration) || hasOnlyTypes) return [];

  const module = canonicalName(String(declaration.source.value));
  const exported = exportsByModule.get(module);
  if (!exported) throw new CompileError(unknownModuleMessage(module), declaration.source.start);

  if (specifiers.length === 0) {
    return [{ local: "", module, imported: "*", line: lineOf(declaration.start) }];
  }
  return specifiers.map((specifier) => {
    const imported = importedName(specifier);
    if (imported !== "*" && !exported.includes(imported)) {
      throw new CompileError(unknownExportMessage(module, imported, exported), specifier.start);
    }
    return { local: specifier.local.name, module, imported, line: lineOf(specifier.start) };
  });
}
