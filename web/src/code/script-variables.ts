import { javascriptLanguage } from "@codemirror/lang-javascript";

/** The names that a script gives to the rest of its canvas, by assigning or importing them. */
export function variablesOf(script: string): string[] {
  const assigned = new Set<string>();
  const declared = new Set<string>();
  const imported: string[] = [];
  javascriptLanguage.parser.parse(script).iterate({
    enter({ name, node, from, to }) {
      const text = (): string => script.slice(from, to);
      if (name === "VariableDefinition" && node.parent?.name.startsWith("Import")) {
        imported.push(text());
      } else if (name === "VariableDefinition") {
        declared.add(text());
      } else if (name === "VariableName" && node.parent?.name === "AssignmentExpression") {
        if (node.parent.from === from) assigned.add(text());
      }
    },
  });
  return [...imported, ...[...assigned].filter((name) => !declared.has(name))];
}
