import { ANY, LINES, linesOf, type TextCodec, TEXT } from "../form/text-codecs";

interface Rule {
  title: string;
  codec: TextCodec;
  placeholder?: string;
  isList?: boolean;
  choices?: Record<string, string>;
}

const count = (title: string): Rule => ({ title, codec: ANY });
const text = (title: string): Rule => ({ title, codec: TEXT });

export const RULES: Record<string, Rule> = {
  minLength: count("Shortest length"),
  maxLength: count("Longest length"),
  format: {
    ...text("Format"),
    choices: {
      email: "Email address",
      url: "URL",
      uuidv4: "UUID v4",
      uuidv7: "UUID v7",
      ipv4: "IPv4 address",
      ipv6: "IPv6 address",
      datetime: "Date and time",
    },
  },
  regex: { ...text("Matches the pattern"), placeholder: "^[a-z]+$" },
  startsWith: text("Starts with"),
  endsWith: text("Ends with"),
  contains: text("Contains"),
  notContains: text("Does not contain"),
  min: count("At least"),
  max: count("At most"),
  minItems: count("Fewest items"),
  maxItems: count("Most items"),
  values: {
    title: "One of",
    codec: linesOf(ANY),
    isList: true,
    placeholder: "One on each line",
  },
  minSize: count("Fewest bytes"),
  maxSize: count("Most bytes"),
  mimeTypes: { title: "Media types", codec: LINES, isList: true, placeholder: "image/*" },
};

const TEXT_RULES = [
  "minLength",
  "maxLength",
  "format",
  "regex",
  "startsWith",
  "endsWith",
  "contains",
  "notContains",
];
const FILE_RULES = ["maxSize", "minSize", "mimeTypes"];

export const DATA_TYPES: Record<string, { title: string; rules: string[] }> = {
  str: { title: "Text", rules: TEXT_RULES },
  int: { title: "Integer", rules: ["min", "max"] },
  float: { title: "Number", rules: ["min", "max"] },
  bool: { title: "True or false", rules: [] },
  enum: { title: "Choice", rules: ["values"] },
  object: { title: "Object", rules: [] },
  arr: { title: "List", rules: ["minItems", "maxItems"] },
  file: { title: "File", rules: FILE_RULES },
  blob: { title: "Bytes", rules: FILE_RULES },
  js: { title: "Checked by a script", rules: [] },
};
